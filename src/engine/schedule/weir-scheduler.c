#include "weir-scheduler.h"

#include "weir-process-limits.h"

struct _WeirScheduler
{
  WeirThrottle *throttle; /* (owned) */
  GCancellable *stopping; /* (owned) */
  WeirHostTable hosts;
  WeirRateLimiter *limiter; /* (owned) */
  guint limit;
  /* The throttle counts suspended slots as running, so its limit is raised by this number. */
  guint n_suspended;
  GSList *resuming; /* (unowned) The shares that are no longer paused but have suspended slots. */
};

struct _WeirShare
{
  WeirScheduler *scheduler;    /* (unowned) */
  WeirListTools *tools;        /* (unowned) */
  const WeirShareFuncs *funcs; /* (unowned) */
  gpointer owner;              /* (unowned) */
  WeirThrottleGroup *group;    /* (owned) */
  GQueue slots;                /* (unowned) */
  guint n_suspended;
  gboolean is_admitting;
};

static guint
count_active (const WeirScheduler *self)
{
  return weir_throttle_get_running (self->throttle) - self->n_suspended;
}

/* ---- Pausing ---- */

static void
set_suspended (WeirSlot *slot, gboolean is_suspended)
{
  WeirShare *share = slot->queue->share;
  WeirScheduler *self = share->scheduler;
  int change = is_suspended - slot->is_suspended;

  if (change == 0)
    return;
  slot->is_suspended = is_suspended;
  slot->queue->n_suspended += change;
  slot->queue->host->n_active -= change;
  share->n_suspended += change;
  self->n_suspended += change;
  weir_throttle_set_limit (self->throttle, self->limit + self->n_suspended);
  weir_host_queues_update (slot->queue->host);
  if (slot->attempt != NULL)
    weir_attempt_set_suspended (slot->attempt, is_suspended);
}

/* If a limit was lowered during the pause, the suspended files may still finish, as running
 * files do. */
static gboolean
may_resume (const WeirShare *share, const WeirHost *host)
{
  guint n_active = count_active (share->scheduler);

  return n_active == share->slots.length - share->n_suspended ||
         (n_active < share->scheduler->limit && host->n_active < host->limit);
}

static void
review_share (gpointer data, gpointer unused)
{
  WeirShare *share = data;
  WeirScheduler *self = share->scheduler;
  gboolean is_paused = share->tools->state == WEIR_RUN_PAUSED;

  if (share->n_suspended != (is_paused ? share->slots.length : 0))
    for (const GList *link = share->slots.head; link != NULL; link = link->next)
      if (is_paused ||
          (share->is_admitting && may_resume (share, ((WeirSlot *) link->data)->queue->host)))
        set_suspended (link->data, is_paused);

  if (is_paused || share->n_suspended == 0)
    self->resuming = g_slist_remove (self->resuming, share);
  else if (g_slist_find (self->resuming, share) == NULL)
    self->resuming = g_slist_prepend (self->resuming, share);
  weir_throttle_group_set_paused (share->group, !share->is_admitting || share->n_suspended > 0);
}

/* ---- The throttle's source ---- */

static WeirPull
pull (WeirThrottleKey *key, gpointer *data, gpointer user_data, GError **error)
{
  WeirSlot slot = { .queue = key != NULL ? weir_throttle_key_get_data (key) : NULL };

  if (key == NULL || !slot.queue->share->funcs->fill (&slot, slot.queue->share->owner))
    return WEIR_PULL_LATER;
  *data = g_memdup2 (&slot, sizeof slot);
  return WEIR_PULL_ITEM;
}

static void
count_slot (WeirSlot *slot, int change)
{
  WeirHostQueue *queue = slot->queue;

  (change > 0 ? g_queue_push_tail_link : g_queue_unlink) (&queue->share->slots, &slot->link);
  queue->n_running += change;
  queue->n_pieces += slot->piece != NULL ? change : 0;
  queue->host->n_active += change;
  if (queue->host->queues->next != NULL)
    weir_host_queues_update (queue->host);
}

static void
start (WeirThrottleItem *item, GTask *task, gpointer user_data)
{
  WeirSlot *slot = weir_throttle_item_get_data (item);
  WeirShare *share = slot->queue->share;

  slot->item = item;
  slot->link.data = slot;
  count_slot (slot, 1);
  share->funcs->start (slot, task, share->owner);
}

static void
on_item_ended (WeirScheduler *self, WeirThrottleItem *item)
{
  WeirSlot *slot = weir_throttle_item_get_data (item);
  WeirShare *share = slot->queue->share;

  slot->attempt = NULL;
  set_suspended (slot, FALSE);
  count_slot (slot, -1);
  share->funcs->end (slot, share->owner);
  g_slist_foreach (self->resuming, review_share, NULL);
}

/* ---- Shares ---- */

