#include "weir-host-health.h"

#include "weir-error.h"

#define SECOND G_TIME_SPAN_SECOND
#define NEVER 0

/* One new URL after another fails in the same way. */
static const struct
{
  WeirError code;
  guint retries;
  gint64 retry_after;
  gint64 interval;
  gint64 first_rest;
  guint given_up_at;
} cases[] = {
  { WEIR_ERROR_UNREACHABLE, 3, -1, SECOND, SECOND / 2, 4 },
  { WEIR_ERROR_UNREACHABLE, 0, -1, 10 * SECOND, -1, 32 },
  { WEIR_ERROR_TEMPORARY, 3, -1, 10 * SECOND, -1, 32 },
  { WEIR_ERROR_TEMPORARY, 3, -1, SECOND, -1, 61 },
  { WEIR_ERROR_REFUSED, 3, -1, SECOND, SECOND / 2, NEVER },
  { WEIR_ERROR_REFUSED, 3, 90 * SECOND, 90 * SECOND, 90 * SECOND, NEVER },
  { WEIR_ERROR_REFUSED, 3, 9 * G_TIME_SPAN_DAY, G_TIME_SPAN_DAY, G_TIME_SPAN_DAY, NEVER },
};

static WeirHostCure
fail (WeirHostHealth *health, gsize i, gint64 now)
{
  GError error = { WEIR_ERROR, cases[i].code };
  WeirHostFault fault = { &error, cases[i].retry_after, now, 0, cases[i].retries };

  return weir_host_health_note_fault (health, &fault, now, 0);
}

static void
test_failures_in_a_row (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirHostHealth health = { 0 };
      guint given_up_at = NEVER;

      g_assert_cmpint (fail (&health, i, cases[i].interval).rest, ==, cases[i].first_rest);
      for (guint n = 2; n < 1000 && given_up_at == NEVER; n++)
        if (fail (&health, i, n * cases[i].interval).give_up)
          given_up_at = n;
      g_assert_cmpuint (given_up_at, ==, cases[i].given_up_at);
    }
}

static void
test_requests_that_were_out_are_one_round (void)
{
  GError error = { WEIR_ERROR, WEIR_ERROR_UNREACHABLE };
  WeirHostFault fault = { &error, -1, SECOND, 0, 1 };
  WeirHostHealth health = { 0 };

  for (int i = 0; i < 20; i++)
    g_assert_false (weir_host_health_note_fault (&health, &fault, 2 * SECOND + i, 0).give_up);
  g_assert_cmpuint (health.rounds, ==, 1);
}

static void
test_refusals_count_once_the_list_is_sampled (void)
{
  WeirHostHealth health = { .since = 1, .rounds = 6, .samples = 4 };

  g_assert_true (fail (&health, 4, SECOND).give_up);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/host-health/failures-in-a-row", test_failures_in_a_row);
  g_test_add_func ("/host-health/one-round", test_requests_that_were_out_are_one_round);
  g_test_add_func ("/host-health/sampled", test_refusals_count_once_the_list_is_sampled);
  return g_test_run ();
}
