#include "weir-result-writer.h"

#include "weir-conflict.h"
#include "weir-saved-file.h"
#include "weir-store-upkeep.h"
#include "weir-worker.h"

/* One flush serves every file that is renamed in this time. */
#define FLUSH_INTERVAL (500 * G_TIME_SPAN_MILLISECOND)

#define MAX_BACKLOG 20000

/* Downloads wait while a transaction lasts, so a batch is written in several. */
#define ROWS_PER_TRANSACTION 64

/* Rows with no bytes on disk have a line of their own, so that a slow flush does not delay them. */
enum
{
  WITHOUT_BYTES,
  WITH_BYTES,
  N_LINES,
};

typedef struct
{
  WeirResultWriter *writer; /* (unowned) */
  WeirWorker *worker;       /* (owned) */
  WeirAlarm *alarm;         /* (owned) */
  GPtrArray *gathered;      /* (owned) */
  GPtrArray *writing;       /* (owned) (nullable) The batch that the worker is writing. */
  /* (owned) (nullable) The unowned rows of that batch that were committing. */
  GPtrArray *committing;
  GPtrArray *contested; /* (owned) (nullable) The unowned saved rows of that batch with a contested
                           name. */
  WeirExisting rule;    /* The rule settles their conflicts. */
  guint n_written;      /* This many rows at the start of that batch have been committed. */
  GError *error;        /* (owned) (nullable) */
  guint backlog;
  guint urgent; /* How many rows at the start of the backlog are being waited for. */
} Line;

struct _WeirResultWriter
{
  WeirListTools *tools; /* (unowned) */

  Line lines[N_LINES];
  GPtrArray *stuck; /* (owned) The rows whose commit has failed. */
};

static void
settle_conflict (WeirStore *store, WeirFile *file, WeirExisting rule)
{
  if (!weir_state_is_saved (file->state))
    return;
  weir_store_begin (store);
  rule = weir_store_take_conflict_rule (store, file->id, rule);
  weir_store_commit (store, NULL);
  file->flags &= ~WEIR_FILE_UNTIL_DONE;
  weir_partial_clear (&file->partial);
  weir_conflict_settle (file, rule);
}

static void
settle_rows (Line *line, WeirStore *store)
{
  for (line->n_written = 0; line->n_written < line->writing->len && line->error == NULL;)
    {
      guint end = MIN (line->n_written + ROWS_PER_TRANSACTION, line->writing->len);
      g_autoptr (GPtrArray) rows = g_ptr_array_sized_new (ROWS_PER_TRANSACTION);

      for (guint i = line->n_written; i < end; i++)
        g_ptr_array_add (rows, line->writing->pdata[i]);
      weir_store_begin (store);
      weir_store_settle (store, rows);
      if (weir_store_commit (store, &line->error))
        line->n_written = end;
    }
}

static void
write_rows (gpointer data)
{
  Line *line = data;
  WeirResultWriter *self = line->writer;

  /* The queue is flushed first, so that a power cut leaves no whole file whose row says nothing
   * of it. */
  if (line->committing->len > 0)
    weir_store_flush (self->tools->store, NULL);
  weir_saved_files_flush (line->writing, self->tools->part_suffix);
  for (guint i = 0; i < line->contested->len; i++)
    settle_conflict (self->tools->store, line->contested->pdata[i], line->rule);

  /* Whoever gets the claim to a file next finds in the record what has become of it. */
  weir_record_note_files (self->tools->record, line->writing);
  for (guint i = 0; i < line->writing->len; i++)
    if (((WeirFile *) line->writing->pdata[i])->expected.listing == NULL)
      {
        weir_record_note_part (self->tools->record, line->writing->pdata[i]);
        weir_record_release (self->tools->record, line->writing->pdata[i]);
      }

  settle_rows (line, self->tools->store);
}

static void
schedule (Line *line, gboolean at_once)
{
  gint64 time = weir_list_tools_now (line->writer->tools) + (at_once ? 0 : FLUSH_INTERVAL);

  if (line->gathered->len > 0 && line->writing == NULL && time < weir_alarm_get_time (line->alarm))
    weir_alarm_set (line->alarm, time);
}

/* The log has called the file completed, but the disk did not keep it. */
static void
report_loss (WeirListTools *tools, const WeirFile *file)
{
  tools->totals.summary.completed--;
  weir_publisher_add_event (tools->publisher, weir_run_totals_conclude (&tools->totals, file));
}

