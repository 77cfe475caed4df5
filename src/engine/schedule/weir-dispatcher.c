#include "config.h"

#include "weir-dispatcher-private.h"

#include "weir-dispatcher-failures.h"
#include "weir-feeder.h"
#include "weir-metadata-attempt.h"
#include "weir-mirrors.h"
#include "weir-probe.h"
#include "weir-process-limits.h"
#include "weir-snapshot.h"
#include "weir-splitter.h"

#define PROBE_TIMEOUT G_TIME_SPAN_MINUTE

static GPtrArray *
list_hosts (WeirScheduler *self)
{
  return weir_feeder_list_hosts (self->feeder, WEIR_HOSTS_ALL, G_MAXUINT);
}

/* ---- The throttle's source ---- */

static WeirPull
pull (WeirThrottleKey *key, gpointer *data, gpointer user_data, GError **error)
{
  WeirScheduler *self = user_data;

  if (key != NULL)
    {
      Errand errand = { weir_throttle_key_get_data (key) };
      gboolean probe;

      if (!weir_turns_may_start (self->turns, errand.host))
        return WEIR_PULL_LATER;

      errand.job = weir_host_watch_take (&self->watch, errand.host, &probe);
      if (errand.job == NULL && !probe)
        errand.loan = weir_splitter_take (self->splitter, errand.host);
      *data = errand.job != NULL || errand.loan != NULL || probe
                  ? g_memdup2 (&errand, sizeof errand)
                  : NULL;
      return *data != NULL ? WEIR_PULL_ITEM : WEIR_PULL_LATER;
    }
  if (!weir_feeder_is_dry (self->feeder) || weir_failure_handler_awaits_login (self->failures) ||
      self->setup.funcs->expects_rows (self->setup.owner))
    return WEIR_PULL_LATER;

  /* The run stays open while the last files become durable, so that new rows can still join. */
  weir_result_writer_hurry (self->setup.writer);
  return weir_result_writer_is_idle (self->setup.writer) ? WEIR_PULL_END : WEIR_PULL_LATER;
}

static void
on_bytes (gsize bytes, gpointer user_data)
{
  WeirJob *job = user_data;
  WeirScheduler *self = job->owner;

  if (bytes == 0)
    return;

  if (!job->has_received)
    weir_host_watch_note_served (&self->watch, job, FALSE);
  job->has_received = TRUE;
  job->host->speed.bytes += bytes;
  if (job->file->expected.page == NULL)
    weir_run_totals_receive (self->setup.totals, bytes);
  weir_host_limit_receive (job->host->limit, &job->ticket, bytes);
}

static void
start_attempt (WeirScheduler *self, WeirJob *job, WeirThrottleItem *item, GTask *task)
{
  g_autofree char *url = weir_mirrors_dup_url (job);
  WeirAttemptPlan request = { job->file,
                              url,
                              self->options,
                              self->n_running,
                              job->must_move,
                              job->other_reading,
                              job->unconfirmed,
                              job->was_told_to_wait || self->options->retries == 0,
                              !job->host->head_failed };

  if (job->file->expected.page == NULL && !weir_question_is_due (job->file, self->options->purpose))
    weir_publisher_add_event (self->setup.publisher,
                              weir_event_new (WEIR_EVENT_DOWNLOADING, job->file->links.url, NULL));

  job->must_move = job->has_received = FALSE;
  job->attempt = weir_attempt_new (self->setup.tools, &request, item, on_bytes, job);
  job->ticket = weir_host_limit_start (job->host->limit);
  weir_attempt_run (job->attempt, task);
}

static void
start_probe (WeirScheduler *self, WeirHost *host, WeirThrottleItem *item, GTask *task)
{
  host->n_jobs++;
  weir_throttle_item_set_deadline (
      item, now (self) + (self->options->timeout > 0 ? self->options->timeout : PROBE_TIMEOUT));
  weir_probe_run (self->setup.tools->transport, host->known_url, host->known_provenance, task);
}

