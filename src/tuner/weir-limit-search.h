#pragma once

#include "weir-throughput-sampler.h"

G_BEGIN_DECLS

/* A WeirLimitSearch looks for the smallest limit that gives nearly the best throughput.
 *
 * The best limit so far is called home. In a trial, the search tries a neighbouring limit. If the
 * neighbour is better, it becomes home. Otherwise the search turns round, with a shorter step.
 * After two lost trials with the shortest step, the search holds at home for a while.
 *
 * Throughput grows with the limit up to a point called the knee. Beyond the knee lies a plateau,
 * where more requests at once gain nothing. */
typedef struct
{
  WeirThroughput baseline; /* This is the latest reading at home. */
  WeirThroughput below;    /* This is the latest reading at a lower limit that proved slower. */
  WeirThroughput quickest; /* This is the reading at home in which requests took the least time. */
  guint home;
  guint limit; /* The limit differs from @home during a trial. */
  double step; /* The step is a ratio of limits. */
  gboolean upward;
  gboolean climbing; /* No trial has failed yet, so trials may be hasty. */
  gboolean leapt;    /* A trial of a lower limit has failed since the last hold. */
  guint wins;        /* This many trials in a row have been won. */
  guint losses;
  gint64 next_trial;
  GTimeSpan hold;
} WeirLimitSearch;

void weir_limit_search_climb_from (WeirLimitSearch *search, guint limit);
/* Moves home for a reason other than throughput. */
void weir_limit_search_retreat_to (WeirLimitSearch *search, guint limit, gint64 now);
/* Judges the latest sample, and may change the limit. The caller then restarts @sampler. */
WeirTunerChange weir_limit_search_update (WeirLimitSearch *search,
                                          WeirThroughputSampler *sampler,
                                          guint most,
                                          gint64 now);

G_END_DECLS
