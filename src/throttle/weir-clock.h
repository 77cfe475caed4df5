#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirClock tells monotonic time in microseconds, and runs any number of alarms with one
 * timer. */
#define WEIR_TYPE_CLOCK (weir_clock_get_type ())
G_DECLARE_DERIVABLE_TYPE (WeirClock, weir_clock, WEIR, CLOCK, GObject)

#define WEIR_NEVER G_MAXINT64

struct _WeirClockClass
{
  GObjectClass parent_class;

  gint64 (*get_time) (WeirClock *self);
  /* Arranges for weir_clock_ring() at @time, in place of any earlier request. */
  void (*wake_at) (WeirClock *self, gint64 time);
};

typedef struct _WeirAlarm WeirAlarm;
typedef void (*WeirAlarmFunc) (gpointer user_data);

/* Returns the real clock. Its alarms ring on the thread-default main context of the caller. */
WeirClock *weir_clock_new (void);
gint64 weir_clock_get_time (WeirClock *self);
/* Rings the alarms that are due. Only subclasses need to call this. */
void weir_clock_ring (WeirClock *self);

/* Returns an alarm that is off. @func may set or free this alarm, or any other alarm. */
WeirAlarm *weir_alarm_new (WeirClock *clock, WeirAlarmFunc func, gpointer user_data);
/* Makes @alarm ring once at @time, but never from within this call. WEIR_NEVER turns the alarm
 * off. */
void weir_alarm_set (WeirAlarm *alarm, gint64 time);
/* Returns when @alarm will ring, or WEIR_NEVER if it is off or has rung. */
gint64 weir_alarm_get_time (const WeirAlarm *alarm);
void weir_alarm_free (WeirAlarm *alarm);

G_END_DECLS