static void
start_item (WeirThrottleItem *item, GTask *task, gpointer user_data)
{
  WeirScheduler *self = user_data;
  const Errand *errand = weir_throttle_item_get_data (item);
  WeirHost *host = errand->host;

  if (self->n_running++ == 0)
    self->setup.funcs->woke (self->setup.owner);
  weir_host_watch_note_start (&self->watch, host);
  weir_turns_note_start (self->turns);
  if (errand->job != NULL)
    start_attempt (self, errand->job, item, task);
  else if (errand->loan != NULL)
    weir_loan_start (errand->loan, task);
  else
    start_probe (self, host, item, task);
}

static void
on_throttle_done (GObject *throttle, GAsyncResult *result, gpointer user_data)
{
  WeirScheduler *self = user_data;

  /* The source never fails, so the only error is the run's own cancel. */
  weir_throttle_run_finish (WEIR_THROTTLE (throttle), result, NULL);
  g_clear_object (&self->cancellable);
  self->stopping = TRUE;
  self->setup.funcs->drained (self->setup.owner);
}

/* ---- The feeder's owner ---- */

static void
on_limit_changed (WeirEvent *event, gpointer user_data)
{
  weir_publisher_add_event (((WeirScheduler *) user_data)->setup.publisher, event);
}

static WeirHost *
new_host (const char *name, gpointer user_data)
{
  WeirScheduler *self = user_data;

  return weir_host_new (name, self->throttle, self->setup.tools->clock, self->setup.shared->hosts,
                        self->options, on_limit_changed, self);
}

static void
on_host_is_back (WeirHost *host, gpointer user_data)
{
  WeirScheduler *self = user_data;

  weir_patience_start_afresh (&host->patience, now (self));
  if (self->setup.funcs->forgives (self->setup.owner))
    weir_host_forgive (host);
}

static void
add_file (WeirHost *host, WeirFile *file, gboolean sample, gpointer user_data)
{
  WeirScheduler *self = user_data;
  WeirJob *job = weir_jobs_add (self->jobs, host, file, sample);
  WeirPurpose purpose = self->options->purpose;

  weir_mirrors_route (job, self->jobs, self->feeder, now (self));
  if (weir_purpose_seeks_changes (purpose) &&
      !(file->flags & (WEIR_FILE_IN_QUESTION | WEIR_FILE_CHANGED)))
    file->flags |= WEIR_FILE_NEW;
  if (weir_scheduler_stop_if_wanted (self, job))
    return;

  if (!weir_purpose_saves (purpose) && file->expected.page == NULL &&
      !weir_question_is_due (file, purpose))
    weir_scheduler_pass_over (self, job);
  else
    weir_scheduler_fail_if_hopeless (self, job);
}

static void
on_visited (const GError *error, gpointer user_data)
{
  WeirScheduler *self = user_data;

  if (error != NULL)
    self->setup.funcs->trouble (error->message, 0, self->setup.owner);
  self->setup.funcs->changed (self->setup.owner);
}

static void
wait_for_login (WeirJob *job, gpointer self)
{
  weir_scheduler_release (self, job, WEIR_STATE_PASSED_OVER);
}

/* ---- Steering ---- */

void
weir_scheduler_set_options (WeirScheduler *self, const WeirOptions *options)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);
  gint64 wait_change = self->options != NULL ? options->wait - self->options->wait : 0;

  self->options = self->watch.options = options;
  weir_throttle_set_limit (self->throttle,
                           MIN (options->jobs == WEIR_JOBS_AUTO ? WEIR_MAX_JOBS : options->jobs,
                                weir_process_limits_get_max_downloads ()));
  for (guint i = 0; i < hosts->len; i++)
    {
      WeirHost *host = hosts->pdata[i];

      weir_host_limit_configure (host->limit, options);
      if (host->next_start != 0)
        weir_host_set_next_start (host, options->wait > 0 ? host->next_start + wait_change : 0);
    }
  for (guint i = 0; i < running->len; i++)
    weir_attempt_set_limits (((WeirJob *) running->pdata[i])->attempt, options);
}

