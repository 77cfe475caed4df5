#pragma once

#include "weir-clock.h"

G_BEGIN_DECLS

/* A WeirThrottle runs asynchronous work on a limited number of items at a time. Each running item
 * holds a slot. When a slot is free, the throttle pulls the next item from a lazy source.
 *
 * Items can be put under keys, such as one key for each host. A key can have a limit of its own,
 * and can rest for a while. docs/throttle.md has an example.
 *
 * The signals item-started, item-progress and item-ended each pass the WeirThrottleItem as a
 * pointer. item-progress also passes two gint64 values, done and total. item-ended comes after the
 * item's slot is free, and before the source is pulled again. */
#define WEIR_TYPE_THROTTLE (weir_throttle_get_type ())
G_DECLARE_FINAL_TYPE (WeirThrottle, weir_throttle, WEIR, THROTTLE, GObject)

typedef struct _WeirThrottleItem WeirThrottleItem;
typedef struct _WeirThrottleKey WeirThrottleKey;
typedef struct _WeirThrottleGroup WeirThrottleGroup;

typedef enum
{
  WEIR_PULL_ITEM,
  WEIR_PULL_LATER, /* The source has no item yet. */
  WEIR_PULL_END,   /* The source will never have another item, under any key. */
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
  /* Gives one item for a free slot. The slot goes to the offered key with the fewest items running.
   * After WEIR_PULL_LATER, a key is not asked again until it is offered again.
   *
   * When no offered key is both open and idle, the source is first asked with a NULL @key. The
   * source may then give an item that has no key, or offer further keys and answer WEIR_PULL_LATER.
   * The source is asked with a NULL @key again when an item ends, and after
   * weir_throttle_wake(). */
  WeirPull (*pull) (WeirThrottleKey *key, gpointer *data, gpointer user_data, GError **error);
  /* Starts the work and takes over @task, which has the item's own cancellable. The work ends by
   * returning either a nullable pointer or an error on @task. */
  void (*start) (WeirThrottleItem *item, GTask *task, gpointer user_data);
  GDestroyNotify free_data;   /* (nullable) */
  GDestroyNotify free_result; /* (nullable) */
} WeirThrottleFuncs;

WeirThrottle *weir_throttle_new (WeirClock *clock);
/* Starts a run. A throttle has one run at a time, and the throttle and its keys may serve another
 * run afterwards. The run succeeds even if items failed, unless fail-fast is on. */
void weir_throttle_run_async (WeirThrottle *self,
                              const WeirThrottleFuncs *funcs,
                              gpointer funcs_data,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
gboolean weir_throttle_run_finish (WeirThrottle *self, GAsyncResult *result, GError **error);
/* Tells the throttle that the source may have an item now. */
void weir_throttle_wake (WeirThrottle *self);

/* Sets how many items may run at once. A @limit of 0 means the number of processors. */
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
/* Cancels the work at @time on the clock. The call is cheap enough to repeat on every read. */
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

/* Returns a key that has no limit of its own and is not offered. All keys made by this function
 * form one group. */
WeirThrottleKey *weir_throttle_key_new (WeirThrottle *throttle, gpointer data);
/* Frees @key, which must have no item running. This may be called from item-ended and from the
 * source. */
void weir_throttle_key_free (WeirThrottleKey *key);
gpointer weir_throttle_key_get_data (WeirThrottleKey *key);
guint weir_throttle_key_get_running (WeirThrottleKey *key);
/* Tells the throttle that the source has an item under @key. */
void weir_throttle_key_offer (WeirThrottleKey *key);
/* Sets how many items may run at once under @key. A @limit of 0 means no limit. */
void weir_throttle_key_set_limit (WeirThrottleKey *key, guint limit);
/* Starts nothing under @key before @time, which replaces any earlier rest. A @time of 0 ends the
 * rest. */
void weir_throttle_key_rest_until (WeirThrottleKey *key, gint64 time);

G_END_DECLS
