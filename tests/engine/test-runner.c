/* The engine on the fake clock and the fake transport, with real files and a real queue. */

#include "weir-runner.h"

#include "weir-fake-clock.h"
#include "weir-fake-transport.h"
#include "weir-import.h"

#define SECOND G_TIME_SPAN_SECOND
#define HOUR G_TIME_SPAN_HOUR

typedef struct
{
  WeirFakeClock *clock;
  WeirFakeServer server;
  WeirRunnerSetup setup;
  WeirOptions *options;
  WeirRunner *runner;

  WeirProgress *progress;
  gboolean finished;
} Rig;

static void
on_news (const WeirNews *news, gpointer data)
{
  Rig *rig = data;

  weir_progress_unref (rig->progress);
  rig->progress = weir_progress_ref (news->progress);
  rig->finished |= news->summary != NULL;
}

/* The disk takes no time on the fake clock. */
static void
settle (Rig *rig)
{
  do
    {
      g_thread_yield ();
      weir_fake_clock_advance (rig->clock, 0);
    }
  while (weir_mailbox_is_busy (rig->setup.home));
}

static void
pass (Rig *rig, GTimeSpan span)
{
  settle (rig);
  for (GTimeSpan passed = 0; passed < span; passed += SECOND / 2)
    {
      weir_fake_clock_advance (rig->clock, SECOND / 2);
      settle (rig);
    }
}

static void
finish (Rig *rig, guint done, guint failed)
{
  for (int seconds = 0; seconds < 3600 && !rig->finished; seconds++)
    pass (rig, SECOND);
  g_assert_true (rig->finished);
  g_assert_cmpuint (rig->progress->done, ==, done);
  g_assert_cmpuint (rig->progress->failed, ==, failed);
  rig->finished = FALSE;
}

static void
on_imported (GObject *source, GAsyncResult *result, gpointer data)
{
  *(WeirImportReport **) data = g_task_propagate_pointer (G_TASK (result), NULL);
}

static void
import (Rig *rig, const WeirImport *what, gboolean checksums)
{
  g_autoptr (WeirImportReport) report = NULL;
  GTask *task = g_task_new (NULL, NULL, on_imported, &report);

  g_task_set_task_data (task, weir_import_copy (what), (GDestroyNotify) weir_import_free);
  weir_runner_import (rig->runner, task, checksums);
  while (report == NULL)
    settle (rig);
  g_assert_no_error (report->error);
}

static void
start (Rig *rig, guint count)
{
  g_autofree char *series = g_strdup_printf ("http://data.test/[1-%u].bin", count);

  import (rig, &(WeirImport){ .urls = (const char *[]){ series, NULL }, .glob = TRUE }, FALSE);
  weir_runner_start (rig->runner);
}

static WeirFile *
load_first (Rig *rig)
{
  g_autoptr (GPtrArray) files = weir_files_new ();

  weir_store_begin (rig->setup.store);
  weir_store_load (rig->setup.store, (WeirSpan){ 1, 1 }, files);
  g_assert_true (weir_store_commit (rig->setup.store, NULL));
  return g_ptr_array_steal_index (files, 0);
}

static void
set_up (Rig *rig, gconstpointer data)
{
  g_autofree char *notice = NULL;

  rig->clock = weir_fake_clock_new ();
  weir_fake_clock_advance (rig->clock, SECOND);
  rig->server = (WeirFakeServer){ .size = 1000 };
  rig->options = weir_options_new ();
  rig->options->folder = g_strdup (g_get_user_data_dir ());
  g_mkdir_with_parents (rig->options->folder, 0700);
  rig->progress = weir_progress_new ();
  rig->setup = (WeirRunnerSetup){ WEIR_ENGINE_INTERACTIVE,
                                  weir_store_open (NULL, NULL, &notice, NULL),
                                  weir_fake_transport_new (WEIR_CLOCK (rig->clock), &rig->server),
                                  WEIR_CLOCK (rig->clock),
                                  g_rand_new_with_seed (1),
                                  weir_mailbox_new (g_main_context_default ()) };
  rig->setup.publisher = weir_publisher_new (rig->setup.home, on_news, rig);
  rig->runner = weir_runner_new (&rig->setup, rig->options, NULL);
  weir_runner_publish (rig->runner);
}

