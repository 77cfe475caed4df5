/* This file holds the workspace's simple requests to its engine. See weir_workspace_request(). */

#include "weir-workspace.h"

typedef struct
{
  WeirRowsChange change;
  GArray *rows; /* (owned) (nullable) NULL means all rows. */
} Change;

static void
pause_run (WeirEngine *engine, gpointer data)
{
  weir_engine_pause (engine);
}

void
weir_workspace_pause (WeirWorkspace *self)
{
  weir_workspace_request (self, pause_run, NULL, NULL);
}

static void
cancel_run (WeirEngine *engine, gpointer data)
{
  weir_engine_cancel (engine);
}

void
weir_workspace_cancel (WeirWorkspace *self)
{
  weir_workspace_request (self, cancel_run, NULL, NULL);
}

static void
change_rows (WeirEngine *engine, gpointer data)
{
  Change *change = data;

  weir_engine_change_rows (engine, change->change, change->rows);
}

static void
change_free (gpointer data)
{
  g_autofree Change *change = data;

  g_clear_pointer (&change->rows, g_array_unref);
}

void
weir_workspace_change_rows (WeirWorkspace *self, WeirRowsChange change, GArray *rows)
{
  Change request = { change, rows != NULL ? g_array_ref (rows) : NULL };

  weir_workspace_request (self, change_rows, g_memdup2 (&request, sizeof request), change_free);
}

/* The model drops the rows at once, because the queue takes seconds to remove a million rows. */
void
weir_workspace_take_out_rows (WeirWorkspace *self, GArray *rows)
{
  g_autoptr (GArray) gone = g_array_copy (rows);

  for (guint i = 0; i < gone->len; i++)
    g_array_index (gone, WeirSpan, i).tag = WEIR_GROUP_GONE;
  weir_row_model_move_rows (weir_workspace_get_model (self), gone);
  weir_workspace_change_rows (self, WEIR_ROWS_REMOVE, rows);
}

void
weir_workspace_discard_rows (WeirWorkspace *self, GArray *rows)
{
  weir_workspace_take_out_rows (self, rows);
  weir_workspace_change_rows (self, WEIR_ROWS_FORGET, rows);
}
