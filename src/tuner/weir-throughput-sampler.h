#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* A WeirThroughputSampler measures how fast one server is at one limit.
 *
 * Counting files a second misleads when sizes differ, and counting bytes a second misleads when
 * most time is spent waiting. So the sampler keeps two prices: the wait for the first byte, and the
 * time for each byte after it. Neither price depends on which files happened to come.
 *
 * Load slows every answer. A straggler is an answer that is far slower than the rest, which is due
 * to its file and not to load. Stragglers would swamp the mean, so they are left out. */

typedef struct
{
  double value;    /* The price is in microseconds, or 0 if it is not known. */
  double variance; /* This is the variance of the price's logarithm. */
  double count;    /* The price is based on this many values. */
} WeirPrice;

typedef struct
{
  WeirPrice wait;
  WeirPrice byte;
  double waiting_share; /* Requests spent this share of their time waiting. */
  double running;       /* This many requests were running on average. */
  double unconnected;   /* This many requests still wait for a first answer on a new connection. */
  /* The sample covers this many rounds. A round is about one answer for each slot. */
  double rounds;
  double full_rounds; /* This count of rounds also waits for the slow answers. */
} WeirThroughput;

/* A WeirGain is the natural logarithm of a ratio of throughputs, with its standard error. */
typedef struct
{
  double value;
  double error;
} WeirGain;

typedef struct
{
  double count, sum, squares;
} WeirMean;

/* A WeirRatio holds the sums that give a ratio and its variance. */
typedef struct
{
  double count, x, y, xx, xy, yy;
} WeirRatio;

typedef struct
{
  gint64 began;
  double running_time; /* These three times are in microseconds, summed over requests. */
  double waiting_time;
  double receiving_time;
  guint answers;
  WeirMean waits;        /* This is the mean of the logarithms of the waits. */
  WeirMean prompt_waits; /* This mean is like @waits, but leaves out the stragglers. */
  WeirRatio speeds;      /* This ratio is bytes to receiving time, for each slice of the sample. */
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
  guint n_waits; /* This count covers all samples so far. */
  double spread; /* This is the variance of the waits' logarithms, whatever the limit. */
  gint64 counted_to;
  /* This time is in the future while more requests are running than the limit. */
  gint64 steady_since;
  guint limit;
  guint connections;
  guint connecting;
  guint waiting;
  guint receiving;
  gboolean ramping;
} WeirThroughputSampler;

/* Forgets the sample. The next sample begins at @from, or later once no more than @limit requests
 * are running. */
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

/* Returns the price that the values behind both prices would have given in one sample. */
WeirPrice weir_price_pool (const WeirPrice *one, const WeirPrice *other);

/* Returns how much faster @after is than @before, assuming that all its requests get their
 * connections. */
WeirGain weir_throughput_compare (const WeirThroughput *before, const WeirThroughput *after);

G_END_DECLS
