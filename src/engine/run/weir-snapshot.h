#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"
#include "weir-run-totals.h"

G_BEGIN_DECLS

/* Fills in a @progress that has its state and counts, with all rows that are not done yet counted
 * as waiting. In @detail it also gets the hosts and the resting rows. This moves the speeds on to
 * @now. */
void weir_snapshot_take (WeirProgress *progress,
                         WeirJobs *jobs,
                         WeirFeeder *feeder,
                         WeirRunTotals *totals,
                         const WeirOptions *options,
                         gboolean detail,
                         gint64 now);

/* Replaces @hosts with how those of a run have fared, if it has any left. */
void weir_snapshot_keep_hosts (GArray **hosts,
                               WeirFeeder *feeder,
                               const WeirOptions *options,
                               gint64 now);

G_END_DECLS
