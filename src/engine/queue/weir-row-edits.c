#include "config.h"

#include "weir-row-edits.h"

#include <glib/gi18n-lib.h>

#include "weir-conflict.h"
#include "weir-error.h"
#include "weir-moved-folder.h"
#include "weir-part-file.h"
#include "weir-queries.h"
#include "weir-saved-file.h"
#include "weir-store-upkeep.h"

typedef enum
{
  IN_LINE,
  AWAITING_WRITER, /* The rows that the edit has stopped are on their way to the queue. */
  WRITING,
} Stage;

typedef struct
{
  WeirRowEdits *edits; /* (unowned) */
  WeirRowsChange change;
  GArray *rows; /* (owned) (nullable) Ascending WeirSpans. NULL means all rows. */
  Stage stage;
  GError *error; /* (owned) (nullable) */
  char *folder;  /* (owned) (nullable) If set, the edit follows the rows' files to this folder. */
  char *text;    /* (owned) (nullable) If set, the edit gives one row this detail. */
  WeirDetail detail;
} Edit;

struct _WeirRowEdits
{
  WeirListTools *tools;     /* (unowned) */
  WeirResultWriter *writer; /* (unowned) */
  WeirWorker *worker;       /* (owned) */
  GQueue line;              /* (owned) Edit */
};

gboolean
weir_row_edits_find_stop (WeirRowEdits *self, guint id, WeirState *state)
{
  for (GList *link = self->line.head; link != NULL; link = link->next)
    {
      const Edit *edit = link->data;

      *state = edit->change == WEIR_ROWS_CANCEL  ? WEIR_STATE_CANCELLED
               : edit->change == WEIR_ROWS_PAUSE ? WEIR_STATE_PAUSED
                                                 : WEIR_STATE_WAITING;
      if ((*state != WEIR_STATE_WAITING || edit->change == WEIR_ROWS_REMOVE ||
           edit->change == WEIR_ROWS_PUT_BACK || edit->text != NULL) &&
          weir_spans_contain (edit->rows, id))
        return TRUE;
    }
  return FALSE;
}

gboolean
weir_row_edits_put_next (WeirRowEdits *self, guint id)
{
  for (GList *link = self->line.head; link != NULL; link = link->next)
    {
      const Edit *edit = link->data;

      if ((edit->change == WEIR_ROWS_PUT_NEXT || edit->change == WEIR_ROWS_START) &&
          weir_spans_contain (edit->rows, id))
        return TRUE;
    }
  return FALSE;
}

static void
change_span (WeirStore *store, WeirSpan span, gpointer user_data)
{
  static void (*const changes[]) (WeirStore *, WeirSpan) = {
    [WEIR_ROWS_CANCEL] = weir_store_cancel,
    [WEIR_ROWS_REMOVE] = weir_store_remove,
    [WEIR_ROWS_RESTORE] = weir_store_restore,
    [WEIR_ROWS_FORGET] = weir_store_forget,
    [WEIR_ROWS_TAKE_UP] = weir_store_take_up_interrupted,
    [WEIR_ROWS_TAKE_BACK] = weir_store_take_back,
    [WEIR_ROWS_PAUSE] = weir_store_pause,
    [WEIR_ROWS_RESUME] = weir_store_resume,
    [WEIR_ROWS_PUT_NEXT] = weir_store_put_next,
    [WEIR_ROWS_START] = weir_store_put_next,
  };
  const Edit *edit = user_data;

  if (changes[edit->change] != NULL)
    changes[edit->change](store, span);
  else
    weir_store_retry (store, span,
                      edit->change == WEIR_ROWS_KEEP_ANYWAY
                          ? WEIR_FILE_KEEP_ANYWAY | WEIR_FILE_REPLACE_ANYWAY
                          : 0);
}

/* Forgetting is the only edit that closing cancels, because the next opening repeats it. */
static void
forget_rows (Edit *edit)
{
  const WeirListTools *self = edit->edits->tools;
  g_autoptr (GArray) rows = edit->rows != NULL ? g_array_ref (edit->rows) : NULL;
  g_autoptr (GPtrArray) unfinished = NULL;

  if (rows == NULL)
    {
      weir_store_begin (self->store);
      rows = weir_store_find_removed (self->store);
      if (!weir_store_commit (self->store, &edit->error))
        return;
    }

  /* The part files are deleted before their rows, so that no other row can take those names too
   * early. */
  unfinished = weir_query_partial (self->store, rows, TRUE, self->closing, &edit->error);
  for (guint i = 0; unfinished != NULL && i < unfinished->len; i++)
    {
      WeirFile *file = unfinished->pdata[i];

      if (!weir_state_is_unsettled (file->state))
        weir_part_file_delete (file->folder, file->name, self->part_suffix, &file->partial);
    }
  if (unfinished != NULL)
    weir_query_each_span (self->store, rows, change_span, edit, self->closing, &edit->error);
}

