#include "config.h"

#include "weir-host.h"

#include <glib/gi18n-lib.h>

struct _WeirHostLimits
{
  WeirClock *clock;
  WeirLimitMemory *memory;
  GHashTable *tunings; /* Owned: a host's name → Tuning, which goes with its last user. */
};

typedef struct
{
  WeirHostLimits *limits;
  char *host; /* Owned, as are the next four. */
  GSList *users;
  WeirTuner *tuner;
  WeirAlarm *refusals_over;
  char *reason;
  guint refusal_status;
  guint value;
  guint n_unpaused;
} Tuning;

struct _WeirHostLimit
{
  Tuning *tuning;
  WeirThrottleKey *key;
  WeirHostLimitFunc func;
  gpointer user_data;
  gboolean paused;
};

WeirHostLimits *
weir_host_limits_new (WeirClock *clock, WeirLimitMemory *memory)
{
  WeirHostLimits self = { clock, memory, g_hash_table_new (g_str_hash, g_str_equal) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_host_limits_free (WeirHostLimits *self)
{
  g_hash_table_unref (self->tunings);
  g_free (self);
}

static gint64
now (const Tuning *self)
{
  return weir_clock_get_time (self->limits->clock);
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
apply (Tuning *self)
{
  self->value = weir_tuner_get_limit (self->tuner);
  for (const GSList *link = self->users; link != NULL; link = link->next)
    weir_throttle_key_set_limit (((WeirHostLimit *) link->data)->key, self->value);
}

static char *
describe_change (const Tuning *self, WeirTunerChange change)
{
  static const char *const reasons[] = {
    [WEIR_TUNER_RISING] = N_ ("more at once has been faster"),
    [WEIR_TUNER_PROBING] = N_ ("checking whether conditions have changed"),
    [WEIR_TUNER_NO_GAIN] = N_ ("fewer are just as fast"),
    [WEIR_TUNER_SLOWER] = N_ ("throughput fell"),
    [WEIR_TUNER_FAR] = N_ ("the server is slow to answer"),
    [WEIR_TUNER_TIME_OUTS] = N_ ("requests timed out"),
  };

  if (change != WEIR_TUNER_REFUSALS)
    return g_strdup (_ (reasons[change]));

  /* Translators: %u is an HTTP status, such as 429. */
  return g_strdup_printf (_ ("server answered %u"), self->refusal_status);
}

static void
update (gpointer tuning)
{
  Tuning *self = tuning;
  WeirTunerChange change =
      self->n_unpaused == 0 ? WEIR_TUNER_UNCHANGED : weir_tuner_update (self->tuner, now (self));
  guint before = self->value;

  if (change == WEIR_TUNER_UNCHANGED)
    return;

  g_free (self->reason);
  self->reason = describe_change (self, change);
  apply (self);
  for (const GSList *link = self->users; link != NULL; link = link->next)
    {
      const WeirHostLimit *user = link->data;
      WeirEvent *event = weir_event_new (WEIR_EVENT_JOBS, NULL, self->reason);

      event->host = g_strdup (self->host);
      event->jobs_before = before;
      event->jobs = self->value;
      user->func (event, user->user_data);
    }
}

void
weir_host_limit_update (WeirHostLimit *self)
{
  update (self->tuning);
}

static Tuning *
new_tuning (WeirHostLimits *limits, const char *host, const WeirOptions *options)
{
  Tuning *self = g_new (Tuning, 1);
  WeirFinding finding;
  GTimeSpan age;

  *self = (Tuning){ limits, g_strdup (host) };
  self->tuner = weir_tuner_new (get_mode (options), get_ceiling (options), now (self));
  self->refusals_over = weir_alarm_new (limits->clock, update, self);
  if (weir_limit_memory_find (limits->memory, host, &finding, &age))
    weir_tuner_start_from (self->tuner, finding, age, now (self));
  g_hash_table_insert (limits->tunings, self->host, self);
  return self;
}

static void
free_tuning (Tuning *self)
{
  WeirFinding finding;

  if (weir_tuner_get_finding (self->tuner, &finding))
    weir_limit_memory_note (self->limits->memory, self->host, finding);
  g_hash_table_remove (self->limits->tunings, self->host);
  weir_tuner_free (self->tuner);
  weir_alarm_free (self->refusals_over);
  g_free (self->reason);
  g_free (self->host);
  g_free (self);
}

WeirHostLimit *
weir_host_limit_new (WeirHostLimits *limits,
                     const char *host,
                     WeirThrottleKey *key,
                     const WeirOptions *options,
                     WeirHostLimitFunc func,
                     gpointer user_data)
{
  WeirHostLimit *self = g_new (WeirHostLimit, 1);
  Tuning *tuning = g_hash_table_lookup (limits->tunings, host);

  if (tuning == NULL)
    tuning = new_tuning (limits, host, options);
  *self = (WeirHostLimit){ tuning, key, func, user_data };
  tuning->users = g_slist_prepend (tuning->users, self);
  tuning->n_unpaused++;
  apply (tuning);
  return self;
}

void
weir_host_limit_free (WeirHostLimit *self)
{
  Tuning *tuning = self->tuning;

  tuning->users = g_slist_remove (tuning->users, self);
  tuning->n_unpaused -= !self->paused;
  if (tuning->users == NULL)
    free_tuning (tuning);
  g_free (self);
}

void
weir_host_limit_configure (WeirHostLimit *self, const WeirOptions *options)
{
  Tuning *tuning = self->tuning;
  guint before = tuning->value;

  weir_tuner_configure (tuning->tuner, get_mode (options), get_ceiling (options), now (tuning));
  apply (tuning);
  if (tuning->value != before)
    g_clear_pointer (&tuning->reason, g_free);
}

guint
weir_host_limit_get (const WeirHostLimit *self)
{
  return self->tuning->value;
}

const char *
weir_host_limit_get_reason (const WeirHostLimit *self)
{
  return self->tuning->reason;
}

void
weir_host_limit_set_paused (WeirHostLimit *self, gboolean paused, gint64 rest_until)
{
  Tuning *tuning = self->tuning;

  /* So that the pause is not taken for a slow server. */
  if (self->paused && !paused)
    weir_tuner_rest (tuning->tuner, rest_until, now (tuning));
  tuning->n_unpaused += self->paused - paused;
  self->paused = paused;
}

void
weir_host_limit_rest (WeirHostLimit *self, gint64 until)
{
  Tuning *tuning = self->tuning;

  weir_tuner_rest (tuning->tuner, until, now (tuning));
  update (tuning);

  /* The tuner may be waiting for more refusals, and with nothing running no tick would ask it. */
  weir_alarm_set (tuning->refusals_over, now (tuning) + WEIR_TUNER_SETTLING_TIME);
}

WeirTunerTicket
weir_host_limit_start (WeirHostLimit *self)
{
  weir_host_limit_update (self);
  return weir_tuner_start (self->tuning->tuner, now (self->tuning));
}

void
weir_host_limit_receive (WeirHostLimit *self, WeirTunerTicket *ticket, gsize bytes)
{
  gint64 time = now (self->tuning);

  weir_tuner_answer (self->tuning->tuner, ticket, time);
  weir_tuner_receive (self->tuning->tuner, bytes, time);
}

void
weir_host_limit_end (WeirHostLimit *self,
                     WeirTunerTicket ticket,
                     WeirTunerEnding ending,
                     guint status)
{
  /* A 404 is timed like any answer, or a list of mostly missing files would never be tuned. */
  if (ending == WEIR_TUNER_OTHER && status != 0)
    weir_tuner_answer (self->tuning->tuner, &ticket, now (self->tuning));
  weir_tuner_end (self->tuning->tuner, ticket, ending, now (self->tuning));

  /* A refusal is acted on when the rest that follows it is known. */
  if (ending == WEIR_TUNER_REFUSED || ending == WEIR_TUNER_REFUSED_AGAIN)
    self->tuning->refusal_status = status;
  else
    weir_host_limit_update (self);
}
