#pragma once

#include "weir-event.h"
#include "weir-file.h"
#include "weir-progress.h"
#include "weir-speed-average.h"
#include "weir-tally.h"

G_BEGIN_DECLS

/* The totals hold what one run has done so far. */
typedef struct
{
  WeirSummary summary;
  gint64 started;
  /* The sizes of the rows that have ended in any run. The saved bytes are exact, and the other
   * sizes are the expected ones. */
  WeirSizes ended;
  WeirSpeedAverage speed;
  WeirSpeedAverage steady_speed;
  guint64 saved_before; /* The bytes that earlier runs have saved. */
} WeirRunTotals;

/* Resets the totals for a new run. The summary is kept, because imports add to it before a run
 * starts. */
void weir_run_totals_start (WeirRunTotals *totals, gint64 now);
void weir_run_totals_receive (WeirRunTotals *totals, gsize bytes);

/* Counts a file that has reached its last state, and returns the event for that. */
WeirEvent *weir_run_totals_conclude (WeirRunTotals *totals, const WeirFile *file);

/* Counts a saved file that has not changed on the server, and returns the event for that. */
WeirEvent *weir_run_totals_keep (WeirRunTotals *totals, const WeirFile *file);

/* Fills in the bytes, speed and time left of a @progress that has its counts and running rows. No
 * host rests for longer than @longest_rest. */
void weir_run_totals_describe (WeirRunTotals *totals,
                               WeirProgress *progress,
                               gint64 longest_rest,
                               gint64 now);

/* Returns whether a run that has ended with these @counts in its list has left the folder right. */
gboolean weir_run_totals_is_complete (const WeirRunTotals *totals, WeirCounts counts);

G_END_DECLS
