#include "weir-pump.h"

/* Work that ends at once keeps the context busy at the default priority, where idle sources such as
 * a window's repaint would never run. So the pump takes a break after STEPS_BETWEEN_BREAKS steps.
 * The break lasts until the context has been idle, or for LONGEST_BREAK at most. */
#define STEPS_BETWEEN_BREAKS 2048
#define LONGEST_BREAK G_TIME_SPAN_MILLISECOND

struct _WeirPump
{
  GSource source;
  const WeirPumpFuncs *funcs; /* (unowned) */
  gpointer user_data;         /* (unowned) */
  GSource *idle;              /* (owned) (nullable) This source is set during a break. */
  gint64 break_ends;
  guint steps;
  guint holds;
  gboolean scheduled;
};

static void
end_break (WeirPump *pump)
{
  if (pump->idle != NULL)
    g_source_destroy (pump->idle);
  g_clear_pointer (&pump->idle, g_source_unref);
}

static gboolean
on_idle (gpointer user_data)
{
  end_break (user_data);
  return G_SOURCE_REMOVE;
}

static void
take_break (WeirPump *pump)
{
  pump->steps = 0;
  pump->break_ends = g_get_monotonic_time () + LONGEST_BREAK;
  pump->idle = g_idle_source_new ();
  g_source_set_priority (pump->idle, G_PRIORITY_LOW);
  g_source_set_callback (pump->idle, on_idle, pump, NULL);
  g_source_attach (pump->idle, g_source_get_context (&pump->source));
}

/* Returns whether every step has been taken. */
static gboolean
take_steps (WeirPump *pump)
{
  if (pump->holds > 0)
    return FALSE;

  weir_pump_hold (pump);
  while (pump->idle == NULL && pump->funcs->step (pump->user_data))
    if (++pump->steps == STEPS_BETWEEN_BREAKS)
      take_break (pump);
  weir_pump_release (pump);
  return pump->idle == NULL;
}

/* The pump is scheduled by a flag, because setting a ready time would cost a system call. */
static gboolean
prepare (GSource *source, int *timeout)
{
  WeirPump *pump = (WeirPump *) source;

  *timeout = -1;
  return pump->scheduled && pump->holds == 0 &&
         (pump->idle == NULL || g_source_get_time (source) >= pump->break_ends);
}

static gboolean
dispatch (GSource *source, GSourceFunc callback, gpointer user_data)
{
  WeirPump *pump = (WeirPump *) source;
  GMainContext *context = g_source_get_context (source);

  g_main_context_push_thread_default (context);
  end_break (pump);
  pump->scheduled = !take_steps (pump);
  if (!pump->scheduled)
    pump->funcs->settled (pump->user_data);
  g_main_context_pop_thread_default (context);
  return G_SOURCE_CONTINUE;
}

WeirPump *
weir_pump_new (const WeirPumpFuncs *funcs, gpointer user_data, GCancellable *cancellable)
{
  static GSourceFuncs source_funcs = { .prepare = prepare, .dispatch = dispatch };
  GSource *source = g_source_new (&source_funcs, sizeof (WeirPump));
  g_autoptr (GSource) cancelled = g_cancellable_source_new (cancellable);
  WeirPump *pump = (WeirPump *) source;

  pump->funcs = funcs;
  pump->user_data = user_data;
  g_source_set_static_name (source, "WeirPump");
  g_source_set_dummy_callback (cancelled);
  g_source_add_child_source (source, cancelled);
  g_source_attach (source, g_main_context_get_thread_default ());
  return pump;
}

void
weir_pump_free (WeirPump *pump)
{
  end_break (pump);
  g_source_destroy (&pump->source);
  g_source_unref (&pump->source);
}

void
weir_pump_schedule (WeirPump *pump)
{
  pump->scheduled = TRUE;
}

void
weir_pump_run (WeirPump *pump)
{
  weir_pump_schedule (pump);
  take_steps (pump);
}

void
weir_pump_hold (WeirPump *pump)
{
  pump->holds++;
}

void
weir_pump_release (WeirPump *pump)
{
  pump->holds--;
}
