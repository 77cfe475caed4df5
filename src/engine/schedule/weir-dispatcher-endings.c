/* This file decides what becomes of a row when its attempt has ended. */

#include "config.h"

#include "weir-dispatcher-private.h"

#include "weir-conflict.h"
#include "weir-error.h"
#include "weir-file-notes.h"
#include "weir-mirrors.h"
#include "weir-signed-link.h"
#include "weir-text.h"
#include "weir-url.h"

#include <glib/gi18n-lib.h>

/* A download that cannot reach its old folder waits this long before it moves to the new one. */
#define MOVE_WAIT (100 * G_TIME_SPAN_MILLISECOND)
/* A full disk counts as mended only with at least this much free space. */
#define LEAST_FREE_SPACE (1 << 20)

/* ---- A row's end ---- */

void
weir_dispatcher_release (WeirDispatcher *self, WeirJob *job, WeirState state)
{
  WeirHostQueue *queue = job->queue;
  WeirHostQueue *home = job->home;
  WeirFile *file = weir_jobs_remove (self->jobs, job);

  file->state = state;
  weir_result_writer_add (self->writer, file);
  weir_feeder_note_release (self->feeder, queue);
  if (home != queue)
    weir_feeder_note_change (self->feeder, home);
}

/* Releases a row that has reached its last state in this run, and logs and counts it. */
static void
conclude (WeirDispatcher *self, WeirJob *job, WeirState state, const char *reason)
{
  WeirListTools *tools = self->tools;

  weir_file_conclude (job->file, state, reason);
  weir_publisher_add_event (tools->publisher, weir_run_totals_conclude (&tools->totals, job->file));
  weir_dispatcher_release (self, job, state);
  if (tools->options->fail_fast && weir_state_is_failure (state))
    tools->on_change (tools, WEIR_CHANGE_FAILED_FAST);
}

void
weir_dispatcher_fail (WeirDispatcher *self, WeirJob *job)
{
  WeirFile *file = job->file;
  WeirState state =
      weir_failure_is_time_out (job->error) ? WEIR_STATE_TIMED_OUT : WEIR_STATE_FAILED;
  g_autofree char *signed_out = weir_dispatcher_dup_signed_out_origin (self, job);

  file->cause = (file->flags & WEIR_FILE_WRONG_CONTENT) && signed_out == NULL
                    ? WEIR_CAUSE_WRONG_CONTENT
                    : weir_cause_find (job->error, file->last.status);
  /* A listing whose reply has begun and then broken off is incomplete, whatever broke it. */
  if (file->expected.listing != NULL &&
      (file->cause == WEIR_CAUSE_OTHER ||
       (file->cause == WEIR_CAUSE_NETWORK && file->last.status == 200)))
    file->cause = WEIR_CAUSE_INCOMPLETE_LISTING;
  conclude (self, job, file->cause == WEIR_CAUSE_EXPIRED ? WEIR_STATE_EXPIRED : state,
            job->error->message);
}

void
weir_dispatcher_fail_if_hopeless (WeirDispatcher *self, WeirJob *job)
{
  WeirHostStanding standing = weir_host_queue_get_standing (job->queue);
  g_autoptr (GError) error = NULL;

  if (is_stopping (self) || job->file->links.mirrors != NULL)
    return;
  if (weir_signed_link_is_hidden (job->file->links.url))
    g_set_error_literal (
        &error, WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("the folder’s record leaves out this link’s query, which may be secret; give the link again"));
  else if (job->queue->host->name[0] == '\0')
    weir_url_check (job->file->links.url, &error);
  if (error == NULL && standing.given_up == NULL)
    return;
  job->file->cause = error != NULL ? WEIR_CAUSE_OTHER : standing.cause;
  conclude (self, job, WEIR_STATE_FAILED, error != NULL ? error->message : standing.given_up);
}

void
weir_dispatcher_pass_over (WeirDispatcher *self, WeirJob *job)
{
  if (job->file->candidate.likeness == WEIR_LIKENESS_SAME)
    {
      job->file->flags |= WEIR_FILE_ADOPTED;
      weir_dispatcher_release (self, job, WEIR_STATE_SKIPPED);
      return;
    }
  if (self->tools->options->purpose == WEIR_PURPOSE_COMPARE)
    weir_publisher_add_event (self->tools->publisher, weir_event_new_for_found (job->file));
  weir_dispatcher_release (self, job, WEIR_STATE_PASSED_OVER);
}

/* ---- An attempt that has succeeded ---- */

void
weir_dispatcher_note_served (WeirDispatcher *self, WeirJob *job, gboolean whole)
{
  WeirHostQueue *queue = job->queue;
  WeirHostFacts facts = weir_jobs_get_facts (queue, job);

  if (whole || queue->known_file == NULL)
    {
      WeirFile *known = queue->known_file != NULL ? queue->known_file : weir_file_new ();

      g_free (known->links.url);
      known->links.url = weir_mirrors_dup_link (job, job->link);
      known->flags =
          weir_provenance_to_flags (weir_file_get_provenance (job->file, known->links.url));
      queue->known_file = known;
    }
  weir_dispatcher_carry_out (
      self, queue, weir_host_state_note_served (queue->state, &facts, job->ticket.started, whole));
}

