#include "weir-patience.h"

#include <string.h>

#define SECOND G_TIME_SPAN_SECOND
#define PATIENCE (100 * SECOND)

/* Each step of a script is three characters: what the host is asked, its answer and the verdict.
 *
 *   asked:    k the known file, h a held failure, a any file
 *   answer:   + served, x forbidden, ! a temporary failure, ? something else, such as 404
 *   verdict:  . none yet, F the files fail, E they are excused, D the host is down, G give up */
static const struct
{
  const char *name;
  guint n_forbidden; /* Held failures with a 403. */
  gboolean all_fail;
  const char *script;
} cases[] = {
  { "the host serves, so the files are at fault", 0, FALSE, "k+F" },
  { "a 404 for the known file shows that the host is there", 0, FALSE, "k?F" },
  { "an outage", 0, FALSE, "k!D k!D k+E" },
  { "a known file that never came again may be at fault", 0, FALSE, "k!D k!D k!D k!D a+E" },
  { "forbidden files are asked for again, between checks", 2, FALSE, "k+. k+. hx. hx. k+F" },
  { "a forbidden file that then comes shows a ban", 2, FALSE, "k+. k+. h+E" },
  { "a ban that begins during the check", 1, FALSE, "k+. k+. hx. kxD k+E" },
  { "links that work once", 1, FALSE, "kxD kxD kxD kxD a+. kxE" },
  { "a cache serves the known file during an outage", 0, TRUE, "k+D a!D a+E" },
  { "the patience runs out", 0, FALSE, "k!D k!D k!D k!D a!D k!D a!D k!D a!D k!G" },
};

static WeirAnswer
parse_answer (char sign)
{
  static const char signs[] = { [WEIR_ANSWER_SERVED] = '+',
                                [WEIR_ANSWER_FORBIDDEN] = 'x',
                                [WEIR_ANSWER_FAILED] = '!',
                                [WEIR_ANSWER_OTHER] = '?',
                                '\0' };

  return strchr (signs, sign) - signs;
}

static void
test_script (gconstpointer data)
{
  static const char asks[] = { [WEIR_ASK_FILES] = 'f',
                               [WEIR_ASK_KNOWN_FILE] = 'k',
                               [WEIR_ASK_HELD_FAILURE] = 'h',
                               [WEIR_ASK_ANY_FILE] = 'a' };
  static const char verdicts[] = { [WEIR_VERDICT_NONE] = '.',
                                   [WEIR_VERDICT_FILES] = 'F',
                                   [WEIR_VERDICT_EXCUSED] = 'E',
                                   [WEIR_VERDICT_DOWN] = 'D',
                                   [WEIR_VERDICT_GIVE_UP] = 'G' };
  gsize i = GPOINTER_TO_SIZE (data);
  g_autoptr (GString) seen = g_string_new (NULL);
  g_auto (GStrv) steps = g_strsplit (cases[i].script, " ", -1);
  WeirPatienceFacts facts = { .patience = PATIENCE, .all_fail = cases[i].all_fail, .now = SECOND };
  WeirPatience patience = { 0 };
  guint n_unasked = cases[i].n_forbidden;

  g_test_message ("%s", cases[i].name);
  weir_patience_begin_check (&patience, facts.now);
  for (GStrv step = steps; *step != NULL; step++)
    {
      WeirAsk ask = weir_patience_get_ask (&patience);
      WeirRuling ruling;

      n_unasked -= ask == WEIR_ASK_HELD_FAILURE;
      facts.has_unasked = n_unasked > 0;
      ruling = weir_patience_decide (&patience, parse_answer ((*step)[1]), &facts);
      facts.now += ruling.rest;
      g_string_append_printf (seen, "%s%c%c%c", step > steps ? " " : "", asks[ask], (*step)[1],
                              verdicts[ruling.verdict]);
    }
  g_assert_cmpstr (seen->str, ==, cases[i].script);
  g_assert_cmpint (weir_patience_get_ask (&patience), ==, WEIR_ASK_FILES);
  g_assert_cmpint (facts.now, <=, SECOND + PATIENCE);
}

static void
test_what_begins_a_check (void)
{
  static const struct
  {
    WeirAnswer answer;
    guint passed_checks;
    guint failures;
  } thresholds[] = {
    { WEIR_ANSWER_FAILED, 0, 3 },    { WEIR_ANSWER_FORBIDDEN, 0, 1 }, { WEIR_ANSWER_FAILED, 1, 6 },
    { WEIR_ANSWER_FORBIDDEN, 2, 4 }, { WEIR_ANSWER_FAILED, 9, 24 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (thresholds); i++)
    {
      WeirPatience patience = { .passed_checks = thresholds[i].passed_checks };
      guint failures = 0;

      for (; weir_patience_get_ask (&patience) == WEIR_ASK_FILES; failures++)
        weir_patience_note_failure (&patience, thresholds[i].answer, failures + 1, failures + 1);
      g_assert_cmpuint (failures, ==, thresholds[i].failures);
    }
}

static void
test_requests_that_were_out_together_count_once (void)
{
  WeirPatience patience = { 0 };

  for (gint64 ended = 10; ended < 50; ended++)
    weir_patience_note_failure (&patience, WEIR_ANSWER_FAILED, 1, ended);
  g_assert_cmpint (weir_patience_get_ask (&patience), ==, WEIR_ASK_FILES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/patience/script/%zu", i);

      g_test_add_data_func (path, GSIZE_TO_POINTER (i), test_script);
    }
  g_test_add_func ("/patience/what-begins-a-check", test_what_begins_a_check);
  g_test_add_func ("/patience/out-together", test_requests_that_were_out_together_count_once);
  return g_test_run ();
}
