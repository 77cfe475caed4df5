#include "config.h"

#include "weir-runner-private.h"

#include <glib/gi18n-lib.h>

#include "weir-mounts.h"
#include "weir-process-limits.h"
#include "weir-store-source-sums.h"
#include "weir-verbose.h"

#define WAITING_TICK G_TIME_SPAN_SECOND
/* A tick that is later than this shows that the process was stopped, or the machine asleep. */
#define SHORTEST_SLEEP (2 * G_TIME_SPAN_SECOND)

gboolean
weir_runner_is_interactive (const WeirRunner *self)
{
  return self->tools.mode == WEIR_ENGINE_INTERACTIVE;
}

gboolean
weir_runner_is_under_way (const WeirRunner *self)
{
  return self->tools.state == WEIR_RUN_RUNNING || self->tools.state == WEIR_RUN_PAUSED;
}

static gboolean
expects_rows (WeirRunner *self)
{
  return self->tools.n_imports > 0 || weir_row_edits_is_busy (self->edits);
}

static gboolean
are_sites_final (WeirRunner *self)
{
  return weir_runner_is_under_way (self) && !weir_importer_has_file_to_read (self->importer);
}

/* ---- The tick ---- */

void
weir_runner_publish (WeirRunner *self)
{
  WeirProgress *progress = weir_progress_new ();
  WeirCounts counts;
  GArray *moves = weir_tally_take_moves (weir_store_get_tally (self->tools.store), &counts);

  progress->state = self->tools.state;
  progress->trouble = g_strdup (self->trouble != NULL ? self->trouble : self->obstacle);
  progress->waiting = counts.of[WEIR_GROUP_WAITING];
  progress->done = counts.of[WEIR_GROUP_DONE];
  progress->failed = counts.of[WEIR_GROUP_FAILED];
  progress->interrupted = counts.interrupted;
  progress->expired = counts.expired;
  progress->total = progress->waiting + progress->done + progress->failed;
  progress->purpose = self->tools.options->purpose;
  progress->sizes = weir_size_counter_get (self->sizes);
  weir_access_describe (self->access, progress, are_sites_final (self));
  weir_importer_describe (self->importer, progress);
  weir_dispatcher_describe (self->dispatcher, progress);
  self->is_publishing = TRUE;
  weir_publisher_send (self->tools.publisher, moves, progress);
}

/* There are no ticks while nothing changes. */
void
weir_runner_tick_within (WeirRunner *self, gint64 wait)
{
  gint64 time = weir_list_tools_now (&self->tools) + wait;

  if (!self->is_publishing || weir_alarm_get_time (self->tick) <= time)
    return;
  self->tick_due = time;
  weir_alarm_set (self->tick, time);
}

static void
on_tick (gpointer user_data)
{
  WeirRunner *self = user_data;
  gint64 delay = weir_list_tools_now (&self->tools) - self->tick_due;
  gboolean is_busy = TRUE;

  if (self->tools.state == WEIR_RUN_RUNNING)
    {
      if (delay > SHORTEST_SLEEP)
        weir_dispatcher_note_break (self->dispatcher, delay);
      is_busy = weir_dispatcher_tick (self->dispatcher);
      weir_runner_review (self);
    }
  if (!is_busy)
    {
      weir_alarm_set (self->tick, WEIR_NEVER);
      weir_runner_tick_within (self, WAITING_TICK);
    }

  if (weir_publisher_is_stuck (self->tools.publisher))
    weir_runner_tick_within (self, WEIR_RUNNER_TICK);
  else
    weir_runner_publish (self);
  if (expects_rows (self))
    weir_runner_tick_within (self, WEIR_RUNNER_TICK);
}

/* ---- The run ---- */

static void
begin_run (WeirRunner *self)
{
  WeirListTools *tools = &self->tools;
  guint most = weir_process_limits_get_max_downloads ();

  if (tools->options->jobs > most)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("The limit on open files (ulimit -n) leaves room for only %u at once"), most);

      weir_publisher_add_problem (tools->publisher, message);
    }

  weir_row_edits_begin_run (self->edits, self->takes_up);
  self->takes_up = FALSE;
  tools->run_began_at = g_get_real_time ();
  /* The run before may have been stopped before it settled its checksums. */
  g_atomic_int_set (&tools->has_listed, TRUE);
  weir_mounts_count_run (1);
  weir_record_keeper_begin_run (self->keeper);
  /* Cookies and logins may have been renewed since the last run. */
  weir_access_apply (self->access, self->has_run);
  weir_run_totals_start (&tools->totals, weir_list_tools_now (tools));
}

