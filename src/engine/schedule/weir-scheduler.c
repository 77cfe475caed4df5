#include "weir-scheduler.h"

struct _WeirTurns
{
  GPtrArray *all;
  WeirHostWatch *watch;
  WeirThrottle *throttle;
  WeirAlarm *wake;    /* Owned. */
  GHashTable *denied; /* Owned: the names of hosts to offer again. */

  gboolean admitting;
  gboolean paused;
  guint n_running; /* Without those that are held. */
  guint n_held;
  gint64 last_start;
};

static gint64
now (const WeirTurns *self)
{
  return weir_clock_get_time (self->watch->clock);
}

static WeirHost *
find_host (const WeirTurns *list, const char *name)
{
  return weir_feeder_find_host (list->watch->feeder, name);
}

static guint
count_running (const WeirTurns *self, const char *name, gboolean with_pieces)
{
  guint count = 0;

  for (guint i = 0; i < self->all->len; i++)
    {
      const WeirTurns *list = self->all->pdata[i];
      const WeirHost *host = name != NULL ? find_host (list, name) : NULL;

      if (name == NULL)
        count += list->n_running;
      else if (host != NULL)
        count += weir_throttle_key_get_running (host->key) - host->n_held -
                 (with_pieces ? 0 : host->n_pieces);
    }
  return count;
}

gboolean
weir_turns_is_resting (WeirTurns *self, const WeirHost *host)
{
  gint64 until = weir_host_waits_for_login (host) ? WEIR_NEVER : host->rest_until;

  for (guint i = 0; i < self->all->len; i++)
    {
      const WeirHost *same = find_host (self->all->pdata[i], host->name);

      if (same != NULL)
        until = MAX (until, MAX (same->next_start, same->refuses_until));
    }
  return until > now (self);
}

static guint
count_wanted_at (WeirTurns *self, const WeirHost *host)
{
  /* Failures that are held back need one slot, for the probe that decides on them. */
  guint waiting = host->fresh.length + host->due.length + (host->suspects.length > 0);
  guint limit = MIN (weir_host_limit_get (host->limit),
                     MAX (weir_pacing_get_room (&host->pacing, now (self)), 1));

  if (waiting > 0 && (host->question != NULL || weir_turns_is_resting (self, host)))
    waiting = 0;
  waiting += host->n_held;
  return waiting > 0 ? MIN (waiting, limit - MIN (limit, count_running (self, host->name, FALSE)))
                     : 0;
}

static guint
count_wanted (WeirTurns *self, const char *name, guint enough)
{
  const WeirHost *host = name != NULL ? find_host (self, name) : NULL;
  g_autoptr (GPtrArray) hosts = NULL;
  guint count = 0;

  if (!self->admitting)
    return 0;
  if (name != NULL)
    return host != NULL ? count_wanted_at (self, host) : 0;

  hosts = weir_feeder_list_hosts (self->watch->feeder, WEIR_HOSTS_BUSY, G_MAXUINT);
  for (guint i = 0; i < hosts->len && count < enough; i++)
    count += count_wanted_at (self, hosts->pdata[i]);
  return count;
}

WeirLoad
weir_turns_get_load (WeirTurns *self, const char *name)
{
  WeirLoad load = { count_running (self, name, TRUE) };

  for (guint i = 0; i < self->all->len; i++)
    load.wanted += count_wanted (self->all->pdata[i], name, WEIR_MAX_JOBS);
  return load;
}

static gboolean
comes_before (const WeirTurns *one, const WeirTurns *other)
{
  return one->n_running != other->n_running ? one->n_running < other->n_running
                                            : one->last_start < other->last_start;
}

/* Only the last free slot is ever contested. */
static gboolean
has_turn (WeirTurns *self, const char *name, guint limit)
{
  guint running = count_running (self, name, TRUE);

  for (guint i = 0; running + 1 == limit && i < self->all->len; i++)
    if (comes_before (self->all->pdata[i], self) && count_wanted (self->all->pdata[i], name, 1) > 0)
      return FALSE;
  return running < limit;
}

