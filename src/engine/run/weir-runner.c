/* The state of a run, and the tick. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-header.h"
#include "weir-mounts.h"
#include "weir-process-limits.h"
#include "weir-runner-private.h"
#include "weir-verbose.h"

#define TICK (100 * G_TIME_SPAN_MILLISECOND)
#define WAITING_TICK G_TIME_SPAN_SECOND

/* A tick that is later than this shows that the process was stopped, or the machine asleep. */
#define SHORTEST_SLEEP (2 * G_TIME_SPAN_SECOND)

/* A quota looks mended when it is not, so trouble that comes back is left alone longer. */
#define FIRST_WATCH_WAIT (2 * G_TIME_SPAN_SECOND)
#define LONGEST_WATCH_WAIT (30 * G_TIME_SPAN_SECOND)

static gint64
now (const WeirRunner *self)
{
  return weir_clock_get_time (self->setup.clock);
}

gboolean
weir_runner_is_interactive (const WeirRunner *self)
{
  return self->setup.mode == WEIR_ENGINE_INTERACTIVE;
}

static gboolean
is_under_way (const WeirRunner *self)
{
  return self->state == WEIR_RUN_RUNNING || self->state == WEIR_RUN_PAUSED;
}

gboolean
weir_runner_expects_rows (gpointer user_data)
{
  WeirRunner *self = user_data;

  return weir_importer_is_busy (self->importer) || weir_row_edits_is_busy (self->edits);
}

/* ---- Headers that name no host ---- */

static gboolean
has_unbound_header (const WeirRunner *self)
{
  return weir_headers_find_unbound ((const char *const *) self->options->headers) != NULL;
}

WeirOptions *
weir_runner_dup_bound_options (const WeirRunner *self)
{
  WeirOptions *options = weir_options_copy (self->options);

  g_strfreev (options->headers);
  options->headers =
      weir_headers_bind ((const char *const *) self->options->headers, self->header_site);
  return options;
}

static void
apply_options (WeirRunner *self)
{
  g_autoptr (WeirOptions) bound = weir_runner_dup_bound_options (self);

  weir_setup_worker_apply (self->setup_worker, bound);
}

static gboolean
are_sites_final (WeirRunner *self)
{
  return is_under_way (self) && !weir_importer_has_file_to_read (self->importer);
}

/* Binds them once the list is known to have one site. Returns whether requests may go out. */
static gboolean
settle_headers (WeirRunner *self)
{
  g_autofree char *second = NULL;
  g_autofree char *first = NULL;

  if (self->header_site != NULL || !has_unbound_header (self))
    return TRUE;

  first = weir_sites_dup (self->sites, &second);
  if (!are_sites_final (self) || second != NULL)
    return FALSE;
  if (first == NULL)
    return !weir_importer_is_busy (self->importer);

  self->header_site = g_steal_pointer (&first);
  apply_options (self);
  return TRUE;
}

static void
describe_sites (WeirRunner *self, WeirProgress *progress)
{
  if (progress->total == 0 && weir_runner_is_interactive (self) &&
      !weir_importer_is_busy (self->importer))
    weir_sites_forget (self->sites);
  if (!has_unbound_header (self))
    return;

  progress->sites_are_final = are_sites_final (self) || self->header_site != NULL;
  progress->first_site = self->header_site != NULL
                             ? g_strdup (self->header_site)
                             : weir_sites_dup (self->sites, &progress->second_site);
}

/* ---- The tick ---- */

void
weir_runner_publish (WeirRunner *self)
{
  WeirProgress *progress = weir_progress_new ();
  WeirCounts counts;
  GArray *moves = weir_tally_take_moves (weir_store_get_tally (self->setup.store), &counts);

  progress->state = self->state;
  progress->trouble = g_strdup (self->trouble);
  progress->waiting = counts.of[WEIR_GROUP_WAITING];
  progress->done = counts.of[WEIR_GROUP_DONE];
  progress->failed = counts.of[WEIR_GROUP_FAILED];
  progress->interrupted = counts.interrupted;
  progress->expired = counts.expired;
  progress->total = progress->waiting + progress->done + progress->failed;
  progress->purpose = self->options->purpose;
  progress->sizes = weir_size_counter_get (self->sizes);
  describe_sites (self, progress);
  weir_importer_describe (self->importer, progress);
  weir_scheduler_describe (self->scheduler, progress, weir_runner_is_interactive (self));

  self->publishing = TRUE;
  weir_publisher_send (self->setup.publisher, moves, progress);
}

