#include "weir-split-policy.h"

#include <math.h>

/* A new request must save this many seconds, beyond its latency. */
#define LEAST_SAVING 0.1
#define SMALLEST_PIECE (64 << 10)
/* If a connection is this many times slower than a new one would be, even a tiny piece is taken
 * from it. */
#define CRAWLING 4

/* A file that lacks fewer bytes than this is not worth a trial. */
#define SMALL_FILE (2 << 20)
#define SHORT_WHILE 1.0

/* This time is a little less than that between two updates. */
#define GLANCE (90 * G_TIME_SPAN_MILLISECOND)
#define TRIAL_TIME (2 * G_TIME_SPAN_SECOND)
#define TRIAL_PIECE (16 << 20)
#define LEAST_GAIN 1.3
/* A file may have this many connections for each single connection's worth of speed that it
 * reaches. */
#define CONNECTIONS_PER_GAIN 4

#define FIRST_TRIAL_HOLD (10 * G_TIME_SPAN_SECOND)
#define FIRST_CAP_HOLD G_TIME_SPAN_MINUTE
#define LONGEST_HOLD (30 * G_TIME_SPAN_MINUTE)

static double
get_time_left (const WeirStretch *stretch)
{
  if (stretch->speed == WEIR_NOT_BEING_FETCHED)
    return INFINITY;
  return (stretch->end - stretch->start) / MAX (stretch->speed, 1e-3);
}

gboolean
weir_split_choose (const WeirStretch *stretches,
                   guint n_stretches,
                   const WeirNewcomer *newcomer,
                   WeirStretch *piece)
{
  const WeirStretch *last = NULL;
  double latency = (double) newcomer->latency / G_USEC_PER_SEC;
  double speed = MAX (newcomer->speed, 1);
  gint64 share = MAX (newcomer->share, SMALLEST_PIECE);
  double together;
  gint64 size;

  for (guint i = 0; i < n_stretches; i++)
    if (last == NULL || get_time_left (&stretches[i]) > get_time_left (last))
      last = &stretches[i];
  if (last == NULL)
    return FALSE;

  size = last->end - last->start;
  if (last->speed == WEIR_NOT_BEING_FETCHED)
    {
      *piece = (WeirStretch){ .start = last->start,
                              .end = size / 2 < share ? last->end : last->start + share };
      return TRUE;
    }

  /* The piece is chosen so that the old and the new connection finish at the same moment. */
  together = (size + speed * latency) / (speed + last->speed);
  size -= (gint64) MIN (together * last->speed, size);
  *piece = (WeirStretch){ .start = last->end - MIN (size, share), .end = last->end };
  return size > 0 && get_time_left (last) - together >= LEAST_SAVING + latency &&
         (size >= SMALLEST_PIECE || last->speed * CRAWLING < speed);
}

static gint64
lengthen (gint64 *hold, gint64 first)
{
  *hold = CLAMP (2 * *hold, first, LONGEST_HOLD);
  return *hold;
}

/* Returns whether the measurement begins anew. */
static gboolean
judge (WeirSplitTrial *trial, double speed, gint64 span, gint64 now)
{
  double gain = speed / MAX (trial->before, 1);

  if (trial->phase == WEIR_TRIAL_TRYING && span >= GLANCE)
    trial->gain = gain;
  if (span < TRIAL_TIME)
    return FALSE;

  trial->gain = MAX (trial->gain, gain);
  trial->phase = trial->gain >= LEAST_GAIN ? WEIR_TRIAL_PAYS : WEIR_TRIAL_WATCHING;
  if (trial->phase == WEIR_TRIAL_WATCHING)
    trial->not_before = now + lengthen (&trial->hold, FIRST_TRIAL_HOLD);
  return TRUE;
}

void
weir_split_trial_update (WeirSplitTrial *trial, guint n_connections, gint64 received, gint64 now)
{
  gboolean anew = n_connections != trial->n_connections;
  gint64 span;
  double speed;

  if (trial->phase == WEIR_TRIAL_READY && n_connections > trial->n_connections)
    {
      trial->phase = WEIR_TRIAL_TRYING;
      trial->since = trial->last;
    }

  span = now - trial->since.time;
  speed = (double) (received - trial->since.bytes) * G_USEC_PER_SEC / MAX (span, 1);
  if (trial->phase == WEIR_TRIAL_TRYING || trial->phase == WEIR_TRIAL_PAYS)
    anew = judge (trial, speed, span, now);
  else
    {
      trial->phase = !anew && span >= GLANCE && now >= trial->not_before ? WEIR_TRIAL_READY
                                                                         : WEIR_TRIAL_WATCHING;
      trial->before = speed;
    }

  trial->n_connections = n_connections;
  trial->last = (WeirSplitMark){ now, received };
  if (anew)
    trial->since = trial->last;
}

guint
weir_split_trial_get_most (const WeirSplitTrial *trial, gint64 missing)
{
  if (trial->gain >= LEAST_GAIN)
    return (guint) MIN (CONNECTIONS_PER_GAIN * trial->gain, G_MAXUINT16);
  if (trial->phase == WEIR_TRIAL_WATCHING || missing <= SMALL_FILE ||
      missing < trial->before * SHORT_WHILE)
    return 1;
  return CONNECTIONS_PER_GAIN;
}

gint64
weir_split_trial_get_largest_piece (const WeirSplitTrial *trial)
{
  return trial->gain >= LEAST_GAIN ? G_MAXINT64 : MAX (TRIAL_PIECE, (gint64) trial->before / 2);
}

void
weir_split_cap_lower (WeirSplitCap *cap, guint most, gint64 now)
{
  cap->most = CLAMP (most, 1, weir_split_cap_get (cap, now));
  if (now >= cap->until)
    cap->until = now + lengthen (&cap->hold, FIRST_CAP_HOLD);
}

guint
weir_split_cap_get (const WeirSplitCap *cap, gint64 now)
{
  return now < cap->until ? cap->most : G_MAXUINT;
}
