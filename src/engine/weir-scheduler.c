#include "weir-scheduler.h"

#include "weir-error.h"
#include "weir-failure-handler.h"
#include "weir-feeder.h"
#include "weir-process.h"
#include "weir-snapshot.h"
#include "weir-url.h"

#define LEAST_ROOM (1 << 20)

/* Before a download that cannot reach its old folder moves to the new one. */
#define MOVE_WAIT (100 * G_TIME_SPAN_MILLISECOND)

struct _WeirScheduler
{
  WeirSchedulerSetup setup;
  const WeirOptions *options;

  WeirThrottle *throttle; /* Owned, as are the rest. */
  WeirFeeder *feeder;
  WeirJobs *jobs;
  WeirFailureHandler *failures;
  GCancellable *cancellable; /* While the throttle runs. */

  gboolean paused;
  gboolean stopping;
  WeirState stopped_state;
  guint n_running;
  guint n_stopping_rows;
};

static gint64
now (const WeirScheduler *self)
{
  return weir_clock_get_time (self->setup.tools->clock);
}

static GPtrArray *
list_hosts (WeirScheduler *self)
{
  return weir_feeder_list_hosts (self->feeder, WEIR_HOSTS_ALL, G_MAXUINT);
}

/* ---- A row's end ---- */

static void
release (WeirScheduler *self, WeirJob *job, WeirState state)
{
  WeirHost *host = job->host;
  WeirFile *file = weir_jobs_remove (self->jobs, job);

  file->state = state;
  weir_result_writer_add (self->setup.writer, file);
  weir_feeder_note_release (self->feeder, host);
}

/* The same, and it is logged and counted. */
static void
conclude (WeirScheduler *self, WeirJob *job, WeirState state, const char *reason)
{
  weir_file_conclude (job->file, state, reason);
  weir_publisher_add_event (self->setup.publisher,
                            weir_run_totals_conclude (self->setup.totals, job->file));
  release (self, job, state);

  if (self->options->fail_fast && weir_state_is_failure (state))
    self->setup.funcs->failed_fast (self->setup.owner);
}

/* Fails a job that is not worth an attempt. One with mirrors still is. */
static void
fail_if_hopeless (WeirScheduler *self, WeirJob *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirUrl) url = NULL;

  if (self->stopping || job->file->links.mirrors != NULL)
    return;

  if (job->host->name[0] == '\0')
    url = weir_url_parse (job->file->links.url, &error);
  if (error != NULL || job->host->given_up != NULL)
    conclude (self, job, WEIR_STATE_FAILED, error != NULL ? error->message : job->host->given_up);
}

/* Returns whether the user has stopped it. If so, the job may be gone. */
static gboolean
stop_if_wanted (WeirScheduler *self, WeirJob *job)
{
  WeirStop stop = self->setup.funcs->is_stopped (job->file->id, self->setup.owner);

  if (stop == WEIR_STOP_NONE)
    return FALSE;

  if (job->attempt == NULL)
    release (self, job, stop == WEIR_STOP_REMOVE ? WEIR_STATE_WAITING : WEIR_STATE_CANCELLED);
  else
    {
      self->n_stopping_rows += job->stop == WEIR_STOP_NONE;
      job->stop = stop;
      weir_attempt_cancel (job->attempt);
    }
  return TRUE;
}

/* ---- An attempt's end ---- */

static WeirTunerEnding
get_tuner_ending (const WeirJob *job, const WeirAttemptEnd *end)
{
  const GError *error = end->result.error;

  if (job->retries.mirror > 0 || end->paused)
    return WEIR_TUNER_OTHER;
  if (error == NULL)
    return WEIR_TUNER_SERVED;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_REFUSED))
    return job->retries.refused ? WEIR_TUNER_REFUSED_AGAIN : WEIR_TUNER_REFUSED;
  return weir_failure_is_time_out (error) && job->last_failure == 0 ? WEIR_TUNER_TIMED_OUT
                                                                    : WEIR_TUNER_OTHER;
}

static void
wait_for_disk (WeirScheduler *self, WeirJob *job, const GError *error)
{
  const WeirPartial *partial = &job->file->partial;
  /* A folder that the user has left behind is no reason to pause. */
  gboolean left = g_strcmp0 (job->file->folder, self->options->folder) != 0;

  job->must_move = TRUE;
  weir_jobs_try_again (self->jobs, job, left ? MOVE_WAIT : 0, NULL);
  if (!left)
    self->setup.funcs->trouble (error->message,
                                MAX (partial->length - weir_partial_get_size (partial), LEAST_ROOM),
                                self->setup.owner);
}

