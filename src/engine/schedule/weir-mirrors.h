#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"

G_BEGIN_DECLS

/* Which of a file's links is asked next. A job waits at the host of that link, so that limits and
 * rests are those of the host that is really asked. */

guint weir_mirrors_count (const WeirJob *job);

/* 0 is the file's own. */
char *weir_mirrors_dup_link (const WeirJob *job, guint link);

/* The link that it is to ask. */
char *weir_mirrors_dup_url (const WeirJob *job);

/* Whether a link that has not failed in this round could be asked at once. */
gboolean weir_mirrors_has_open_link (const WeirJob *job, WeirFeeder *feeder, gint64 now);

/* Moves a job that does not run to the one of those whose host opens first. */
void weir_mirrors_route (WeirJob *job, WeirJobs *jobs, WeirFeeder *feeder, gint64 now);

/* The same for all that wait at @host. */
void weir_mirrors_route_all (WeirHost *host, WeirJobs *jobs, WeirFeeder *feeder, gint64 now);

G_END_DECLS