static void
on_rows_written (gpointer data)
{
  Line *line = data;
  WeirResultWriter *self = line->writer;
  g_autoptr (GPtrArray) written = g_steal_pointer (&line->writing);
  g_autoptr (GPtrArray) committing = g_steal_pointer (&line->committing);
  g_autoptr (GPtrArray) contested = g_steal_pointer (&line->contested);
  g_autoptr (GError) error = g_steal_pointer (&line->error);
  gboolean some_wait = FALSE;

  for (guint i = 0; i < committing->len; i++)
    if (((WeirFile *) committing->pdata[i])->state != WEIR_STATE_COMMITTING)
      report_loss (self->tools, committing->pdata[i]);
  for (guint i = 0; i < contested->len; i++)
    weir_publisher_add_event (self->tools->publisher,
                              weir_run_totals_conclude (&self->tools->totals, contested->pdata[i]));
  for (guint i = 0; i < written->len; i++)
    some_wait |= ((WeirFile *) written->pdata[i])->state == WEIR_STATE_WAITING;

  line->backlog -= written->len;
  line->urgent -= MIN (line->urgent, written->len);
  schedule (line, line->urgent > 0 || line == &self->lines[WITHOUT_BYTES]);
  if (error != NULL)
    {
      g_ptr_array_remove_range (written, 0, line->n_written);
      g_ptr_array_extend_and_steal (self->stuck, g_steal_pointer (&written));
      self->tools->on_trouble (self->tools, error->message, 0);
    }
  self->tools->on_change (self->tools, some_wait ? WEIR_CHANGE_ROWS_WAIT : WEIR_CHANGE_WORK_ENDED);
}

static void
send_batch (gpointer user_data)
{
  Line *line = user_data;

  line->writing = line->gathered;
  line->gathered = weir_files_new ();
  line->committing = g_ptr_array_new ();
  line->contested = g_ptr_array_new ();
  line->rule = line->writer->tools->options->existing;
  for (guint i = 0; i < line->writing->len; i++)
    {
      WeirFile *file = line->writing->pdata[i];

      if (weir_state_is_saved (file->state) && file->saved.contested != NULL)
        g_ptr_array_add (line->contested, file);
      else if (file->state == WEIR_STATE_COMMITTING)
        g_ptr_array_add (line->committing, file);
    }
  weir_worker_push (line->worker, write_rows, on_rows_written, line);
}

void
weir_result_writer_add (WeirResultWriter *self, WeirFile *file)
{
  Line *line = &self->lines[weir_saved_file_needs_flush (file) ? WITH_BYTES : WITHOUT_BYTES];

  g_ptr_array_add (line->gathered, file);
  line->backlog++;

  /* A committing row is already shown as done. Any other row is shown only after this write, so
   * it is written at once. */
  schedule (line, file->state != WEIR_STATE_COMMITTING || line->gathered->len > MAX_BACKLOG / 4);
}

void
weir_result_writer_hurry (WeirResultWriter *self)
{
  for (Line *line = self->lines; line < self->lines + N_LINES; line++)
    {
      line->urgent = line->backlog;
      schedule (line, TRUE);
    }
}

gboolean
weir_result_writer_has_caught_up (WeirResultWriter *self)
{
  return self->lines[WITH_BYTES].urgent + self->lines[WITHOUT_BYTES].urgent == 0;
}

void
weir_result_writer_try_again (WeirResultWriter *self)
{
  while (self->stuck->len > 0)
    weir_result_writer_add (self, g_ptr_array_steal_index (self->stuck, self->stuck->len - 1));
}

gboolean
weir_result_writer_is_idle (WeirResultWriter *self)
{
  return self->lines[WITH_BYTES].backlog + self->lines[WITHOUT_BYTES].backlog == 0;
}

gboolean
weir_result_writer_is_behind (WeirResultWriter *self)
{
  return self->lines[WITH_BYTES].backlog + self->lines[WITHOUT_BYTES].backlog > MAX_BACKLOG;
}

WeirResultWriter *
weir_result_writer_new (WeirListTools *tools)
{
  WeirResultWriter *self = g_new0 (WeirResultWriter, 1);

  self->tools = tools;
  self->stuck = weir_files_new ();
  for (Line *line = self->lines; line < self->lines + N_LINES; line++)
    *line = (Line){ .writer = self,
                    .worker = weir_worker_new (tools->home),
                    .alarm = weir_alarm_new (tools->clock, send_batch, line),
                    .gathered = weir_files_new () };
  return self;
}

/* Rows that are still stuck are found by recovery when the queue is next opened. */
void
weir_result_writer_free (WeirResultWriter *self)
{
  for (Line *line = self->lines; line < self->lines + N_LINES; line++)
    {
      weir_worker_free (line->worker);
      weir_alarm_free (line->alarm);
      g_ptr_array_unref (line->gathered);
    }
  g_ptr_array_unref (self->stuck);
  g_free (self);
}
