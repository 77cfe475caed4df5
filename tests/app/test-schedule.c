/* When a list updates itself, and when its downloads wait. */

#include "weir-fake-clock.h"
#include "weir-schedule.h"
#include "weir-wall-clock.h"

/* In 2027, summer time begins on 28 March at 02:00, and ends on 31 October at 03:00. The rule is
 * spelled out, so that the test needs no database of time zones. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"
#define AT(hour, minute) ((hour) *60 + (minute))
#define HOURLY WEIR_SCHEDULE_HOURLY
#define DAILY WEIR_SCHEDULE_DAILY
#define WEEKLY WEIR_SCHEDULE_WEEKLY

/* Reads a time in 2027, such as "03-28T02:30+01". NULL is no time. */
static gint64
parse (const char *text)
{
  g_autofree char *whole =
      text != NULL ? g_strdup_printf ("2027-%.11s:00%s", text, text + 11) : NULL;
  g_autoptr (GDateTime) time = whole != NULL ? g_date_time_new_from_iso8601 (whole, NULL) : NULL;

  g_assert_true (text == NULL || time != NULL);
  return time != NULL ? g_date_time_to_unix (time) : WEIR_SCHEDULE_NO_TIME;
}

static void
test_due (void)
{
  static const struct
  {
    WeirSchedule schedule;
    const char *last, *now, *due, *zone;
  } rows[] = {
    { { 0 }, "01-04T12:00+01", "02-04T12:00+01", NULL },
    { { HOURLY }, "01-04T12:10+01", "01-04T12:30+01", "01-04T13:10+01" },
    { { HOURLY }, "01-04T12:10+01", "01-09T12:30+01", "01-04T13:10+01" },
    { { HOURLY }, "03-28T01:30+01", "03-28T01:40+01", "03-28T03:30+02" },
    { { HOURLY }, "10-31T02:30+02", "10-31T02:40+02", "10-31T02:30+01" },
    { { 5 }, "01-04T12:10+01", "01-04T12:10+01", "01-04T12:11+01" },
    { { DAILY, AT (2, 0) }, "01-04T01:59+01", "01-04T01:59+01", "01-04T02:00+01" },
    { { DAILY, AT (2, 0) }, "01-04T02:00+01", "01-04T02:00+01", "01-05T02:00+01" },
    { { DAILY, AT (0, 0) }, "02-28T23:59+01", "02-28T23:59+01", "03-01T00:00+01" },
    { { DAILY, AT (12, 0) }, "03-27T12:00+01", "03-27T13:00+01", "03-28T12:00+02" },
    { { DAILY, AT (2, 30) }, "03-27T02:30+01", "03-27T13:00+01", "03-28T03:00+02" },
    { { DAILY, AT (2, 30) }, "10-30T02:30+02", "10-30T13:00+02", "10-31T02:30+01" },
    { { WEEKLY, AT (2, 0), G_DATE_MONDAY }, "01-04T02:00+01", "01-04T03:00+01", "01-11T02:00+01" },
    { { WEEKLY, AT (9, 0), G_DATE_SUNDAY }, "03-22T09:00+01", "03-22T09:00+01", "03-28T09:00+02" },
    /* The user has flown east. */
    { { DAILY, AT (2, 0) }, "01-04T02:00+01", "01-04T12:00+01", "01-05T02:00+09", "+09" },
    /* The clock has been set back, first by a little and then by months. */
    { { DAILY, AT (2, 0) }, "01-04T02:01+01", "01-04T01:50+01", "01-05T02:00+01" },
    { { DAILY, AT (2, 0) }, "09-04T02:00+02", "01-04T12:00+01", "01-04T12:00+01" },
    { { HOURLY }, NULL, "01-04T12:00+01", "01-04T12:00+01" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (GTimeZone) zone =
          g_time_zone_new_identifier (rows[i].zone != NULL ? rows[i].zone : BERLIN);
      WeirScheduleFacts facts = { .schedule = rows[i].schedule, .last = parse (rows[i].last) };
      gint64 now = parse (rows[i].now);
      WeirScheduleDecision decision = weir_schedule_decide (&facts, now, zone);

      g_test_message ("row %zu", i);
      g_assert_cmpint (decision.due, ==, parse (rows[i].due));
      g_assert_cmpint (decision.starts, ==, decision.due <= now);
      g_assert_cmpint (decision.wake, ==, decision.starts ? WEIR_SCHEDULE_NO_TIME : decision.due);
    }
}

/* In each row, an update is overdue. */
static void
test_holds (void)
{
  static const struct
  {
    WeirDoing doing;
    int from, until;
    gboolean is_metered;
    const char *now, *wake;
    WeirHold hold;
    gboolean starts;
  } rows[] = {
    { WEIR_DOING_NOTHING, AT (22, 0), AT (6, 0), FALSE, "01-04T21:59+01", "01-04T22:00+01",
      WEIR_HOLD_HOURS },
    { WEIR_DOING_NOTHING, AT (22, 0), AT (6, 0), FALSE, "01-04T22:00+01", "01-05T06:00+01",
      WEIR_HOLD_NONE, TRUE },
    { WEIR_DOING_DOWNLOADS, AT (22, 0), AT (6, 0), FALSE, "01-05T05:59+01", "01-05T06:00+01" },
    { WEIR_DOING_DOWNLOADS, AT (22, 0), AT (6, 0), FALSE, "01-05T06:00+01", "01-05T22:00+01",
      WEIR_HOLD_HOURS },
    { WEIR_DOING_DOWNLOADS, AT (9, 0), AT (17, 0), FALSE, "01-05T12:00+01", "01-05T17:00+01" },
    { WEIR_DOING_DOWNLOADS, AT (9, 0), AT (9, 0), FALSE, "01-05T03:00+01" },
    { WEIR_DOING_DOWNLOADS, AT (22, 0), AT (6, 0), FALSE, "03-27T23:00+01", "03-28T06:00+02" },
    { WEIR_DOING_DOWNLOADS, AT (22, 0), AT (2, 30), FALSE, "10-31T02:45+02", "10-31T02:30+01" },
    { WEIR_DOING_DOWNLOADS, AT (2, 10), AT (2, 50), FALSE, "03-27T12:00+01", "03-28T03:00+02",
      WEIR_HOLD_HOURS },
    { WEIR_DOING_DOWNLOADS, AT (2, 50), AT (2, 10), FALSE, "03-27T12:00+01", "03-28T03:00+02" },
    { WEIR_DOING_NOTHING, 0, 0, TRUE, "01-04T12:00+01", NULL, WEIR_HOLD_METERED },
    { WEIR_DOING_SCHEDULED_UPDATE, 0, 0, TRUE, "01-04T12:00+01", NULL, WEIR_HOLD_METERED },
    { WEIR_DOING_SCHEDULED_UPDATE, 0, 0, FALSE, "01-04T12:00+01" },
    { WEIR_DOING_DOWNLOADS, 0, 0, TRUE, "01-04T12:00+01" },
    { WEIR_DOING_OTHER_WORK, AT (22, 0), AT (6, 0), TRUE, "01-04T12:00+01" },
  };
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier (BERLIN);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      WeirScheduleFacts facts = { .schedule.every = HOURLY,
                                  .last = 1,
                                  .hours_from = rows[i].from,
                                  .hours_until = rows[i].until,
                                  .is_metered = rows[i].is_metered,
                                  .doing = rows[i].doing };
      WeirScheduleDecision decision = weir_schedule_decide (&facts, parse (rows[i].now), zone);

      g_test_message ("row %zu", i);
      g_assert_cmpint (decision.hold, ==, rows[i].hold);
      g_assert_cmpint (decision.starts, ==, rows[i].starts);
      g_assert_cmpint (decision.wake, ==, parse (rows[i].wake));
    }
}

