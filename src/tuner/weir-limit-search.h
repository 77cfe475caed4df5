#pragma once

#include "weir-throughput-sampler.h"

G_BEGIN_DECLS

/* Looks for the smallest limit that gives nearly the best throughput. From its home limit it tries
 * a neighbour, moves there if that is better, and otherwise turns round with a shorter step. */
typedef struct
{
  WeirThroughput baseline; /* The latest at home. */
  WeirThroughput below;    /* The latest at a lower limit that proved slower. */
  WeirThroughput quickest; /* The one at home in which requests took least time. */
  guint home;
  guint limit; /* Differs from @home during a trial. */
  double step; /* A ratio. */
  gboolean upward;
  gboolean climbing; /* No trial has failed yet, so they may be hasty. */
  gboolean leapt;    /* A trial of fewer has failed since the last hold. */
  guint wins;        /* In a row. */
  guint losses;
  gint64 next_trial;
  GTimeSpan hold;
} WeirLimitSearch;

void weir_limit_search_climb_from (WeirLimitSearch *search, guint limit);
/* Moves home for a reason other than throughput. */
void weir_limit_search_retreat_to (WeirLimitSearch *search, guint limit, gint64 now);
/* The caller restarts @sampler if the limit has changed. */
WeirTunerChange weir_limit_search_update (WeirLimitSearch *search,
                                          WeirThroughputSampler *sampler,
                                          guint most,
                                          gint64 now);

G_END_DECLS
