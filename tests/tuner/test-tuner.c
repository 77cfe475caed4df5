#include "weir-simulation.h"

#define SEEDS 10
#define ENDLESS (G_MAXUINT / 2)

/* A server and what the tuner must make of it. A bound of 0 is not checked. */
typedef struct
{
  const char *name;
  WeirTunerMode mode;
  guint ceiling;
  Server server;
  double seconds;
  guint lowest_settled;
  guint highest_settled;
  guint most_rests;
  guint most_changes;
  WeirTunerChange reason; /* It must be given at least once. */
} Case;

static const Case cases[] = {
  { "obey/lands-on-the-servers-limit",
    WEIR_TUNER_OBEY,
    50,
    { .most = 10 },
    3,
    10,
    10,
    1,
    1,
    WEIR_TUNER_REFUSALS },
  { "obey/slow-refusals",
    WEIR_TUNER_OBEY,
    50,
    { .most = 10, .refusal_time = 0.1 },
    3,
    10,
    10,
    1,
    1 },
  { "obey/probes-rarely", WEIR_TUNER_OBEY, 50, { .most = 10 }, 600, 10, 10, 6 },
  { "obey/one-at-a-time", WEIR_TUNER_OBEY, 6, { .most = 1 }, 60, 1, 1, 3 },
  { "obey/limit-is-raised",
    WEIR_TUNER_OBEY,
    30,
    { .most = 5, .change_time = 5, .change = 10 },
    45,
    30,
    30,
    1,
    0,
    WEIR_TUNER_PROBING },
  { "obey/limit-is-halved",
    WEIR_TUNER_OBEY,
    50,
    { .most = 20, .change_time = 5, .change = 0.5 },
    12,
    10,
    10,
    3 },
  { "obey/limit-on-the-rate", WEIR_TUNER_OBEY, 50, { .rate = 65, .burst = 65 }, 120, 4, 7, 16 },
  { "obey/recovers-from-outage", WEIR_TUNER_OBEY, 6, { .down_until = 5 }, 12, 6, 6 },
  { "obey/refusals-by-chance", WEIR_TUNER_OBEY, 16, { .flakiness = 0.05 }, 90, 12, 16 },
  { "obey/ignores-time-outs", WEIR_TUNER_OBEY, 20, { .most = 5, .hangs = TRUE }, 30, 20, 20 },
  { "obey/ignores-throughput", WEIR_TUNER_OBEY, 20, { .workers = 2, .thrashing = 1 }, 30, 20, 20 },
  { "seek/keeps-under-the-ceiling", WEIR_TUNER_SEEK, 3, { 0 }, 30, 3, 3 },
  { "seek/high-ceiling", WEIR_TUNER_SEEK, 64, { 0 }, 5, 64, 64, 0, 0, WEIR_TUNER_RISING },
  { "seek/one-is-enough", WEIR_TUNER_SEEK, 32, { .workers = 1 }, 60, 1, 2 },
  { "seek/grows-quiet",
    WEIR_TUNER_SEEK,
    32,
    { .workers = 10 },
    600,
    9,
    14,
    0,
    90,
    WEIR_TUNER_NO_GAIN },
  { "seek/remembers-refusal",
    WEIR_TUNER_SEEK,
    32,
    { .most = 10 },
    600,
    10,
    10,
    6,
    0,
    WEIR_TUNER_REFUSALS },
  { "seek/capacity-falls",
    WEIR_TUNER_SEEK,
    32,
    { .workers = 24, .thrashing = 1, .change_time = 60, .change = 0.25 },
    120,
    5,
    7,
    0,
    0,
    WEIR_TUNER_SLOWER },
  { "seek/capacity-rises",
    WEIR_TUNER_SEEK,
    32,
    { .workers = 5, .change_time = 20, .change = 4 },
    90,
    18,
    32 },
  { "seek/extra-requests-hang",
    WEIR_TUNER_SEEK,
    32,
    { .most = 10, .hangs = TRUE },
    90,
    8,
    16,
    0,
    0,
    WEIR_TUNER_TIME_OUTS },
  { "seek/refusals-by-chance", WEIR_TUNER_SEEK, 32, { .flakiness = 0.01 }, 120, 16, 32 },
  { "seek/before-any-file-ends", WEIR_TUNER_SEEK, 32, { .size = 1e6, .link = 12 }, 10, 11, 24 },
};

static void
assert_at_most (guint value, guint bound)
{
  if (bound > 0)
    g_assert_cmpuint (value, <=, bound);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  Server server = test->server;

  server.latency = 0.1;
  server.jitter = 0.2;
  server.wobble = 0.03;
  for (guint seed = 1; seed <= SEEDS; seed++)
    {
      g_autoptr (WeirTuner) tuner = weir_tuner_new (test->mode, test->ceiling, 0);
      Result result = simulate (&server, ENDLESS, tuner, 0, test->seconds, seed);

      g_test_message ("Seed %u: settled at %u after %u changes and %u rests", seed, result.settled,
                      result.changes, result.rests);
      g_assert_cmpuint (result.settled, >=, test->lowest_settled);
      assert_at_most (result.settled, test->highest_settled);
      assert_at_most (result.highest, test->ceiling);
      assert_at_most (result.rests, test->most_rests);
      assert_at_most (result.changes, test->most_changes);
      g_assert_true (test->reason == WEIR_TUNER_UNCHANGED || result.reasons & 1U << test->reason);
    }
}

