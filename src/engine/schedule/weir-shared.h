#pragma once

#include "weir-host.h"
#include "weir-rate-limiter.h"

G_BEGIN_DECLS

/* What the lists on one engine thread have in common. Every pointer is owned. */
typedef struct
{
  GPtrArray *turns; /* Of each list: see weir-turns.h. */
  WeirLimitMemory *memory;
  WeirHostLimits *hosts;
  WeirRateLimiter *limiter;
  guint n_runs;
} WeirShared;

WeirShared *weir_shared_new (WeirClock *clock);
void weir_shared_free (WeirShared *self);

G_END_DECLS
