#include "config.h"

#include "weir-host-limits.h"

#include <glib/gi18n-lib.h>

struct _WeirHostLimit
{
  const char *host;
  WeirThrottleKey *key;
  WeirClock *clock;
  WeirHostLimitFunc func;
  gpointer user_data;

  WeirTuner *tuner; /* Owned, as are the next two. */
  WeirAlarm *refusals_over;
  char *reason;
  guint refusal_status;
  guint value;
  gboolean paused;
};

static gint64
now (const WeirHostLimit *self)
{
  return weir_clock_get_time (self->clock);
}

static WeirTunerMode
get_mode (const WeirOptions *options)
{
  return options->jobs == WEIR_JOBS_AUTO ? WEIR_TUNER_SEEK : WEIR_TUNER_OBEY;
}

static guint
get_ceiling (const WeirOptions *options)
{
  if (options->jobs == WEIR_JOBS_AUTO)
    return options->per_host > 0 ? options->per_host : WEIR_AUTO_PER_HOST;
  return options->per_host > 0 ? MIN (options->per_host, options->jobs) : options->jobs;
}

static void
apply (WeirHostLimit *self)
{
  self->value = weir_tuner_get_limit (self->tuner);
  weir_throttle_key_set_limit (self->key, self->value);
}

static char *
describe_change (const WeirHostLimit *self, WeirTunerChange change)
{
  static const char *const reasons[] = {
    [WEIR_TUNER_RISING] = N_ ("more at once has been faster"),
    [WEIR_TUNER_PROBING] = N_ ("checking whether conditions have changed"),
    [WEIR_TUNER_NO_GAIN] = N_ ("fewer are just as fast"),
    [WEIR_TUNER_SLOWER] = N_ ("throughput fell"),
    [WEIR_TUNER_TIME_OUTS] = N_ ("requests timed out"),
  };

  if (change != WEIR_TUNER_REFUSALS)
    return g_strdup (_ (reasons[change]));

  /* Translators: %u is an HTTP status, such as 429. */
  return g_strdup_printf (_ ("server answered %u"), self->refusal_status);
}

void
weir_host_limit_update (WeirHostLimit *self)
{
  WeirTunerChange change =
      self->paused ? WEIR_TUNER_UNCHANGED : weir_tuner_update (self->tuner, now (self));
  WeirEvent *event;

  if (change == WEIR_TUNER_UNCHANGED)
    return;

  g_free (self->reason);
  self->reason = describe_change (self, change);
  event = weir_event_new (WEIR_EVENT_JOBS, NULL, self->reason);
  event->host = g_strdup (self->host);
  event->jobs_before = self->value;
  apply (self);
  event->jobs = self->value;
  self->func (event, self->user_data);
}

static void
on_refusals_over (gpointer self)
{
  weir_host_limit_update (self);
}

WeirHostLimit *
weir_host_limit_new (const char *host,
                     WeirThrottleKey *key,
                     WeirClock *clock,
                     const WeirOptions *options,
                     WeirHostLimitFunc func,
                     gpointer user_data)
{
  WeirHostLimit *self = g_new (WeirHostLimit, 1);

  *self = (WeirHostLimit){ host, key, clock, func, user_data };
  self->tuner = weir_tuner_new (get_mode (options), get_ceiling (options), now (self));
  self->refusals_over = weir_alarm_new (clock, on_refusals_over, self);
  apply (self);
  return self;
}

void
weir_host_limit_free (WeirHostLimit *self)
{
  weir_tuner_free (self->tuner);
  weir_alarm_free (self->refusals_over);
  g_free (self->reason);
  g_free (self);
}

void
weir_host_limit_configure (WeirHostLimit *self, const WeirOptions *options)
{
  guint before = self->value;

  weir_tuner_configure (self->tuner, get_mode (options), get_ceiling (options), now (self));
  apply (self);
  if (self->value != before)
    g_clear_pointer (&self->reason, g_free);
}

guint
weir_host_limit_get (const WeirHostLimit *self)
{
  return self->value;
}

const char *
weir_host_limit_get_reason (const WeirHostLimit *self)
{
  return self->reason;
}

void
weir_host_limit_set_paused (WeirHostLimit *self, gboolean paused, gint64 rest_until)
{
  /* So that the pause is not taken for a slow server. */
  if (self->paused && !paused)
    weir_tuner_rest (self->tuner, rest_until, now (self));
  self->paused = paused;
}

void
weir_host_limit_rest (WeirHostLimit *self, gint64 until)
{
  weir_tuner_rest (self->tuner, until, now (self));
  weir_host_limit_update (self);

  /* The tuner may be waiting for more refusals, and with nothing running no tick would ask it. */
  weir_alarm_set (self->refusals_over, now (self) + WEIR_TUNER_SETTLING_TIME);
}

WeirTunerTicket
weir_host_limit_start (WeirHostLimit *self)
{
  weir_host_limit_update (self);
  return weir_tuner_start (self->tuner, now (self));
}

void
weir_host_limit_receive (WeirHostLimit *self, WeirTunerTicket *ticket, gsize bytes)
{
  gint64 time = now (self);

  weir_tuner_answer (self->tuner, ticket, time);
  weir_tuner_receive (self->tuner, bytes, time);
}

void
weir_host_limit_end (WeirHostLimit *self,
                     WeirTunerTicket ticket,
                     WeirTunerEnding ending,
                     guint status)
{
  /* A 404 is timed like any answer, or a list of mostly missing files would never be tuned. */
  if (ending == WEIR_TUNER_OTHER && status != 0)
    weir_tuner_answer (self->tuner, &ticket, now (self));
  weir_tuner_end (self->tuner, ticket, ending, now (self));

  /* A refusal is acted on when the rest that follows it is known. */
  if (ending == WEIR_TUNER_REFUSED || ending == WEIR_TUNER_REFUSED_AGAIN)
    self->refusal_status = status;
  else
    weir_host_limit_update (self);
}
