#pragma once

#include "weir-engine-mode.h"
#include "weir-scheduler.h"

G_BEGIN_DECLS

/* A group holds the engine's thread and what all lists on that thread share. */
struct _WeirEngineGroup
{
  GThread *thread;       /* (owned) */
  GMainContext *context; /* (owned) The thread's default main context. */
  int is_ending;         /* Atomic. */

  /* Only the engine's thread may use the following members. */
  WeirClock *clock;         /* (owned) */
  WeirScheduler *scheduler; /* (owned) */
};

G_END_DECLS
