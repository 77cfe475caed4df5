#include "weir-runner-rig.h"

#include <ftw.h>
#include <stdio.h>

#include "weir-import.h"
#include "weir-opening.h"

static void
on_news (const WeirNews *news, gpointer data)
{
  WeirRunnerRig *rig = data;

  weir_progress_unref (rig->progress);
  rig->progress = weir_progress_ref (news->progress);
  rig->finished |= news->summary != NULL;
  if (news->summary != NULL)
    rig->summary = *news->summary;
}

/* The disk takes no time on the fake clock. */
void
weir_runner_rig_settle (WeirRunnerRig *rig)
{
  do
    {
      g_thread_yield ();
      weir_fake_clock_advance (rig->clock, 0);
    }
  while (weir_mailbox_is_busy (rig->setup.home));
}

void
weir_runner_rig_pass (WeirRunnerRig *rig, GTimeSpan span)
{
  weir_runner_rig_settle (rig);
  for (GTimeSpan passed = 0; passed < span; passed += SECOND / 2)
    {
      weir_fake_clock_advance (rig->clock, SECOND / 2);
      weir_runner_rig_settle (rig);
    }
}

void
weir_runner_rig_finish (WeirRunnerRig *rig, guint done, guint failed)
{
  for (int seconds = 0; seconds < 3600 && !rig->finished; seconds++)
    weir_runner_rig_pass (rig, SECOND);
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

guint
weir_runner_rig_import (WeirRunnerRig *rig, const WeirImport *what, gboolean checksums)
{
  g_autoptr (WeirImportReport) report = NULL;
  GTask *task = g_task_new (NULL, NULL, on_imported, &report);

  g_task_set_task_data (task, weir_import_copy (what), (GDestroyNotify) weir_import_free);
  weir_runner_import (rig->runner, checksums ? WEIR_TASK_LOAD_CHECKSUMS : WEIR_TASK_IMPORT, task);
  while (report == NULL)
    weir_runner_rig_settle (rig);
  g_assert_no_error (report->error);
  return report->added + report->sources;
}

void
weir_runner_rig_start (WeirRunnerRig *rig, guint count)
{
  g_autofree char *series = g_strdup_printf ("http://data.test/[1-%u].bin", count);

  weir_runner_rig_import (
      rig, &(WeirImport){ .urls = (const char *[]){ series, NULL }, .glob = TRUE }, FALSE);
  weir_runner_start (rig->runner);
}

WeirFile *
weir_runner_rig_load_first (WeirRunnerRig *rig)
{
  g_autoptr (GPtrArray) files = weir_files_new ();

  weir_store_begin (rig->setup.store);
  weir_store_load (rig->setup.store, (WeirSpan){ 1, 1 }, files);
  g_assert_true (weir_store_commit (rig->setup.store, NULL));
  return g_ptr_array_steal_index (files, 0);
}

void
weir_runner_rig_open (WeirRunnerRig *rig, WeirEngineMode mode, const char *queue)
{
  g_autofree char *notice = NULL;

  rig->clock = weir_fake_clock_new ();
  weir_fake_clock_advance (rig->clock, SECOND);
  rig->progress = weir_progress_new ();
  rig->setup =
      (WeirListTools){ .mode = mode,
                       .transport = weir_fake_transport_new (WEIR_CLOCK (rig->clock), &rig->server),
                       .clock = WEIR_CLOCK (rig->clock),
                       .random = g_rand_new_with_seed (1),
                       .home = weir_mailbox_new (g_main_context_default ()),
                       .sites = weir_sites_new () };
  rig->setup.publisher = weir_publisher_new (rig->setup.home, on_news, rig);
  g_assert_true (weir_opening_open (&rig->setup, queue, rig->options, NULL, &notice, NULL));
  rig->scheduler = weir_scheduler_new (rig->setup.clock);
  rig->runner = weir_runner_new (&rig->setup, rig->scheduler, rig->options, NULL);
  weir_runner_publish (rig->runner);
}

static void
set_up (WeirRunnerRig *rig, gconstpointer data)
{
  rig->server = (WeirFakeServer){ .size = 1000 };
  rig->options = weir_options_new ();
  rig->options->folder = g_dir_make_tmp ("weir-XXXXXX", NULL);
  weir_runner_rig_open (rig, WEIR_ENGINE_INTERACTIVE, NULL);
}

static int
remove_one (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
on_closed (gpointer rig)
{
  ((WeirRunnerRig *) rig)->runner = NULL;
}

void
weir_runner_rig_close (WeirRunnerRig *rig)
{
  weir_runner_close (rig->runner, on_closed, rig);
  while (rig->runner != NULL)
    weir_runner_rig_pass (rig, SECOND);

  /* The engine's thread goes on serving other lists, so no alarm of this one may be left. */
  weir_fake_clock_advance (rig->clock, 3600 * SECOND);
  g_assert_false (weir_mailbox_is_busy (rig->setup.home));
  weir_scheduler_free (rig->scheduler);
  weir_runner_rig_settle (rig);
  weir_sites_free (rig->setup.sites);
  weir_publisher_free (rig->setup.publisher);
  weir_mailbox_free (rig->setup.home);
  weir_record_free (rig->setup.record);
  weir_store_free (rig->setup.store);
  g_rand_free (rig->setup.random);
  g_object_unref (rig->setup.transport);
  g_object_unref (rig->clock);
  weir_progress_unref (rig->progress);
}

static void
tear_down (WeirRunnerRig *rig, gconstpointer data)
{
  weir_runner_rig_close (rig);
  g_assert_no_errno (nftw (rig->options->folder, remove_one, 8, FTW_DEPTH | FTW_PHYS));
  weir_options_free (rig->options);
}

void
weir_runner_rig_add_test (const char *path,
                          void (*test) (WeirRunnerRig *, gconstpointer),
                          gconstpointer data)
{
  g_test_add (path, WeirRunnerRig, data, set_up, test, tear_down);
}
