#pragma once

#include "weir-clock.h"
#include "weir-mailbox.h"

G_BEGIN_DECLS

/* The speed limit: one bucket of bytes that readers draw from in turn. */
typedef struct _WeirRateLimiter WeirRateLimiter;

typedef struct
{
  GList link; /* Its data is set while it waits. */
  WeirCall func;
  gpointer user_data;
} WeirRateLimiterTurn;

WeirRateLimiter *weir_rate_limiter_new (WeirClock *clock);
void weir_rate_limiter_free (WeirRateLimiter *limiter);
/* Bytes a second; 0 lifts the limit. */
void weir_rate_limiter_set_rate (WeirRateLimiter *limiter, guint64 rate);

/* How much of @wanted may be read now. If nothing, @turn is called when its time has come. */
gsize weir_rate_limiter_allow (WeirRateLimiter *limiter, WeirRateLimiterTurn *turn, gsize wanted);
void weir_rate_limiter_spend (WeirRateLimiter *limiter, gsize bytes);
void weir_rate_limiter_leave (WeirRateLimiter *limiter, WeirRateLimiterTurn *turn);

G_END_DECLS
