#include "config.h"

#include "weir-runner.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weir-importer.h"
#include "weir-mounts.h"
#include "weir-moved-folder.h"
#include "weir-process-limits.h"
#include "weir-queue-registry.h"
#include "weir-recovery.h"
#include "weir-row-edits.h"
#include "weir-scheduler.h"
#include "weir-setup-worker.h"
#include "weir-size-counter.h"
#include "weir-verbose.h"

#define TICK (100 * G_TIME_SPAN_MILLISECOND)
#define WAITING_TICK G_TIME_SPAN_SECOND

/* A tick that is later than this shows that the process was stopped, or the machine asleep. */
#define SHORTEST_SLEEP (2 * G_TIME_SPAN_SECOND)

/* A quota looks mended when it is not, so trouble that comes back is left alone longer. */
#define FIRST_WATCH_WAIT (2 * G_TIME_SPAN_SECOND)
#define LONGEST_WATCH_WAIT (30 * G_TIME_SPAN_SECOND)

struct _WeirRunner
{
  WeirRunnerSetup setup;

  WeirOptions *options; /* Owned, as are all the parts. */
  char *part_suffix;
  GCancellable *closing;
  WeirAlarm *tick;
  gint64 tick_due;
  WeirNameRegistry *registry;
  WeirTransferTools tools;
  WeirResultWriter *writer;
  WeirScheduler *scheduler;
  WeirImporter *importer;
  WeirRowEdits *edits;
  WeirSetupWorker *setup_worker;
  WeirSizeCounter *sizes;

  gboolean publishing;
  gboolean edit_awaits_writer; /* The rows that it stopped have been handed to the result writer. */

  WeirRunState state;
  WeirRunTotals totals;
  gboolean start_again;     /* Start came while it was ending. */
  WeirPurpose next_purpose; /* Likewise. */
  gboolean take_up;         /* The next run begins with what a cancelled one left. */
  char *trouble;            /* Owned; nullable. */
  gboolean waits_for_mending;
  gint64 watch_wait;
};

static void review (gpointer user_data);
static void resume (gpointer user_data);

static gint64
now (const WeirRunner *self)
{
  return weir_clock_get_time (self->setup.clock);
}

static gboolean
is_interactive (const WeirRunner *self)
{
  return self->setup.mode == WEIR_ENGINE_INTERACTIVE;
}

static gboolean
is_under_way (const WeirRunner *self)
{
  return self->state == WEIR_RUN_RUNNING || self->state == WEIR_RUN_PAUSED;
}

static gboolean
expects_rows (gpointer user_data)
{
  WeirRunner *self = user_data;

  return weir_importer_is_busy (self->importer) || weir_row_edits_is_busy (self->edits);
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
  weir_importer_describe (self->importer, progress);
  weir_scheduler_describe (self->scheduler, progress, is_interactive (self));

  self->publishing = TRUE;
  weir_publisher_send (self->setup.publisher, moves, progress);
}

static void
set_tick (WeirRunner *self, gint64 wait)
{
  self->tick_due = now (self) + wait;
  weir_alarm_set (self->tick, self->tick_due);
}

/* Something has changed, so a tick is due soon. There are none while nothing does. */
static void
touch (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->publishing && weir_alarm_get_time (self->tick) > now (self) + TICK)
    set_tick (self, TICK);
}

static void
on_tick (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state == WEIR_RUN_RUNNING)
    {
      gboolean busy;

      if (now (self) - self->tick_due > SHORTEST_SLEEP)
        weir_scheduler_note_sleep (self->scheduler, now (self) - self->tick_due);
      busy = weir_scheduler_tick (self->scheduler);
      review (self);
      if (!busy)
        set_tick (self, WAITING_TICK);
    }

  if (weir_publisher_is_stuck (self->setup.publisher))
    touch (self);
  else
    weir_runner_publish (self);
  if (expects_rows (self))
    touch (self);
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
           counts.paused == counts.of[WEIR_GROUP_WAITING] && !expects_rows (self))
    weir_row_edits_add (self->edits, WEIR_ROWS_RESUME, NULL);
  self->take_up = FALSE;
  if (counts.passed_over > 0)
    weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  self->totals.summary.purpose = self->options->purpose;

  self->setup.shared->n_runs++;
  self->watch_wait = FIRST_WATCH_WAIT;
  weir_setup_worker_apply (self->setup_worker, self->options);
  weir_run_totals_start (&self->totals, now (self));
  weir_scheduler_start (self->scheduler);
}

