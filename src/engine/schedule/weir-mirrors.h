#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"

G_BEGIN_DECLS

/* This module chooses which of a row's links is asked next. A job waits at the host of that
 * link, so that the limits and rests that apply are those of the host that is really asked. */

guint weir_mirrors_count (const WeirJob *job);
/* Link 0 is the row's own URL. */
char *weir_mirrors_dup_link (const WeirJob *job, guint link);

/* Returns whether a link that has not failed in this round could be asked at once. */
gboolean weir_mirrors_has_open_link (const WeirJob *job, WeirFeeder *feeder);
/* Among the links that have not failed in this round, finds the one whose host opens first, and
 * moves the job there. The job must not be running. */
void weir_mirrors_route (WeirJob *job, WeirFeeder *feeder);
/* Routes every job that waits at @queue, except those with a held failure. */
void weir_mirrors_route_all (WeirHostQueue *queue, WeirJobs *jobs, WeirFeeder *feeder);

G_END_DECLS
