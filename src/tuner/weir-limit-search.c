#include "weir-limit-search.h"

#include <math.h>

/* To be worthwhile, doubling the limit must raise throughput by a factor of 2 to this power, which
 * is 10%. */
#define WORTHWHILE 0.14
/* If throughput grows with less than this power of the limit, the limit has passed the knee. */
#define PAST_THE_KNEE 0.45
/* The first climb uses this power for the knee, because stopping short costs more there. */
#define PAST_THE_FIRST_KNEE 0.4
/* If throughput grows with more than this power of the limit, the limit is still below the knee. */
#define IN_PROPORTION 0.6
#define LONGEST_STEP 2.0
#define SHORTEST_STEP 1.2
/* Conditions have changed if throughput at the same limit moves by about 2 to this power. */
#define SHIFT 0.2
/* If less than this share of the limit is used, the limit is not what holds the host back. */
#define IN_USE 0.75

/* These constants say how many rounds a sample must cover. */
#define HASTY_ROUNDS 1.0
#define CAREFUL_ROUNDS 2.5
#define MOST_ROUNDS 5.5
#define MOST_CLIMBING_ROUNDS 4.5
/* A difference of this many standard errors is taken to be real. */
#define CONFIDENCE 1.5
/* Waits whose logarithms have this variance hide what a step has gained. */
#define HEAVY_TAIL 0.3

#define SHORTEST_HOLD (3 * G_TIME_SPAN_SECOND)
#define LONGEST_HOLD G_TIME_SPAN_MINUTE
#define HOLD_ROUNDS 10

typedef enum
{
  UNDECIDED,
  FEWER,
  MORE,
} Verdict;

void
weir_limit_search_climb_from (WeirLimitSearch *search, guint limit)
{
  *search = (WeirLimitSearch){
    .home = limit, .limit = limit, .step = LONGEST_STEP, .upward = TRUE, .climbing = TRUE
  };
}

/* Each hold is longer than the last, for as long as home stays where it is. */
static void
hold (WeirLimitSearch *search, gint64 now)
{
  GTimeSpan shortest = MAX (SHORTEST_HOLD, HOLD_ROUNDS * search->baseline.wait.value);

  search->hold = MAX (shortest, MIN (2 * search->hold, LONGEST_HOLD));
  search->next_trial = now + search->hold;
  search->step = SHORTEST_STEP;
  search->climbing = search->leapt = FALSE;
  search->wins = search->losses = 0;
}

void
weir_limit_search_retreat_to (WeirLimitSearch *search, guint limit, gint64 now)
{
  search->home = search->limit = limit;
  search->baseline.rounds = 0;
  search->upward = TRUE;
  search->hold = 0;
  hold (search, now);
}

static void
turn_round (WeirLimitSearch *search)
{
  search->upward = !search->upward;
  search->step = MAX (SHORTEST_STEP, sqrt (search->step));
  search->climbing = FALSE;
  search->wins = 0;
}

static void
lose_trial (WeirLimitSearch *search, gint64 now)
{
  if (search->step == SHORTEST_STEP)
    search->losses++;
  turn_round (search);
  search->limit = search->home;
  if (search->losses == 2)
    hold (search, now);
}

/* Returns how many times as long a request takes at home as it did at best. */
static double
get_slowdown (const WeirLimitSearch *search)
{
  return search->baseline.running / search->quickest.running /
         exp (weir_throughput_compare (&search->quickest, &search->baseline).value);
}

/* Returns whether each request is still about as quick as it was under a lower limit. */
static gboolean
is_below_knee (const WeirLimitSearch *search)
{
  double span = log (search->baseline.running / MAX (search->below.running, 1));

  return search->below.rounds > 0 && span > 0.1 &&
         weir_throughput_compare (&search->below, &search->baseline).value > IN_PROPORTION * span;
}

static gboolean
is_heavy_tailed (const WeirThroughput *reading)
{
  return reading->wait.variance * reading->wait.count > HEAVY_TAIL;
}

/* Under a heavy tail, only the longest step changes throughput by more than chance does. So that
 * step is taken upward, and downward only if requests have slowed by as much. */
