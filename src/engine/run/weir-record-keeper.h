#pragma once

#include "weir-row-edits.h"

G_BEGIN_DECLS

/* The keeper does for the folder's record what depends on the course of a run. It notes each run.
 * It brings back the rows that were left to another Weir. And it keeps a list that was opened from
 * a folder in step with the programs that work in that folder. */
typedef struct _WeirRecordKeeper WeirRecordKeeper;

WeirRecordKeeper *weir_record_keeper_new (WeirListTools *tools, WeirRowEdits *edits);
void weir_record_keeper_free (WeirRecordKeeper *self);

void weir_record_keeper_begin_run (WeirRecordKeeper *self);
/* The summary in the tools must be final. */
void weir_record_keeper_end_run (WeirRecordKeeper *self);

/* Call this when a run has nothing left to do, apart from the @n_passed_over rows that were left to
 * another Weir since the last call. Returns whether the run must go on for such rows. */
gboolean weir_record_keeper_waits (WeirRecordKeeper *self, guint n_passed_over);
/* Call this after each import, which may have made the list follow its folder. */
void weir_record_keeper_review (WeirRecordKeeper *self);

G_END_DECLS
