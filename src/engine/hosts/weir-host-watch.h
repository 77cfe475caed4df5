#pragma once

#include "weir-feeder.h"
#include "weir-jobs.h"
#include "weir-publisher.h"

G_BEGIN_DECLS

/* Carries out a host's patience, health and pacing: what it is asked next, when it rests, and what
 * becomes of its suspects. */

/* Every pointer is borrowed. */
typedef struct
{
  WeirJobs *jobs;
  WeirFeeder *feeder;
  WeirPublisher *publisher;
  WeirClock *clock;
  GRand *random;
  const WeirOptions *options;
  gboolean offline;

  /* The job has failed for good, with its error. */
  void (*fail) (WeirJob *job, gpointer owner);
  void (*given_up) (WeirHost *host, gpointer owner);
  gpointer owner;
} WeirHostWatch;

/* For a free slot: a job, which now counts as running; or NULL, and then perhaps a @probe. */
WeirJob *weir_host_watch_take (WeirHostWatch *self, WeirHost *host, gboolean *probe);

void weir_host_watch_note_start (WeirHostWatch *self, WeirHost *host);

/* The job's attempt has begun to get its file, or has got it @whole. */
void weir_host_watch_note_served (WeirHostWatch *self, WeirJob *job, gboolean whole);

/* A request has failed. The host rests if it should. */
void weir_host_watch_note_fault (WeirHostWatch *self, WeirHost *host, const WeirHostFault *fault);

/* For a job whose attempt has failed with its error, before the retry policy sees that. Returns
 * whether the job has been taken care of. */
gboolean weir_host_watch_take_failure (WeirHostWatch *self, WeirJob *job, gint64 started);

/* The same for one that the retry policy has done with. */
gboolean weir_host_watch_hold_back (WeirHostWatch *self, WeirJob *job);

/* The @error, or NULL, with which a probe has ended. */
void weir_host_watch_note_probe (WeirHostWatch *self, WeirHost *host, const GError *error);

/* Call last whenever a request to @host has ended. */
void weir_host_watch_review (WeirHostWatch *self, WeirHost *host);

/* The Retrying line, for an attempt that follows after @wait or the host's rest. */
void weir_host_watch_log_retry (WeirHostWatch *self, WeirJob *job, const char *reason, gint64 wait);

G_END_DECLS
