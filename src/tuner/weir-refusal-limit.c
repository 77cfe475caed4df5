#include "weir-refusal-limit.h"

#include <math.h>

/* A refused probe rests the whole host. So the first probe waits as long as this many such rests,
 * and until enough requests have been served for one refusal to be a small share of them. */
#define RESTS_BEFORE_PROBE 20
#define SERVED_BEFORE_PROBE 50
#define SHORTEST_INTERVAL (5 * G_TIME_SPAN_SECOND)
#define LONGEST_INTERVAL (10 * G_TIME_SPAN_MINUTE)
#define BETWEEN_STRIDES G_TIME_SPAN_SECOND

/* From the second episode in a row, the refusals are put down to a limit on the rate. After so many
 * episodes they are put down to chance, and sooner if only one request runs. */
#define REPEATS_FOR_CHANCE 8
#define REPEATS_FOR_CHANCE_ALONE 3
#define DEEPEST_RATE_CUT 0.4
/* A server saves up only so many requests during a rest, so the mean understates its rate. */
#define RATE_MARGIN 1.25
/* Chance may refuse this many requests together, but hardly more. */
#define FIRST_EXCUSED 2
/* Each episode keeps this much of the counts behind the background share. */
#define MEMORY 0.7
/* If fewer are running than this share of a number that was just served, their number cannot be why
 * the server refuses. */
#define FAR_FEWER 0.75

void
weir_refusal_limit_init (WeirRefusalLimit *refusals, gint64 now)
{
  *refusals = (WeirRefusalLimit){
    .cycle = { .began = now, .counted_to = now },
    /* This time is long ago, but can be subtracted without overflow. */
    .episode.began = G_MININT64 / 2,
    .most = G_MAXUINT,
  };
}

void
weir_refusal_limit_count_time (WeirRefusalLimit *refusals, guint running, gint64 now)
{
  refusals->cycle.running_time += (double) running * (now - refusals->cycle.counted_to);
  refusals->cycle.counted_to = now;
}

void
weir_refusal_limit_start (WeirRefusalLimit *refusals, WeirTunerTicket ticket)
{
  if (ticket.running <= refusals->cycle.peak)
    return;

  refusals->cycle.peak = ticket.running;
  refusals->cycle.peak_time = ticket.started;
  refusals->cycle.served_since_peak = 0;
}

void
weir_refusal_limit_serve (WeirRefusalLimit *refusals)
{
  refusals->served++;
  refusals->cycle.served++;
  refusals->cycle.served_since_peak++;
  if (refusals->background * refusals->cycle.served > 10)
    refusals->background = 0;
}

static void
move_to (WeirRefusalLimit *refusals, guint most, gint64 now)
{
  refusals->most = most;
  refusals->served = 0;
  refusals->changed = now;
}

/* A server that counts requests at once refuses as soon as there are too many. If the server has
 * been serving this many, it counts something else, or it has just changed. */
static gboolean
was_serving_as_many (const WeirRefusalLimit *refusals, WeirTunerTicket ticket)
{
  return ticket.started > refusals->cycle.peak_time &&
         refusals->cycle.served_since_peak >= (refusals->repeats == 0 ? refusals->cycle.peak : 1);
}

gboolean
weir_refusal_limit_is_in_doubt (const WeirRefusalLimit *refusals, WeirTunerTicket ticket)
{
  if (ticket.started <= refusals->episode.began)
    return TRUE;
  return ticket.running > 1 && refusals->cycle.peak >= refusals->most &&
         !was_serving_as_many (refusals, ticket);
}

static double
get_mean_running (const WeirCycle *cycle, gint64 now)
{
  return cycle->running_time / MAX (now - cycle->began, 1);
}

/* Under a limit on the rate, the limit need be no higher than the mean number running, rests
 * included. */
static guint
find_allowance (const WeirRefusalLimit *refusals, guint at_once, gint64 now)
{
  double needed = get_mean_running (&refusals->cycle, now);

  if (refusals->repeats == 0)
    return MAX (at_once - 1, 1);
  return MAX (1, MIN (at_once - 1, round (MAX (RATE_MARGIN * needed, DEEPEST_RATE_CUT * at_once))));
}

