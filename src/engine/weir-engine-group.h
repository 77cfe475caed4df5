#pragma once

#include "weir-engine-mode.h"
#include "weir-scheduler.h"

G_BEGIN_DECLS

/* The engine's thread, and what all lists on it share. Every pointer is owned. */
struct _WeirEngineGroup
{
  GThread *thread;
  GMainContext *context; /* The thread has it as its default. */
  int is_ending;         /* Atomic. */

  /* Only the thread may use these. */
  WeirClock *clock;
  WeirScheduler *scheduler;
};

G_END_DECLS
