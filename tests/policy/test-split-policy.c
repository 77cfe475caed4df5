#include "weir-split-policy.h"

#define MIB (G_GINT64_CONSTANT (1) << 20)
#define TICK (100 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const char *name;
  WeirStretch stretches[2];
  WeirNewcomer newcomer;
  gint64 start; /* Both 0 if another connection is of no use. */
  gint64 end;
} Case;

static const Case cases[] = {
  { "half-for-an-equal", { { 0, 100 * MIB, MIB } }, { MIB, 0, G_MAXINT64 }, 50 * MIB, 100 * MIB },
  { "most-for-a-faster", { { 0, 80 * MIB, MIB } }, { 7 * MIB, 0, G_MAXINT64 }, 10 * MIB, 80 * MIB },
  { "only-its-share", { { 0, 100 * MIB, MIB } }, { MIB, 0, 10 * MIB }, 90 * MIB, 100 * MIB },
  { "helps-the-last-to-finish",
    { { 0, 50 * MIB, 10 * MIB }, { 60 * MIB, 80 * MIB, MIB } },
    { MIB, 0, G_MAXINT64 },
    70 * MIB,
    80 * MIB },
  { "a-gap-comes-first",
    { { 0, 50 * MIB, 1 }, { 60 * MIB, 61 * MIB, WEIR_NOT_BEING_FETCHED } },
    { MIB, 0, 10 * MIB },
    60 * MIB,
    61 * MIB },
  { "nearly-done", { { 0, MIB, 10 * MIB } }, { 10 * MIB, 0, G_MAXINT64 } },
  { "too-far-away", { { 0, 4 * MIB, MIB } }, { MIB, 2 * G_TIME_SPAN_SECOND, G_MAXINT64 } },
  { "a-stalled-end", { { 0, 1000, 0 } }, { MIB, 0, G_MAXINT64 }, 0, 1000 },
};

static void
test_choose (gconstpointer data)
{
  const Case *test = data;
  WeirStretch piece;
  gboolean is_of_use = weir_split_choose (test->stretches, 1 + (test->stretches[1].end > 0),
                                          &test->newcomer, &piece);

  g_assert_cmpint (is_of_use, ==, test->end > 0);
  if (!is_of_use)
    return;
  g_assert_cmpint (piece.start, ==, test->start);
  g_assert_cmpint (piece.end, ==, test->end);
}

/* The mean number of connections over ten minutes, on a link that this many fill. */
static double
run_trial (guint link)
{
  WeirSplitTrial trial = { 0 };
  gint64 received = 0;
  guint connections = 1;
  guint sum = 0;

  for (gint64 tick = 1; tick <= 6000; tick++)
    {
      received += MIN (connections, link) * MIB / 10;
      weir_split_trial_update (&trial, connections, received, tick * TICK);
      connections = MIN (weir_split_trial_get_most (&trial, G_MAXINT64), 16);
      sum += connections;
    }
  return sum / 6000.0;
}

static void
test_trial (void)
{
  g_assert_cmpfloat (run_trial (1), <, 1.1);
  g_assert_cmpfloat (run_trial (100), >, 15.9);
}

static void
test_cap_is_lifted_ever_later (void)
{
  WeirSplitCap cap = { 0 };

  weir_split_cap_lower (&cap, 2, 0);
  g_assert_cmpuint (weir_split_cap_get (&cap, G_TIME_SPAN_MINUTE - 1), ==, 2);
  g_assert_cmpuint (weir_split_cap_get (&cap, G_TIME_SPAN_MINUTE), ==, G_MAXUINT);
  weir_split_cap_lower (&cap, 0, G_TIME_SPAN_MINUTE);
  g_assert_cmpuint (weir_split_cap_get (&cap, 3 * G_TIME_SPAN_MINUTE - 1), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/split-policy/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_choose);
    }
  g_test_add_func ("/split-policy/trial", test_trial);
  g_test_add_func ("/split-policy/cap", test_cap_is_lifted_ever_later);
  return g_test_run ();
}