WeirShare *
weir_share_new (WeirScheduler *scheduler,
                WeirListTools *tools,
                const WeirShareFuncs *funcs,
                gpointer owner)
{
  WeirShare share = { .scheduler = scheduler,
                      .tools = tools,
                      .funcs = funcs,
                      .owner = owner,
                      .group = weir_throttle_group_new (scheduler->throttle) };

  weir_throttle_group_set_paused (share.group, TRUE);
  return g_memdup2 (&share, sizeof share);
}

void
weir_share_free (WeirShare *share)
{
  weir_throttle_group_free (share->group);
  g_free (share);
}

WeirHostQueue *
weir_share_new_queue (WeirShare *share, const char *host)
{
  WeirHostQueue *queue =
      weir_host_queue_new (share->tools, &share->scheduler->hosts, host, share->group);

  queue->share = share;
  return queue;
}

void
weir_share_apply_options (WeirShare *share)
{
  WeirScheduler *self = share->scheduler;
  const WeirOptions *options = share->tools->options;

  self->limit = MIN (options->jobs == WEIR_JOBS_AUTO ? WEIR_MAX_JOBS : options->jobs,
                     weir_process_limits_get_max_downloads ());
  weir_throttle_set_limit (self->throttle, self->limit + self->n_suspended);
  weir_rate_limiter_set_rate (self->limiter, options->limit_rate);
}

void
weir_share_set_admitting (WeirShare *share, gboolean is_admitting)
{
  share->is_admitting = is_admitting;
  review_share (share, NULL);
  g_slist_foreach (share->scheduler->resuming, review_share, NULL);
}

void
weir_share_cancel_all (WeirShare *share)
{
  for (const GList *link = share->slots.head; link != NULL; link = link->next)
    weir_throttle_item_cancel (((WeirSlot *) link->data)->item);
}

guint
weir_share_count_running (WeirShare *share)
{
  return share->slots.length;
}

/* ---- The load ---- */

static guint
count_waiting (const WeirHostQueue *queue)
{
  WeirHostStanding standing = weir_host_queue_get_standing (queue);
  /* Held failures need one slot, for the request that checks their host. */
  guint waiting =
      queue->fresh.length + queue->listings.length + queue->due.length + (queue->held.length > 0);

  if (standing.is_checking ||
      weir_host_queue_get_opening (queue) > weir_list_tools_now (queue->tools))
    waiting = 0;
  return MIN (waiting, MAX (standing.allowance, 1) -
                           MIN (MAX (standing.allowance, 1), queue->n_running - queue->n_pieces)) +
         queue->n_suspended;
}

WeirLoad
weir_scheduler_get_host_load (const WeirHost *host)
{
  WeirLoad load = { .limit = host->limit, .running = host->n_active };
  guint n_files = host->n_active;

  for (const GSList *link = host->queues; link != NULL; link = link->next)
    {
      const WeirHostQueue *queue = link->data;

      n_files -= MIN (n_files, queue->n_pieces);
      load.wanted += queue->share->is_admitting && queue->n_jobs > 0 ? count_waiting (queue) : 0;
    }
  load.wanted = MIN (load.wanted, host->limit - MIN (host->limit, n_files));
  return load;
}

WeirLoad
weir_share_get_total_load (WeirShare *share, gboolean with_wanted)
{
  WeirLoad load = { .limit = share->scheduler->limit, .running = count_active (share->scheduler) };
  GHashTableIter hosts;
  gpointer host;

  g_hash_table_iter_init (&hosts, share->scheduler->hosts.by_name);
  while (with_wanted && load.wanted < load.limit && g_hash_table_iter_next (&hosts, NULL, &host))
    load.wanted += weir_scheduler_get_host_load (host).wanted;
  return load;
}

/* ---- Life cycle ---- */

WeirScheduler *
weir_scheduler_new (WeirClock *clock)
{
  static const WeirThrottleFuncs funcs = { .pull = pull, .start = start, .free_data = g_free };
  WeirScheduler *self = g_new0 (WeirScheduler, 1);

  self->throttle = weir_throttle_new (clock);
  self->stopping = g_cancellable_new ();
  self->hosts = (WeirHostTable){ clock, weir_limit_memory_new (),
                                 g_hash_table_new (g_str_hash, g_str_equal) };
  self->limiter = weir_rate_limiter_new (clock);
  g_signal_connect_swapped (self->throttle, "item-ended", G_CALLBACK (on_item_ended), self);
  weir_throttle_run_async (self->throttle, &funcs, self, self->stopping, NULL, NULL);
  return self;
}

void
weir_scheduler_free (WeirScheduler *self)
{
  g_cancellable_cancel (self->stopping);
  g_object_unref (self->stopping);
  g_object_unref (self->throttle);
  weir_rate_limiter_free (self->limiter);
  g_hash_table_unref (self->hosts.by_name);
  weir_limit_memory_free (self->hosts.memory);
  g_free (self);
}

WeirRateLimiter *
weir_scheduler_get_limiter (WeirScheduler *self)
{
  return self->limiter;
}

WeirLimitMemory *
weir_scheduler_get_memory (WeirScheduler *self)
{
  return self->hosts.memory;
}
