#include "weir-fake-clock.h"

struct _WeirFakeClock
{
  WeirClock parent_instance;

  gint64 now;
  gint64 wake_time;
};

G_DEFINE_FINAL_TYPE (WeirFakeClock, weir_fake_clock, WEIR_TYPE_CLOCK)

static gint64
weir_fake_clock_get_time (WeirClock *clock)
{
  return WEIR_FAKE_CLOCK (clock)->now;
}

static void
weir_fake_clock_wake_at (WeirClock *clock, gint64 time)
{
  WEIR_FAKE_CLOCK (clock)->wake_time = time;
}

static void
weir_fake_clock_class_init (WeirFakeClockClass *klass)
{
  WEIR_CLOCK_CLASS (klass)->get_time = weir_fake_clock_get_time;
  WEIR_CLOCK_CLASS (klass)->wake_at = weir_fake_clock_wake_at;
}

static void
weir_fake_clock_init (WeirFakeClock *self)
{
  self->wake_time = WEIR_NEVER;
}

WeirFakeClock *
weir_fake_clock_new (void)
{
  return g_object_new (WEIR_TYPE_FAKE_CLOCK, NULL);
}

void
weir_fake_clock_advance (WeirFakeClock *self, GTimeSpan span)
{
  gint64 target = self->now + span;

  while (TRUE)
    {
      while (g_main_context_iteration (g_main_context_get_thread_default (), FALSE))
        continue;
      if (self->wake_time > target)
        break;
      self->now = MAX (self->now, self->wake_time);
      weir_clock_ring (WEIR_CLOCK (self));
    }
  self->now = target;
}

void
weir_fake_clock_jump (WeirFakeClock *self, GTimeSpan span)
{
  self->now += span;
}
