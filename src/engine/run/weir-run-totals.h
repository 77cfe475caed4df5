#pragma once

#include "weir-event.h"
#include "weir-file.h"
#include "weir-progress.h"
#include "weir-speed-average.h"

G_BEGIN_DECLS

/* What one run has done so far. */
typedef struct
{
  WeirSummary summary;
  gint64 started;
  WeirSizes ended; /* In all runs, as they were expected; but the saved bytes as they came. */
  WeirSpeedAverage speed;
  WeirSpeedAverage steady_speed;
  guint64 saved_before; /* By earlier runs. */
} WeirRunTotals;

/* Keeps the summary, which imports add to before a run starts. */
void weir_run_totals_start (WeirRunTotals *totals, gint64 now);
void weir_run_totals_receive (WeirRunTotals *totals, gsize bytes);

/* Counts a file that has reached its last state, and returns the event for that. */
WeirEvent *weir_run_totals_conclude (WeirRunTotals *totals, const WeirFile *file);

/* The same for a saved file that has not changed on the server. */
WeirEvent *weir_run_totals_keep (WeirRunTotals *totals, const WeirFile *file);

/* Fills in the bytes, speed and time left of a @progress that has its counts and running rows. No
 * host rests for longer than @longest_rest. */
void weir_run_totals_describe (WeirRunTotals *totals,
                               WeirProgress *progress,
                               gint64 longest_rest,
                               gint64 now);

G_END_DECLS
