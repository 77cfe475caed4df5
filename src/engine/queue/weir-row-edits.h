#pragma once

#include "weir-result-writer.h"

G_BEGIN_DECLS

/* This module applies the user's edits to any number of rows in the queue, one edit after
 * another.
 *
 * Some of an edit's rows may be in memory. The dispatcher stops those and returns them through
 * the result writer, and only then is the edit written to the queue. */
typedef struct _WeirRowEdits WeirRowEdits;

WeirRowEdits *weir_row_edits_new (WeirListTools *tools, WeirResultWriter *writer);
void weir_row_edits_free (WeirRowEdits *self);

/* @rows holds WeirSpans, and NULL means all rows. */
void weir_row_edits_add (WeirRowEdits *self, WeirRowsChange change, GArray *rows);
void weir_row_edits_set_detail (WeirRowEdits *self, guint id, WeirDetail detail, const char *text);
/* If the user has moved the list's files to @folder, their rows are given that folder. */
void weir_row_edits_follow_folder (WeirRowEdits *self, const char *folder);

/* Adds the edits that make rows wait for a run that is beginning. With @takes_up, those include the
 * rows that a cancelled run has left. */
void weir_row_edits_begin_run (WeirRowEdits *self, gboolean takes_up);

/* Begins the next edit once every row that it has stopped is back in the queue.
 * @rows_are_stopped says that no attempt of such a row is still ending. */
void weir_row_edits_review (WeirRowEdits *self, gboolean rows_are_stopped);
gboolean weir_row_edits_is_busy (WeirRowEdits *self);

/* Returns whether an unfinished edit stops the row with this @id. If so, the row must go back to
 * the queue in the state that is put in @state. */
gboolean weir_row_edits_find_stop (WeirRowEdits *self, guint id, WeirState *state);
/* Returns whether an unfinished edit marks the row with this @id as Download Next. */
gboolean weir_row_edits_put_next (WeirRowEdits *self, guint id);

G_END_DECLS
