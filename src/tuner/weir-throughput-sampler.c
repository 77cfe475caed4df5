#include "weir-throughput-sampler.h"

#include <math.h>

#define DRAINING G_MAXINT64
#define SLICE (50 * G_TIME_SPAN_MILLISECOND)
/* However quick the server, a shorter round would measure the machine's hiccups. */
#define SHORTEST_WAITING_ROUND (100.0 * G_TIME_SPAN_MILLISECOND)
#define SHORTEST_RECEIVING_ROUND (200.0 * G_TIME_SPAN_MILLISECOND)
#define FEWEST_WAITS 3
/* The request that a slot has out counts as this much of a round. */
#define UNDER_WAY 0.5
/* A straggler is a wait that is this many times the median. */
#define STRAGGLER 4
/* If waiting or receiving takes less than this share of the time, the sample need not measure
 * it. */
#define MINOR_SHARE 0.2
/* A few values that agree prove little, so one more value is assumed, this far from the mean. */
#define ASSUMED_SPREAD 0.2
/* The spread is learnt from about SPREAD_MEMORY waits, and no wait counts for more than
 * MOST_SPREAD. */
#define SPREAD_MEMORY 60
#define MOST_SPREAD 3.0
/* If the spread is wider than this, waits that began under the old limit count too, because a young
 * sample lacks the slow answers. */
#define UNEVEN 0.2

static void
add_to_mean (WeirMean *mean, double value)
{
  mean->count++;
  mean->sum += value;
  mean->squares += value * value;
}

static void
add_to_ratio (WeirRatio *ratio, double y, double x)
{
  ratio->count++;
  ratio->x += x;
  ratio->y += y;
  ratio->xx += x * x;
  ratio->xy += x * y;
  ratio->yy += y * y;
}

static double
get_relative_variance (const WeirRatio *ratio)
{
  double slope = ratio->y / ratio->x;
  double residue = ratio->yy - 2 * slope * ratio->xy + slope * slope * ratio->xx;

  return MAX (residue, 0) / (ratio->y * ratio->y) + pow (ASSUMED_SPREAD / ratio->count, 2);
}

guint
weir_throughput_sampler_get_running (const WeirThroughputSampler *sampler)
{
  return sampler->connecting + sampler->waiting + sampler->receiving;
}

static void
restart_speeds (WeirThroughputSample *sample, gint64 from)
{
  sample->speeds = (WeirRatio){ 0 };
  sample->speeds_began = sample->slice_began = from;
  sample->slice_bytes = sample->slice_time = 0;
}

void
weir_throughput_sampler_renew (WeirThroughputSampler *sampler, gint64 now)
{
  sampler->sample = (WeirThroughputSample){ .began = MAX (now, sampler->steady_since) };
  restart_speeds (&sampler->sample, sampler->sample.began);
}

void
weir_throughput_sampler_restart (WeirThroughputSampler *sampler, guint limit, gint64 from)
{
  sampler->connections = MIN (sampler->connections, limit);
  sampler->limit = limit;
  sampler->steady_since = weir_throughput_sampler_get_running (sampler) > limit ? DRAINING : from;
  weir_throughput_sampler_renew (sampler, from);
}

static void
count_time (WeirThroughputSampler *sampler, gint64 now)
{
  WeirThroughputSample *sample = &sampler->sample;
  double span = now - MAX (sampler->counted_to, sample->began);

  sampler->counted_to = now;
  if (span <= 0)
    return;

  sample->running_time += span * weir_throughput_sampler_get_running (sampler);
  sample->waiting_time += span * sampler->waiting;
  sample->receiving_time += span * sampler->receiving;
  sample->slice_time += span * sampler->receiving;
  if (now - sample->slice_began < SLICE)
    return;

  add_to_ratio (&sample->speeds, sample->slice_bytes, sample->slice_time);
  sample->slice_began = now;
  sample->slice_bytes = sample->slice_time = 0;
}

