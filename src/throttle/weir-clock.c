#include "weir-clock.h"

struct _WeirAlarm
{
  WeirClock *clock; /* (owned) */
  WeirAlarmFunc func;
  gpointer user_data; /* (unowned) */
  gint64 time;
  /* This is @time, or the time of the last ring if that is later, so that an alarm cannot jump the
   * queue. */
  gint64 due;
  guint64 serial;
};

typedef struct
{
  /* (owned) The tree lists the alarms that are on, the soonest first. It does not own them. */
  GTree *alarms;
  GSource *timer; /* (owned) (nullable) A subclass has no timer. */
  gint64 wake_time;
  gint64 last_ring;
  guint64 next_serial;
} WeirClockPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (WeirClock, weir_clock, G_TYPE_OBJECT)

static int
compare_alarms (gconstpointer a, gconstpointer b)
{
  const WeirAlarm *left = a;
  const WeirAlarm *right = b;

  if (left->due != right->due)
    return left->due < right->due ? -1 : 1;
  return (left->serial > right->serial) - (left->serial < right->serial);
}

static WeirAlarm *
get_soonest (WeirClockPrivate *priv)
{
  GTreeNode *node = g_tree_node_first (priv->alarms);

  return node != NULL ? g_tree_node_key (node) : NULL;
}

static void
request_wake (WeirClock *self, gint64 time)
{
  WeirClockPrivate *priv = weir_clock_get_instance_private (self);

  priv->wake_time = time;
  WEIR_CLOCK_GET_CLASS (self)->wake_at (self, time);
}

static gint64
weir_clock_real_get_time (WeirClock *self)
{
  return g_get_monotonic_time ();
}

static void
weir_clock_real_wake_at (WeirClock *self, gint64 time)
{
  WeirClockPrivate *priv = weir_clock_get_instance_private (self);

  g_source_set_ready_time (priv->timer, time == WEIR_NEVER ? -1 : time);
}

static void
weir_clock_finalize (GObject *object)
{
  WeirClockPrivate *priv = weir_clock_get_instance_private (WEIR_CLOCK (object));

  if (priv->timer != NULL)
    g_source_destroy (priv->timer);
  g_clear_pointer (&priv->timer, g_source_unref);
  g_tree_unref (priv->alarms);

  G_OBJECT_CLASS (weir_clock_parent_class)->finalize (object);
}

static void
weir_clock_class_init (WeirClockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_clock_finalize;
  klass->get_time = weir_clock_real_get_time;
  klass->wake_at = weir_clock_real_wake_at;
}

static void
weir_clock_init (WeirClock *self)
{
  WeirClockPrivate *priv = weir_clock_get_instance_private (self);

  priv->alarms = g_tree_new (compare_alarms);
  priv->wake_time = WEIR_NEVER;
}

static gboolean
on_timer (GSource *source, GSourceFunc unused, gpointer user_data)
{
  weir_clock_ring (user_data);
  return G_SOURCE_CONTINUE;
}

WeirClock *
weir_clock_new (void)
{
  static GSourceFuncs timer_funcs = { .dispatch = on_timer };
  WeirClock *self = g_object_new (WEIR_TYPE_CLOCK, NULL);
  WeirClockPrivate *priv = weir_clock_get_instance_private (self);

  priv->timer = g_source_new (&timer_funcs, sizeof (GSource));
  g_source_set_static_name (priv->timer, "WeirClock");
  g_source_set_callback (priv->timer, NULL, self, NULL);
  g_source_attach (priv->timer, g_main_context_get_thread_default ());
  return self;
}

gint64
weir_clock_get_time (WeirClock *self)
{
  return WEIR_CLOCK_GET_CLASS (self)->get_time (self);
}

void
weir_clock_ring (WeirClock *self)
{
  g_autoptr (WeirClock) held = g_object_ref (self);
  WeirClockPrivate *priv = weir_clock_get_instance_private (held);
  /* An alarm that is set during this loop waits for the next ring. Otherwise it could keep the loop
   * going for ever. */
  guint64 first_new = priv->next_serial;
  WeirAlarm *alarm;

  priv->last_ring = weir_clock_get_time (self);
  while ((alarm = get_soonest (priv)) != NULL && alarm->due <= priv->last_ring &&
         alarm->serial < first_new)
    {
      weir_alarm_set (alarm, WEIR_NEVER);
      alarm->func (alarm->user_data);
    }
  request_wake (self, alarm != NULL ? alarm->due : WEIR_NEVER);
}

WeirAlarm *
weir_alarm_new (WeirClock *clock, WeirAlarmFunc func, gpointer user_data)
{
  WeirAlarm *alarm = g_new0 (WeirAlarm, 1);

  alarm->clock = g_object_ref (clock);
  alarm->func = func;
  alarm->user_data = user_data;
  alarm->time = WEIR_NEVER;
  return alarm;
}

void
weir_alarm_set (WeirAlarm *alarm, gint64 time)
{
  WeirClockPrivate *priv = weir_clock_get_instance_private (alarm->clock);

  if (alarm->time != WEIR_NEVER)
    g_tree_remove (priv->alarms, alarm);
  alarm->time = time;
  if (time == WEIR_NEVER)
    return;

  alarm->due = MAX (time, priv->last_ring);
  alarm->serial = priv->next_serial++;
  g_tree_insert (priv->alarms, alarm, alarm);
  /* The timer is only ever brought forward, because moving it is a system call and waking early is
   * harmless. */
  if (alarm->due < priv->wake_time)
    request_wake (alarm->clock, alarm->due);
}

gint64
weir_alarm_get_time (const WeirAlarm *alarm)
{
  return alarm->time;
}

void
weir_alarm_free (WeirAlarm *alarm)
{
  weir_alarm_set (alarm, WEIR_NEVER);
  g_object_unref (alarm->clock);
  g_free (alarm);
}