static void
end_run (WeirRunner *self)
{
  WeirListTools *tools = &self->tools;
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (tools->store));

  if (weir_runner_is_interactive (self))
    g_clear_pointer (&self->trouble, g_free);
  WEIR_TRANSPORT_GET_IFACE (tools->transport)->rest (tools->transport);
  weir_worker_push (tools->checker, (WeirCall) weir_limit_memory_save, NULL, self->memory);
  weir_mounts_count_run (-1);
  weir_size_counter_count_soon (self->sizes);

  /* A check that leaves nothing to fetch has done all that an update does. */
  if (weir_runner_is_interactive (self) && tools->options->purpose == WEIR_PURPOSE_COMPARE &&
      tools->totals.summary.has_findings && counts.passed_over == 0)
    {
      tools->options->purpose = WEIR_PURPOSE_UPDATE;
      weir_record_keeper_begin_run (self->keeper);
    }
  tools->totals.summary.purpose = tools->options->purpose;
  tools->totals.summary.elapsed = weir_list_tools_now (tools) - tools->totals.started;
  tools->totals.summary.is_complete = weir_run_totals_is_complete (&tools->totals, counts);
  weir_record_keeper_end_run (self->keeper);
  weir_feeder_take_passed_over (self->feeder);
  tools->options->purpose = self->next_purpose;
  self->next_purpose = WEIR_PURPOSE_DOWNLOAD;
  self->has_run = TRUE;
  self->is_summing_up = FALSE;
  weir_publisher_add_summary (tools->publisher, &tools->totals.summary);
  weir_runner_publish (self);
  tools->totals.summary = (WeirSummary){ 0 };
}

void
weir_runner_set_state (WeirRunner *self, WeirRunState state)
{
  WeirRunState before = self->tools.state;

  self->tools.state = state;
  self->starts_again = self->awaits_mending = FALSE;
  weir_folder_watch_follow_state (self->folder_watch);
  if (state == WEIR_RUN_IDLE)
    end_run (self);
  else if (state == WEIR_RUN_RUNNING && before == WEIR_RUN_IDLE)
    begin_run (self);
  else if (state == WEIR_RUN_RUNNING && before == WEIR_RUN_PAUSED)
    weir_dispatcher_note_break (self->dispatcher, 0);

  if (state == WEIR_RUN_RUNNING)
    {
      g_clear_pointer (&self->trouble, g_free);
      weir_result_writer_try_again (self->writer);
      weir_feeder_look_again (self->feeder);
    }
  weir_runner_review (self);
}

static void
on_trouble (WeirListTools *tools, const char *message, gint64 bytes)
{
  WeirRunner *self = (WeirRunner *) tools;

  if (self->trouble != NULL)
    return;
  weir_verbose (NULL, "the run pauses: %s", message);
  self->trouble = g_strdup (message);
  weir_runner_tick_within (self, WEIR_RUNNER_TICK);
  if (tools->state != WEIR_RUN_RUNNING)
    return;
  weir_runner_set_state (self, WEIR_RUN_PAUSED);
  self->awaits_mending = TRUE;
  weir_folder_watch_await_mending (self->folder_watch, bytes);
}

static void
on_obstacle (WeirListTools *tools, const char *message, gboolean stops)
{
  WeirRunner *self = (WeirRunner *) tools;

  g_free (self->obstacle);
  self->obstacle = g_strdup (message);
  if (stops)
    weir_runner_stop (self, WEIR_ENDING_CANCELLED);
}

void
weir_runner_resume (WeirRunner *self)
{
  if (self->tools.state == WEIR_RUN_STOPPING)
    {
      self->starts_again = TRUE;
      return;
    }
  weir_runner_set_state (self, WEIR_RUN_RUNNING);
  if (self->tools.options->folder == NULL && weir_engine_mode_saves (self->tools.mode))
    on_trouble (&self->tools, _ ("Choose a folder to save the files in."), 0);
}

