#pragma once

#include "weir-feeder.h"
#include "weir-result-writer.h"
#include "weir-row-edits.h"

G_BEGIN_DECLS

/* The dispatcher runs one list's rows. It takes waiting rows from the queue, starts their
 * attempts in the slots that the scheduler gives the list, and hands each row to the result
 * writer when the row has ended.
 *
 * The feeder brings rows into memory, where each becomes a job. When an attempt ends, the
 * dispatcher asks the host's state and the retry policy what follows. The job then ends, waits
 * for another attempt, or has its failure held until the host has been checked. */
typedef struct _WeirDispatcher WeirDispatcher;

/* The dispatcher borrows all four arguments. */
WeirDispatcher *weir_dispatcher_new (WeirListTools *tools,
                                     WeirScheduler *scheduler,
                                     WeirResultWriter *writer,
                                     WeirRowEdits *edits);
void weir_dispatcher_free (WeirDispatcher *self);
WeirFeeder *weir_dispatcher_get_feeder (WeirDispatcher *self);

/* ---- The run ---- */

/* Brings the dispatcher into line with the run's state. Nothing new starts unless @is_admitting. */
void weir_dispatcher_review (WeirDispatcher *self, gboolean is_admitting);
/* Returns whether nothing runs, waits in the queue or waits for a login. */
gboolean weir_dispatcher_is_drained (WeirDispatcher *self);
/* Cancels the attempts that run. Their rows end in @state. */
void weir_dispatcher_stop (WeirDispatcher *self, WeirState state);
/* Returns every row in memory to the queue. While attempts run or rows are being read, the
 * function does nothing and returns FALSE. */
gboolean weir_dispatcher_give_back (WeirDispatcher *self);

/* Call this about every 100 ms for as long as it returns TRUE, which means that something runs. */
gboolean weir_dispatcher_tick (WeirDispatcher *self);
/* Fills in the rest of @progress, which must already have its state and counts. */
void weir_dispatcher_describe (WeirDispatcher *self, WeirProgress *progress);

/* ---- Events from outside ---- */

/* Call this when the options in the tools have changed from @before. */
void weir_dispatcher_apply_options (WeirDispatcher *self, const WeirOptions *before);
/* Call this after a time without requests: when the run was paused, or the process has slept for
 * the time @slept. */
void weir_dispatcher_note_break (WeirDispatcher *self, gint64 slept);
void weir_dispatcher_note_online (WeirDispatcher *self);
/* @answer is NULL if the user has declined. */
void
weir_dispatcher_note_login (WeirDispatcher *self, const char *origin, const WeirSignIn *answer);
/* Gives hosts that were given up on, and logins that were declined, another chance. */
void weir_dispatcher_forgive (WeirDispatcher *self);
/* Applies the row edits that are in line to the rows in memory. */
void weir_dispatcher_apply_edits (WeirDispatcher *self);
/* Returns whether an attempt that a row edit has stopped has yet to end. */
gboolean weir_dispatcher_is_stopping_rows (WeirDispatcher *self);
/* Returns the rows that wait in memory to the queue, where their links have changed. */
void weir_dispatcher_reload_rows (WeirDispatcher *self);

G_END_DECLS
