#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"

G_BEGIN_DECLS

/* Chooses which of a row's links is asked next. A job waits at the host of that link, so that the
 * limits and rests that apply are those of the host that is really asked. */

guint weir_mirrors_count (const WeirJob *job);
/* Link 0 is the row's own URL. */
char *weir_mirrors_dup_link (const WeirJob *job, guint link);

/* Whether a link that has not failed in this round could be asked at once. */
gboolean weir_mirrors_has_open_link (const WeirJob *job, WeirFeeder *feeder);
/* Moves a job that does not run to the link, among those, whose host opens first. */
void weir_mirrors_route (WeirJob *job, WeirFeeder *feeder);
/* Does that for every job that waits at @queue, except the held ones. */
void weir_mirrors_route_all (WeirHostQueue *queue, WeirJobs *jobs, WeirFeeder *feeder);

G_END_DECLS
