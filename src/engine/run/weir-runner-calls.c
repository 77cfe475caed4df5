/* This file carries out what the runner's caller asks. weir-runner.c has the course of a run. */

#include "weir-runner-private.h"

void
weir_runner_start (WeirRunner *self)
{
  /* A run of only the chosen rows stays limited to them across a pause. */
  if (self->tools.state != WEIR_RUN_PAUSED)
    weir_feeder_set_only_next (self->feeder, FALSE);
  weir_runner_resume (self);
}

/* Downloading can turn into updating as it goes. Any other change of purpose needs a new run. */
static void
stop_for (WeirRunner *self, WeirPurpose purpose)
{
  WeirPurpose current = self->tools.options->purpose;

  if (current != purpose && !(weir_purpose_saves (current) && weir_purpose_saves (purpose)))
    weir_runner_cancel (self);
}

void
weir_runner_start_all (WeirRunner *self)
{
  if (weir_runner_is_interactive (self) && self->tools.state == WEIR_RUN_RUNNING)
    stop_for (self, WEIR_PURPOSE_DOWNLOAD);
  self->takes_up = !weir_runner_is_under_way (self);
  weir_runner_start (self);
}

static void
start_with (WeirRunner *self, WeirPurpose purpose)
{
  if (self->tools.state == WEIR_RUN_STOPPING)
    self->next_purpose = purpose;
  else
    self->tools.options->purpose = purpose;
  self->takes_up = !weir_runner_is_under_way (self);
  weir_runner_start (self);
}

void
weir_runner_start_for (WeirRunner *self, WeirPurpose purpose)
{
  WeirTaskKind task = weir_purpose_saves (purpose) ? WEIR_TASK_BEGIN_UPDATE : WEIR_TASK_BEGIN_CHECK;

  stop_for (self, purpose);
  if (weir_purpose_seeks_changes (purpose))
    {
      weir_dispatcher_forgive (self->dispatcher);
      weir_importer_add (self->importer, task, NULL);
    }
  start_with (self, purpose);
}

void
weir_runner_fetch_found (WeirRunner *self)
{
  if (self->tools.state != WEIR_RUN_IDLE)
    return;
  weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  start_with (self, WEIR_PURPOSE_UPDATE);
}

void
weir_runner_pause (WeirRunner *self)
{
  /* The user's pause outranks the wish to continue once the disk is mended. */
  self->starts_again = FALSE;
  if (weir_runner_is_under_way (self))
    weir_runner_set_state (self, WEIR_RUN_PAUSED);
}

void
weir_runner_cancel (WeirRunner *self)
{
  weir_runner_stop (self, WEIR_ENDING_CANCELLED);
}

void
weir_runner_set_options (WeirRunner *self, const WeirOptions *options)
{
  g_autoptr (WeirOptions) before = self->tools.options;

  self->tools.options = weir_options_copy (options);
  self->tools.options->purpose = before->purpose;
  weir_dispatcher_apply_options (self->dispatcher, before);
  weir_access_apply (self->access, FALSE);
  if (options->record != before->record)
    weir_record_set_use (self->tools.record, options->record);
  if (options->folder != NULL && g_strcmp0 (before->folder, options->folder) != 0)
    {
      g_clear_pointer (&self->obstacle, g_free);
      weir_name_registry_set_folder (self->tools.registry, options->folder);
      weir_record_set_folder (self->tools.record, options->folder);
      weir_row_edits_follow_folder (self->edits, options->folder);
      if (self->awaits_mending)
        weir_runner_resume (self);
    }
  weir_runner_review (self);
}

void
weir_runner_set_online (WeirRunner *self, gboolean online)
{
  if (online != (self->tools.online_since != WEIR_NEVER))
    self->tools.online_since = online ? weir_list_tools_now (&self->tools) : WEIR_NEVER;
  if (online)
    weir_dispatcher_note_online (self->dispatcher);
  weir_runner_tick_within (self, WEIR_RUNNER_TICK);
}

void
weir_runner_answer_login (WeirRunner *self, const char *origin, const WeirSignIn *answer)
{
  WeirTransport *transport = self->tools.transport;

  if (answer != NULL)
    WEIR_TRANSPORT_GET_IFACE (transport)->set_login (transport, answer);
  if (self->tools.state != WEIR_RUN_IDLE)
    weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  weir_dispatcher_note_login (self->dispatcher, origin, answer);
  weir_runner_review (self);
}

void
weir_runner_change_rows (WeirRunner *self, WeirRowsChange change, GArray *rows)
{
  weir_row_edits_add (self->edits, change, rows);
  weir_dispatcher_apply_edits (self->dispatcher);
  if (change == WEIR_ROWS_RETRY)
    weir_dispatcher_forgive (self->dispatcher);
  if (change == WEIR_ROWS_START)
    {
      stop_for (self, WEIR_PURPOSE_DOWNLOAD);
      if (!weir_runner_is_under_way (self))
        weir_feeder_set_only_next (self->feeder, TRUE);
      weir_runner_resume (self);
    }
  weir_runner_review (self);
}

void
weir_runner_set_detail (WeirRunner *self, guint id, WeirDetail detail, const char *text)
{
  weir_row_edits_set_detail (self->edits, id, detail, text);
  weir_dispatcher_apply_edits (self->dispatcher);
  weir_runner_review (self);
}

void
weir_runner_import (WeirRunner *self, WeirTaskKind kind, GTask *task)
{
  gboolean starts = ((const WeirImport *) g_task_get_task_data (task))->starts;
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (self->tools.store));

  if (starts)
    stop_for (self, WEIR_PURPOSE_DOWNLOAD);
  if (starts && !weir_runner_is_under_way (self))
    weir_feeder_set_only_next (self->feeder, counts.of[WEIR_GROUP_WAITING] > 0);
  if (weir_task_needs_rest (kind))
    weir_runner_change_rows (self, WEIR_ROWS_PUT_BACK, NULL);
  weir_importer_add (self->importer, kind, task);
  if (starts)
    {
      weir_dispatcher_forgive (self->dispatcher);
      weir_runner_resume (self);
    }
  weir_runner_tick_within (self, WEIR_RUNNER_TICK);
}
