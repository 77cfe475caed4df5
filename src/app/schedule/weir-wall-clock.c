#include "config.h"

#include "weir-wall-clock.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/timerfd.h>
#include <unistd.h>

struct _WeirWallClock
{
  WeirClock parent_instance;

  int timer;
  guint source;
  GFileMonitor *zone_monitor; /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirWallClock, weir_wall_clock, WEIR_TYPE_CLOCK)

static guint changed_signal;

static gint64
weir_wall_clock_get_time (WeirClock *clock)
{
  return g_get_real_time ();
}

/* A timer that is set to 0 is off, so the earliest time is 1. */
static void
weir_wall_clock_wake_at (WeirClock *clock, gint64 time)
{
  gint64 when = time == WEIR_NEVER ? 0 : MAX (time, 1);
  struct itimerspec setting = { .it_value = { .tv_sec = when / G_USEC_PER_SEC,
                                              .tv_nsec = when % G_USEC_PER_SEC * 1000 } };

  timerfd_settime (WEIR_WALL_CLOCK (clock)->timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
                   &setting, NULL);
}

static void
announce_change (WeirWallClock *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
on_timer (int timer, GIOCondition condition, gpointer user_data)
{
  g_autoptr (WeirWallClock) self = g_object_ref (user_data);
  guint64 count;
  gboolean was_set = read (timer, &count, sizeof count) < 0 && errno == ECANCELED;

  weir_clock_ring (WEIR_CLOCK (self));
  if (was_set)
    announce_change (self);
  return G_SOURCE_CONTINUE;
}

static void
weir_wall_clock_finalize (GObject *object)
{
  WeirWallClock *self = WEIR_WALL_CLOCK (object);

  g_source_remove (self->source);
  close (self->timer);
  g_clear_object (&self->zone_monitor);
  G_OBJECT_CLASS (weir_wall_clock_parent_class)->finalize (object);
}

static void
weir_wall_clock_class_init (WeirWallClockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_wall_clock_finalize;
  WEIR_CLOCK_CLASS (klass)->get_time = weir_wall_clock_get_time;
  WEIR_CLOCK_CLASS (klass)->wake_at = weir_wall_clock_wake_at;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_WALL_CLOCK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_wall_clock_init (WeirWallClock *self)
{
  g_autoptr (GFile) zone = g_file_new_for_path ("/etc/localtime");

  self->timer = timerfd_create (CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
  if (self->timer < 0)
    g_error ("Could not make a timer: %s", g_strerror (errno));
  self->source = g_unix_fd_add (self->timer, G_IO_IN, on_timer, self);
  self->zone_monitor = g_file_monitor_file (zone, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->zone_monitor != NULL)
    g_signal_connect_object (self->zone_monitor, "changed", G_CALLBACK (announce_change), self,
                             G_CONNECT_SWAPPED);
}

WeirClock *
weir_wall_clock_new (void)
{
  return g_object_new (WEIR_TYPE_WALL_CLOCK, NULL);
}
