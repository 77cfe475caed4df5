#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"

G_BEGIN_DECLS

/* Adds the running rows, the speeds and the waits to @progress, which must have its state and
 * counts, with every unfinished row counted as waiting. The window also gets the hosts and the
 * resting rows. */
void weir_snapshot_take (WeirProgress *progress,
                         WeirListTools *tools,
                         WeirJobs *jobs,
                         WeirFeeder *feeder);

/* At the end of a run, replaces @hosts with how its hosts have fared, if it had any. */
void weir_snapshot_keep_hosts (GArray **hosts, WeirListTools *tools, WeirFeeder *feeder);

G_END_DECLS
