#include "weir-rate-limiter.h"

#define TURN_MS 20
/* What builds up while nobody reads. It covers a late timer, and is 1% of ten seconds. */
#define BURST_SECONDS 0.1
/* Reads smaller than this are not worth their cost. They run the bucket into debt instead. */
#define MIN_SHARE 1024

struct _WeirRateLimiter
{
  guint64 rate;
  double credit;
  gint64 filled_at;
  GQueue waiting;               /* WeirRateLimiterTurn, borrowed. */
  WeirRateLimiterTurn *serving; /* Borrowed: the one that may read though others wait. */
  WeirClock *clock;             /* Borrowed. */
  WeirAlarm *alarm;             /* Owned; set while some wait. */
};

static void
fill (WeirRateLimiter *limiter)
{
  gint64 now = weir_clock_get_time (limiter->clock);

  limiter->credit += (double) limiter->rate * (now - limiter->filled_at) / G_USEC_PER_SEC;
  limiter->credit = MIN (limiter->credit, limiter->rate * BURST_SECONDS);
  limiter->filled_at = now;
}

static void
schedule (WeirRateLimiter *limiter)
{
  if (limiter->waiting.length > 0 && weir_alarm_get_time (limiter->alarm) == WEIR_NEVER)
    weir_alarm_set (limiter->alarm, limiter->filled_at + TURN_MS * G_TIME_SPAN_MILLISECOND);
}

static void
serve (gpointer user_data)
{
  WeirRateLimiter *limiter = user_data;

  fill (limiter);
  while (limiter->waiting.length > 0 && (limiter->rate == 0 || limiter->credit > 0))
    {
      WeirRateLimiterTurn *turn = g_queue_pop_head_link (&limiter->waiting)->data;

      turn->link.data = NULL;
      limiter->serving = turn;
      turn->func (turn->user_data);
      limiter->serving = NULL;
    }
  schedule (limiter);
}

WeirRateLimiter *
weir_rate_limiter_new (WeirClock *clock)
{
  WeirRateLimiter *limiter = g_new0 (WeirRateLimiter, 1);

  limiter->clock = clock;
  limiter->alarm = weir_alarm_new (clock, serve, limiter);
  return limiter;
}

void
weir_rate_limiter_free (WeirRateLimiter *limiter)
{
  weir_alarm_free (limiter->alarm);
  g_free (limiter);
}

void
weir_rate_limiter_set_rate (WeirRateLimiter *limiter, guint64 rate)
{
  fill (limiter);
  limiter->rate = rate;
}

gsize
weir_rate_limiter_allow (WeirRateLimiter *limiter, WeirRateLimiterTurn *turn, gsize wanted)
{
  gboolean its_turn = limiter->serving == turn;

  if (limiter->rate == 0)
    return wanted;
  if (turn->link.data != NULL)
    return 0;

  fill (limiter);
  if (its_turn || (limiter->credit > 0 && limiter->waiting.length == 0))
    {
      limiter->serving = NULL;
      return MIN (wanted, MAX (limiter->rate * TURN_MS / 1000 / 4, MIN_SHARE));
    }

  turn->link.data = turn;
  g_queue_push_tail_link (&limiter->waiting, &turn->link);
  schedule (limiter);
  return 0;
}

void
weir_rate_limiter_spend (WeirRateLimiter *limiter, gsize bytes)
{
  if (limiter->rate > 0)
    limiter->credit -= bytes;
}

void
weir_rate_limiter_leave (WeirRateLimiter *limiter, WeirRateLimiterTurn *turn)
{
  if (turn->link.data != NULL)
    g_queue_unlink (&limiter->waiting, &turn->link);
  turn->link.data = NULL;
}
