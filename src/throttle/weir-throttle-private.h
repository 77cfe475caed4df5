#pragma once

#include "weir-throttle.h"

G_BEGIN_DECLS

/* A WeirRota holds the keys of one throttle, and knows whose turn it is. */
typedef struct
{
  /* (owned) This group has the keys that were made without a group. */
  WeirThrottleGroup *first_group;
  /* (unowned) These groups are not paused. The group that started an item last is at the end. */
  GQueue groups;
  /* (unowned) (nullable) A callback is running for this key. The pointer is cleared if the callback
   * frees the key. */
  WeirThrottleKey *in_use;
  gint64 front; /* @front and @back are the lowest and the highest rank given out. */
  gint64 back;
} WeirRota;

struct _WeirThrottleItem
{
  WeirThrottle *throttle;    /* (unowned) The run keeps the throttle alive. */
  WeirThrottleKey *key;      /* (unowned) (nullable) */
  GCancellable *cancellable; /* (owned) */
  WeirAlarm *alarm;          /* (owned) (nullable) The alarm is made with the first deadline. */
  gpointer data;             /* (owned) (nullable) */
  gpointer result;           /* (owned) (nullable) */
  GError *error;             /* (owned) (nullable) */
  gint64 deadline;
  WeirOutcome stopped_as; /* This says why the work was first asked to stop. */
  WeirOutcome outcome;
  /* This node is in the run's queue of working items, and later in its queue of finished items. */
  GList link;
};

typedef struct _WeirThrottleRun WeirThrottleRun;

struct _WeirThrottle
{
  GObject parent_instance;

  WeirClock *clock;     /* (owned) */
  WeirThrottleRun *run; /* (owned) (nullable) The run is NULL between runs. */
  WeirRota rota;
  guint limit;
  gboolean paused;
  gboolean fail_fast;
};

/* Makes the throttle look again, soon, for an item that can start. */
void weir_throttle_schedule (WeirThrottle *self);

void weir_throttle_item_free (WeirThrottleItem *item, const WeirThrottleFuncs *funcs);
/* Takes the outcome from the task that the work returned on. */
void weir_throttle_item_conclude (WeirThrottleItem *item, GTask *task);
/* Turns a "cancelled" that nobody asked for into a failure, which no caller will ignore. */
void weir_throttle_disown_cancel (GError *error);

/* Returns the open key whose turn it is, or NULL. */
WeirThrottleKey *weir_rota_peek (WeirRota *rota);
void weir_throttle_key_withdraw (WeirThrottleKey *key);
/* Counts a new item under @key, and renews the key's offer, since the source may have more. */
void weir_throttle_key_take_slot (WeirThrottleKey *key);
void weir_throttle_key_free_slot (WeirThrottleKey *key);

G_END_DECLS