/* A list whose updates take no time, and which is reviewed only when its alarm rings. */
typedef struct
{
  WeirScheduleFacts facts;
  WeirClock *clock; /* (unowned) */
  GTimeZone *zone;  /* (unowned) */
  WeirAlarm *alarm; /* (owned) */
  GString *wakes;   /* (unowned) Each wake adds its time, and "!" if it starts an update. */
} List;

static void
review (gpointer data)
{
  List *list = data;
  gint64 now = weir_clock_get_time (list->clock) / G_USEC_PER_SEC;
  WeirScheduleDecision decision = weir_schedule_decide (&list->facts, now, list->zone);
  g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (now);
  g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, list->zone);
  g_autofree char *time = g_date_time_format (local, "%dT%H:%M%:::z");

  g_string_append_printf (list->wakes, " %s%s", time, decision.starts ? "!" : "");
  if (decision.starts)
    {
      list->facts.last = now;
      decision = weir_schedule_decide (&list->facts, now, list->zone);
    }
  weir_alarm_set (list->alarm, decision.wake * G_USEC_PER_SEC);
}

static void
test_days (void)
{
  static const struct
  {
    WeirScheduleFacts facts;
    const char *set_at;
    int hours_asleep, hours_awake;
    const char *wakes;
  } rows[] = {
    { { { DAILY, AT (2, 30) } },
      "03-26T12:00+01",
      0,
      72,
      " 26T12:00+01 27T02:30+01! 28T03:00+02! 29T02:30+02!" },
    { { { DAILY, AT (2, 30) } },
      "10-29T12:00+02",
      0,
      72,
      " 29T12:00+02 30T02:30+02! 31T02:30+01! 01T02:30+01!" },
    { { { HOURLY } },
      "03-28T00:30+01",
      0,
      3,
      " 28T00:30+01 28T01:30+01! 28T03:30+02! 28T04:30+02!" },
    { { { HOURLY } },
      "10-31T01:30+02",
      0,
      3,
      " 31T01:30+02 31T02:30+02! 31T02:30+01! 31T03:30+01!" },
    { { { WEEKLY, AT (2, 0), G_DATE_SUNDAY } },
      "03-20T12:00+01",
      0,
      24 * 15,
      " 20T12:00+01 21T02:00+01! 28T03:00+02! 04T02:00+02!" },
    /* Five nights are missed, and made up once. */
    { { { DAILY, AT (2, 0) } },
      "03-25T12:00+01",
      24 * 5,
      24,
      " 25T12:00+01 30T13:00+02! 31T02:00+02!" },
    { { { DAILY, AT (2, 0) }, .hours_from = AT (22, 0), .hours_until = AT (6, 0) },
      "10-29T12:00+02",
      48,
      24,
      " 29T12:00+02 31T11:00+01 31T22:00+01! 01T02:00+01!" },
  };
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier (BERLIN);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (WeirFakeClock) clock = weir_fake_clock_new ();
      g_autoptr (GString) wakes = g_string_new (NULL);
      List list = {
        .facts = rows[i].facts, .clock = WEIR_CLOCK (clock), .zone = zone, .wakes = wakes
      };

      list.facts.last = parse (rows[i].set_at);
      list.alarm = weir_alarm_new (list.clock, review, &list);
      weir_fake_clock_jump (clock, list.facts.last * G_USEC_PER_SEC);
      review (&list);
      weir_fake_clock_jump (clock, rows[i].hours_asleep * G_TIME_SPAN_HOUR);
      weir_fake_clock_advance (clock, rows[i].hours_awake * G_TIME_SPAN_HOUR);
      g_assert_cmpstr (wakes->str, ==, rows[i].wakes);
      weir_alarm_free (list.alarm);
    }
}

