#include "weir-pacing.h"

#define MS G_TIME_SPAN_MILLISECOND
#define SECOND G_TIME_SPAN_SECOND

static void
test_allowances (void)
{
  /* The first reply always came at second 1, with 9 requests left until second 61. */
  static const struct
  {
    WeirAllowance second_reply;
    gint64 started;
    gint64 asked_at;
    guint allowed;
  } cases[] = {
    { { 0, 0 }, 2 * SECOND, 3 * SECOND, 9 },             /* It says nothing. */
    { { 0, 59 * SECOND }, 2 * SECOND, 3 * SECOND, 0 },   /* The allowance is used up. */
    { { 0, 59 * SECOND }, 2 * SECOND, 61 * SECOND, 10 }, /* The allowance has been renewed. */
    { { 20, 59 * SECOND }, 0, 3 * SECOND, 9 },           /* An older reply has come late. */
    { { 5, 59 * SECOND }, 0, 3 * SECOND, 5 },
    { { 20, 59 * SECOND }, 2 * SECOND, 3 * SECOND, 20 },
  };

  g_assert_cmpuint (weir_pacing_get_allowance (&(WeirPacing){ 0 }, SECOND), ==, G_MAXUINT);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirPacing pacing = { 0 };

      weir_pacing_note_allowance (&pacing, (WeirAllowance){ 9, 60 * SECOND }, 0, SECOND);
      weir_pacing_note_allowance (&pacing, cases[i].second_reply, cases[i].started, 2 * SECOND);
      g_assert_cmpuint (weir_pacing_get_allowance (&pacing, cases[i].asked_at), ==,
                        cases[i].allowed);
    }
}

static void
test_spacing_after_a_refusal (void)
{
  static const struct
  {
    double spacing;
    guint served;
    gint64 cost;
    double after;
  } cases[] = {
    { 0, 0, SECOND, 0 }, /* Nothing was served since the last refusal, so this is the same one. */
    { 0, 10, SECOND, 2 * MS },
    { 10 * MS, 2, SECOND, 30 * MS },
    { 10 * MS, 10, SECOND, 15 * MS },
    { 10 * MS, 100, SECOND, 11 * MS },
    { 10 * MS, 10, 20 * MS, 10 * MS }, /* The rests cost less than wider spacing would. */
    { 9 * SECOND, 2, 1000 * SECOND, 10 * SECOND },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirPacing pacing = { .spacing = cases[i].spacing,
                            .served = cases[i].served,
                            .file_served = TRUE,
                            .cost = cases[i].cost };

      weir_pacing_note_refusal (&pacing, SECOND);
      g_assert_cmpfloat_with_epsilon (pacing.spacing, cases[i].after, 1);
    }
}

static void
test_spacing_shrinks_while_nothing_is_refused (void)
{
  WeirPacing pacing = { .spacing = SECOND };

  for (guint served = 1; served <= 2000; served++)
    {
      weir_pacing_note_served (&pacing, FALSE, served);
      if (served == 100)
        g_assert_cmpfloat (pacing.spacing, >, 0.97 * SECOND);
      if (served == 1000)
        g_assert_cmpfloat (pacing.spacing, <, 0.1 * SECOND);
    }
  g_assert_cmpfloat (pacing.spacing, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pacing/allowances", test_allowances);
  g_test_add_func ("/pacing/spacing-grows", test_spacing_after_a_refusal);
  g_test_add_func ("/pacing/spacing-shrinks", test_spacing_shrinks_while_nothing_is_refused);
  return g_test_run ();
}