static void
handle_failure (WeirScheduler *self, WeirJob *job, const WeirAttemptEnd *end)
{
  const GError *error = end->result.error;
  WeirHost *host = job->host;
  gboolean was_alive = host->given_up == NULL;
  g_autoptr (GPtrArray) jobs = NULL;

  if (weir_failure_handler_try_again (self->failures, job, end, self->options->retries,
                                      self->stopping))
    weir_feeder_note_change (self->feeder, host);
  else
    conclude (self, job,
              weir_failure_is_time_out (error) ? WEIR_STATE_TIMED_OUT : WEIR_STATE_FAILED,
              error->message);

  if (!was_alive || host->given_up == NULL)
    return;

  jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);
  for (guint i = 0; i < jobs->len; i++)
    if (((WeirJob *) jobs->pdata[i])->host == host && weir_job_is_waiting (jobs->pdata[i]))
      fail_if_hopeless (self, jobs->pdata[i]);
}

static void
on_item_ended (WeirScheduler *self, WeirThrottleItem *item)
{
  WeirJob *job = weir_throttle_item_get_data (item);
  WeirAttemptEnd end = weir_attempt_finish (g_steal_pointer (&job->attempt));
  const GError *error = end.result.error;
  WeirStop stop = job->stop;

  self->n_running--;
  self->n_stopping_rows -= stop != WEIR_STOP_NONE;
  weir_jobs_end_attempt (self->jobs, job);
  weir_file_apply_result (job->file, &end.result);
  weir_host_limit_end (job->host->limit, job->ticket, get_tuner_ending (job, &end),
                       job->file->last.status);

  if (error == NULL)
    {
      weir_host_note_answer (job->host);
      if (job->retries.mirror_may_recover)
        job->host->best_mirror = job->first_mirror + job->retries.mirror;
      self->setup.totals->summary.placeholders += end.result.n_placeholders;
      conclude (self, job, WEIR_STATE_LANDING, NULL);
    }
  else if (stop != WEIR_STOP_NONE || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      if (stop == WEIR_STOP_REMOVE || (self->stopping && self->stopped_state == WEIR_STATE_WAITING))
        release (self, job, WEIR_STATE_WAITING);
      else
        conclude (self, job, stop == WEIR_STOP_CANCEL ? WEIR_STATE_CANCELLED : self->stopped_state,
                  NULL);
    }
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_EXISTS))
    conclude (self, job, WEIR_STATE_SKIPPED, error->message);
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_DISK))
    wait_for_disk (self, job, error);
  else
    handle_failure (self, job, &end);

  weir_result_clear (&end.result);
  if (stop != WEIR_STOP_NONE || self->paused)
    self->setup.funcs->changed (self->setup.owner);
}

/* ---- The throttle's source ---- */

static WeirPull
pull (WeirThrottleKey *key, gpointer *data, gpointer user_data, GError **error)
{
  WeirScheduler *self = user_data;

  if (key != NULL)
    {
      *data = weir_jobs_take (self->jobs, weir_throttle_key_get_data (key));
      return *data != NULL ? WEIR_PULL_ITEM : WEIR_PULL_LATER;
    }
  if (!weir_feeder_is_dry (self->feeder) || self->setup.funcs->expects_rows (self->setup.owner))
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

  job->host->speed.bytes += bytes;
  weir_run_totals_receive (self->setup.totals, bytes);
  weir_host_limit_receive (job->host->limit, &job->ticket, bytes);
}

static void
start_attempt (WeirThrottleItem *item, GTask *task, gpointer user_data)
{
  WeirScheduler *self = user_data;
  WeirJob *job = weir_throttle_item_get_data (item);
  g_autofree char *url = weir_job_choose_url (job);
  WeirRequest request = { job->file,       url,
                          self->options,   ++self->n_running,
                          job->must_move,  job->other_reading,
                          job->unconfirmed };

  if (self->options->wait > 0)
    weir_host_set_next_start (job->host, now (self) + self->options->wait);
  weir_feeder_note_start (self->feeder, job->host);
  weir_publisher_add_event (self->setup.publisher,
                            weir_event_new (WEIR_EVENT_DOWNLOADING, job->file->links.url, NULL));

  job->must_move = FALSE;
  job->attempt = weir_attempt_new (self->setup.tools, &request, item, on_bytes, job);
  job->ticket = weir_host_limit_start (job->host->limit);
  weir_attempt_run (job->attempt, task);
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

  return weir_host_new (name, self->throttle, self->setup.tools->clock, self->options,
                        on_limit_changed, self);
}