static void
tear_down (Rig *rig, gconstpointer data)
{
  weir_runner_close (rig->runner);
  while (!weir_runner_is_closed (rig->runner))
    pass (rig, SECOND);
  weir_runner_free (rig->runner);
  settle (rig);
  weir_publisher_free (rig->setup.publisher);
  weir_mailbox_free (rig->setup.home);
  weir_store_free (rig->setup.store);
  g_rand_free (rig->setup.random);
  g_object_unref (rig->setup.transport);
  g_object_unref (rig->clock);
  weir_progress_unref (rig->progress);
  weir_options_free (rig->options);
}

static void
test_an_hour_offline (Rig *rig, gconstpointer data)
{
  rig->server.unreachable = TRUE;
  weir_runner_set_online (rig->runner, FALSE);
  start (rig, 50);
  pass (rig, HOUR);
  g_assert_true (rig->progress->offline);
  g_assert_cmpuint (rig->server.requests, <=, rig->options->jobs * 121);

  rig->server.unreachable = FALSE;
  weir_runner_set_online (rig->runner, TRUE);
  finish (rig, 50, 0);
}

static void
test_an_hours_wait_is_kept (Rig *rig, gconstpointer data)
{
  rig->server.refuse_for = HOUR;
  start (rig, 50);
  pass (rig, HOUR - SECOND);
  g_assert_cmpuint (rig->server.requests, <=, rig->options->jobs);

  rig->server.refuse_for = 0;
  finish (rig, 50, 0);
}

static void
test_silence_uses_up_the_retries (Rig *rig, gconstpointer data)
{
  g_autoptr (WeirFile) file = NULL;

  rig->server.bytes_per_second = -1;
  start (rig, 1);
  finish (rig, 0, 1);
  file = load_first (rig);
  g_assert_cmpint (file->state, ==, WEIR_STATE_TIMED_OUT);
  g_assert_cmpuint (rig->server.requests, ==, rig->options->retries + 1);
}

static void
test_a_power_cut_would_lose_half_a_minute (Rig *rig, gconstpointer data)
{
  rig->server = (WeirFakeServer){ .size = 1000000, .bytes_per_second = 1000 };
  start (rig, 1);
  for (gint64 seconds = 10; seconds <= 300; seconds += 10)
    {
      g_autoptr (WeirFile) file = NULL;

      pass (rig, 10 * SECOND);
      file = load_first (rig);
      weir_ranges_drop_unflushed (&file->partial.ranges);
      g_assert_cmpint (weir_partial_get_size (&file->partial), >=, (seconds - 35) * 1000);
    }
}

static void
test_checksums_reach_a_running_file (Rig *rig, gconstpointer data)
{
  g_autofree char *sums = g_build_filename (rig->options->folder, "MD5SUMS", NULL);

  rig->server.bytes_per_second = 100;
  start (rig, 2);
  pass (rig, 3 * SECOND);
  g_assert_cmpuint (rig->progress->running, ==, 2);
  g_assert_true (g_file_set_contents (sums,
                                      "a24f1e3ef66950e1327f210e3997ba2c  1.bin\n"
                                      "00000000000000000000000000000000  2.bin\n",
                                      -1, NULL));
  import (rig, &(WeirImport){ .path = sums }, TRUE);
  finish (rig, 1, 1);
}

static void
test_a_retry_straight_after_a_cancel (Rig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 100;
  start (rig, 20);
  pass (rig, 3 * SECOND);
  weir_runner_change_rows (rig->runner, WEIR_ROWS_CANCEL, NULL);
  weir_runner_change_rows (rig->runner, WEIR_ROWS_RETRY, NULL);
  finish (rig, 20, 0);
}

static void
test_start_after_cancel_finishes_the_list (Rig *rig, gconstpointer data)
{
  rig->server.bytes_per_second = 100;
  start (rig, 20);
  pass (rig, 3 * SECOND);
  weir_runner_cancel (rig->runner);
  finish (rig, 0, rig->options->jobs);
  weir_runner_start_all (rig->runner);
  finish (rig, 20, 0);
}

static void
add (const char *name, void (*test) (Rig *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/runner/", name, NULL);

  g_test_add (path, Rig, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  add ("an-hour-offline", test_an_hour_offline);
  add ("an-hours-wait", test_an_hours_wait_is_kept);
  add ("silence", test_silence_uses_up_the_retries);
  add ("power-cut", test_a_power_cut_would_lose_half_a_minute);
  add ("checksums-reach-a-running-file", test_checksums_reach_a_running_file);
  add ("retry-after-cancel", test_a_retry_straight_after_a_cancel);
  add ("start-after-cancel", test_start_after_cancel_finishes_the_list);
  return g_test_run ();
}