static void
end_download (WeirDispatcher *self, WeirJob *job, const WeirResult *result)
{
  g_autofree char *renamed =
      job->file->flags & WEIR_FILE_SUPERSEDES ? NULL : weir_file_explain_number (job->file);
  WeirEvent *event = NULL;

  if (job->retries.mirror_may_recover && job->home->best_mirror != job->link)
    {
      job->home->best_mirror = job->link;
      weir_mirrors_route_all (job->home, self->jobs, self->feeder);
    }
  self->tools->totals.summary.placeholders += result->n_placeholders;
  if (job->file->saved.contested != NULL)
    {
      weir_dispatcher_release (self, job, WEIR_STATE_COMMITTING);
      return;
    }

  if (renamed != NULL)
    event = weir_event_new_about (WEIR_EVENT_RENAMED, job->file, renamed);
  self->tools->totals.summary.renamed += renamed != NULL;
  conclude (self, job, WEIR_STATE_COMMITTING, NULL);
  if (event != NULL)
    weir_publisher_add_event (self->tools->publisher, event);
}

static void
end_listing (WeirDispatcher *self, WeirJob *job, const WeirResult *result)
{
  WeirEvent *event = weir_event_new (WEIR_EVENT_LISTED, job->file->links.url, result->remark);

  event->title = result->title != NULL ? weir_text_printable (result->title) : NULL;
  weir_publisher_add_event (self->tools->publisher, event);
  weir_dispatcher_release (self, job, WEIR_STATE_DONE);
}

static void
end_metadata_request (WeirDispatcher *self, WeirJob *job, const WeirResult *result)
{
  WeirFile *file = job->file;

  if (job->step == WEIR_NEXT_ASK_IF_SAME)
    file->candidate.likeness = result->is_unchanged ? WEIR_LIKENESS_SAME : WEIR_LIKENESS_NONE;

  if (job->step == WEIR_NEXT_ASK_SIZE ||
      (job->step == WEIR_NEXT_ASK_IF_SAME && self->tools->options->purpose == WEIR_PURPOSE_MEASURE))
    {
      file->expected.size = MAX (result->length, 0);
      file->expected.size_is_rough = FALSE;
      file->flags |= result->length >= 0 ? WEIR_FILE_MEASURED : 0;
      if (file->expected.name == NULL)
        file->expected.name = g_strdup (result->name_to_come);
    }
  else if (job->step == WEIR_NEXT_ASK_IF_CHANGED &&
           (result->is_unchanged || (file->flags & WEIR_FILE_GONE)))
    {
      file->flags &= ~WEIR_FILE_TO_RECHECK;
      if (file->saved.contested != NULL && !weir_purpose_saves (self->tools->options->purpose))
        {
          weir_conflict_mark (file);
          weir_publisher_add_event (self->tools->publisher,
                                    weir_run_totals_conclude (&self->tools->totals, file));
          weir_dispatcher_release (self, job, WEIR_STATE_FAILED);
          return;
        }
      if (result->is_unchanged && file->saved.contested == NULL)
        weir_publisher_add_event (self->tools->publisher,
                                  weir_run_totals_keep (&self->tools->totals, file));
      weir_dispatcher_release (self, job, WEIR_STATE_DONE);
      return;
    }
  else if (job->step == WEIR_NEXT_ASK_IF_CHANGED)
    {
      weir_file_outdate (file);
      /* The job keeps the row. If the row were written as waiting, a second job could take it. */
      file->state = WEIR_STATE_TAKEN;
    }

  /* A check shows the new version's size. It is kept as an estimate, which fails no download. */
  if (job->step == WEIR_NEXT_ASK_IF_CHANGED && result->length > 0 &&
      self->tools->options->purpose == WEIR_PURPOSE_COMPARE && file->expected.tag == NULL &&
      file->expected.time == 0 && (file->expected.size == 0 || file->expected.size_is_rough))
    {
      file->expected.size = result->length;
      file->expected.size_is_rough = TRUE;
    }

  if (!weir_purpose_saves (self->tools->options->purpose))
    weir_dispatcher_pass_over (self, job);
  else if (job->is_stopped)
    weir_dispatcher_release (self, job, job->stopped_state);
  else
    weir_jobs_try_again (self->jobs, job, 0, NULL);
}

static void
end_success (WeirDispatcher *self, WeirJob *job, const WeirResult *result)
{
  const WeirFile *file = job->file;

  weir_host_state_note_answer (job->queue->state);
  if (job->step == WEIR_NEXT_LIST
          ? file->last.status < 400
          : !(file->flags &
              (job->step == WEIR_NEXT_DOWNLOAD ? WEIR_FILE_NOT_FETCHED : WEIR_FILE_GONE)))
    weir_dispatcher_note_served (self, job, TRUE);

  if (job->step == WEIR_NEXT_DOWNLOAD)
    end_download (self, job, result);
  else if (job->step == WEIR_NEXT_LIST)
    end_listing (self, job, result);
  else
    end_metadata_request (self, job, result);
}

