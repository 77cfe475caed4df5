#pragma once

#include "weir-clock.h"
#include "weir-mailbox.h"

G_BEGIN_DECLS

/* The rate limiter enforces the speed limit. It has one bucket of bytes, which refills with
 * time. When the bucket is empty, readers wait in line. */
typedef struct _WeirRateLimiter WeirRateLimiter;

typedef struct
{
  GList link; /* The link's data is set while the reader waits. */
  WeirCall func;
  gpointer user_data; /* (unowned) */
} WeirRateLimiterWaiter;

WeirRateLimiter *weir_rate_limiter_new (WeirClock *clock);
void weir_rate_limiter_free (WeirRateLimiter *limiter);
/* @rate is in bytes a second, and 0 lifts the limit. */
void weir_rate_limiter_set_rate (WeirRateLimiter *limiter, guint64 rate);

/* Returns how many of the @wanted bytes may be read now. After a result of 0, the function of
 * @waiter is called when reading may go on. */
gsize
weir_rate_limiter_allow (WeirRateLimiter *limiter, WeirRateLimiterWaiter *waiter, gsize wanted);
void weir_rate_limiter_spend (WeirRateLimiter *limiter, gsize bytes);
void weir_rate_limiter_leave (WeirRateLimiter *limiter, WeirRateLimiterWaiter *waiter);

G_END_DECLS