static guint
choose_neighbour (const WeirLimitSearch *search, guint most)
{
  gboolean is_noisy = is_heavy_tailed (&search->baseline);
  guint above =
      MAX (round (search->home * (is_noisy ? LONGEST_STEP : search->step)), search->home + 1);
  /* Requests that have become much slower point to a plateau, which a long step crosses sooner. */
  double leap = search->leapt ? 1 : MIN (sqrt (get_slowdown (search)), LONGEST_STEP);
  guint below = MIN (round (search->home / MAX (search->step, leap)), search->home - 1);

  if (search->upward)
    return MIN (above, most);
  if (is_below_knee (search) || (is_noisy && get_slowdown (search) < LONGEST_STEP))
    return search->home;
  return MAX (below, 1);
}

static WeirTunerChange
begin_trial (WeirLimitSearch *search, guint most, gint64 now)
{
  if (search->quickest.rounds == 0 || get_slowdown (search) < 1)
    search->quickest = search->baseline;

  while (now >= search->next_trial &&
         (search->limit = choose_neighbour (search, most)) == search->home)
    lose_trial (search, now);

  return search->upward && (search->climbing || search->wins > 0) ? WEIR_TUNER_RISING
                                                                  : WEIR_TUNER_PROBING;
}

/* Returns the gain of a trial, which is positive if the higher of the two limits was faster. */
static WeirGain
measure_trial (const WeirLimitSearch *search, const WeirThroughput *reading)
{
  WeirGain gain = weir_throughput_compare (&search->baseline, reading);

  if (!search->upward)
    gain.value = -gain.value;
  return gain;
}

static double
get_span (const WeirLimitSearch *search)
{
  return fabs (log ((double) search->limit / search->home));
}

static gboolean
is_in_use (const WeirLimitSearch *search, const WeirThroughput *reading)
{
  return reading->running >= IN_USE * search->home;
}

static double
get_fewest_rounds (const WeirLimitSearch *search)
{
  return search->climbing ? HASTY_ROUNDS : CAREFUL_ROUNDS;
}

/* Returns by how many standard errors the higher limit may fall short in the end, and still be
 * taken. A sample that is too noisy to show a plateau gives no reason to hold back. */
static double
get_benefit_of_doubt (const WeirLimitSearch *search, const WeirThroughput *reading)
{
  if (is_heavy_tailed (reading))
    return CONFIDENCE;
  if (search->climbing)
    return 1;
  return search->upward ? 0 : 0.5;
}

static Verdict
judge_trial (const WeirLimitSearch *search, const WeirThroughput *reading)
{
  WeirGain gain = measure_trial (search, reading);
  double span = get_span (search);
  /* Noise must not carry the limit up a plateau, but in the first climb a limit that is too low
   * costs more. */
  double bar = MIN (WORTHWHILE * span + (search->climbing ? 0 : gain.error), span / 2);
  double connected = log (MAX (1 - reading->unconnected / reading->running, 1e-3));
  gboolean seen_enough =
      reading->full_rounds >= (search->climbing ? MOST_CLIMBING_ROUNDS : MOST_ROUNDS);
  double doubt = seen_enough ? 0 : CONFIDENCE * gain.error;

  if (seen_enough &&
      gain.value + connected + get_benefit_of_doubt (search, reading) * gain.error > bar)
    return MORE;

  /* A young sample looks too good, since quick answers come first. If the sample is bad even so,
   * the trial ends. */
  if (search->upward && reading->rounds >= HASTY_ROUNDS && gain.value + CONFIDENCE * gain.error < 0)
    return FEWER;
  if (reading->rounds < get_fewest_rounds (search))
    return UNDECIDED;
  if (gain.value + connected - doubt > bar ||
      (search->climbing && gain.value + connected > PAST_THE_FIRST_KNEE * span))
    return MORE;
  if (seen_enough || (reading->full_rounds >= CAREFUL_ROUNDS && gain.value + doubt < bar))
    return FEWER;
  return UNDECIDED;
}

