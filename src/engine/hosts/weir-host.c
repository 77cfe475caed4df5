#include "config.h"

#include "weir-host.h"

#include <glib/gi18n-lib.h>

#include "weir-host-queue.h"

static gint64
now (const WeirHost *self)
{
  return weir_clock_get_time (self->table->clock);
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

static char *
describe_change (const WeirHost *self, WeirTunerChange change)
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

/* A paused list reads nothing, which would look like a slow server. */
static gboolean
is_in_use (const WeirHost *self)
{
  for (const GSList *link = self->queues; link != NULL; link = link->next)
    if (((WeirHostQueue *) link->data)->tools->state != WEIR_RUN_PAUSED)
      return TRUE;
  return FALSE;
}

void
weir_host_tune (WeirHost *self)
{
  WeirTunerChange change =
      is_in_use (self) ? weir_tuner_update (self->tuner, now (self)) : WEIR_TUNER_UNCHANGED;
  guint before = self->limit;

  if (change == WEIR_TUNER_UNCHANGED)
    return;
  g_free (self->limit_reason);
  self->limit_reason = describe_change (self, change);
  self->limit = weir_tuner_get_limit (self->tuner);
  weir_host_queues_update (self);

  for (const GSList *link = self->queues; link != NULL; link = link->next)
    {
      WeirEvent *event = weir_event_new (WEIR_EVENT_JOBS, NULL, self->limit_reason);

      event->host = g_strdup (self->name);
      event->jobs_before = before;
      event->jobs = self->limit;
      weir_publisher_add_event (((WeirHostQueue *) link->data)->tools->publisher, event);
    }
}

WeirHost *
weir_host_join (WeirHostTable *table, const char *name, const WeirOptions *options, gpointer queue)
{
  WeirHost *self = g_hash_table_lookup (table->by_name, name);
  WeirFinding finding;
  GTimeSpan age;

  if (self == NULL)
    {
      self = g_new0 (WeirHost, 1);
      self->table = table;
      self->name = g_strdup (name);
      self->tuner = weir_tuner_new (get_mode (options), get_ceiling (options), now (self));
      self->refusals_over = weir_alarm_new (table->clock, (WeirAlarmFunc) weir_host_tune, self);
      if (weir_limit_memory_find (table->memory, name, &finding, &age))
        weir_tuner_start_from (self->tuner, finding, age, now (self));
      self->limit = weir_tuner_get_limit (self->tuner);
      g_hash_table_insert (table->by_name, self->name, self);
    }
  self->queues = g_slist_prepend (self->queues, queue);
  return self;
}

void
weir_host_leave (WeirHost *self, gpointer queue)
{
  WeirFinding finding;

  self->queues = g_slist_remove (self->queues, queue);
  if (self->queues != NULL)
    return;
  if (weir_tuner_get_finding (self->tuner, &finding))
    weir_limit_memory_note (self->table->memory, self->name, finding);
  g_hash_table_remove (self->table->by_name, self->name);
  weir_tuner_free (self->tuner);
  weir_alarm_free (self->refusals_over);
  g_free (self->limit_reason);
  g_free (self->name);
  g_free (self);
}

void
weir_host_configure (WeirHost *self, const WeirOptions *options)
{
  weir_tuner_configure (self->tuner, get_mode (options), get_ceiling (options), now (self));
  if (self->limit != weir_tuner_get_limit (self->tuner))
    g_clear_pointer (&self->limit_reason, g_free);
  self->limit = weir_tuner_get_limit (self->tuner);
  weir_host_queues_update (self);
}

void
weir_host_note_rest (WeirHost *self, gint64 until)
{
  weir_tuner_rest (self->tuner, until, now (self));
  weir_host_tune (self);
  /* The tuner may be waiting for more refusals, and with nothing running no tick would ask it. */
  weir_alarm_set (self->refusals_over, now (self) + WEIR_TUNER_SETTLING_TIME);
}

WeirTunerTicket
weir_host_note_start (WeirHost *self)
{
  weir_host_tune (self);
  return weir_tuner_start (self->tuner, now (self));
}

void
weir_host_note_bytes (WeirHost *self, WeirTunerTicket *ticket, gsize bytes)
{
  gint64 time = now (self);

  weir_tuner_answer (self->tuner, ticket, time);
  weir_tuner_receive (self->tuner, bytes, time);
}

void
weir_host_note_end (WeirHost *self, WeirTunerTicket ticket, WeirTunerEnding ending, guint status)
{
  /* A 404 is timed like any answer, or a list of mostly missing files would never be tuned. */
  if (ending == WEIR_TUNER_OTHER && status != 0)
    weir_tuner_answer (self->tuner, &ticket, now (self));
  weir_tuner_end (self->tuner, ticket, ending, now (self));

  /* A refusal is acted on when the rest that follows it is known. */
  if (ending == WEIR_TUNER_REFUSED || ending == WEIR_TUNER_REFUSED_AGAIN)
    self->refusal_status = status;
  else
    weir_host_tune (self);
}