static void
test_news (void)
{
  static const WeirSummary quiet = { .is_complete = TRUE,
                                     .findings.changes.of[WEIR_FILE_OUTCOME_EDITED] = 1 };
  static const WeirSummary fetched = { .is_complete = TRUE, .completed = 1 };
  static const WeirSummary gone = { .is_complete = TRUE,
                                    .findings.changes.of[WEIR_FILE_OUTCOME_GONE] = 2 };
  static const WeirSummary failed = { .failed = 1 };
  static const WeirSummary worse = { .failed = 2 };
  static const WeirSummary conflict = { .failed = 1,
                                        .findings.changes.of[WEIR_FILE_OUTCOME_CONFLICT] = 1 };
  static const struct
  {
    const WeirSummary *before, *summary;
    gboolean has_news;
  } rows[] = {
    { NULL, &quiet, FALSE },         { &fetched, &quiet, FALSE },  { &failed, &quiet, FALSE },
    { NULL, &fetched, TRUE },        { &fetched, &fetched, TRUE }, { &quiet, &gone, TRUE },
    { &gone, &gone, FALSE },         { NULL, &failed, TRUE },      { &quiet, &failed, TRUE },
    { &failed, &failed, FALSE },     { &failed, &worse, TRUE },    { &failed, &conflict, TRUE },
    { &conflict, &conflict, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_test_message ("row %zu", i);
      g_assert_cmpint (weir_schedule_has_news (rows[i].summary, rows[i].before), ==,
                       rows[i].has_news);
    }
}

static void
note_time (gpointer time)
{
  *(gint64 *) time = g_get_real_time ();
}

static void
test_wall_clock (void)
{
  g_autoptr (WeirClock) clock = weir_wall_clock_new ();
  gint64 times[] = { 0, g_get_real_time () + 50 * G_TIME_SPAN_MILLISECOND };

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      gint64 rang_at = 0;
      WeirAlarm *alarm = weir_alarm_new (clock, note_time, &rang_at);

      weir_alarm_set (alarm, times[i]);
      while (rang_at == 0)
        g_main_context_iteration (NULL, TRUE);
      g_assert_cmpint (rang_at, >=, times[i]);
      g_assert_false (g_main_context_pending (NULL));
      weir_alarm_free (alarm);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/schedule/due", test_due);
  g_test_add_func ("/schedule/holds", test_holds);
  g_test_add_func ("/schedule/days", test_days);
  g_test_add_func ("/schedule/news", test_news);
  g_test_add_func ("/schedule/wall-clock", test_wall_clock);
  return g_test_run ();
}