void
weir_scheduler_set_online (WeirScheduler *self, gboolean online)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  weir_failure_handler_set_online (self->failures, online);
  for (guint i = 0; online && i < hosts->len; i++)
    {
      WeirHost *host = hosts->pdata[i];

      if (host->offline)
        weir_host_end_rest (host);
      host->offline = FALSE;
    }
}

void
weir_scheduler_note_login (WeirScheduler *self, const char *origin, gboolean declined)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  weir_failure_handler_note_login (self->failures, origin, declined);
  for (guint i = 0; i < hosts->len; i++)
    if (g_strcmp0 (((WeirHost *) hosts->pdata[i])->login_origin, origin) == 0)
      weir_host_note_login_answered (hosts->pdata[i]);
}

void
weir_scheduler_forgive (WeirScheduler *self)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  weir_failure_handler_forget_logins (self->failures, FALSE);
  for (guint i = 0; i < hosts->len; i++)
    weir_host_forgive (hosts->pdata[i]);
}

void
weir_scheduler_start (WeirScheduler *self)
{
  static const WeirThrottleFuncs funcs = { pull, start_item, g_free,
                                           (GDestroyNotify) weir_probe_result_free };

  self->stopping = FALSE;
  self->cancellable = g_cancellable_new ();
  weir_throttle_run_async (self->throttle, &funcs, self, self->cancellable, on_throttle_done, self);
}

void
weir_scheduler_set_paused (WeirScheduler *self, gboolean paused)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  self->paused = paused;
  for (guint i = 0; i < hosts->len; i++)
    {
      WeirHost *host = hosts->pdata[i];

      weir_host_limit_set_paused (host->limit, paused, host->rest_until);
      weir_patience_start_afresh (&host->patience, now (self));
    }
  if (paused)
    weir_splitter_take_all_back (self->splitter);
  weir_turns_set_paused (self->turns, paused);
}

void
weir_scheduler_set_admitting (WeirScheduler *self, gboolean admitting)
{
  weir_turns_set_admitting (self->turns, admitting);
  weir_throttle_wake (self->throttle);
  weir_feeder_set_demand (self->feeder, admitting ? weir_throttle_get_limit (self->throttle) : 0);
}

void
weir_scheduler_stop (WeirScheduler *self, WeirState state)
{
  self->stopping = TRUE;
  self->stopped_state = state;
  g_cancellable_cancel (self->cancellable);
}

gboolean
weir_scheduler_give_back (WeirScheduler *self)
{
  g_autoptr (GPtrArray) jobs = NULL;

  weir_feeder_set_demand (self->feeder, 0);
  weir_turns_set_admitting (self->turns, FALSE);
  if (self->cancellable != NULL || weir_feeder_is_visiting (self->feeder))
    return FALSE;

  jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);
  for (guint i = 0; i < jobs->len; i++)
    weir_scheduler_release (self, jobs->pdata[i], WEIR_STATE_WAITING);
  weir_snapshot_keep_hosts (&self->last_hosts, self->feeder, self->options, now (self));
  weir_feeder_forget_hosts (self->feeder);
  weir_failure_handler_forget_logins (self->failures, TRUE);
  return TRUE;
}

void
weir_scheduler_stop_rows (WeirScheduler *self)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);

  for (guint i = 0; i < jobs->len; i++)
    weir_scheduler_stop_if_wanted (self, jobs->pdata[i]);
}

gboolean
weir_scheduler_is_stopping_rows (WeirScheduler *self)
{
  return self->n_stopping_rows > 0;
}

guint
weir_scheduler_get_room_for_pages (WeirScheduler *self)
{
  return weir_jobs_get_room_for_pages (self->jobs);
}

void
weir_scheduler_add_page (WeirScheduler *self, WeirFile *page)
{
  weir_feeder_adopt (self->feeder, page);
}

