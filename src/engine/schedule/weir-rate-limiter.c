#include "weir-rate-limiter.h"

#define SERVING_INTERVAL_MS 20
/* At most this much credit builds up while nobody reads. That covers a late timer, and adds only
 * 1% to a download of ten seconds. */
#define BURST_SECONDS 0.1
/* Reads smaller than this are not worth their cost. A reader gets this much anyway, which runs
 * the bucket into debt. */
#define MIN_SHARE 1024

struct _WeirRateLimiter
{
  guint64 rate;
  double credit;
  gint64 filled_at;
  GQueue waiting; /* (unowned) WeirRateLimiterWaiter */
  /* (unowned) (nullable) The reader that may read although others wait. */
  WeirRateLimiterWaiter *serving;
  WeirClock *clock; /* (unowned) */
  WeirAlarm *alarm; /* (owned) Set while readers wait. */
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
    weir_alarm_set (limiter->alarm,
                    limiter->filled_at + SERVING_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
}

static void
serve (gpointer user_data)
{
  WeirRateLimiter *limiter = user_data;

  fill (limiter);
  while (limiter->waiting.length > 0 && (limiter->rate == 0 || limiter->credit > 0))
    {
      WeirRateLimiterWaiter *waiter = g_queue_pop_head_link (&limiter->waiting)->data;

      waiter->link.data = NULL;
      limiter->serving = waiter;
      waiter->func (waiter->user_data);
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
weir_rate_limiter_allow (WeirRateLimiter *limiter, WeirRateLimiterWaiter *waiter, gsize wanted)
{
  gboolean is_served = limiter->serving == waiter;

  if (limiter->rate == 0)
    return wanted;
  if (waiter->link.data != NULL)
    return 0;

  fill (limiter);
  if (is_served || (limiter->credit > 0 && limiter->waiting.length == 0))
    {
      limiter->serving = NULL;
      return MIN (wanted, MAX (limiter->rate * SERVING_INTERVAL_MS / 1000 / 4, MIN_SHARE));
    }

  waiter->link.data = waiter;
  g_queue_push_tail_link (&limiter->waiting, &waiter->link);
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
weir_rate_limiter_leave (WeirRateLimiter *limiter, WeirRateLimiterWaiter *waiter)
{
  if (waiter->link.data != NULL)
    g_queue_unlink (&limiter->waiting, &waiter->link);
  waiter->link.data = NULL;
}