static void
end_run (WeirRunner *self)
{
  if (is_interactive (self))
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
  review (self);
}

static gboolean
is_congested (WeirRunner *self)
{
  return weir_result_writer_is_behind (self->writer) ||
         weir_publisher_is_behind (self->setup.publisher) ||
         weir_setup_worker_is_applying (self->setup_worker);
}

/* Call when anything has ended that admission, an edit or the run's end could be waiting for. */
static void
review (gpointer user_data)
{
  WeirRunner *self = user_data;
  gboolean start_again = self->start_again;

  touch (self);
  weir_row_edits_review (self->edits);
  if (is_under_way (self))
    weir_scheduler_set_admitting (self->scheduler,
                                  self->state == WEIR_RUN_RUNNING && !is_congested (self));

  if (self->state != WEIR_RUN_STOPPING || !weir_scheduler_give_back (self->scheduler))
    return;

  weir_result_writer_hurry (self->writer);
  if (weir_result_writer_is_idle (self->writer))
    set_state (self, WEIR_RUN_IDLE);
  if (self->state == WEIR_RUN_IDLE && start_again)
    resume (self);
}

/* Pauses with one message for a fault that every download would meet. */
static void
on_trouble (const char *message, gint64 room, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->trouble != NULL)
    return;

  weir_verbose (NULL, "the run pauses: %s", message);
  self->trouble = g_strdup (message);
  touch (self);
  if (self->state != WEIR_RUN_RUNNING)
    return;

  set_state (self, WEIR_RUN_PAUSED);
  self->waits_for_mending = TRUE;
  if (is_interactive (self))
    weir_setup_worker_watch_folder (self->setup_worker, self->options->folder, room,
                                    self->watch_wait);
  self->watch_wait = MIN (self->watch_wait * 2, LONGEST_WATCH_WAIT);
}

static void
resume (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state == WEIR_RUN_STOPPING)
    {
      self->start_again = TRUE;
      return;
    }

  set_state (self, WEIR_RUN_RUNNING);
  if (self->options->folder == NULL && weir_engine_mode_saves (self->setup.mode))
    on_trouble (_ ("Choose a folder to save the files in."), 0, self);
}

