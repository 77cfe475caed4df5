#include "weir-throttle-private.h"

/* A key keeps the slot that its item frees, which lets a connection be used again. After this many
 * times in a row, the other keys get their turn. */
#define MOST_TURNS_IN_A_ROW 64

struct _WeirThrottleGroup
{
  WeirThrottle *throttle; /* (unowned) */
  /* (owned) The tree lists the group's offered keys that are neither full nor resting. It does not
   * own them. */
  GTree *open;
  GList link; /* This node is in the rota's groups. Its data is NULL while the group is paused. */
  guint running;
};

struct _WeirThrottleKey
{
  WeirThrottleGroup *group; /* (unowned) */
  WeirThrottle *throttle;   /* (owned) */
  WeirAlarm *rest;          /* (owned) The alarm is on while the key rests. */
  gpointer data;            /* (unowned) */
  gint64 rank; /* The rank is unique, and orders the keys that have equally many items running. */
  guint running;
  guint limit;
  guint turns;
  gboolean offered;
  gboolean is_open;
};

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  const WeirThrottleKey *left = a;
  const WeirThrottleKey *right = b;

  if (left->running != right->running)
    return left->running < right->running ? -1 : 1;
  return (left->rank > right->rank) - (left->rank < right->rank);
}

WeirThrottleGroup *
weir_throttle_group_new (WeirThrottle *throttle)
{
  WeirThrottleGroup *group = g_new0 (WeirThrottleGroup, 1);

  group->throttle = throttle;
  group->open = g_tree_new (compare_keys);
  weir_throttle_group_set_paused (group, FALSE);
  return group;
}

void
weir_throttle_group_free (WeirThrottleGroup *group)
{
  weir_throttle_group_set_paused (group, TRUE);
  g_tree_unref (group->open);
  g_free (group);
}

gboolean
weir_throttle_group_is_paused (WeirThrottleGroup *group)
{
  return group->link.data == NULL;
}

void
weir_throttle_group_set_paused (WeirThrottleGroup *group, gboolean paused)
{
  if (paused == weir_throttle_group_is_paused (group))
    return;
  group->link.data = paused ? NULL : group;
  (paused ? g_queue_unlink : g_queue_push_head_link) (&group->throttle->rota.groups, &group->link);
  weir_throttle_schedule (group->throttle);
}

WeirThrottleKey *
weir_rota_peek (WeirRota *rota)
{
  const WeirThrottleGroup *best = NULL;

  for (const GList *link = rota->groups.head; link != NULL; link = link->next)
    {
      const WeirThrottleGroup *group = link->data;

      if (g_tree_nnodes (group->open) > 0 && (best == NULL || group->running < best->running))
        best = group;
    }
  return best != NULL ? g_tree_node_key (g_tree_node_first (best->open)) : NULL;
}

/* Takes @key out of the open keys. Call this before any change to what compare_keys() reads. */
static void
close_key (WeirThrottleKey *key)
{
  if (key->is_open)
    g_tree_remove (key->group->open, key);
  key->is_open = FALSE;
}

static void
update_openness (WeirThrottleKey *key)
{
  gboolean full = key->limit != 0 && key->running >= key->limit;
  gboolean resting = weir_alarm_get_time (key->rest) != WEIR_NEVER;

  if (!key->offered || full || resting)
    close_key (key);
  else if (!key->is_open)
    {
      g_tree_insert (key->group->open, key, key);
      key->is_open = TRUE;
      weir_throttle_schedule (key->throttle);
    }
}

static void
send_to_back (WeirThrottleKey *key)
{
  key->rank = ++key->throttle->rota.back;
  key->turns = 0;
}

static void
on_rest_over (gpointer user_data)
{
  update_openness (user_data);
}

WeirThrottleKey *
weir_throttle_key_new (WeirThrottle *throttle, gpointer data)
{
  g_return_val_if_fail (WEIR_IS_THROTTLE (throttle), NULL);

  return weir_throttle_key_new_in_group (throttle->rota.first_group, data);
}

WeirThrottleKey *
weir_throttle_key_new_in_group (WeirThrottleGroup *group, gpointer data)
{
  WeirThrottleKey *key = g_new0 (WeirThrottleKey, 1);
  WeirThrottle *throttle = group->throttle;

  key->group = group;
  key->throttle = g_object_ref (throttle);
  key->rest = weir_alarm_new (throttle->clock, on_rest_over, key);
  key->data = data;
  return key;
}

void
weir_throttle_key_free (WeirThrottleKey *key)
{
  g_return_if_fail (key->running == 0);

  close_key (key);
  if (key->throttle->rota.in_use == key)
    key->throttle->rota.in_use = NULL;
  weir_alarm_free (key->rest);
  g_object_unref (key->throttle);
  g_free (key);
}

gpointer
weir_throttle_key_get_data (WeirThrottleKey *key)
{
  return key->data;
}

guint
weir_throttle_key_get_running (WeirThrottleKey *key)
{
  return key->running;
}

void
weir_throttle_key_offer (WeirThrottleKey *key)
{
  /* A key that is being asked, or whose item is ending, already has its place in the order. */
  if (!key->offered && key->throttle->rota.in_use != key)
    send_to_back (key);
  key->offered = TRUE;
  update_openness (key);
}

void
weir_throttle_key_withdraw (WeirThrottleKey *key)
{
  key->offered = FALSE;
  close_key (key);
}

void
weir_throttle_key_set_limit (WeirThrottleKey *key, guint limit)
{
  key->limit = limit;
  update_openness (key);
}

void
weir_throttle_key_rest_until (WeirThrottleKey *key, gint64 time)
{
  gboolean over = time <= weir_clock_get_time (key->throttle->clock);

  /* WEIR_NEVER turns an alarm off, but as a @time here it asks for a rest without end. */
  weir_alarm_set (key->rest, over ? WEIR_NEVER : MIN (time, WEIR_NEVER - 1));
  update_openness (key);
}

void
weir_throttle_key_take_slot (WeirThrottleKey *key)
{
  close_key (key);
  key->running++;
  key->group->running++;
  if (!weir_throttle_group_is_paused (key->group))
    {
      g_queue_unlink (&key->throttle->rota.groups, &key->group->link);
      g_queue_push_tail_link (&key->throttle->rota.groups, &key->group->link);
    }
  key->offered = TRUE;
  update_openness (key);
}

void
weir_throttle_key_free_slot (WeirThrottleKey *key)
{
  close_key (key);
  key->running--;
  key->group->running--;
  if (++key->turns < MOST_TURNS_IN_A_ROW)
    key->rank = --key->throttle->rota.front;
  else
    send_to_back (key);
  update_openness (key);
}