static void
set_tick (WeirRunner *self, gint64 wait)
{
  self->tick_due = now (self) + wait;
  weir_alarm_set (self->tick, self->tick_due);
}

void
weir_runner_touch (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->publishing && weir_alarm_get_time (self->tick) > now (self) + TICK)
    set_tick (self, TICK);
}

void
weir_runner_tick (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state == WEIR_RUN_RUNNING)
    {
      gboolean busy;

      if (now (self) - self->tick_due > SHORTEST_SLEEP)
        weir_scheduler_note_sleep (self->scheduler, now (self) - self->tick_due);
      busy = weir_scheduler_tick (self->scheduler);
      weir_runner_review (self);
      if (!busy)
        set_tick (self, WAITING_TICK);
    }

  if (weir_publisher_is_stuck (self->setup.publisher))
    weir_runner_touch (self);
  else
    weir_runner_publish (self);
  if (weir_runner_expects_rows (self))
    weir_runner_touch (self);
}

/* ---- The run ---- */

static void
stop_watching (WeirRunner *self)
{
  self->waits_for_mending = FALSE;
  weir_setup_worker_watch_folder (self->setup_worker, NULL, 0, 0);
}

static void
begin_run (WeirRunner *self)
{
  guint most = weir_process_limits_get_max_downloads ();
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (self->setup.store));

  if (self->options->jobs > most)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("The limit on open files (ulimit -n) leaves room for only %u at once"), most);

      weir_publisher_add_problem (self->setup.publisher, message);
    }
  if (self->take_up && counts.interrupted > 0)
    weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_UP, NULL);
  /* With nothing else to do, Start can only mean the rows that are paused. */
  else if (self->take_up && self->options->purpose == WEIR_PURPOSE_DOWNLOAD && counts.paused > 0 &&
           counts.paused == counts.of[WEIR_GROUP_WAITING] && !weir_runner_expects_rows (self))
    weir_row_edits_add (self->edits, WEIR_ROWS_RESUME, NULL);
  self->take_up = FALSE;
  if (counts.passed_over > 0)
    weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  self->totals.summary.purpose = self->options->purpose;

  self->setup.shared->n_runs++;
  self->watch_wait = FIRST_WATCH_WAIT;
  apply_options (self);
  weir_run_totals_start (&self->totals, now (self));
  weir_scheduler_start (self->scheduler);
}

static void
end_run (WeirRunner *self)
{
  if (weir_runner_is_interactive (self))
    g_clear_pointer (&self->trouble, g_free);
  WEIR_TRANSPORT_GET_IFACE (self->setup.transport)->rest (self->setup.transport);
  weir_setup_worker_forget_files (self->setup_worker);
  weir_worker_push (self->tools.checker, (WeirCall) weir_limit_memory_save, NULL,
                    self->setup.shared->memory);
  if (--self->setup.shared->n_runs == 0)
    weir_mounts_forget ();

  self->options->purpose = self->next_purpose;
  self->next_purpose = WEIR_PURPOSE_DOWNLOAD;
  weir_size_counter_count_soon (self->sizes, self->options->folder);
  self->totals.summary.elapsed = now (self) - self->totals.started;
  weir_publisher_add_summary (self->setup.publisher, &self->totals.summary);
  weir_runner_publish (self);
  self->totals.summary = (WeirSummary){ 0 };
}

