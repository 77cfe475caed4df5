#include "weir-speed-history.h"

typedef struct
{
  WeirSpeedHistory *history;
  gint64 now;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->history = weir_speed_history_new ();
  fixture->now = G_TIME_SPAN_DAY;
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  weir_speed_history_free (fixture->history);
}

/* Reports ten times a second, as the engine does. Returns how many points that made. */
static guint
feed (Fixture *fixture, WeirRunState state, int seconds, double speed, guint limit)
{
  WeirProgress progress = { .state = state, .speed = speed, .limit = limit };
  guint points = 0;

  for (int i = 0; i < 10 * seconds; i++)
    {
      fixture->now += 100 * G_TIME_SPAN_MILLISECOND;
      points += weir_speed_history_add (fixture->history, &progress, fixture->now);
    }
  return points;
}

static void
assert_text (Fixture *fixture, const char *expected)
{
  g_autofree char *text = weir_speed_history_describe (fixture->history);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_round_scale (Fixture *fixture, gconstpointer data)
{
  WeirScale scale;

  feed (fixture, WEIR_RUN_RUNNING, 5, 24e6, 6);
  scale = weir_speed_history_get_scale (fixture->history);
  g_assert_cmpfloat (scale.speed, ==, 40e6);
  g_assert_cmpuint (scale.limit, ==, 8);
  g_assert_cmpfloat (scale.start, ==, 0);
  g_assert_cmpfloat (scale.end, ==, 30);
}

static void
test_first_instant (Fixture *fixture, gconstpointer data)
{
  WeirProgress burst = { .state = WEIR_RUN_RUNNING, .speed = 900e6, .limit = 6 };

  weir_speed_history_add (fixture->history, &burst, fixture->now);
  feed (fixture, WEIR_RUN_RUNNING, 5, 1.5e6, 6);
  g_assert_cmpfloat (weir_speed_history_get_scale (fixture->history).speed, ==, 2e6);
}

static void
test_everything_fits (Fixture *fixture, gconstpointer data)
{
  for (guint limit = 0; limit <= 256; limit++)
    {
      double speed = limit * limit * limit * 1000.0;
      WeirScale scale;

      feed (fixture, WEIR_RUN_RUNNING, 1, speed, limit);
      scale = weir_speed_history_get_scale (fixture->history);
      g_assert_cmpfloat (scale.speed, >, speed);
      g_assert_cmpfloat (scale.speed, <=, MAX (2.2 * speed, 10000));
      g_assert_cmpuint (scale.limit, >, limit);
      g_assert_cmpuint (scale.limit % 2, ==, 0);
    }
}

static void
test_old_points_go (Fixture *fixture, gconstpointer data)
{
  WeirScale scale;

  feed (fixture, WEIR_RUN_RUNNING, 10, 900e6, 100);
  feed (fixture, WEIR_RUN_RUNNING, 3590, 1.5e6, 3);
  scale = weir_speed_history_get_scale (fixture->history);
  g_assert_cmpfloat (scale.speed, ==, 2e6);
  g_assert_cmpuint (scale.limit, ==, 4);
  g_assert_cmpfloat_with_epsilon (scale.start, 3480, 0.5);
  g_assert_cmpfloat_with_epsilon (scale.end, 3600, 0.5);
  g_assert_cmpuint (fixture->history->points->len, <, 500);
}

static void
test_still_unless_running (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpuint (feed (fixture, WEIR_RUN_IDLE, 5, 0, 6), ==, 0);
  g_assert_cmpuint (feed (fixture, WEIR_RUN_RUNNING, 20, 1e6, 6), >, 0);
  g_assert_cmpuint (feed (fixture, WEIR_RUN_PAUSED, 600, 0, 6), ==, 0);
  feed (fixture, WEIR_RUN_RUNNING, 20, 1e6, 6);
  g_assert_cmpfloat_with_epsilon (weir_speed_history_get_scale (fixture->history).end, 40, 0.5);
}

static void
test_text (Fixture *fixture, gconstpointer data)
{
  assert_text (fixture, "Nothing has been downloaded yet.");
  feed (fixture, WEIR_RUN_RUNNING, 5, 8e6, 8);
  feed (fixture, WEIR_RUN_RUNNING, 5, 7.5e6, 20);
  feed (fixture, WEIR_RUN_IDLE, 5, 0, 20);
  assert_text (fixture, "Latest: 7.5\u00a0MB/s with 20 at once. "
                        "Highest: 8.0\u00a0MB/s with 8 at once.");

  feed (fixture, WEIR_RUN_RUNNING, 1, 1e6, 1);
  assert_text (fixture, "Latest: 1.0\u00a0MB/s with 1 at once. "
                        "Highest: 1.0\u00a0MB/s with 1 at once.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/history/round-scale", Fixture, NULL, set_up, test_round_scale, tear_down);
  g_test_add ("/history/first-instant", Fixture, NULL, set_up, test_first_instant, tear_down);
  g_test_add ("/history/everything-fits", Fixture, NULL, set_up, test_everything_fits, tear_down);
  g_test_add ("/history/old-points-go", Fixture, NULL, set_up, test_old_points_go, tear_down);
  g_test_add ("/history/still-unless-running", Fixture, NULL, set_up, test_still_unless_running,
              tear_down);
  g_test_add ("/history/text", Fixture, NULL, set_up, test_text, tear_down);
  return g_test_run ();
}