/* Then its own throttle keeps the limits. */
static gboolean
is_alone (const WeirTurns *self)
{
  for (guint i = 0; i < self->all->len; i++)
    {
      const WeirTurns *other = self->all->pdata[i];

      if (other != self && (other->admitting || other->n_running > 0))
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_slot (WeirTurns *self)
{
  return is_alone (self) || has_turn (self, NULL, weir_throttle_get_limit (self->throttle));
}

static gboolean
has_slot_at (WeirTurns *self, const WeirHost *host)
{
  return is_alone (self) || has_turn (self, host->name, weir_host_limit_get (host->limit));
}

static gboolean
has_room_at (WeirTurns *self, const WeirHost *host)
{
  return !weir_turns_is_resting (self, host) && has_slot (self) && has_slot_at (self, host);
}

static void
update_all (WeirTurns *self)
{
  for (guint i = 0; i < self->all->len; i++)
    {
      WeirTurns *list = self->all->pdata[i];

      /* Those that were held go first. A list with nothing left needs no slot to end. */
      weir_throttle_set_paused (list->throttle,
                                !list->admitting || list->n_held > 0 ||
                                    !(has_slot (list) || weir_feeder_is_dry (list->watch->feeder)));
      if (!list->paused && list->n_held + g_hash_table_size (list->denied) > 0)
        weir_alarm_set (list->wake, now (self));
    }
}

static void
set_held (WeirTurns *self, WeirJob *job, gboolean held)
{
  int change = held - job->is_held;

  job->is_held = held;
  job->host->n_held += change;
  self->n_held += change;
  self->n_running -= change;
}

static void
resume_some (WeirTurns *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->watch->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);
  g_autoptr (GPtrArray) resumed = g_ptr_array_new ();

  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];

      if (!job->is_held || !has_slot (self) || !has_slot_at (self, job->host))
        continue;
      set_held (self, job, FALSE);
      self->last_start = now (self);
      g_ptr_array_add (resumed, job->attempt);
    }

  for (guint i = 0; i < resumed->len; i++)
    weir_attempt_set_held (resumed->pdata[i], FALSE);
  if (resumed->len > 0)
    update_all (self);
}

static gboolean
offer_if_free (gpointer name, gpointer unused, gpointer user_data)
{
  WeirTurns *self = user_data;
  WeirHost *host = find_host (self, name);

  if (host != NULL && !has_room_at (self, host))
    return FALSE;
  if (host != NULL)
    weir_throttle_key_offer (host->key);
  return TRUE;
}

static void
on_wake (gpointer user_data)
{
  WeirTurns *self = user_data;

  if (!self->paused && self->n_held > 0)
    resume_some (self);
  g_hash_table_foreach_remove (self->denied, offer_if_free, self);
}

void
weir_turns_set_admitting (WeirTurns *self, gboolean admitting)
{
  self->admitting = admitting;
  update_all (self);
}

void
weir_turns_set_paused (WeirTurns *self, gboolean paused)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->watch->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  self->paused = paused;
  for (guint i = 0; paused && i < running->len; i++)
    {
      set_held (self, running->pdata[i], TRUE);
      weir_attempt_set_held (((WeirJob *) running->pdata[i])->attempt, TRUE);
    }
  if (!paused)
    resume_some (self);
  update_all (self);
}

gboolean
weir_turns_may_start (WeirTurns *self, WeirHost *host)
{
  if (is_alone (self) || has_room_at (self, host))
    return TRUE;
  g_hash_table_add (self->denied, g_strdup (host->name));
  return FALSE;
}

void
weir_turns_note_start (WeirTurns *self)
{
  self->n_running++;
  self->last_start = now (self);
  if (self->all->len > 1)
    update_all (self);
}

void
weir_turns_note_end (WeirTurns *self, WeirJob *job)
{
  if (job != NULL)
    set_held (self, job, FALSE);
  self->n_running--;
  if (self->all->len > 1)
    update_all (self);
}

WeirTurns *
weir_turns_new (GPtrArray *all, WeirHostWatch *watch, WeirThrottle *throttle)
{
  WeirTurns *self = g_new (WeirTurns, 1);

  *self = (WeirTurns){ all, watch, throttle, weir_alarm_new (watch->clock, on_wake, self),
                       g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  g_ptr_array_add (all, self);
  return self;
}

void
weir_turns_free (WeirTurns *self)
{
  g_ptr_array_remove (self->all, self);
  update_all (self);
  weir_alarm_free (self->wake);
  g_hash_table_unref (self->denied);
  g_free (self);
}
