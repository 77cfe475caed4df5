#include "weir-download-folder.h"
#include "weir-standing.h"

#define NOW 1000
#define BEFORE 7
#define RUNNING .state = WEIR_RUN_RUNNING

static void
test_words (void)
{
  static const struct
  {
    WeirProgress given;
    WeirPhase phase; /* One row is in this phase during a run. */
    gint64 length;   /* That row has this many bytes to go. */
    const char *expected;
  } cases[] = {
    { .expected = "Empty: " },
    { .given = { .total = 24, .waiting = 24 }, .expected = "Ready to start: 24 links" },
    { .given = { .total = 2, .waiting = 2, .sizes = { .files = 2, .bytes = 9 } },
      .expected = "Ready to start: 2 files to fetch, 9 bytes" },
    { .given = { .total = 3, .waiting = 1, .done = 1, .failed = 1 },
      .expected = "Ready to start: 1 of 3 · 1 failed" },
    { .given = { .total = 1,
                 .failed = 1,
                 .interrupted = 1,
                 .sizes = { .bytes = 98, .saved_bytes = 2 } },
      .expected = "Stopped: 0 of 1 · 2 bytes of 100 bytes" },
    { .given = { .total = 3, .failed = 3, .interrupted = 1 },
      .expected = "Stopped: 0 of 3 · 2 failed" },
    { .given = { .total = 5, .done = 4, .waiting = 1, .sizes.saved_bytes = 8 },
      .expected = "Ready to start: 4 files saved so far" },
    { .given = { .total = 5, .done = 4, .waiting = 1, .sizes = { .files = 1, .saved_bytes = 8 } },
      .expected = "Ready to start: 4 of 5" },
    { .given = { .total = 2, .done = 1, .failed = 1 }, .expected = "Finished: 1 of 2 · 1 failed" },
    { .given = { .total = 2, .done = 2, .sizes.saved_bytes = 5 },
      .expected = "Up to date: 2 files · 5 bytes" },
    { .given = { RUNNING, .total = 2, .done = 1, .running = 1, .speed = 9, .time_left = 2 },
      .phase = WEIR_PHASE_RECEIVING,
      .length = 20,
      .expected = "Downloading: 1 of 2 · 9 bytes/s · about 2 s left" },
    { .given = { RUNNING, .total = 2, .done = 1, .running = 1, .speed = 9, .time_left = 2 },
      .phase = WEIR_PHASE_RECEIVING,
      .length = 9000,
      .expected = "Downloading: 1 of 2 · 9 bytes/s" },
    { .given = { RUNNING, .total = 2, .done = 1, .waiting = 1, .speed = 9, .time_left = 2 },
      .phase = WEIR_PHASE_RESTING,
      .expected = "Downloading: 1 of 2 · 9 bytes/s" },
    { .given = { RUNNING, .total = 2, .done = 1, .running = 1, .time_left = 2 },
      .phase = WEIR_PHASE_CONNECTING,
      .expected = "Downloading: 1 of 2" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeirProgress) blank = weir_progress_new ();
      WeirProgress progress = cases[i].given;
      WeirActivity activity = { .phase = cases[i].phase, .length = cases[i].length };
      g_autofree char *figures = NULL;
      g_autofree char *words = NULL;

      progress.activities =
          g_array_append_vals (blank->activities, &activity, progress.state == WEIR_RUN_RUNNING);
      progress.hosts = blank->hosts;
      progress.waits = blank->waits;
      progress.sizes.free_space = -1;
      figures = weir_standing_describe (&progress, FALSE);
      words = g_strjoin (": ", weir_standing_get_title (weir_standing_judge (&progress, BEFORE)),
                         figures, NULL);
      g_assert_cmpstr (words, ==, cases[i].expected);
    }
}

static void
test_counts_have_no_zeros (void)
{
  static const struct
  {
    WeirChanges changes;
    const char *expected;
  } cases[] = {
    { .expected = "No files" },
    { { .of[WEIR_FILE_OUTCOME_UNCHECKED] = 13 }, "13 not checked" },
    { { .of = { [WEIR_FILE_OUTCOME_NEW] = 2, [WEIR_FILE_OUTCOME_CONFLICT] = 1 } },
      "2 new, 1 conflict" },
  };
  g_autofree char *alone = weir_standing_describe_conflicts (&(WeirProgress){ .failed = 2 }, 2);
  g_autofree char *mixed = weir_standing_describe_conflicts (&(WeirProgress){ .failed = 3 }, 1);

  g_assert_cmpstr (alone, ==, "2 conflicts to settle");
  g_assert_cmpstr (mixed, ==, "1 conflict to settle · 2 failed");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = weir_standing_describe_changes (&cases[i].changes);

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_up_to_date_needs_evidence (void)
{
  static const struct
  {
    WeirSummary summary;
    gint64 expected;
  } cases[] = {
    { { .completed = 2, .is_complete = TRUE, .elapsed = 10 * G_TIME_SPAN_SECOND }, NOW - 10 },
    { { .completed = 1, .is_complete = TRUE }, BEFORE },
    { { .completed = 1, .skipped = 1, .is_complete = TRUE }, BEFORE },
    { { .completed = 2 }, BEFORE },
    { { .purpose = WEIR_PURPOSE_MEASURE, .is_complete = TRUE }, BEFORE },
    { { .purpose = WEIR_PURPOSE_UPDATE, .is_complete = TRUE }, NOW },
    { { .purpose = WEIR_PURPOSE_UPDATE }, 0 },
    { { .purpose = WEIR_PURPOSE_COMPARE }, BEFORE },
    { { .purpose = WEIR_PURPOSE_COMPARE, .has_findings = TRUE }, 0 },
    { { .purpose = WEIR_PURPOSE_COMPARE, .has_findings = TRUE, .is_complete = TRUE }, NOW },
    { { .purpose = WEIR_PURPOSE_COMPARE,
        .has_findings = TRUE,
        .is_complete = TRUE,
        .findings.changes.of[WEIR_FILE_OUTCOME_CHANGED] = 1 },
      0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (weir_standing_date_run (&cases[i].summary, 2, BEFORE, NOW), ==,
                     cases[i].expected);
}

static void
test_a_lists_folder_stays_in_downloads (void)
{
  static const char *const cases[][2] = {
    { "Reads 2", "Reads 2" },
    { "../../etc", "-..-etc" },
    { "/a/b", "-a-b" },
    { ".weir", "weir" },
    { "..", "" },
  };
  g_autofree char *downloads = weir_download_folder_dup_default ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *folder = weir_download_folder_dup_for_list (cases[i][0]);
      g_autofree char *expected = g_build_filename (downloads, cases[i][1], NULL);

      g_assert_cmpstr (folder, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/standing/words", test_words);
  g_test_add_func ("/standing/counts-have-no-zeros", test_counts_have_no_zeros);
  g_test_add_func ("/standing/up-to-date-needs-evidence", test_up_to_date_needs_evidence);
  g_test_add_func ("/standing/a-lists-folder-stays-in-downloads",
                   test_a_lists_folder_stays_in_downloads);
  return g_test_run ();
}