void
weir_runner_start (WeirRunner *self)
{
  /* A run of chosen rows stays one across a pause. */
  if (self->state != WEIR_RUN_PAUSED)
    weir_scheduler_set_only_next (self->scheduler, FALSE);
  resume (self);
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
  if (is_interactive (self) && self->state == WEIR_RUN_RUNNING)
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

static void
stop (WeirRunner *self, WeirEnding ending)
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
weir_runner_cancel (WeirRunner *self)
{
  stop (self, WEIR_ENDING_CANCELLED);
}

/* ---- What the parts report ---- */

static WeirStop
is_stopped (guint id, gpointer user_data)
{
  return weir_row_edits_find_stop (((WeirRunner *) user_data)->edits, id);
}

static gboolean
is_next (guint id, gpointer user_data)
{
  return weir_row_edits_put_next (((WeirRunner *) user_data)->edits, id);
}

/* Rows that a person adds later deserve a try; the rest of a long import does not. */
static gboolean
forgives (gpointer user_data)
{
  WeirRunner *self = user_data;

  return is_interactive (self) && !weir_importer_is_busy (self->importer);
}

static void
on_failed_fast (gpointer self)
{
  stop (self, WEIR_ENDING_FAIL_FAST);
}

static void
on_drained (gpointer user_data)
{
  WeirRunner *self = user_data;

  if (self->state != WEIR_RUN_STOPPING)
    set_state (self, WEIR_RUN_STOPPING);
  else
    review (self);
}

static void
on_file_lost (const WeirFile *file, gpointer user_data)
{
  WeirRunner *self = user_data;

  self->totals.summary.completed--;
  weir_publisher_add_event (self->setup.publisher, weir_run_totals_conclude (&self->totals, file));
}

static void
on_results_written (gboolean some_wait, const GError *error, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (some_wait)
    weir_scheduler_look_again (self->scheduler);
  if (error != NULL)
    on_trouble (error->message, 0, self);
  review (self);
}

static void
on_rows_changed (gpointer user_data)
{
  WeirRunner *self = user_data;

  weir_scheduler_look_again (self->scheduler);
  weir_size_counter_count_soon (self->sizes, self->options->folder);
  review (self);
}

static void
count_report (WeirRunner *self, const WeirImportReport *report)
{
  if (report->renewed > 0)
    weir_scheduler_reload_rows (self->scheduler);
  if (self->setup.mode == WEIR_ENGINE_BATCH)
    {
      self->totals.summary.skipped += report->already_there;
      self->totals.summary.verified += report->verified;
    }
}

static void
on_imported (const WeirImportReport *report, gpointer self)
{
  count_report (self, report);
  weir_runner_publish (self);
}

static void
on_listed (const WeirImportReport *report, GPtrArray *pages, gpointer user_data)
{
  WeirRunner *self = user_data;
  gsize n_pages;
  g_autofree gpointer *rows = g_ptr_array_steal (pages, &n_pages);

  g_ptr_array_unref (pages);
  count_report (self, report);
  for (gsize i = 0; i < n_pages; i++)
    weir_scheduler_add_page (self->scheduler, rows[i]);
}

static guint
get_room_for_pages (gpointer user_data)
{
  return weir_scheduler_get_room_for_pages (((WeirRunner *) user_data)->scheduler);
}

/* A change must find the rows as the changes before it, and a cancelled run, have left them. */
static gboolean
is_settled (gboolean first, gpointer user_data)
{
  WeirRunner *self = user_data;

  self->edit_awaits_writer &= !first;
  if (self->state == WEIR_RUN_STOPPING ||
      (!self->edit_awaits_writer && weir_scheduler_is_stopping_rows (self->scheduler)))
    return FALSE;

  if (!self->edit_awaits_writer)
    weir_result_writer_hurry (self->writer);
  self->edit_awaits_writer = TRUE;
  return weir_result_writer_has_caught_up (self->writer);
}

static void
call_after_arrivals (WeirCall call, gpointer data, gpointer user_data)
{
  weir_scheduler_call_after_arrivals (((WeirRunner *) user_data)->scheduler, call, data);
}

static void
on_work_done (const GError *error, gpointer user_data)
{
  WeirRunner *self = user_data;

  if (error != NULL)
    weir_publisher_add_problem (self->setup.publisher, error->message);
  on_rows_changed (self);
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
  weir_setup_worker_apply (self->setup_worker, options);

  if (options->folder != NULL && g_strcmp0 (old->folder, options->folder) != 0)
    {
      weir_neighbours_set_folder (self->setup.shared->neighbours, self->setup.store,
                                  options->folder);
      weir_row_edits_follow_folder (self->edits, options->folder);
      if (self->waits_for_mending)
        resume (self);
    }
  review (self);
}

void
weir_runner_set_online (WeirRunner *self, gboolean online)
{
  weir_scheduler_set_online (self->scheduler, online);
  touch (self);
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
  weir_scheduler_note_login (self->scheduler, origin, user == NULL);
  touch (self);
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
      resume (self);
    }
  review (self);
}

void
weir_runner_set_detail (WeirRunner *self, guint id, WeirDetail detail, const char *text)
{
  weir_row_edits_set_detail (self->edits, id, detail, text);
  weir_scheduler_stop_rows (self->scheduler);
  review (self);
}

void
weir_runner_import (WeirRunner *self, GTask *task, WeirChore chore)
{
  WeirOptions options = *self->options;

  if (chore == WEIR_CHORE_BEGIN_UPDATE)
    options.purpose = WEIR_PURPOSE_UPDATE;
  weir_importer_add (self->importer, task, chore, &options);
  touch (self);
}

void
weir_runner_close (WeirRunner *self)
{
  g_cancellable_cancel (self->closing);
  stop (self, WEIR_ENDING_CANCELLED);
}

gboolean
weir_runner_is_closed (WeirRunner *self)
{
  return g_cancellable_is_cancelled (self->closing) && self->state == WEIR_RUN_IDLE &&
         !expects_rows (self) && !weir_size_counter_is_counting (self->sizes) &&
         weir_setup_worker_is_idle (self->setup_worker);
}

/* ---- Life cycle ---- */

