#include "config.h"

#include "weir-schedule-keys.h"

#include <glib/gi18n-lib.h>

GSettings *
weir_schedule_get_keys (WeirSettings *settings)
{
  return weir_settings_get_keys_with (settings, "update-every");
}

WeirSchedule
weir_schedule_read (WeirSettings *settings)
{
  GSettings *keys = weir_schedule_get_keys (settings);

  return (WeirSchedule){ .every = g_settings_get_int (keys, "update-every"),
                         .minute = g_settings_get_int (keys, "update-minute"),
                         .weekday = g_settings_get_int (keys, "update-weekday") };
}

void
weir_schedule_set_interval (WeirSettings *settings, int seconds)
{
  GSettings *keys = weir_schedule_get_keys (settings);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  if (seconds == WEIR_SCHEDULE_DAILY || seconds == WEIR_SCHEDULE_WEEKLY)
    {
      g_settings_set_int (keys, "update-minute",
                          g_date_time_get_hour (now) * 60 + g_date_time_get_minute (now));
      g_settings_set_int (keys, "update-weekday", g_date_time_get_day_of_week (now));
    }
  g_settings_set_int (keys, "update-every", seconds);
}

WeirScheduleDecision
weir_schedule_decide_for (WeirSettings *settings, WeirDoing doing, gint64 now)
{
  GSettings *shared = weir_settings_get_keys (settings);
  g_autoptr (GTimeZone) zone = g_time_zone_new_local ();
  WeirScheduleFacts facts = {
    .schedule = weir_schedule_read (settings),
    .last = g_settings_get_int64 (weir_schedule_get_keys (settings), "update-counted-from"),
    .is_metered = g_network_monitor_get_network_metered (g_network_monitor_get_default ()) &&
                  !g_settings_get_boolean (shared, "allow-metered"),
    .doing = doing,
  };

  if (g_settings_get_boolean (shared, "keep-to-hours"))
    {
      facts.hours_from = g_settings_get_int (shared, "hours-from");
      facts.hours_until = g_settings_get_int (shared, "hours-until");
    }
  return weir_schedule_decide (&facts, now, zone);
}

char *
weir_schedule_describe_hold (WeirSettings *settings, WeirHold hold)
{
  int from = g_settings_get_int (weir_settings_get_keys (settings), "hours-from");

  if (hold == WEIR_HOLD_HOURS)
    /* Translators: an hour and a minute, as in 22:00. */
    return g_strdup_printf (_ ("Downloads wait until %02d:%02d, as set in Preferences."), from / 60,
                            from % 60);
  if (hold == WEIR_HOLD_METERED)
    return g_strdup (_ ("The update waits while the network is metered."));
  return NULL;
}
