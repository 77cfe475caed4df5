#pragma once

#include "weir-dispatcher-failures.h"
#include "weir-dispatcher.h"
#include "weir-feeder.h"
#include "weir-splitter.h"

G_BEGIN_DECLS

struct _WeirScheduler
{
  WeirSchedulerSetup setup;
  const WeirOptions *options;

  WeirThrottle *throttle; /* Owned, as are the rest. */
  WeirFeeder *feeder;
  WeirJobs *jobs;
  WeirHostWatch watch;
  WeirFailureHandler *failures;
  WeirTurns *turns;
  WeirSplitter *splitter;
  GArray *last_hosts;        /* Of the last run; nullable. */
  GCancellable *cancellable; /* While the throttle runs. */

  gboolean paused;
  gboolean stopping;
  WeirState stopped_state;
  guint n_running;
  guint n_stopping_rows;
};

/* What a slot is used for. */
typedef struct
{
  WeirHost *host;
  WeirJob *job; /* A probe has neither this nor the next. */
  WeirLoan *loan;
} Errand;

static inline gint64
now (const WeirScheduler *self)
{
  return weir_clock_get_time (self->setup.tools->clock);
}

void weir_scheduler_release (WeirScheduler *self, WeirJob *job, WeirState state);

void weir_scheduler_fail (WeirJob *job, gpointer user_data);

/* Fails a job that is not worth an attempt. One with mirrors still is. */
void weir_scheduler_fail_if_hopeless (WeirScheduler *self, WeirJob *job);

void weir_scheduler_on_given_up (WeirHost *host, gpointer user_data);

/* Returns whether the user has stopped it. If so, the job may be gone. */
gboolean weir_scheduler_stop_if_wanted (WeirScheduler *self, WeirJob *job);

void weir_scheduler_pass_over (WeirScheduler *self, WeirJob *job);

void weir_scheduler_on_item_ended (WeirScheduler *self, WeirThrottleItem *item);

G_END_DECLS