void
weir_runner_stop (WeirRunner *self, WeirEnding ending)
{
  self->starts_again = FALSE;
  self->next_purpose = WEIR_PURPOSE_DOWNLOAD;
  if (!weir_runner_is_under_way (self))
    return;
  self->tools.totals.summary.ending = ending;
  weir_dispatcher_stop (self->dispatcher, g_cancellable_is_cancelled (self->tools.closing)
                                              ? WEIR_STATE_WAITING
                                              : WEIR_STATE_INTERRUPTED);
  weir_runner_set_state (self, WEIR_RUN_STOPPING);
}

/* Returns whether every result has been written. */
static gboolean
flush_results (WeirRunner *self)
{
  weir_result_writer_hurry (self->writer);
  return weir_result_writer_is_idle (self->writer);
}

static void
wind_down (WeirRunner *self)
{
  gboolean starts_again = self->starts_again;

  if (!weir_dispatcher_give_back (self->dispatcher) || !flush_results (self))
    return;
  if (!self->is_summing_up && self->tools.options->purpose != WEIR_PURPOSE_DOWNLOAD &&
      self->tools.totals.summary.ending == WEIR_ENDING_FINISHED)
    {
      self->is_summing_up = TRUE;
      weir_importer_add (self->importer, WEIR_TASK_SUM_UP, NULL);
    }
  if (self->is_summing_up && weir_importer_is_summing_up (self->importer))
    return;
  weir_runner_set_state (self, WEIR_RUN_IDLE);
  if (starts_again)
    weir_runner_resume (self);
}

/* Returns whether a task has begun that may give the run more to do. */
static gboolean
settle_sums (WeirRunner *self)
{
  if (!g_atomic_int_compare_and_exchange (&self->tools.has_listed, TRUE, FALSE) ||
      !weir_store_may_have_unsettled_sums (self->tools.store))
    return FALSE;
  weir_importer_add (self->importer, WEIR_TASK_SETTLE_SUMS, NULL);
  return TRUE;
}

static void free_runner (gpointer runner);

/* Does whatever can happen next. Every change leads to this function. */
void
weir_runner_review (WeirRunner *self)
{
  WeirListTools *tools = &self->tools;
  gboolean is_running = tools->state == WEIR_RUN_RUNNING;

  weir_runner_tick_within (self, WEIR_RUNNER_TICK);
  weir_row_edits_review (self->edits, !weir_dispatcher_is_stopping_rows (self->dispatcher));
  weir_dispatcher_review (
      self->dispatcher, is_running && weir_access_is_ready (self->access, are_sites_final (self)) &&
                            !weir_result_writer_is_behind (self->writer) &&
                            !weir_importer_holds_rows (self->importer) &&
                            !weir_publisher_is_behind (tools->publisher));

  /* The run stays open while its last files become durable, so that new rows can still join. */
  if (is_running && !expects_rows (self) && weir_dispatcher_is_drained (self->dispatcher) &&
      flush_results (self) && !settle_sums (self) &&
      !weir_record_keeper_waits (self->keeper, weir_feeder_take_passed_over (self->feeder)))
    weir_runner_set_state (self, WEIR_RUN_STOPPING);
  else if (tools->state == WEIR_RUN_STOPPING)
    wind_down (self);
  else if (self->on_closed != NULL && !expects_rows (self))
    weir_mailbox_call_when_idle (tools->home, free_runner, self);
}

