#pragma once

#include "weir-schedule.h"
#include "weir-settings.h"

G_BEGIN_DECLS

/* These functions join weir-schedule.h to a list's settings. */

/* Returns the list's own keys, which hold its schedule. */
GSettings *weir_schedule_get_keys (WeirSettings *settings);
WeirSchedule weir_schedule_read (WeirSettings *settings);
/* Makes the list update itself after each so many @seconds from now on. 0 means never. */
void weir_schedule_set_interval (WeirSettings *settings, int seconds);

/* Decides by the settings, the network and the local time zone. */
WeirScheduleDecision weir_schedule_decide_for (WeirSettings *settings, WeirDoing doing, gint64 now);
/* Returns a sentence that explains @hold, or NULL for WEIR_HOLD_NONE. */
char *weir_schedule_describe_hold (WeirSettings *settings, WeirHold hold);

G_END_DECLS
