#include "config.h"

#include "weir-record-keeper.h"

#include <glib/gi18n-lib.h>

#define RETRY_WAIT (500 * G_TIME_SPAN_MILLISECOND)
#define FOLLOW_INTERVAL G_TIME_SPAN_SECOND
/* The user is told why the run stands still after this many tries. */
#define TRIES_BEFORE_TELLING 10

struct _WeirRecordKeeper
{
  WeirListTools *tools; /* (unowned) */
  WeirRowEdits *edits;  /* (unowned) */
  WeirAlarm *retry;     /* (owned) */
  WeirAlarm *follow;    /* (owned) */
  guint n_tries;
  gboolean has_begun; /* The record has been told of the current run. */
  gboolean is_reading;
  gboolean had_news; /* The worker sets this. */
};

typedef struct
{
  WeirRecord *record; /* (unowned) */
  WeirPastRun run;
} Note;

static void
note_beginning (gpointer data)
{
  weir_record_begin_run (((Note *) data)->record, ((Note *) data)->run);
}

static void
note_end (gpointer data)
{
  weir_record_end_run (((Note *) data)->record, ((Note *) data)->run);
}

/* The worker that takes rows also writes these notes, so every claim falls between the two. */
static void
push_note (WeirRecordKeeper *self, WeirCall write)
{
  const WeirSummary *summary = &self->tools->totals.summary;
  Note note = { .record = self->tools->record,
                .run = { .is_update = self->tools->options->purpose == WEIR_PURPOSE_UPDATE,
                         .has_list = self->tools->options->has_list,
                         .is_complete = summary->is_complete,
                         .was_stopped = summary->ending != WEIR_ENDING_FINISHED,
                         .in_window = self->tools->mode == WEIR_ENGINE_INTERACTIVE,
                         .bytes = summary->bytes,
                         .completed = summary->completed,
                         .failed = summary->failed,
                         .changes = summary->findings.changes } };

  weir_worker_push (self->tools->row_reader, write, g_free, g_memdup2 (&note, sizeof note));
}

void
weir_record_keeper_begin_run (WeirRecordKeeper *self)
{
  self->n_tries = 0;
  self->has_begun = weir_engine_mode_saves (self->tools->mode) &&
                    weir_purpose_saves (self->tools->options->purpose);
  if (self->has_begun)
    push_note (self, note_beginning);
}

void
weir_record_keeper_end_run (WeirRecordKeeper *self)
{
  weir_alarm_set (self->retry, WEIR_NEVER);
  if (self->has_begun)
    push_note (self, note_end);
}

static void
on_retry (gpointer data)
{
  WeirRecordKeeper *self = data;

  if (++self->n_tries == TRIES_BEFORE_TELLING)
    weir_publisher_add_problem (
        self->tools->publisher,
        _ ("Another Weir is fetching some of these files into this folder, so this one waits for it."));
  weir_row_edits_add (self->edits, WEIR_ROWS_TAKE_BACK, NULL);
  self->tools->on_change (self->tools, WEIR_CHANGE_WORK_ENDED);
}

gboolean
weir_record_keeper_waits (WeirRecordKeeper *self, guint n_passed_over)
{
  if (n_passed_over > 0)
    weir_alarm_set (self->retry, weir_list_tools_now (self->tools) + RETRY_WAIT);
  return weir_alarm_get_time (self->retry) != WEIR_NEVER;
}

static void
read_news (gpointer data)
{
  WeirRecordKeeper *self = data;

  self->had_news = weir_record_has_news (self->tools->record);
  if (self->had_news)
    weir_record_catch_up (self->tools->record, self->tools->closing);
}

static void
on_news_read (gpointer data)
{
  WeirRecordKeeper *self = data;

  self->is_reading = FALSE;
  if (self->had_news)
    self->tools->on_change (self->tools, WEIR_CHANGE_LIST);
  weir_record_keeper_review (self);
}

static void
on_follow (gpointer data)
{
  WeirRecordKeeper *self = data;

  if (g_cancellable_is_cancelled (self->tools->closing))
    return;
  self->is_reading = TRUE;
  weir_worker_push (self->tools->row_reader, read_news, on_news_read, self);
}

void
weir_record_keeper_review (WeirRecordKeeper *self)
{
  if (self->tools->mode == WEIR_ENGINE_INTERACTIVE &&
      weir_record_is_followed (self->tools->record) && !self->is_reading)
    weir_alarm_set (self->follow, weir_list_tools_now (self->tools) + FOLLOW_INTERVAL);
}

WeirRecordKeeper *
weir_record_keeper_new (WeirListTools *tools, WeirRowEdits *edits)
{
  WeirRecordKeeper *self = g_new0 (WeirRecordKeeper, 1);

  self->tools = tools;
  self->edits = edits;
  self->retry = weir_alarm_new (tools->clock, on_retry, self);
  self->follow = weir_alarm_new (tools->clock, on_follow, self);
  weir_record_keeper_review (self);
  return self;
}

void
weir_record_keeper_free (WeirRecordKeeper *self)
{
  weir_alarm_free (self->retry);
  weir_alarm_free (self->follow);
  g_free (self);
}