WeirTunerTicket
weir_throughput_sampler_start (WeirThroughputSampler *sampler, gint64 now)
{
  WeirTunerTicket ticket = { .started = now,
                             .running = weir_throughput_sampler_get_running (sampler) + 1 };

  count_time (sampler, now);
  ticket.cold = ticket.running > sampler->connections;
  sampler->connections = MAX (sampler->connections, ticket.running);
  sampler->ramping |= ticket.cold;
  if (ticket.cold)
    sampler->connecting++;
  else
    sampler->waiting++;
  return ticket;
}

static void
stop_waiting (WeirThroughputSampler *sampler, const WeirTunerTicket *ticket, gint64 now)
{
  count_time (sampler, now);
  sampler->receiving++;
  if (ticket->cold)
    sampler->connecting--;
  else
    sampler->waiting--;

  /* Only now do all the new requests compete for the link. */
  if (sampler->ramping && sampler->connecting == 0)
    {
      sampler->ramping = FALSE;
      restart_speeds (&sampler->sample, MAX (now, sampler->sample.began));
    }
}

static gboolean
is_straggler (const WeirThroughputSampler *sampler, double wait)
{
  guint count = MIN (sampler->n_waits, WEIR_N_RECENT_WAITS);
  guint far_quicker = 0;

  for (guint i = 0; i < count; i++)
    far_quicker += STRAGGLER * sampler->recent_waits[i] < wait;
  return 2 * far_quicker >= count;
}

/* The spread is learnt from the step between one wait and the next, which a change of limit hardly
 * affects. */
static void
remember_wait (WeirThroughputSampler *sampler, double wait)
{
  if (sampler->n_waits > 0)
    {
      double step =
          log (wait / sampler->recent_waits[(sampler->n_waits - 1) % WEIR_N_RECENT_WAITS]);

      sampler->spread += (MIN (step * step / 2, MOST_SPREAD) - sampler->spread) /
                         MIN (sampler->n_waits, SPREAD_MEMORY);
    }
  sampler->recent_waits[sampler->n_waits++ % WEIR_N_RECENT_WAITS] = (float) wait;
}

void
weir_throughput_sampler_answer (WeirThroughputSampler *sampler, WeirTunerTicket *ticket, gint64 now)
{
  WeirThroughputSample *sample = &sampler->sample;
  double wait = MAX (now - ticket->started, 1);

  if (ticket->answered)
    return;

  ticket->answered = TRUE;
  stop_waiting (sampler, ticket, now);
  if (ticket->cold || now < sample->began)
    return;

  sample->answers++;
  if (ticket->started < sampler->steady_since && sampler->spread < UNEVEN)
    return;

  add_to_mean (&sample->waits, log (wait));
  remember_wait (sampler, wait);
  if (!is_straggler (sampler, wait))
    add_to_mean (&sample->prompt_waits, log (wait));
}

void
weir_throughput_sampler_receive (WeirThroughputSampler *sampler, gsize bytes, gint64 now)
{
  if (now >= sampler->sample.began)
    sampler->sample.slice_bytes += bytes;
}

void
weir_throughput_sampler_end (WeirThroughputSampler *sampler, WeirTunerTicket ticket, gint64 now)
{
  if (!ticket.answered)
    stop_waiting (sampler, &ticket, now);
  count_time (sampler, now);
  sampler->receiving--;

  if (sampler->steady_since == DRAINING)
    weir_throughput_sampler_restart (sampler, sampler->limit, now);
}

static WeirPrice
price_wait (const WeirThroughputSampler *sampler)
{
  const WeirThroughputSample *sample = &sampler->sample;
  const WeirMean *waits = 2 * sample->prompt_waits.count >= sample->waits.count
                              ? &sample->prompt_waits
                              : &sample->waits;
  double mean = waits->sum / MAX (waits->count, 1);
  double residue = MAX (waits->squares - mean * waits->sum, 0);

  if (waits->count == 0)
    return (WeirPrice){ 0 };
  return (WeirPrice){ exp (mean),
                      MAX ((residue + pow (ASSUMED_SPREAD, 2)) / waits->count, sampler->spread) /
                          waits->count,
                      waits->count };
}

