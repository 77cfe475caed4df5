/* What becomes of a row when its attempt has ended. */

#include "config.h"

#include "weir-dispatcher-private.h"

#include <glib/gi18n-lib.h>

#include "weir-dispatcher-failures.h"
#include "weir-error.h"
#include "weir-feeder.h"
#include "weir-metadata-attempt.h"
#include "weir-mirrors.h"
#include "weir-probe.h"
#include "weir-splitter.h"
#include "weir-text.h"
#include "weir-url.h"

/* Before a download that cannot reach its old folder moves to the new one. */
#define MOVE_WAIT (100 * G_TIME_SPAN_MILLISECOND)

#define LEAST_ROOM (1 << 20)

/* ---- A row's end ---- */

void
weir_scheduler_release (WeirScheduler *self, WeirJob *job, WeirState state)
{
  WeirHost *host = job->host;
  WeirHost *home = job->home;
  WeirFile *file = weir_jobs_remove (self->jobs, job);

  file->state = state;
  weir_result_writer_add (self->setup.writer, file);
  weir_feeder_note_release (self->feeder, host);
  if (home != host)
    weir_feeder_note_change (self->feeder, home);
}

/* The same, and it is logged and counted. */
static void
conclude (WeirScheduler *self, WeirJob *job, WeirState state, const char *reason)
{
  weir_file_conclude (job->file, state, reason);
  weir_publisher_add_event (self->setup.publisher,
                            weir_run_totals_conclude (self->setup.totals, job->file));
  weir_scheduler_release (self, job, state);

  if (self->options->fail_fast && weir_state_is_failure (state))
    self->setup.funcs->failed_fast (self->setup.owner);
}

void
weir_scheduler_fail (WeirJob *job, gpointer user_data)
{
  WeirFile *file = job->file;
  WeirState state =
      weir_failure_is_time_out (job->error) ? WEIR_STATE_TIMED_OUT : WEIR_STATE_FAILED;

  file->cause = file->flags & WEIR_FILE_WRONG_CONTENT
                    ? WEIR_CAUSE_WRONG_CONTENT
                    : weir_cause_find (job->error, file->last.status);
  conclude (user_data, job, file->cause == WEIR_CAUSE_EXPIRED ? WEIR_STATE_EXPIRED : state,
            job->error->message);
}

void
weir_scheduler_fail_if_hopeless (WeirScheduler *self, WeirJob *job)
{
  g_autoptr (GError) error = NULL;

  if (self->stopping || job->file->links.mirrors != NULL)
    return;

  if (job->host->name[0] == '\0')
    weir_url_check (job->file->links.url, &error);
  if (error == NULL && job->host->given_up == NULL)
    return;

  job->file->cause = error != NULL ? WEIR_CAUSE_OTHER : job->host->last_cause;
  conclude (self, job, WEIR_STATE_FAILED, error != NULL ? error->message : job->host->given_up);
}

void
weir_scheduler_on_given_up (WeirHost *host, gpointer user_data)
{
  WeirScheduler *self = user_data;
  g_autoptr (GPtrArray) jobs = weir_jobs_list_waiting (self->jobs, host);

  for (guint i = 0; i < jobs->len; i++)
    weir_scheduler_fail_if_hopeless (self, jobs->pdata[i]);
}

gboolean
weir_scheduler_stop_if_wanted (WeirScheduler *self, WeirJob *job)
{
  WeirStop stop = self->setup.funcs->is_stopped (job->file->id, self->setup.owner);

  if (self->setup.funcs->is_next (job->file->id, self->setup.owner))
    weir_jobs_put_next (self->jobs, job);
  if (stop == WEIR_STOP_NONE)
    return FALSE;

  if (job->attempt == NULL)
    weir_scheduler_release (self, job, weir_stop_get_state (stop));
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

  if (end->paused)
    return WEIR_TUNER_OTHER;
  if (error == NULL)
    return WEIR_TUNER_SERVED;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_FORBIDDEN) && job->host->patience.bans)
    return job->asked_again ? WEIR_TUNER_OTHER : WEIR_TUNER_REFUSED;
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
note_success (WeirScheduler *self, WeirJob *job)
{
  WeirHost *home = job->home;

  weir_host_note_answer (job->host);
  if (!(job->file->flags & WEIR_FILE_NOT_FETCHED))
    weir_host_watch_note_served (&self->watch, job, TRUE);
  if (!job->retries.mirror_may_recover || home->best_mirror == job->link)
    return;

  home->best_mirror = job->link;
  weir_mirrors_route_all (home, self->jobs, self->feeder, now (self));
}

static void
conclude_page (WeirScheduler *self, WeirJob *job, const WeirResult *result)
{
  WeirEvent *event = weir_event_new (WEIR_EVENT_LISTED, job->file->links.url, result->remark);

  event->title = result->title != NULL ? weir_text_printable (result->title) : NULL;
  weir_publisher_add_event (self->setup.publisher, event);
  weir_host_note_answer (job->host);
  if (job->file->last.status < 400)
    weir_host_watch_note_served (&self->watch, job, TRUE);
  weir_scheduler_release (self, job, WEIR_STATE_DONE);
}

void
weir_scheduler_pass_over (WeirScheduler *self, WeirJob *job)
{
  if (self->options->purpose == WEIR_PURPOSE_COMPARE)
    weir_publisher_add_event (self->setup.publisher, weir_event_new_for_found (job->file));
  weir_scheduler_release (self, job, WEIR_STATE_PASSED_OVER);
}