static void
set_state (WeirRunner *self, WeirRunState state)
{
  WeirRunState before = self->state;

  self->state = state;
  self->start_again = FALSE;
  stop_watching (self);

  if (state == WEIR_RUN_IDLE)
    end_run (self);
  else if (state == WEIR_RUN_RUNNING && before == WEIR_RUN_IDLE)
    begin_run (self);

  if (state == WEIR_RUN_RUNNING)
    {
      g_clear_pointer (&self->trouble, g_free);
      weir_result_writer_try_again (self->writer);
      weir_scheduler_look_again (self->scheduler);
    }
  if (is_under_way (self))
    weir_scheduler_set_paused (self->scheduler, state == WEIR_RUN_PAUSED);
  weir_runner_review (self);
}

static gboolean
is_congested (WeirRunner *self)
{
  return weir_result_writer_is_behind (self->writer) ||
         weir_publisher_is_behind (self->setup.publisher) ||
         weir_setup_worker_is_applying (self->setup_worker);
}

void
weir_runner_review (gpointer user_data)
{
  WeirRunner *self = user_data;
  gboolean start_again = self->start_again;

  weir_runner_touch (self);
  weir_row_edits_review (self->edits);
  if (is_under_way (self))
    weir_scheduler_set_admitting (self->scheduler, self->state == WEIR_RUN_RUNNING &&
                                                       settle_headers (self) &&
                                                       !is_congested (self));

  if (self->state != WEIR_RUN_STOPPING || !weir_scheduler_give_back (self->scheduler))
    return;

  weir_result_writer_hurry (self->writer);
  if (weir_result_writer_is_idle (self->writer))
    set_state (self, WEIR_RUN_IDLE);
  if (self->state == WEIR_RUN_IDLE && start_again)
    weir_runner_resume (self);
}

void
weir_runner_meet_trouble (const char *message, gint64 room, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->trouble != NULL)
    return;

  weir_verbose (NULL, "the run pauses: %s", message);
  self->trouble = g_strdup (message);
  weir_runner_touch (self);
  if (self->state != WEIR_RUN_RUNNING)
    return;

  set_state (self, WEIR_RUN_PAUSED);
  self->waits_for_mending = TRUE;
  if (weir_runner_is_interactive (self))
    weir_setup_worker_watch_folder (self->setup_worker, self->options->folder, room,
                                    self->watch_wait);
  self->watch_wait = MIN (self->watch_wait * 2, LONGEST_WATCH_WAIT);
}

void
weir_runner_resume (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state == WEIR_RUN_STOPPING)
    {
      self->start_again = TRUE;
      return;
    }

  set_state (self, WEIR_RUN_RUNNING);
  if (self->options->folder == NULL && weir_engine_mode_saves (self->setup.mode))
    weir_runner_meet_trouble (_ ("Choose a folder to save the files in."), 0, self);
}

void
weir_runner_start (WeirRunner *self)
{
  /* A run of chosen rows stays one across a pause. */
  if (self->state != WEIR_RUN_PAUSED)
    weir_scheduler_set_only_next (self->scheduler, FALSE);
  weir_runner_resume (self);
}

/* Downloading can turn into updating as it goes. Any other change needs a new run. */
static void
stop_for (WeirRunner *self, WeirPurpose purpose)
{
  WeirPurpose current = self->options->purpose;

  if (current != purpose && !(weir_purpose_saves (current) && weir_purpose_saves (purpose)))
    weir_runner_cancel (self);
}

static void
start_with_leftovers (WeirRunner *self)
{
  self->take_up = !is_under_way (self);
  weir_runner_start (self);
}

void
weir_runner_start_all (WeirRunner *self)
{
  if (weir_runner_is_interactive (self) && self->state == WEIR_RUN_RUNNING)
    stop_for (self, WEIR_PURPOSE_DOWNLOAD);
  start_with_leftovers (self);
}

void
weir_runner_start_for (WeirRunner *self, WeirPurpose purpose)
{
  stop_for (self, purpose);
  if (self->state == WEIR_RUN_STOPPING)
    self->next_purpose = purpose;
  else
    self->options->purpose = self->totals.summary.purpose = purpose;
  start_with_leftovers (self);
}

void
weir_runner_pause (WeirRunner *self)
{
  /* The user's pause outranks the wish to continue once the disk is mended. */
  self->start_again = FALSE;
  if (is_under_way (self))
    set_state (self, WEIR_RUN_PAUSED);
}