/* Returns whether the file has left the folder. */
static gboolean
move_to_trash (Edit *edit, WeirFile *file)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  if (weir_saved_file_look (file) != WEIR_FOUND_MISSING &&
      !weir_saved_file_remove (file, NULL, TRUE, &edit->error))
    return FALSE;
  g_ptr_array_add (files, file);
  weir_record_note_removed (edit->edits->tools->record, files);
  return TRUE;
}

static gboolean
settles_conflicts (const Edit *edit)
{
  return edit->change == WEIR_ROWS_KEEP_MINE || edit->change == WEIR_ROWS_USE_SERVERS;
}

static WeirExisting
get_rule (const Edit *edit)
{
  return edit->change == WEIR_ROWS_KEEP_MINE ? WEIR_EXISTING_SKIP : WEIR_EXISTING_REPLACE;
}

static void
settle_conflict (Edit *edit, WeirFile *file)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  weir_conflict_settle (file, get_rule (edit));
  g_ptr_array_add (files, file);
  weir_record_note_files (edit->edits->tools->record, files);
}

static void
change_file (Edit *edit, WeirFile *file)
{
  WeirStore *store = edit->edits->tools->store;

  if (edit->change == WEIR_ROWS_FETCH_AGAIN && file->state == WEIR_STATE_DONE)
    weir_saved_file_plan_replacing (file);
  else if (settles_conflicts (edit) && file->cause == WEIR_CAUSE_CONFLICT &&
           weir_state_is_failure (file->state))
    settle_conflict (edit, file);
  else if (edit->change != WEIR_ROWS_TRASH_GONE || file->state != WEIR_STATE_DONE ||
           !(file->flags & WEIR_FILE_GONE) || !move_to_trash (edit, file))
    return;

  weir_store_begin (store);
  if (edit->change == WEIR_ROWS_TRASH_GONE)
    weir_store_delete (store, file);
  else
    {
      weir_store_write (store, file, WEIR_COLUMNS_NAME);
      weir_store_save (store, file);
    }
  weir_store_commit (store, &edit->error);
}

/* These changes touch each row's file, so they are made one row at a time. */
static void
change_files (Edit *edit)
{
  WeirStore *store = edit->edits->tools->store;

  for (guint i = 0; edit->rows != NULL && i < edit->rows->len; i++)
    for (guint n = 0; n < g_array_index (edit->rows, WeirSpan, i).count && edit->error == NULL; n++)
      {
        g_autoptr (WeirFile) file = NULL;

        weir_store_begin (store);
        file = weir_store_get (store, g_array_index (edit->rows, WeirSpan, i).first + n);
        if (file != NULL && file->saved.contested != NULL && settles_conflicts (edit) &&
            weir_state_get_group (file->state) == WEIR_GROUP_WAITING)
          weir_store_set_conflict_rule (store, file->id, get_rule (edit));
        if (weir_store_commit (store, &edit->error) && file != NULL)
          change_file (edit, file);
      }
}

static void
set_detail (Edit *edit)
{
  WeirStore *store = edit->edits->tools->store;
  gboolean in_time;

  weir_store_begin (store);
  in_time = weir_store_set_detail (store, g_array_index (edit->rows, WeirSpan, 0).first,
                                   edit->detail, edit->text);
  if (weir_store_commit (store, &edit->error) && !in_time)
    g_set_error_literal (
        &edit->error, WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("The download was too far along for that change, and was left as it was."));
}

static void
change_rows (gpointer data)
{
  Edit *edit = data;

  if (edit->folder != NULL)
    weir_moved_folder_follow (edit->edits->tools->store, edit->folder,
                              edit->edits->tools->part_suffix, &edit->error);
  else if (edit->text != NULL)
    set_detail (edit);
  else if (edit->change == WEIR_ROWS_FORGET)
    forget_rows (edit);
  else if (edit->change == WEIR_ROWS_FETCH_AGAIN || edit->change >= WEIR_ROWS_KEEP_MINE)
    change_files (edit);
  else if (edit->change != WEIR_ROWS_PUT_BACK)
    weir_query_each_span (edit->edits->tools->store, edit->rows, change_span, edit, NULL,
                          &edit->error);
}

