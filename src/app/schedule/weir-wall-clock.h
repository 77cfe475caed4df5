#pragma once

#include "weir-clock.h"

G_BEGIN_DECLS

/* A wall clock tells the time since 1970. GLib's timeouts stand still while the machine sleeps, but
 * this clock's alarms ring as soon as it is awake again, with no polling.
 *
 * The signal "changed" comes when the time has been set, or the time zone has changed. */
#define WEIR_TYPE_WALL_CLOCK (weir_wall_clock_get_type ())
G_DECLARE_FINAL_TYPE (WeirWallClock, weir_wall_clock, WEIR, WALL_CLOCK, WeirClock)

WeirClock *weir_wall_clock_new (void);

G_END_DECLS
