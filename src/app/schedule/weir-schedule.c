#include "weir-schedule.h"

#define ANY_DAY 0

/* Returns the first time after @after at which the clocks of @zone show @minute on @weekday. Each
 * date has one such time: GLib moves a minute that summer time skips to the end of the gap, and
 * takes the second of a minute that comes twice. */
static gint64
find_next (gint64 after, int minute, int weekday, GTimeZone *zone)
{
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (after);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, zone);
  GDate date = { 0 };

  g_date_set_dmy (&date, g_date_time_get_day_of_month (local), g_date_time_get_month (local),
                  g_date_time_get_year (local));
  for (;; g_date_add_days (&date, 1))
    {
      g_autoptr (GDateTime) time =
          g_date_time_new (zone, g_date_get_year (&date), g_date_get_month (&date),
                           g_date_get_day (&date), minute / 60, minute % 60, 0);

      if (g_date_time_to_unix (time) > after &&
          (weekday == ANY_DAY || weekday == (int) g_date_get_weekday (&date)))
        return g_date_time_to_unix (time);
    }
}

/* Only the first time after the last update counts, so any number of missed ones is made up once.
 */
static gint64
find_due (const WeirSchedule *schedule, gint64 last, gint64 now, GTimeZone *zone)
{
  if (schedule->every == 0)
    return WEIR_SCHEDULE_NO_TIME;
  /* A last update far in the future was dated by a wrong clock, and says nothing. */
  if (last <= 0 || last > now + schedule->every)
    return now;
  if (schedule->every == WEIR_SCHEDULE_DAILY)
    return find_next (last, schedule->minute, ANY_DAY, zone);
  if (schedule->every == WEIR_SCHEDULE_WEEKLY)
    return find_next (last, schedule->minute, schedule->weekday, zone);
  return last + MAX (schedule->every, WEIR_SCHEDULE_SHORTEST);
}

/* Returns whether downloads may run at @now, and sets @change to when that answer changes. */
static gboolean
is_within_hours (const WeirScheduleFacts *facts, gint64 now, GTimeZone *zone, gint64 *change)
{
  gint64 opening;
  gint64 closing;

  *change = WEIR_SCHEDULE_NO_TIME;
  if (facts->hours_from == facts->hours_until)
    return TRUE;
  opening = find_next (now, facts->hours_from, ANY_DAY, zone);
  closing = find_next (now, facts->hours_until, ANY_DAY, zone);
  *change = MIN (opening, closing);
  /* The two times are equal if summer time skips them both. */
  return closing == opening ? facts->hours_until < facts->hours_from : closing < opening;
}

WeirScheduleDecision
weir_schedule_decide (const WeirScheduleFacts *facts, gint64 now, GTimeZone *zone)
{
  WeirScheduleDecision decision = { .due = find_due (&facts->schedule, facts->last, now, zone),
                                    .wake = WEIR_SCHEDULE_NO_TIME };

  if (facts->doing == WEIR_DOING_OTHER_WORK)
    return decision;
  if (facts->doing == WEIR_DOING_NOTHING && decision.due > now)
    decision.wake = decision.due;
  else if (!is_within_hours (facts, now, zone, &decision.wake))
    decision.hold = WEIR_HOLD_HOURS;
  else if (facts->is_metered && facts->doing != WEIR_DOING_DOWNLOADS)
    decision.hold = WEIR_HOLD_METERED;
  else
    decision.starts = facts->doing == WEIR_DOING_NOTHING;
  return decision;
}

gboolean
weir_schedule_has_news (const WeirSummary *summary, const WeirSummary *before)
{
  static const WeirSummary uneventful = { .is_complete = TRUE };
  const guint *found = summary->findings.changes.of;
  const WeirSummary *known = before != NULL ? before : &uneventful;

  if (summary->completed > 0 ||
      found[WEIR_FILE_OUTCOME_GONE] > known->findings.changes.of[WEIR_FILE_OUTCOME_GONE])
    return TRUE;
  return !summary->is_complete && (known->is_complete || summary->failed != known->failed ||
                                   found[WEIR_FILE_OUTCOME_CONFLICT] >
                                       known->findings.changes.of[WEIR_FILE_OUTCOME_CONFLICT]);
}