/* ---- Any attempt ---- */

static WeirTunerEnding
get_tuner_ending (const WeirJob *job, const WeirAttemptEnd *end)
{
  const GError *error = end->result.error;

  if (end->paused)
    return WEIR_TUNER_OTHER;
  if (error == NULL)
    return WEIR_TUNER_SERVED;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_FORBIDDEN) &&
      weir_host_queue_get_standing (job->queue).bans)
    return job->asked_again ? WEIR_TUNER_OTHER : WEIR_TUNER_REFUSED;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_REFUSED))
    return job->retries.refused ? WEIR_TUNER_REFUSED_AGAIN : WEIR_TUNER_REFUSED;
  return weir_failure_is_time_out (error) && job->last_failure == 0 ? WEIR_TUNER_TIMED_OUT
                                                                    : WEIR_TUNER_OTHER;
}

static void
wait_for_disk (WeirDispatcher *self, WeirJob *job, const GError *error)
{
  const WeirPartial *partial = &job->file->partial;
  /* A folder that the user has left behind is no reason to pause. */
  gboolean has_left = g_strcmp0 (job->file->folder, self->tools->options->folder) != 0;

  job->must_move = TRUE;
  weir_jobs_try_again (self->jobs, job, has_left ? MOVE_WAIT : 0, NULL);
  if (!has_left)
    self->tools->on_trouble (
        self->tools, error->message,
        MAX (partial->length - weir_partial_get_size (partial), LEAST_FREE_SPACE));
}

/* This function is the only place where an attempt's result changes a row. */
static void
apply_result (WeirDispatcher *self, WeirJob *job, WeirAttemptEnd *end)
{
  g_autoptr (GPtrArray) listings = g_steal_pointer (&end->result.listings);
  const GError *error = end->result.error;
  WeirState stopped = job->is_stopped ? job->stopped_state : self->stopped_state;

  self->n_stopping_rows -= job->is_stopped;
  job->queue->head_failed |= end->result.head_failed;
  weir_jobs_end_attempt (job);
  weir_file_apply_result (job->file, &end->result);
  job->file->flags |= job->was_put_next ? WEIR_FILE_NEXT : 0;
  weir_host_note_end (job->queue->host, job->ticket, get_tuner_ending (job, end),
                      job->file->last.status);
  /* Each listing request goes to the head of its line, so the last one is added first. */
  while (listings != NULL && listings->len > 0)
    weir_feeder_adopt (self->feeder, g_ptr_array_steal_index (listings, listings->len - 1));

  if (error == NULL)
    end_success (self, job, &end->result);
  else if (job->is_stopped || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      if (weir_state_get_group (stopped) == WEIR_GROUP_WAITING)
        weir_dispatcher_release (self, job, stopped);
      else
        conclude (self, job, stopped, NULL);
    }
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_EXISTS))
    conclude (self, job, WEIR_STATE_SKIPPED, error->message);
  else if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_DISK))
    wait_for_disk (self, job, error);
  else
    weir_dispatcher_handle_failure (self, job, end);
}

static void
end_host_check (WeirDispatcher *self, WeirJob *job, const WeirResult *result)
{
  WeirHostFacts facts = weir_jobs_get_facts (job->queue, job);
  WeirHostFault fault = { .error = result->error,
                          .retry_after = result->retry_after,
                          .status = result->last.status };

  if (!is_stopping (self))
    weir_dispatcher_carry_out (self, job->queue,
                               weir_host_state_note_check (job->queue->state, &facts, &fault));
  weir_file_free (job->file);
  g_free (job);
}

void
weir_dispatcher_end_slot (WeirSlot *slot, gpointer dispatcher)
{
  WeirDispatcher *self = dispatcher;
  WeirHostQueue *queue = slot->queue;
  WeirJob *job = slot->job;
  gboolean was_stopped = job != NULL && job->is_stopped;

  self->is_ending_slot = TRUE;
  if (job != NULL)
    {
      WeirAttemptEnd end = weir_attempt_finish (g_steal_pointer (&job->attempt));

      weir_host_state_note_allowance (queue->state, end.result.allowance, end.started,
                                      end.answered);
      queue->n_jobs -= job->step == WEIR_NEXT_CHECK_HOST;
      if (job->step == WEIR_NEXT_CHECK_HOST)
        end_host_check (self, job, &end.result);
      else
        apply_result (self, job, &end);
      weir_result_clear (&end.result);
      g_clear_pointer (&end.login, weir_sign_in_free);
    }
  else
    weir_piece_slot_finish (slot->piece);

  if (!is_stopping (self))
    {
      /* The job may have been freed. Its address is used here only to identify the request. */
      WeirHostFacts facts = weir_jobs_get_facts (queue, slot->job);

      weir_dispatcher_carry_out (self, queue, weir_host_state_note_end (queue->state, &facts));
      weir_feeder_note_change (self->feeder, queue);
    }
  self->is_ending_slot = FALSE;
  if (was_stopped || weir_share_count_running (self->share) == 0)
    self->tools->on_change (self->tools, WEIR_CHANGE_WORK_ENDED);
}