static void
take_answer (WeirScheduler *self, WeirJob *job, const WeirResult *result)
{
  WeirFile *file = job->file;

  weir_host_note_answer (job->host);
  if (!(file->flags & WEIR_FILE_GONE))
    weir_host_watch_note_served (&self->watch, job, TRUE);

  if (!(file->flags & WEIR_FILE_IN_QUESTION))
    {
      file->expected.size = MAX (result->length, 0);
      file->expected.size_is_rough = FALSE;
      file->flags |= result->length >= 0 ? WEIR_FILE_MEASURED : 0;
      if (file->expected.name == NULL)
        file->expected.name = g_strdup (result->name_to_come);
    }
  else if (result->is_unchanged || (file->flags & WEIR_FILE_GONE))
    {
      file->flags &= ~WEIR_FILE_IN_QUESTION;
      if (result->is_unchanged)
        weir_publisher_add_event (self->setup.publisher,
                                  weir_run_totals_keep (self->setup.totals, file));
      weir_scheduler_release (self, job, WEIR_STATE_DONE);
      return;
    }
  else
    weir_file_outdate (file);

  if (!weir_purpose_saves (self->options->purpose))
    weir_scheduler_pass_over (self, job);
  else if (job->stop != WEIR_STOP_NONE)
    weir_scheduler_release (self, job, weir_stop_get_state (job->stop));
  else
    weir_jobs_try_again (self->jobs, job, 0, NULL);
}

static void
end_attempt (WeirScheduler *self, WeirJob *job)
{
  WeirHost *host = job->host;
  WeirAttemptEnd end = weir_attempt_finish (g_steal_pointer (&job->attempt));
  const GError *error = end.result.error;
  gboolean was_question = weir_question_is_due (job->file, self->options->purpose);
  WeirStop stop = job->stop;

  weir_pacing_note_allowance (&host->pacing, end.result.allowance, end.started, end.answered);
  self->n_stopping_rows -= stop != WEIR_STOP_NONE;
  host->head_failed |= end.result.head_failed;
  weir_jobs_end_attempt (self->jobs, job);
  weir_file_apply_result (job->file, &end.result);
  job->file->flags |= job->was_put_next ? WEIR_FILE_NEXT : 0;
  weir_host_limit_end (job->host->limit, job->ticket, get_tuner_ending (job, &end),
                       job->file->last.status);

  if (error == NULL && job->file->expected.page != NULL)
    conclude_page (self, job, &end.result);
  else if (error == NULL && was_question)
    take_answer (self, job, &end.result);
  else if (error == NULL)
    {
      note_success (self, job);
      self->setup.totals->summary.placeholders += end.result.n_placeholders;
      conclude (self, job, WEIR_STATE_LANDING, NULL);
    }
  else if (stop != WEIR_STOP_NONE || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      WeirState state = stop != WEIR_STOP_NONE ? weir_stop_get_state (stop) : self->stopped_state;

      if (weir_state_get_group (state) == WEIR_GROUP_WAITING)
        weir_scheduler_release (self, job, state);
      else
        conclude (self, job, state, NULL);
    }
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_EXISTS))
    conclude (self, job, WEIR_STATE_SKIPPED, error->message);
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_DISK))
    wait_for_disk (self, job, error);
  else if (!weir_failure_handler_try_again (self->failures, job, &end, self->stopping))
    weir_scheduler_fail (job, self);

  weir_result_clear (&end.result);
  if (stop != WEIR_STOP_NONE || self->paused)
    self->setup.funcs->changed (self->setup.owner);
}

static void
end_probe (WeirScheduler *self, WeirHost *host, WeirThrottleItem *item)
{
  const WeirProbeResult *result = weir_throttle_item_get_result (item);
  g_autoptr (GError) silence =
      g_error_new_literal (G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("the host did not answer"));
  const GError *error = result != NULL ? result->error : silence;

  host->n_jobs--;
  if (self->stopping)
    return;

  if (weir_patience_classify (error) == WEIR_ANSWER_FAILED ||
      weir_patience_classify (error) == WEIR_ANSWER_FORBIDDEN)
    weir_host_note_error (host, error, result != NULL ? result->status : 0);
  if (result != NULL)
    weir_pacing_note_allowance (&host->pacing, result->allowance, now (self), now (self));
  if (result != NULL && g_error_matches (error, WEIR_ERROR, WEIR_ERROR_REFUSED) &&
      result->retry_after > 0)
    weir_host_rest (host, now (self) + MIN (result->retry_after, G_TIME_SPAN_DAY), error->message);
  weir_host_watch_note_probe (&self->watch, host, error);
}

void
weir_scheduler_on_item_ended (WeirScheduler *self, WeirThrottleItem *item)
{
  Errand errand = *(Errand *) weir_throttle_item_get_data (item);
  WeirHost *host = errand.host;

  self->n_running--;
  weir_turns_note_end (self->turns, errand.job);
  if (errand.job != NULL)
    end_attempt (self, errand.job);
  else if (errand.loan != NULL)
    weir_loan_finish (errand.loan);
  else
    end_probe (self, host, item);

  /* An attempt that was stopped, or met trouble of its own, has answered nothing. */
  if (errand.loan == NULL && host->question == (errand.job != NULL ? (gpointer) errand.job : host))
    host->question = NULL;
  if (!self->stopping)
    weir_host_watch_review (&self->watch, host);
  if (errand.job == NULL)
    self->setup.funcs->changed (self->setup.owner);
}
