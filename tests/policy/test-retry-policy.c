#include "weir-retry-policy.h"

#include "weir-error.h"

/* Each letter of .failures is an attempt: Temporary, Permanent, wrong Checksum, temporary with
 * Headway, Overtime with headway, or temporary after the User's pause. Each of .decisions is what
 * follows it: never (.), free, mirror, refetch or counted. */
static const struct
{
  guint retries;
  guint n_mirrors;
  const char *failures;
  const char *decisions;
} cases[] = {
  { 3, 0, "P", "." },           { 0, 0, "T", "." },     { 3, 0, "TTTT", "ccc." },
  { 1, 0, "HHHTHT", "fffcf." }, { 0, 0, "H", "." },     { 1, 0, "OO", "c." },
  { 0, 0, "UUT", "ff." },       { 3, 0, "CC", "r." },   { 3, 2, "PPP", "mm." },
  { 1, 1, "TPTP", "mcm." },     { 0, 1, "CCC", "mr." },
};

static void
test_sequences (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) decisions = g_string_new (NULL);
      WeirRetries retries = { 0 };
      gint64 reached = 0;

      for (const char *kind = cases[i].failures; *kind != '\0'; kind++)
        {
          GError error = { WEIR_ERROR, *kind == 'P'   ? WEIR_ERROR_FAILED
                                       : *kind == 'C' ? WEIR_ERROR_CHECKSUM
                                                      : WEIR_ERROR_TEMPORARY };
          WeirFailure failure = { &error,
                                  .retry_after = -1,
                                  .overtime = *kind == 'O',
                                  .paused = *kind == 'U',
                                  .n_mirrors = cases[i].n_mirrors,
                                  .retries = cases[i].retries };

          reached += *kind == 'H' || *kind == 'O';
          failure.reached = reached;
          g_string_append_c (decisions, ".fmrc"[weir_retry_decide (&retries, &failure, 0).kind]);
        }
      g_assert_cmpstr (decisions->str, ==, cases[i].decisions);
    }
}

static void
test_unnamed_wait (void)
{
  static const gint64 seconds[] = { 1, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600 };
  GError error = { WEIR_ERROR, WEIR_ERROR_NOT_READY };
  WeirFailure failure = { &error, .retry_after = -1, .patience = 2000 * G_TIME_SPAN_SECOND };
  WeirRetries retries = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (seconds); i++)
    g_assert_cmpint (weir_retry_decide (&retries, &failure, 0).wait, ==,
                     seconds[i] * G_TIME_SPAN_SECOND);
  g_assert_cmpint (weir_retry_decide (&retries, &failure, 0).kind, ==, WEIR_RETRY_NEVER);
}

static void
test_back_off (void)
{
  static const gint64 milliseconds[][3] = {
    { 1, 500, 1000 },    { 2, 1000, 2000 },      { 5, 8000, 16000 },
    { 6, 15000, 30000 }, { 1000, 15000, 30000 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (milliseconds); i++)
    for (int chance = 0; chance <= 1; chance++)
      g_assert_cmpint (weir_back_off (milliseconds[i][0], chance), ==,
                       milliseconds[i][1 + chance] * 1000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/retry-policy/sequences", test_sequences);
  g_test_add_func ("/retry-policy/back-off", test_back_off);
  g_test_add_func ("/retry-policy/unnamed-wait", test_unnamed_wait);
  return g_test_run ();
}