static void
assemble (WeirRunner *self)
{
  static const WeirResultWriterFuncs writer_funcs = { on_file_lost, on_results_written };
  static const WeirSchedulerFuncs scheduler_funcs = { is_stopped, is_next,    expects_rows,
                                                      forgives,   on_trouble, on_failed_fast,
                                                      review,     on_drained, touch };
  static const WeirImporterFuncs importer_funcs = { on_rows_changed, on_imported };
  static const WeirRowEditsFuncs edits_funcs = { is_settled, call_after_arrivals, on_work_done };
  static const WeirSetupWorkerFuncs setup_funcs = { on_work_done, resume };
  static const WeirListerFuncs lister_funcs = { on_rows_changed, on_listed, get_room_for_pages };
  const WeirRunnerSetup *with = &self->setup;

  self->closing = g_cancellable_new ();
  self->tick = weir_alarm_new (with->clock, on_tick, self);
  self->registry =
      weir_queue_registry_new (with->store, with->shared->neighbours, self->part_suffix);
  weir_neighbours_set_folder (with->shared->neighbours, with->store, self->options->folder);
  self->tools = (WeirTransferTools){ with->transport,
                                     weir_disk_new (self->registry, with->home),
                                     with->shared->limiter,
                                     weir_worker_new (with->home),
                                     with->clock,
                                     self->part_suffix,
                                     weir_lister_new (&(WeirListerSetup){
                                         with->mode, with->store, with->publisher, with->home,
                                         &lister_funcs, self }) };
  self->writer = weir_result_writer_new (with->store, self->part_suffix, with->clock, with->home,
                                         &writer_funcs, self);
  self->scheduler = weir_scheduler_new (&(WeirSchedulerSetup){
      with->shared, &self->tools, with->store, with->home, with->publisher, self->writer,
      &self->totals, with->random, is_interactive (self) || with->mode == WEIR_ENGINE_PREVIEW,
      &scheduler_funcs, self });
  self->importer = weir_importer_new (&(WeirImporterSetup){ with->mode, with->store, self->registry,
                                                            with->publisher, with->home,
                                                            self->closing, &importer_funcs, self });
  self->edits = weir_row_edits_new (with->store, self->part_suffix, with->home, self->closing,
                                    &edits_funcs, self);
  self->setup_worker =
      weir_setup_worker_new (with->transport, with->clock, with->home, &setup_funcs, self);

  self->sizes = weir_size_counter_new (with->store, with->clock, with->home, &self->totals,
                                       self->closing, touch, self);

  weir_rate_limiter_set_rate (self->tools.limiter, self->options->limit_rate);
  weir_scheduler_set_options (self->scheduler, self->options);
}

static gboolean
open_list (WeirRunner *self, GError **error)
{
  WeirStore *store = self->setup.store;

  if (!weir_moved_folder_follow (store, self->options->folder, self->part_suffix, error) ||
      !weir_recover (store, self->part_suffix, error))
    return FALSE;

  weir_store_begin (store);
  (is_interactive (self) ? weir_store_continue_list : weir_store_start_list) (store);
  return weir_store_commit (store, error);
}

WeirRunner *
weir_runner_new (const WeirRunnerSetup *setup, const WeirOptions *options, GError **error)
{
  WeirRunner *self = g_new (WeirRunner, 1);
  g_autoptr (GError) problem = NULL;

  *self =
      (WeirRunner){ *setup, weir_options_copy (options), weir_options_dup_part_suffix (options) };
  assemble (self);

  if (!weir_setup_worker_apply_now (self->setup_worker, options, &problem) &&
      !is_interactive (self))
    g_propagate_error (error, g_steal_pointer (&problem));
  else if (open_list (self, error))
    {
      if (problem != NULL)
        weir_publisher_add_problem (setup->publisher, problem->message);

      /* Only the last step of the path: the rest may be a drive that is not plugged in. */
      if (is_interactive (self) && options->folder != NULL)
        g_mkdir (options->folder, 0777);
      if (is_interactive (self))
        weir_runner_change_rows (self, WEIR_ROWS_FORGET, NULL);
      return self;
    }

  weir_runner_free (self);
  return NULL;
}

void
weir_runner_free (WeirRunner *self)
{
  weir_size_counter_free (self->sizes);
  weir_setup_worker_free (self->setup_worker);
  weir_row_edits_free (self->edits);
  weir_importer_free (self->importer);
  weir_scheduler_free (self->scheduler);
  weir_result_writer_free (self->writer);
  weir_lister_free (self->tools.lister);
  weir_worker_free (self->tools.checker);
  weir_neighbours_set_folder (self->setup.shared->neighbours, self->setup.store, NULL);
  weir_disk_free (self->tools.disk);
  weir_queue_registry_free (self->registry);
  weir_alarm_free (self->tick);
  g_object_unref (self->closing);
  weir_options_free (self->options);
  g_free (self->part_suffix);
  g_free (self->trouble);
  g_free (self);
}
