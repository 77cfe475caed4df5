#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* Measures how fast one server is at one limit.
 *
 * Files a second mislead when sizes differ, and so do bytes a second when most time is spent
 * waiting. So it prices the two halves of a request apart: the wait for the first byte, and the
 * time for each byte after it. Neither depends on which files happened to come.
 *
 * Load slows every answer. A few that are far slower than the rest are the files' own affair, and
 * would swamp the mean, so they are left out. */

typedef struct
{
  double value;    /* Microseconds, or 0 if it is not known. */
  double variance; /* Of its logarithm. */
  double count;    /* Of the values behind it. */
} WeirPrice;

typedef struct
{
  WeirPrice wait;
  WeirPrice byte;
  double waiting_share; /* Of the time that requests took. */
  double running;       /* The mean. */
  double unconnected;   /* Of those, how many have yet to get a first answer on a new connection. */
  double rounds;        /* How much was seen: 1 is about one answer for each slot. */
  double full_rounds;   /* The same, waiting for the slow answers too. */
} WeirThroughput;

/* The natural logarithm of a ratio of throughputs. */
typedef struct
{
  double value;
  double error;
} WeirGain;

typedef struct
{
  double count, sum, squares;
} WeirMean;

/* Sums from which to tell a ratio, and how far to trust it. */
typedef struct
{
  double count, x, y, xx, xy, yy;
} WeirRatio;

typedef struct
{
  gint64 began;
  double running_time; /* These are in microseconds, summed over requests. */
  double waiting_time;
  double receiving_time;
  guint answers;
  WeirMean waits;        /* Of their logarithms. */
  WeirMean prompt_waits; /* The same without stragglers. */
  WeirRatio speeds;      /* Bytes by receiving time, for each slice of the sample. */
  gint64 speeds_began;
  gint64 slice_began;
  double slice_bytes;
  double slice_time;
} WeirThroughputSample;

#define WEIR_N_RECENT_WAITS 15

typedef struct
{
  WeirThroughputSample sample;
  float recent_waits[WEIR_N_RECENT_WAITS];
  guint n_waits; /* Ever. */
  double spread; /* The variance of the waits' logarithms, whatever the limit. */
  gint64 counted_to;
  gint64 steady_since; /* In the future while more are running than the limit. */
  guint limit;
  guint connections;
  guint connecting;
  guint waiting;
  guint receiving;
  gboolean ramping;
} WeirThroughputSampler;

/* Forgets the sample, and begins another at @from or when no more than @limit are running. */
void weir_throughput_sampler_restart (WeirThroughputSampler *sampler, guint limit, gint64 from);
/* Begins another sample under the same conditions. */
void weir_throughput_sampler_renew (WeirThroughputSampler *sampler, gint64 now);
guint weir_throughput_sampler_get_running (const WeirThroughputSampler *sampler);
WeirTunerTicket weir_throughput_sampler_start (WeirThroughputSampler *sampler, gint64 now);
void weir_throughput_sampler_answer (WeirThroughputSampler *sampler,
                                     WeirTunerTicket *ticket,
                                     gint64 now);
void weir_throughput_sampler_receive (WeirThroughputSampler *sampler, gsize bytes, gint64 now);
void
weir_throughput_sampler_end (WeirThroughputSampler *sampler, WeirTunerTicket ticket, gint64 now);
WeirThroughput weir_throughput_sampler_read (WeirThroughputSampler *sampler, gint64 now);

/* As if the values behind both had come in one sample. */
WeirPrice weir_price_pool (const WeirPrice *one, const WeirPrice *other);

/* How much faster @after is than @before, if all its requests get their connections. */
WeirGain weir_throughput_compare (const WeirThroughput *before, const WeirThroughput *after);

G_END_DECLS
