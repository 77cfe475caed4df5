#include "weir-engine-group.h"

static gpointer
run_thread (gpointer data)
{
  WeirEngineGroup *self = data;
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (self->context);

  self->clock = weir_clock_new ();
  self->scheduler = weir_scheduler_new (self->clock);
  while (!g_atomic_int_get (&self->is_ending))
    g_main_context_iteration (self->context, TRUE);

  /* The throttle and the transports finish their last work in the main context, so the context
   * must run until it is empty. */
  weir_scheduler_free (self->scheduler);
  while (g_main_context_iteration (self->context, FALSE))
    continue;
  g_object_unref (self->clock);
  return NULL;
}

WeirEngineGroup *
weir_engine_group_new (void)
{
  WeirEngineGroup *self = g_atomic_rc_box_new0 (WeirEngineGroup);

  self->context = g_main_context_new ();
  self->thread = g_thread_new ("weir-engine", run_thread, self);
  return self;
}

WeirEngineGroup *
weir_engine_group_ref (WeirEngineGroup *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeirEngineGroup *self = data;

  g_atomic_int_set (&self->is_ending, TRUE);
  g_main_context_wakeup (self->context);
  g_thread_join (self->thread);
  g_main_context_unref (self->context);
}

void
weir_engine_group_unref (WeirEngineGroup *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