static void
on_host_is_back (WeirHost *host, gpointer user_data)
{
  WeirScheduler *self = user_data;

  if (self->setup.funcs->forgives (self->setup.owner))
    weir_host_forgive (host);
}

static void
add_file (WeirHost *host, WeirFile *file, gboolean sample, gpointer user_data)
{
  WeirScheduler *self = user_data;
  WeirJob *job = weir_jobs_add (self->jobs, host, file, sample);

  if (!stop_if_wanted (self, job))
    fail_if_hopeless (self, job);
}

static void
on_visited (const GError *error, gpointer user_data)
{
  WeirScheduler *self = user_data;

  if (error != NULL)
    self->setup.funcs->trouble (error->message, 0, self->setup.owner);
  self->setup.funcs->changed (self->setup.owner);
}

/* ---- Steering ---- */

void
weir_scheduler_set_options (WeirScheduler *self, const WeirOptions *options)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);
  gint64 wait_change = self->options != NULL ? options->wait - self->options->wait : 0;

  self->options = options;
  weir_throttle_set_limit (self->throttle,
                           MIN (options->jobs == WEIR_JOBS_AUTO ? WEIR_MAX_JOBS : options->jobs,
                                weir_process_get_max_downloads ()));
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
      weir_host_wait_for_login (hosts->pdata[i], NULL);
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
  static const WeirThrottleFuncs funcs = { .pull = pull, .start = start_attempt };

  self->stopping = FALSE;
  self->cancellable = g_cancellable_new ();
  weir_throttle_run_async (self->throttle, &funcs, self, self->cancellable, on_throttle_done, self);
}

void
weir_scheduler_set_paused (WeirScheduler *self, gboolean paused)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  self->paused = paused;
  for (guint i = 0; i < hosts->len; i++)
    {
      WeirHost *host = hosts->pdata[i];

      weir_host_limit_set_paused (host->limit, paused, host->rest_until);
    }
  for (guint i = 0; i < running->len; i++)
    weir_attempt_set_held (((WeirJob *) running->pdata[i])->attempt, paused);
}

void
weir_scheduler_set_admitting (WeirScheduler *self, gboolean admitting)
{
  weir_throttle_set_paused (self->throttle, !admitting);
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
  if (self->cancellable != NULL || weir_feeder_is_visiting (self->feeder))
    return FALSE;

  jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);
  for (guint i = 0; i < jobs->len; i++)
    release (self, jobs->pdata[i], WEIR_STATE_WAITING);
  weir_feeder_forget_hosts (self->feeder);
  weir_failure_handler_forget_logins (self->failures, TRUE);
  return TRUE;
}

void
weir_scheduler_stop_rows (WeirScheduler *self)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);

  for (guint i = 0; i < jobs->len; i++)
    stop_if_wanted (self, jobs->pdata[i]);
}

gboolean
weir_scheduler_is_stopping_rows (WeirScheduler *self)
{
  return self->n_stopping_rows > 0;
}

void
weir_scheduler_look_again (WeirScheduler *self)
{
  weir_feeder_look_again (self->feeder);
}

void
weir_scheduler_call_after_arrivals (WeirScheduler *self, WeirCall call, gpointer data)
{
  weir_feeder_call_after_visit (self->feeder, call, data);
}

void
weir_scheduler_tick (WeirScheduler *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];

      weir_host_limit_update (job->host->limit);
      weir_attempt_tick (job->attempt);
    }
}

void
weir_scheduler_describe (WeirScheduler *self, WeirProgress *progress, gboolean detail)
{
  weir_snapshot_take (progress, self->jobs, self->feeder, self->setup.totals, self->options->jobs,
                      detail, now (self));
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
  self->failures = weir_failure_handler_new (self->jobs, setup->publisher, clock, setup->random,
                                             setup->asks_logins);
  g_signal_connect_swapped (self->throttle, "item-ended", G_CALLBACK (on_item_ended), self);
  return self;
}

void
weir_scheduler_free (WeirScheduler *self)
{
  weir_failure_handler_free (self->failures);
  weir_jobs_free (self->jobs);
  weir_feeder_free (self->feeder);
  g_object_unref (self->throttle);
  g_free (self);
}