static void
finish (gpointer data)
{
  g_autofree Edit *edit = data;
  g_autoptr (GError) error = edit->error;
  WeirRowEdits *self = edit->edits;

  g_queue_pop_head (&self->line);
  g_atomic_int_add (&self->tools->n_edits, -1);
  g_free (edit->folder);
  g_free (edit->text);
  g_clear_pointer (&edit->rows, g_array_unref);
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    weir_publisher_add_problem (self->tools->publisher, error->message);
  self->tools->on_change (self->tools, WEIR_CHANGE_LIST);
}

/* Rows that were read before the edit may still be on their way to memory. The edit stays in
 * line until they have arrived, so that it applies to them too. */
static void
on_rows_changed (gpointer data)
{
  weir_worker_push (((Edit *) data)->edits->tools->row_reader, NULL, finish, data);
}

void
weir_row_edits_review (WeirRowEdits *self, gboolean rows_are_stopped)
{
  Edit *edit = g_queue_peek_head (&self->line);

  if (edit == NULL || edit->stage == WRITING || self->tools->state == WEIR_RUN_STOPPING ||
      (edit->stage == IN_LINE && !rows_are_stopped))
    return;
  if (edit->stage == IN_LINE)
    weir_result_writer_hurry (self->writer);
  edit->stage = weir_result_writer_has_caught_up (self->writer) ? WRITING : AWAITING_WRITER;
  if (edit->stage == WRITING)
    weir_worker_push (self->worker, change_rows, on_rows_changed, edit);
}

static void
add_to_line (WeirRowEdits *self, const Edit *edit)
{
  g_queue_push_tail (&self->line, g_memdup2 (edit, sizeof *edit));
  g_atomic_int_inc (&self->tools->n_edits);
}

void
weir_row_edits_add (WeirRowEdits *self, WeirRowsChange change, GArray *rows)
{
  Edit edit = { .edits = self,
                .change = change,
                .rows = rows != NULL ? g_array_copy (rows) : NULL };

  if (rows != NULL)
    weir_spans_sort (edit.rows);
  add_to_line (self, &edit);
}

void
weir_row_edits_set_detail (WeirRowEdits *self, guint id, WeirDetail detail, const char *text)
{
  Edit edit = { .edits = self,
                .change = WEIR_ROWS_RESTORE,
                .rows = weir_spans_new (),
                .text = g_strdup (text),
                .detail = detail };

  weir_spans_add (edit.rows, id, 0);
  add_to_line (self, &edit);
}

void
weir_row_edits_follow_folder (WeirRowEdits *self, const char *folder)
{
  Edit edit = { .edits = self, .change = WEIR_ROWS_RESTORE, .folder = g_strdup (folder) };

  add_to_line (self, &edit);
}

void
weir_row_edits_begin_run (WeirRowEdits *self, gboolean takes_up)
{
  WeirPurpose purpose = self->tools->options->purpose;
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (self->tools->store));
  gboolean expects_rows = self->tools->n_imports > 0 || weir_row_edits_is_busy (self);

  if (takes_up && counts.interrupted > 0)
    weir_row_edits_add (self, WEIR_ROWS_TAKE_UP, NULL);
  /* With nothing else to do, Start can only mean the rows that are paused. */
  else if (takes_up && purpose == WEIR_PURPOSE_DOWNLOAD && counts.paused > 0 &&
           counts.paused == counts.of[WEIR_GROUP_WAITING] && !expects_rows)
    weir_row_edits_add (self, WEIR_ROWS_RESUME, NULL);
  /* An update takes back each row when its listing comes, since the server may have changed. */
  if (counts.passed_over > 0 && !weir_purpose_seeks_changes (purpose))
    weir_row_edits_add (self, WEIR_ROWS_TAKE_BACK, NULL);
}

gboolean
weir_row_edits_is_busy (WeirRowEdits *self)
{
  return self->line.length > 0;
}

WeirRowEdits *
weir_row_edits_new (WeirListTools *tools, WeirResultWriter *writer)
{
  WeirRowEdits self = { .tools = tools, .writer = writer, .worker = weir_worker_new (tools->home) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_row_edits_free (WeirRowEdits *self)
{
  weir_worker_free (self->worker);
  g_free (self);
}
