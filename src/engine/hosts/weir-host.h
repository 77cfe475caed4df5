#pragma once

#include "weir-event.h"
#include "weir-limit-memory.h"
#include "weir-options.h"
#include "weir-throttle.h"

G_BEGIN_DECLS

/* A tuner for each host, which all lists that ask that host share. */
typedef struct _WeirHostLimits WeirHostLimits;

/* It borrows both. */
WeirHostLimits *weir_host_limits_new (WeirClock *clock, WeirLimitMemory *memory);
void weir_host_limits_free (WeirHostLimits *self);

/* How many run at once at one host: the options and its tuner, applied to one list's key. */
typedef struct _WeirHostLimit WeirHostLimit;

/* Takes over an event that says how the limit has changed, and why. */
typedef void (*WeirHostLimitFunc) (WeirEvent *event, gpointer user_data);

/* It borrows @key. */
WeirHostLimit *weir_host_limit_new (WeirHostLimits *limits,
                                    const char *host,
                                    WeirThrottleKey *key,
                                    const WeirOptions *options,
                                    WeirHostLimitFunc func,
                                    gpointer user_data);
void weir_host_limit_free (WeirHostLimit *self);
void weir_host_limit_configure (WeirHostLimit *self, const WeirOptions *options);

guint weir_host_limit_get (const WeirHostLimit *self);

/* Why it is what it is; nullable. */
const char *weir_host_limit_get_reason (const WeirHostLimit *self);

/* Call about every 100 ms while something runs. */
void weir_host_limit_update (WeirHostLimit *self);

/* Nothing is learnt while every list is paused. */
void weir_host_limit_set_paused (WeirHostLimit *self, gboolean paused, gint64 rest_until);
void weir_host_limit_rest (WeirHostLimit *self, gint64 until);

WeirTunerTicket weir_host_limit_start (WeirHostLimit *self);
void weir_host_limit_receive (WeirHostLimit *self, WeirTunerTicket *ticket, gsize bytes);

/* @status is the reply's, or 0. */
void weir_host_limit_end (WeirHostLimit *self,
                          WeirTunerTicket ticket,
                          WeirTunerEnding ending,
                          guint status);

G_END_DECLS