/* Starts @count requests together and ends them 100 ms later, the first @refused with refusals. */
static void
play_round (WeirTuner *tuner, gint64 *now, guint count, guint refused, WeirTunerEnding refusal)
{
  g_autofree WeirTunerTicket *tickets = g_new (WeirTunerTicket, count);

  *now += G_TIME_SPAN_MILLISECOND;
  for (guint i = 0; i < count; i++)
    tickets[i] = weir_tuner_start (tuner, *now);
  *now += 100 * G_TIME_SPAN_MILLISECOND;
  for (guint i = 0; i < count; i++)
    {
      weir_tuner_end (tuner, tickets[i], i < refused ? refusal : WEIR_TUNER_SERVED, *now);
      weir_tuner_update (tuner, *now);
    }
}

static void
serve_round (WeirTuner *tuner, gint64 *now, guint count)
{
  play_round (tuner, now, count, 0, WEIR_TUNER_REFUSED);
}

static void
test_unused_limit_stays (void)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_SEEK, 32, 0);
  guint first = weir_tuner_get_limit (tuner);
  gint64 now = 0;

  for (guint i = 0; i < 1000; i++)
    {
      serve_round (tuner, &now, 1);
      g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, first);
    }
  for (guint i = 0; i < 30; i++)
    serve_round (tuner, &now, weir_tuner_get_limit (tuner));
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 32);
}

static void
test_lone_refusal_is_no_crowd (void)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_OBEY, 6, 0);
  gint64 now = 0;

  for (guint i = 0; i < 5; i++)
    play_round (tuner, &now, 1, 1, WEIR_TUNER_REFUSED);
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 6);
}

static void
test_smaller_crowd_is_not_blamed (void)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_OBEY, 20, 0);
  gint64 now = 0;

  for (guint i = 0; i < 5; i++)
    {
      serve_round (tuner, &now, 20);
      play_round (tuner, &now, 3, 1, WEIR_TUNER_REFUSED);
    }
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 20);
}

static void
test_refused_again (void)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_OBEY, 50, 0);
  gint64 now = 0;

  play_round (tuner, &now, 50, 35, WEIR_TUNER_REFUSED);
  play_round (tuner, &now, 15, 5, WEIR_TUNER_REFUSED_AGAIN);
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 10);

  serve_round (tuner, &now, 10);
  for (guint i = 0; i < 5; i++)
    play_round (tuner, &now, 10, 1, WEIR_TUNER_REFUSED_AGAIN);
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 10);
}

static void
test_configure_keeps_refusals (void)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_OBEY, 50, 0);
  gint64 now = 0;

  play_round (tuner, &now, 50, 40, WEIR_TUNER_REFUSED);
  weir_tuner_configure (tuner, WEIR_TUNER_OBEY, 3, now);
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 3);
  weir_tuner_configure (tuner, WEIR_TUNER_OBEY, 100, now);
  g_assert_cmpuint (weir_tuner_get_limit (tuner), ==, 10);

  weir_tuner_configure (tuner, WEIR_TUNER_SEEK, 32, now);
  for (guint i = 0; i < 30; i++)
    {
      serve_round (tuner, &now, weir_tuner_get_limit (tuner));
      g_assert_cmpuint (weir_tuner_get_limit (tuner), <=, 10);
    }
}

static guint
start_from (guint limit, GTimeSpan age)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_SEEK, 32, 0);

  weir_tuner_start_from (tuner, (WeirFinding){ limit, TRUE }, age, 0);
  return weir_tuner_get_limit (tuner);
}

static void
test_findings_age (void)
{
  g_assert_cmpuint (start_from (27, G_TIME_SPAN_HOUR), ==, 27);
  g_assert_cmpuint (start_from (27, 7 * G_TIME_SPAN_DAY), ==, 9);
  g_assert_cmpuint (start_from (27, 59 * G_TIME_SPAN_DAY), ==, 3);
  g_assert_cmpuint (start_from (27, -G_TIME_SPAN_DAY), ==, 27);
  g_assert_cmpuint (start_from (1, G_TIME_SPAN_HOUR), ==, 1);
  g_assert_cmpuint (start_from (200, 0), ==, 32);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/tuner/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/tuner/unused-limit-stays", test_unused_limit_stays);
  g_test_add_func ("/tuner/lone-refusal-is-no-crowd", test_lone_refusal_is_no_crowd);
  g_test_add_func ("/tuner/smaller-crowd-is-not-blamed", test_smaller_crowd_is_not_blamed);
  g_test_add_func ("/tuner/findings-age", test_findings_age);
  g_test_add_func ("/tuner/refused-again", test_refused_again);
  g_test_add_func ("/tuner/configure-keeps-refusals", test_configure_keeps_refusals);
  return g_test_run ();
}
