#include "weir-engine-group.h"

typedef struct
{
  WeirGroupStep step; /* NULL ends the thread. */
  gpointer user_data;
  GAsyncQueue *done;
} Wait;

struct _WeirEngineGroup
{
  GThread *thread; /* Owned, as are the rest. */
  GMainContext *context;
  GAsyncQueue *arrivals; /* Wait, borrowed. */
};

static gpointer
run_thread (gpointer data)
{
  WeirEngineGroup *self = data;
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (self->context);
  g_autoptr (WeirClock) clock = weir_clock_new ();
  g_autoptr (GPtrArray) waits = g_ptr_array_new ();
  WeirShared *shared = weir_shared_new (clock);
  Wait *wait = NULL;

  while (wait == NULL || wait->step != NULL)
    {
      if (wait != NULL)
        g_ptr_array_add (waits, wait);
      else
        g_main_context_iteration (self->context, TRUE);

      for (guint i = waits->len; i > 0; i--)
        {
          Wait *due = waits->pdata[i - 1];

          if (due->step (shared, clock, due->user_data))
            g_async_queue_push (due->done, g_ptr_array_remove_index (waits, i - 1));
        }
      wait = g_async_queue_try_pop (self->arrivals);
    }

  /* Transports let go of their last requests from the main context. */
  while (g_main_context_iteration (self->context, FALSE))
    continue;
  weir_shared_free (shared);
  return NULL;
}

static void
send (WeirEngineGroup *self, Wait *wait)
{
  g_async_queue_push (self->arrivals, wait);
  g_main_context_wakeup (self->context);
}

WeirEngineGroup *
weir_engine_group_new (void)
{
  WeirEngineGroup *self = g_atomic_rc_box_new (WeirEngineGroup);

  self->context = g_main_context_new ();
  self->arrivals = g_async_queue_new ();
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
  Wait end = { NULL };

  send (self, &end);
  g_thread_join (self->thread);
  g_async_queue_unref (self->arrivals);
  g_main_context_unref (self->context);
}

void
weir_engine_group_unref (WeirEngineGroup *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
weir_engine_group_wait (WeirEngineGroup *self, WeirGroupStep step, gpointer user_data)
{
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  Wait wait = { step, user_data, done };

  send (self, &wait);
  g_async_queue_pop (done);
}