static void
begin_episode (WeirRefusalLimit *refusals, WeirTunerTicket ticket, guint running, gint64 now)
{
  WeirEpisode episode = { .began = now, .at_once = running };

  if (was_serving_as_many (refusals, ticket))
    episode.allowance = find_allowance (refusals, running, now);
  if (episode.allowance > 0 && running < FAR_FEWER * refusals->cycle.peak)
    episode.excused = running;
  else if (refusals->background > 0)
    episode.excused = 2 + 2 * refusals->background * (refusals->cycle.served + running);
  else if (episode.allowance > 0 && refusals->episode.at_once == 0)
    {
      episode.excused = MIN (running, FIRST_EXCUSED);
      refusals->repeats++;
    }

  /* A cycle that began with a refusal had no saved-up burst to draw on. */
  if (refusals->episode.at_once > 0)
    refusals->sustained = MAX (refusals->sustained, get_mean_running (&refusals->cycle, now));
  refusals->recent_served = MEMORY * refusals->recent_served + refusals->cycle.served;
  refusals->recent_refused *= MEMORY;
  refusals->episode = episode;
  refusals->cycle = (WeirCycle){ .began = now, .counted_to = now };
}

static void
count_episode (WeirRefusalLimit *refusals)
{
  refusals->episode.counted = TRUE;
  refusals->repeats++;
  /* A probe that got far before it was refused found a server that has changed. */
  if (refusals->stride > 2)
    refusals->interval = 0;
  else if (refusals->stride > 0)
    refusals->interval = MIN (2 * refusals->interval, LONGEST_INTERVAL);
  refusals->stride = 0;
}

/* Returns whether the refusals go on with fewer requests running, although the server does serve.
 * No limit on the rate refuses far fewer requests than it has already sustained. */
static gboolean
looks_like_chance (const WeirRefusalLimit *refusals)
{
  return refusals->background == 0 && refusals->episode.allowance > 0 &&
         (refusals->most < FAR_FEWER * refusals->sustained ||
          refusals->repeats >=
              (refusals->most == 1 ? REPEATS_FOR_CHANCE_ALONE : REPEATS_FOR_CHANCE));
}

/* If the server has been serving this many requests, its limit is cut by half at most. */
static guint
find_accepted (const WeirEpisode *episode)
{
  guint accepted = episode->at_once - MIN (episode->refused, episode->at_once);

  if (episode->allowance == 0)
    return accepted;
  return MIN (episode->allowance, MAX (accepted, (episode->at_once + 1) / 2));
}

void
weir_refusal_limit_refuse (WeirRefusalLimit *refusals,
                           WeirTunerTicket ticket,
                           guint running,
                           gint64 now)
{
  WeirEpisode *episode = &refusals->episode;

  if (ticket.started > episode->began)
    begin_episode (refusals, ticket, running, now);
  refusals->recent_refused++;
  if (++episode->refused <= episode->excused || (episode->at_once == 1 && refusals->most > 1))
    return;

  if (!episode->counted && looks_like_chance (refusals))
    {
      refusals->background =
          refusals->recent_refused / (refusals->recent_refused + refusals->recent_served);
      refusals->repeats = 0;
      refusals->sustained = 0;
      episode->excused = episode->at_once;
      move_to (refusals, G_MAXUINT, now);
      return;
    }
  if (!episode->counted)
    count_episode (refusals);

  refusals->outage = episode->allowance == 0 && episode->refused >= episode->at_once;
  move_to (refusals, refusals->outage ? (episode->at_once + 1) / 2 : find_accepted (episode), now);
}

static gboolean
is_probe_due (WeirRefusalLimit *refusals, gint64 now)
{
  GTimeSpan quiet = now - refusals->changed;
  GTimeSpan rest = CLAMP (refusals->rest_ends - refusals->episode.began, 0, G_TIME_SPAN_MINUTE);

  if (refusals->cycle.peak < refusals->most || refusals->served < refusals->most)
    return FALSE;
  /* When all requests were refused, their number was probably not the reason. */
  if (refusals->outage)
    return refusals->cycle.served_since_peak > 0;
  if (refusals->stride > 0)
    return quiet >= BETWEEN_STRIDES;

  refusals->interval = MAX (refusals->interval, MAX (RESTS_BEFORE_PROBE * rest, SHORTEST_INTERVAL));
  return quiet >= refusals->interval &&
         (refusals->served >= SERVED_BEFORE_PROBE || quiet >= LONGEST_INTERVAL);
}

void
weir_refusal_limit_probe (WeirRefusalLimit *refusals, gint64 now)
{
  if (!is_probe_due (refusals, now))
    return;

  refusals->stride = refusals->outage ? refusals->most : MAX (2 * refusals->stride, 1);
  refusals->repeats = 0;
  move_to (refusals, refusals->most + refusals->stride, now);
}

gboolean
weir_refusal_limit_is_settling (const WeirRefusalLimit *refusals, gint64 now)
{
  return now < refusals->changed + WEIR_TUNER_SETTLING_TIME &&
         now + WEIR_TUNER_SETTLING_TIME < refusals->rest_ends;
}
