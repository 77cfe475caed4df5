#pragma once

#include "weir-clock.h"

G_BEGIN_DECLS

/* Runs asynchronous work over a lazy source, a limited number at a time.
 *
 * Signals, each with the WeirThrottleItem as a pointer:
 *   item-started  (item)
 *   item-progress (item, gint64 done, gint64 total)
 *   item-ended    (item)   after its slot is free and before the source is pulled again
 */
#define WEIR_TYPE_THROTTLE (weir_throttle_get_type ())
G_DECLARE_FINAL_TYPE (WeirThrottle, weir_throttle, WEIR, THROTTLE, GObject)

typedef struct _WeirThrottleItem WeirThrottleItem;
typedef struct _WeirThrottleKey WeirThrottleKey;
typedef struct _WeirThrottleGroup WeirThrottleGroup;

typedef enum
{
  WEIR_PULL_ITEM,
  WEIR_PULL_LATER, /* Nothing yet. */
  WEIR_PULL_END,   /* Nothing ever again, under any key. */
  WEIR_PULL_ERROR,
} WeirPull;

typedef enum
{
  WEIR_OUTCOME_NONE,
  WEIR_OUTCOME_RESULT,
  WEIR_OUTCOME_ERROR,
  WEIR_OUTCOME_TIMED_OUT,
  WEIR_OUTCOME_CANCELLED,
} WeirOutcome;

typedef struct
{
  /* Gives one item for a free slot, which goes to the offered key with the fewest running.
   * After WEIR_PULL_LATER a key is not asked again until it is offered again.
   *
   * When no offered key is both open and idle, the source is first asked with a NULL @key. It
   * may give an item that has no key, or offer further keys and answer WEIR_PULL_LATER. That
   * question is put again when an item ends and after weir_throttle_wake(). */
  WeirPull (*pull) (WeirThrottleKey *key, gpointer *data, gpointer user_data, GError **error);
  /* Starts the work and takes over @task, which has the item's own cancellable. The work ends
   * by returning a pointer, which may be NULL, or an error on it. */
  void (*start) (WeirThrottleItem *item, GTask *task, gpointer user_data);
  GDestroyNotify free_data;   /* Nullable. */
  GDestroyNotify free_result; /* Nullable. */
} WeirThrottleFuncs;

WeirThrottle *weir_throttle_new (WeirClock *clock);
/* One run at a time; a throttle and its keys may serve another afterwards. It succeeds even if
 * items failed, unless fail-fast is on. */
void weir_throttle_run_async (WeirThrottle *self,
                              const WeirThrottleFuncs *funcs,
                              gpointer funcs_data,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
gboolean weir_throttle_run_finish (WeirThrottle *self, GAsyncResult *result, GError **error);
/* The source may have something now. */
void weir_throttle_wake (WeirThrottle *self);

/* 0 means the processor count. */
void weir_throttle_set_limit (WeirThrottle *self, guint limit);
guint weir_throttle_get_limit (WeirThrottle *self);
guint weir_throttle_get_running (WeirThrottle *self);
void weir_throttle_set_paused (WeirThrottle *self, gboolean paused);
void weir_throttle_set_fail_fast (WeirThrottle *self, gboolean fail_fast);

/* An item is valid from item-started until item-ended returns. */
gpointer weir_throttle_item_get_data (WeirThrottleItem *item);
WeirOutcome weir_throttle_item_get_outcome (WeirThrottleItem *item);
gpointer weir_throttle_item_get_result (WeirThrottleItem *item);
const GError *weir_throttle_item_get_error (WeirThrottleItem *item);
void weir_throttle_item_report_progress (WeirThrottleItem *item, gint64 done, gint64 total);
/* Cancels the work at @time on the clock. Cheap enough to move on every read. */
void weir_throttle_item_set_deadline (WeirThrottleItem *item, gint64 time);
void weir_throttle_item_cancel (WeirThrottleItem *item);

/* Keys can be put in groups that share the slots fairly. A free slot goes to the group with the
 * fewest items running, however many keys that group has. Free a group after its keys. */
WeirThrottleGroup *weir_throttle_group_new (WeirThrottle *throttle);
void weir_throttle_group_free (WeirThrottleGroup *group);
/* While a group is paused, no item starts under its keys. */
void weir_throttle_group_set_paused (WeirThrottleGroup *group, gboolean paused);
gboolean weir_throttle_group_is_paused (WeirThrottleGroup *group);
WeirThrottleKey *weir_throttle_key_new_in_group (WeirThrottleGroup *group, gpointer data);

/* A new key has no limit of its own and is not offered. Keys made here form one group. */
WeirThrottleKey *weir_throttle_key_new (WeirThrottle *throttle, gpointer data);
/* Only while none of its items runs; from item-ended and from the source is fine. */
void weir_throttle_key_free (WeirThrottleKey *key);
gpointer weir_throttle_key_get_data (WeirThrottleKey *key);
guint weir_throttle_key_get_running (WeirThrottleKey *key);
/* The source has an item under this key. */
void weir_throttle_key_offer (WeirThrottleKey *key);
/* 0 means none. */
void weir_throttle_key_set_limit (WeirThrottleKey *key, guint limit);
/* Starts nothing under this key before @time, in place of any earlier rest. 0 ends the rest. */
void weir_throttle_key_rest_until (WeirThrottleKey *key, gint64 time);

G_END_DECLS