void
weir_runner_stop (WeirRunner *self, WeirEnding ending)
{
  self->start_again = FALSE;
  if (!is_under_way (self))
    return;

  self->totals.summary.ending = ending;
  weir_scheduler_stop (self->scheduler, g_cancellable_is_cancelled (self->closing)
                                            ? WEIR_STATE_WAITING
                                            : WEIR_STATE_INTERRUPTED);
  set_state (self, WEIR_RUN_STOPPING);
}

void
weir_runner_wind_down (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state != WEIR_RUN_STOPPING)
    set_state (self, WEIR_RUN_STOPPING);
  else
    weir_runner_review (self);
}

void
weir_runner_cancel (WeirRunner *self)
{
  weir_runner_stop (self, WEIR_ENDING_CANCELLED);
}

/* ---- What the caller asks ---- */

void
weir_runner_set_options (WeirRunner *self, const WeirOptions *options)
{
  g_autoptr (WeirOptions) old = self->options;

  self->options = weir_options_copy (options);
  self->options->purpose = old->purpose;
  weir_rate_limiter_set_rate (self->tools.limiter, options->limit_rate);
  weir_scheduler_set_options (self->scheduler, self->options);
  if (!has_unbound_header (self))
    g_clear_pointer (&self->header_site, g_free);
  apply_options (self);

  if (options->folder != NULL && g_strcmp0 (old->folder, options->folder) != 0)
    {
      weir_name_registry_set_folder (self->registry, options->folder);
      weir_row_edits_follow_folder (self->edits, options->folder);
      if (self->waits_for_mending)
        weir_runner_resume (self);
    }
  weir_runner_review (self);
}

void
weir_runner_set_online (WeirRunner *self, gboolean online)
{
  weir_scheduler_set_online (self->scheduler, online);
  weir_runner_touch (self);
}

void
weir_runner_answer_login (WeirRunner *self,
                          const char *origin,
                          const char *user,
                          const char *password)
{
  if (user != NULL)
    WEIR_TRANSPORT_GET_IFACE (self->setup.transport)
        ->set_login (self->setup.transport, origin, user, password);
  weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  weir_scheduler_note_login (self->scheduler, origin, user == NULL);
  weir_runner_review (self);
}

void
weir_runner_change_rows (WeirRunner *self, WeirRowsChange change, GArray *rows)
{
  weir_row_edits_add (self->edits, change, rows);
  weir_scheduler_stop_rows (self->scheduler);
  if (change == WEIR_ROWS_RETRY)
    weir_scheduler_forgive (self->scheduler);
  if (change == WEIR_ROWS_START)
    {
      stop_for (self, WEIR_PURPOSE_DOWNLOAD);
      if (!is_under_way (self))
        weir_scheduler_set_only_next (self->scheduler, TRUE);
      weir_runner_resume (self);
    }
  weir_runner_review (self);
}

void
weir_runner_set_detail (WeirRunner *self, guint id, WeirDetail detail, const char *text)
{
  weir_row_edits_set_detail (self->edits, id, detail, text);
  weir_scheduler_stop_rows (self->scheduler);
  weir_runner_review (self);
}

void
weir_runner_import (WeirRunner *self, GTask *task, WeirChore chore)
{
  WeirOptions options = *self->options;

  if (chore == WEIR_CHORE_BEGIN_UPDATE)
    options.purpose = WEIR_PURPOSE_UPDATE;
  weir_importer_add (self->importer, task, chore, &options);
  weir_runner_touch (self);
}

void
weir_runner_close (WeirRunner *self)
{
  g_cancellable_cancel (self->closing);
  weir_runner_stop (self, WEIR_ENDING_CANCELLED);
}

gboolean
weir_runner_is_closed (WeirRunner *self)
{
  return g_cancellable_is_cancelled (self->closing) && self->state == WEIR_RUN_IDLE &&
         !weir_runner_expects_rows (self) && !weir_size_counter_is_counting (self->sizes) &&
         weir_setup_worker_is_idle (self->setup_worker);
}
