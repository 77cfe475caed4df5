#pragma once

#include "weir-throttle.h"

G_BEGIN_DECLS

/* The keys of one throttle, and whose turn it is. */
typedef struct
{
  WeirThrottleGroup *first_group; /* Owned. It has the keys that were made without a group. */
  GQueue groups; /* Unowned. The groups that are not paused, the one that started an item last at
                    the end. */
  WeirThrottleKey *in_use; /* Unowned. The key that a callback is about, until that frees it. */
  gint64 front;            /* The lowest and the highest rank given out. */
  gint64 back;
} WeirRota;

struct _WeirThrottleItem
{
  WeirThrottle *throttle;    /* Unowned: the run holds it. */
  WeirThrottleKey *key;      /* Unowned, nullable. */
  GCancellable *cancellable; /* Owned. */
  WeirAlarm *alarm;          /* Owned. Made with the first deadline. */
  gpointer data;             /* Owned. */
  gpointer result;           /* Owned. */
  GError *error;             /* Owned. */
  gint64 deadline;
  WeirOutcome stopped_as; /* Why the work was first asked to stop. */
  WeirOutcome outcome;
  GList link; /* In the throttle's queue of working items, then in that of finished ones. */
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

/* Something may be able to start. */
void weir_throttle_schedule (WeirThrottle *self);

void weir_throttle_item_free (WeirThrottleItem *item, const WeirThrottleFuncs *funcs);
/* Takes the outcome from the task that the work returned on. */
void weir_throttle_item_conclude (WeirThrottleItem *item, GTask *task);
/* Turns a "cancelled" that nobody asked for into a failure, which no caller will ignore. */
void weir_throttle_disown_cancel (GError *error);

/* The open key whose turn it is, or NULL. */
WeirThrottleKey *weir_rota_peek (WeirRota *rota);
void weir_throttle_key_withdraw (WeirThrottleKey *key);
/* Also renews the offer, since the source may have more. */
void weir_throttle_key_take_slot (WeirThrottleKey *key);
void weir_throttle_key_free_slot (WeirThrottleKey *key);

G_END_DECLS