static void
win_trial (WeirLimitSearch *search, const WeirThroughput *reading)
{
  WeirGain gain = measure_trial (search, reading);
  gboolean passed_knee = search->climbing
                             ? gain.value + gain.error < PAST_THE_FIRST_KNEE * get_span (search)
                             : gain.value < PAST_THE_KNEE * get_span (search);
  WeirPrice wait = search->baseline.wait;

  search->home = search->limit;
  search->below = search->upward ? search->baseline : (WeirThroughput){ 0 };
  search->baseline = *reading;
  /* More load never makes answers quicker. So a quicker wait was luck, which the next trial must
   * not have to match. */
  if (wait.count > 0 && reading->wait.count > 0 &&
      (reading->wait.value < wait.value) == search->upward)
    search->baseline.wait = weir_price_pool (&wait, &reading->wait);
  /* A slight win may be luck. A full win, or two wins in a row, is a reason to look again soon. */
  if (search->wins > 0 || (search->upward && !passed_knee))
    search->hold = 0;
  /* One neighbour, the old home, is known to be worse. */
  search->losses = search->step == SHORTEST_STEP;
  if (search->upward && passed_knee && search->step > SHORTEST_STEP)
    turn_round (search);
  else if (++search->wins >= 2)
    search->step = MIN (LONGEST_STEP, pow (search->step, 1.5));
}

static WeirTunerChange
update_trial (WeirLimitSearch *search, const WeirThroughput *reading, guint most, gint64 now)
{
  Verdict verdict = judge_trial (search, reading);
  gboolean slower;

  if (verdict == UNDECIDED)
    return WEIR_TUNER_UNCHANGED;
  if ((verdict == MORE) == search->upward)
    {
      win_trial (search, reading);
      return is_in_use (search, reading) ? begin_trial (search, most, now) : WEIR_TUNER_UNCHANGED;
    }

  slower = measure_trial (search, reading).value < -WORTHWHILE * get_span (search);
  if (verdict == MORE)
    {
      search->below = *reading;
      search->leapt = TRUE;
    }
  lose_trial (search, now);
  if (verdict == MORE)
    return WEIR_TUNER_RISING;
  return slower ? WEIR_TUNER_SLOWER : WEIR_TUNER_NO_GAIN;
}

/* Returns the change in throughput at home, or 0 if it may be chance. */
static double
measure_shift (const WeirLimitSearch *search, const WeirThroughput *reading)
{
  WeirGain gain;

  if (search->baseline.rounds < CAREFUL_ROUNDS)
    return 0;
  gain = weir_throughput_compare (&search->baseline, reading);
  return fabs (gain.value) > SHIFT + CONFIDENCE * gain.error ? gain.value : 0;
}

static void
search_afresh (WeirLimitSearch *search, gboolean upward)
{
  *search = (WeirLimitSearch){
    .home = search->home, .limit = search->home, .step = sqrt (LONGEST_STEP), .upward = upward
  };
}

static WeirTunerChange
update_at_home (WeirLimitSearch *search,
                WeirThroughputSampler *sampler,
                const WeirThroughput *reading,
                guint most,
                gint64 now)
{
  gboolean in_use = is_in_use (search, reading);
  double shift;

  if (reading->rounds < get_fewest_rounds (search))
    return WEIR_TUNER_UNCHANGED;

  /* A sample that shows a shift has values from before and after it, so the trial waits for the
   * next sample. */
  shift = in_use ? measure_shift (search, reading) : 0;
  if (shift != 0)
    search_afresh (search, shift > 0);
  else if (in_use && now >= search->next_trial)
    {
      search->baseline = *reading;
      return begin_trial (search, most, now);
    }
  else if (in_use && reading->rounds < MOST_ROUNDS)
    return WEIR_TUNER_UNCHANGED;
  else if (in_use)
    search->baseline = *reading;

  weir_throughput_sampler_renew (sampler, now);
  return WEIR_TUNER_UNCHANGED;
}

WeirTunerChange
weir_limit_search_update (WeirLimitSearch *search,
                          WeirThroughputSampler *sampler,
                          guint most,
                          gint64 now)
{
  WeirThroughput reading = weir_throughput_sampler_read (sampler, now);

  if (search->limit != search->home)
    return update_trial (search, &reading, most, now);
  return update_at_home (search, sampler, &reading, most, now);
}