void
weir_scheduler_look_again (WeirScheduler *self)
{
  weir_feeder_look_again (self->feeder);
}

void
weir_scheduler_set_only_next (WeirScheduler *self, gboolean only_next)
{
  weir_feeder_set_only_next (self->feeder, only_next);
}

void
weir_scheduler_call_after_arrivals (WeirScheduler *self, WeirCall call, gpointer data)
{
  weir_feeder_call_after_visit (self->feeder, call, data);
}

void
weir_scheduler_reload_rows (WeirScheduler *self)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  g_autoptr (GPtrArray) jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);

  for (guint i = 0; i < jobs->len; i++)
    if (((WeirJob *) jobs->pdata[i])->attempt == NULL)
      weir_scheduler_release (self, jobs->pdata[i], WEIR_STATE_WAITING);

  /* A ban may have been old links running out, and the known file's is one of those. */
  for (guint i = 0; i < hosts->len; i++)
    weir_host_forget_ban (hosts->pdata[i]);
}

void
weir_scheduler_note_sleep (WeirScheduler *self, gint64 span)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  for (guint i = 0; i < hosts->len; i++)
    weir_patience_start_afresh (&((WeirHost *) hosts->pdata[i])->patience, now (self));
  for (guint i = 0; i < running->len; i++)
    weir_attempt_note_sleep (((WeirJob *) running->pdata[i])->attempt, span);
}

gboolean
weir_scheduler_tick (WeirScheduler *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];

      weir_host_limit_update (job->host->limit);
      weir_attempt_tick (job->attempt);
    }
  weir_splitter_review (self->splitter);
  return self->n_running > 0;
}

void
weir_scheduler_describe (WeirScheduler *self, WeirProgress *progress, gboolean detail)
{
  weir_snapshot_take (progress, self->jobs, self->feeder, self->setup.totals, self->options, detail,
                      now (self));
  /* Nobody can tell when the user will answer. */
  if (weir_failure_handler_awaits_login (self->failures) && progress->running == 0)
    progress->time_left = -1;
  if (detail && progress->hosts->len == 0 && self->last_hosts != NULL)
    {
      g_array_unref (progress->hosts);
      progress->hosts = g_array_ref (self->last_hosts);
    }
}

WeirScheduler *
weir_scheduler_new (const WeirSchedulerSetup *setup)
{
  static const WeirFeederFuncs feeder_funcs = { new_host, on_host_is_back, add_file, on_visited };
  WeirScheduler *self = g_new0 (WeirScheduler, 1);
  WeirClock *clock = setup->tools->clock;

  self->setup = *setup;
  self->throttle = weir_throttle_new (clock);
  self->feeder = weir_feeder_new (setup->store, setup->home, &feeder_funcs, self);
  self->jobs = weir_jobs_new (clock, setup->random, self);
  self->watch = (WeirHostWatch){ self->jobs,
                                 self->feeder,
                                 setup->publisher,
                                 clock,
                                 setup->random,
                                 .fail = weir_scheduler_fail,
                                 weir_scheduler_on_given_up,
                                 self };
  self->failures = weir_failure_handler_new (&self->watch, setup->asks_logins, wait_for_login);
  self->turns = weir_turns_new (setup->shared->turns, &self->watch, self->throttle);
  self->splitter =
      weir_splitter_new (&self->watch, self->throttle, self->turns, setup->home, setup->totals);
  g_signal_connect_swapped (self->throttle, "item-ended", G_CALLBACK (weir_scheduler_on_item_ended),
                            self);
  return self;
}

void
weir_scheduler_free (WeirScheduler *self)
{
  g_clear_pointer (&self->last_hosts, g_array_unref);
  weir_splitter_free (self->splitter);
  weir_turns_free (self->turns);
  weir_failure_handler_free (self->failures);
  weir_jobs_free (self->jobs);
  weir_feeder_free (self->feeder);
  g_object_unref (self->throttle);
  g_free (self);
}