static void
on_change (WeirListTools *tools, WeirChange change)
{
  WeirRunner *self = (WeirRunner *) tools;

  if (change == WEIR_CHANGE_IMPORT_ENDED)
    weir_record_keeper_review (self->keeper);
  if (change == WEIR_CHANGE_LIST)
    weir_size_counter_count_soon (self->sizes);
  if (change == WEIR_CHANGE_LIST || change == WEIR_CHANGE_ROWS_WAIT)
    weir_feeder_look_again (self->feeder);

  if (change == WEIR_CHANGE_PROGRESS)
    weir_runner_tick_within (self, WEIR_RUNNER_TICK);
  else if (change == WEIR_CHANGE_IMPORT_ENDED && self->is_publishing)
    weir_runner_publish (self);
  else if (change == WEIR_CHANGE_LINKS)
    weir_dispatcher_reload_rows (self->dispatcher);
  else if (change == WEIR_CHANGE_FOLDER_WORKS)
    weir_runner_resume (self);
  else if (change == WEIR_CHANGE_FAILED_FAST)
    weir_runner_stop (self, WEIR_ENDING_FAIL_FAST);
  else
    weir_runner_review (self);
}

/* ---- Life cycle ---- */

WeirRunner *
weir_runner_new (const WeirListTools *given,
                 WeirScheduler *scheduler,
                 const WeirOptions *options,
                 gpointer access)
{
  WeirRunner *self = g_new0 (WeirRunner, 1);
  WeirListTools *tools = &self->tools;

  *tools = *given;
  tools->options = weir_options_copy (options);
  tools->part_suffix = weir_options_dup_part_suffix (options);
  tools->closing = g_cancellable_new ();
  tools->limiter = weir_scheduler_get_limiter (scheduler);
  tools->registry = weir_name_registry_new (tools->store, tools->record, tools->part_suffix);
  tools->disk = weir_disk_new (tools->registry, tools->home);
  tools->checker = weir_worker_new (tools->home);
  tools->lister = weir_worker_new (tools->home);
  tools->row_reader = weir_worker_new (tools->home);
  tools->on_change = on_change;
  tools->on_trouble = on_trouble;
  tools->on_obstacle = on_obstacle;
  weir_name_registry_set_folder (tools->registry, options->folder);

  self->memory = weir_scheduler_get_memory (scheduler);
  self->tick = weir_alarm_new (tools->clock, on_tick, self);
  self->writer = weir_result_writer_new (tools);
  self->edits = weir_row_edits_new (tools, self->writer);
  self->dispatcher = weir_dispatcher_new (tools, scheduler, self->writer, self->edits);
  self->feeder = weir_dispatcher_get_feeder (self->dispatcher);
  self->importer = weir_importer_new (tools);
  self->access = weir_access_new (tools, access);
  self->folder_watch = weir_folder_watch_new (tools);
  self->keeper = weir_record_keeper_new (tools, self->edits);
  self->sizes = weir_size_counter_new (tools);

  if (weir_runner_is_interactive (self))
    weir_runner_change_rows (self, WEIR_ROWS_FORGET, NULL);
  else if (weir_purpose_seeks_changes (options->purpose))
    weir_importer_add (self->importer, WEIR_TASK_BEGIN_UPDATE, NULL);
  if (tools->lacked_folder)
    weir_importer_add (self->importer, WEIR_TASK_COUNT_MOVE, NULL);
  return self;
}

static void
free_runner (gpointer runner)
{
  g_autofree WeirRunner *self = runner;
  WeirListTools *tools = &self->tools;

  weir_size_counter_free (self->sizes);
  weir_record_keeper_free (self->keeper);
  weir_folder_watch_free (self->folder_watch);
  weir_access_free (self->access);
  weir_importer_free (self->importer);
  weir_dispatcher_free (self->dispatcher);
  weir_row_edits_free (self->edits);
  weir_result_writer_free (self->writer);
  weir_alarm_free (self->tick);
  g_free (self->trouble);
  g_free (self->obstacle);

  weir_worker_free (tools->row_reader);
  weir_worker_free (tools->lister);
  weir_worker_free (tools->checker);
  weir_disk_free (tools->disk);
  weir_name_registry_free (tools->registry);
  g_object_unref (tools->closing);
  g_free (tools->part_suffix);
  weir_options_free (tools->options);
  self->on_closed (self->user_data);
}

void
weir_runner_close (WeirRunner *self, WeirCall on_closed, gpointer user_data)
{
  self->on_closed = on_closed;
  self->user_data = user_data;
  g_cancellable_cancel (self->tools.closing);
  weir_runner_stop (self, WEIR_ENDING_CANCELLED);
  weir_runner_review (self);
}