static WeirPrice
price_byte (const WeirRatio *speeds)
{
  if (speeds->x == 0 || speeds->y == 0)
    return (WeirPrice){ 0 };
  return (WeirPrice){ speeds->x / speeds->y, get_relative_variance (speeds), speeds->count };
}

static double
count_rounds (const WeirThroughputSampler *sampler, const WeirThroughput *reading, gint64 now)
{
  const WeirThroughputSample *sample = &sampler->sample;
  double wait = reading->wait.value;
  double waiting = (now - sample->began) / MAX (wait, SHORTEST_WAITING_ROUND);
  double receiving = (now - sample->speeds_began) / MAX (wait, SHORTEST_RECEIVING_ROUND);

  if (sample->waits.count < MIN (FEWEST_WAITS, sampler->connections - sampler->connecting))
    waiting = 0;
  if (reading->byte.value == 0)
    receiving = 0;

  if (reading->waiting_share < MINOR_SHARE)
    return receiving;
  if (reading->waiting_share > 1 - MINOR_SHARE && sampler->receiving <= sampler->waiting + 1)
    return waiting;
  return MIN (waiting, receiving);
}

WeirThroughput
weir_throughput_sampler_read (WeirThroughputSampler *sampler, gint64 now)
{
  const WeirThroughputSample *sample = &sampler->sample;
  WeirThroughput reading = { 0 };

  count_time (sampler, now);
  if (sample->waiting_time + sample->receiving_time == 0)
    return reading;

  reading.wait = price_wait (sampler);
  reading.byte = price_byte (&sample->speeds);
  reading.waiting_share = sample->waiting_time / (sample->waiting_time + sample->receiving_time);
  reading.running = sample->running_time / (now - sample->began);
  reading.unconnected = sampler->connecting;
  reading.rounds = count_rounds (sampler, &reading, now);
  reading.full_rounds = reading.rounds;
  if (reading.waiting_share > 1 - MINOR_SHARE)
    reading.full_rounds =
        MIN (reading.rounds,
             UNDER_WAY + sample->answers / MAX (reading.running - reading.unconnected, 1));
  return reading;
}

WeirPrice
weir_price_pool (const WeirPrice *one, const WeirPrice *other)
{
  double count = one->count + other->count;
  double share = one->count / count;

  return (WeirPrice){ pow (one->value, share) * pow (other->value, 1 - share),
                      pow (share, 2) * one->variance + pow (1 - share, 2) * other->variance,
                      count };
}

/* A few values may agree by chance, so the smaller sample is taken to be spread no less than the
 * larger. */
static double
combine_variances (const WeirPrice *one, const WeirPrice *other)
{
  const WeirPrice *many = one->count > other->count ? one : other;
  const WeirPrice *few = many == one ? other : one;

  return many->variance + MAX (few->variance, many->variance * many->count / few->count);
}

/* Prices are combined by the share of time that each accounts for, as in a Törnqvist index. */
WeirGain
weir_throughput_compare (const WeirThroughput *before, const WeirThroughput *after)
{
  const WeirPrice *prices[][2] = { { &before->wait, &after->wait },
                                   { &before->byte, &after->byte } };
  double waiting_share = (before->waiting_share + after->waiting_share) / 2;
  double shares[] = { waiting_share, 1 - waiting_share };
  double slowdown = 0;
  double variance = 0;
  double known = 0;

  for (guint i = 0; i < G_N_ELEMENTS (prices); i++)
    if (prices[i][0]->value > 0 && prices[i][1]->value > 0)
      {
        slowdown += shares[i] * log (prices[i][1]->value / prices[i][0]->value);
        variance += shares[i] * shares[i] * combine_variances (prices[i][0], prices[i][1]);
        known += shares[i];
      }

  if (known < MINOR_SHARE)
    return (WeirGain){ .error = 1 };
  return (WeirGain){ log (after->running / before->running) - slowdown / known,
                     sqrt (variance) / known };
}
