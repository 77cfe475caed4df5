#include "weir-known-rows.h"
#include "weir-runner-rig.h"

static void
test_an_hour_offline (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.unreachable = TRUE;
  weir_runner_set_online (rig->runner, FALSE);
  weir_runner_rig_start (rig, 50);
  weir_runner_rig_pass (rig, HOUR);
  g_assert_true (rig->progress->offline);
  g_assert_cmpuint (rig->server.requests, <=, rig->options->jobs * 121);

  rig->server.unreachable = FALSE;
  weir_runner_set_online (rig->runner, TRUE);
  weir_runner_rig_finish (rig, 50, 0);
}

static void
test_an_hours_wait_is_kept (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.refuse_for = HOUR;
  weir_runner_rig_start (rig, 50);
  weir_runner_rig_pass (rig, HOUR - SECOND);
  g_assert_cmpuint (rig->server.requests, <=, rig->options->jobs);

  rig->server.refuse_for = 0;
  weir_runner_rig_finish (rig, 50, 0);
}

static void
test_silence_uses_up_the_retries (WeirRunnerRig *rig, gconstpointer data)
{
  g_autoptr (WeirFile) file = NULL;

  rig->server.bytes_per_second = -1;
  weir_runner_rig_start (rig, 1);
  weir_runner_rig_finish (rig, 0, 1);
  file = weir_runner_rig_load_first (rig);
  g_assert_cmpint (file->state, ==, WEIR_STATE_TIMED_OUT);
  g_assert_cmpuint (rig->server.requests, ==, rig->options->retries + 1);
}

static void
test_a_power_cut_would_lose_half_a_minute (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server = (WeirFakeServer){ .size = 1000000, .bytes_per_second = 1000 };
  weir_runner_rig_start (rig, 1);
  for (gint64 seconds = 10; seconds <= 300; seconds += 10)
    {
      g_autoptr (WeirFile) file = NULL;

      weir_runner_rig_pass (rig, 10 * SECOND);
      file = weir_runner_rig_load_first (rig);
      weir_ranges_drop_unflushed (&file->partial.ranges);
      g_assert_cmpint (weir_partial_get_size (&file->partial), >=, (seconds - 35) * 1000);
    }
}

static void
test_checksums_reach_a_running_file (WeirRunnerRig *rig, gconstpointer data)
{
  g_autofree char *sums = g_build_filename (rig->options->folder, "MD5SUMS", NULL);

  rig->server.bytes_per_second = 100;
  weir_runner_rig_start (rig, 2);
  weir_runner_rig_pass (rig, 3 * SECOND);
  g_assert_cmpuint (rig->progress->running, ==, 2);
  g_assert_true (g_file_set_contents (sums,
                                      "a24f1e3ef66950e1327f210e3997ba2c  1.bin\n"
                                      "00000000000000000000000000000000  2.bin\n",
                                      -1, NULL));
  weir_runner_rig_import (rig, &(WeirImport){ .path = sums }, TRUE);
  weir_runner_rig_finish (rig, 1, 1);
}

static void
test_a_retry_straight_after_a_cancel (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 100;
  weir_runner_rig_start (rig, 20);
  weir_runner_rig_pass (rig, 3 * SECOND);
  weir_runner_change_rows (rig->runner, WEIR_ROWS_CANCEL, NULL);
  weir_runner_change_rows (rig->runner, WEIR_ROWS_RETRY, NULL);
  weir_runner_rig_finish (rig, 20, 0);
}

static void
test_start_after_cancel_finishes_the_list (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 100;
  weir_runner_rig_start (rig, 20);
  weir_runner_rig_pass (rig, 3 * SECOND);
  weir_runner_cancel (rig->runner);
  weir_runner_rig_finish (rig, 0, rig->options->jobs);
  weir_runner_start_all (rig->runner);
  weir_runner_rig_finish (rig, 20, 0);
}

static void
put_first_row_next (WeirRunnerRig *rig)
{
  g_autoptr (GArray) rows = weir_spans_new ();

  weir_spans_add (rows, 1, 0);
  weir_runner_change_rows (rig->runner, WEIR_ROWS_PUT_NEXT, rows);
  weir_runner_rig_settle (rig);
}

/* The row is put next while it runs, and is then interrupted before and after a fresh reply. */
static void
test_cancel_drops_a_measuring_run_that_has_not_begun (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 100;
  weir_runner_rig_start (rig, 2);
  weir_runner_rig_pass (rig, SECOND);
  weir_runner_start_for (rig->runner, WEIR_PURPOSE_MEASURE);
  weir_runner_cancel (rig->runner);
  weir_runner_rig_finish (rig, 0, 2);

  weir_runner_start_all (rig->runner);
  weir_runner_rig_finish (rig, 2, 0);
}

static void
test_download_next_outlasts_interruptions (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 10;
  weir_runner_rig_start (rig, 1);
  weir_runner_rig_pass (rig, 2 * SECOND);
  put_first_row_next (rig);
  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (WeirFile) file = NULL;

      weir_runner_cancel (rig->runner);
      weir_runner_rig_finish (rig, 0, 1);
      file = weir_runner_rig_load_first (rig);
      g_assert_true (file->flags & WEIR_FILE_NEXT);
      weir_runner_start_all (rig->runner);
      weir_runner_rig_pass (rig, 2 * SECOND);
    }
  weir_runner_rig_finish (rig, 1, 0);
}

/* An import gathers a saved row, and reads its file while the queue is free for the user's edits.
 */
static void
test_an_edit_during_an_import_stands (WeirRunnerRig *rig, gconstpointer data)
{
  WeirStore *store = rig->setup.store;
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  g_autoptr (WeirKnownRows) known = weir_known_rows_new (&rig->setup, report, rig->options);
  g_autoptr (WeirFile) after = NULL;

  weir_runner_rig_start (rig, 1);
  weir_runner_rig_finish (rig, 1, 0);
  weir_store_begin (store);
  weir_known_rows_add (known, WEIR_KNOWN_RELISTED, weir_store_get (store, 1), NULL);
  weir_store_remove (store, (WeirSpan){ .first = 1, .count = 1 });
  g_assert_true (weir_store_commit (store, NULL));

  g_assert_true (weir_known_rows_flush (known, NULL, NULL));
  weir_store_begin (store);
  after = weir_store_get (store, 1);
  g_assert_true (weir_store_commit (store, NULL));
  g_assert_null (after);
}

static void
add (const char *name, void (*test) (WeirRunnerRig *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/runner/", name, NULL);

  weir_runner_rig_add_test (path, test, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("an-hour-offline", test_an_hour_offline);
  add ("an-hours-wait", test_an_hours_wait_is_kept);
  add ("silence", test_silence_uses_up_the_retries);
  add ("power-cut", test_a_power_cut_would_lose_half_a_minute);
  add ("checksums-reach-a-running-file", test_checksums_reach_a_running_file);
  add ("retry-after-cancel", test_a_retry_straight_after_a_cancel);
  add ("cancel-drops-measuring", test_cancel_drops_a_measuring_run_that_has_not_begun);
  add ("start-after-cancel", test_start_after_cancel_finishes_the_list);
  add ("download-next-outlasts-interruptions", test_download_next_outlasts_interruptions);
  add ("an-edit-during-an-import-stands", test_an_edit_during_an_import_stands);
  return g_test_run ();
}
