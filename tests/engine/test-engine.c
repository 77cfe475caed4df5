/* What only the window asks of the engine. The command's tests cover the rest. */

#include <glib/gstdio.h>
#include <libsoup/soup.h>

#include "weir-engine.h"

#define MAX_ROWS 2048
#define PATIENCE_SECONDS 120

typedef struct
{
  SoupServer *server;
  char *origin;
  GPtrArray *held; /* Requests for /held/…, until they are let go. */
  gboolean holding;
  gboolean failing; /* /flaky/… answers 404. */

  WeirEngine *engine;
  WeirOptions *options;
  WeirProgress *progress;
  guint8 groups[MAX_ROWS];
  guint n_events[WEIR_EVENT_MISSING + 1];
  guint n_runs;
  guint n_questions;
} Rig;

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

static gboolean
give_up (gpointer user_data)
{
  g_error ("The test waited in vain");
  return G_SOURCE_REMOVE;
}

static void
keep_result (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static void
serve (SoupServer *server,
       SoupServerMessage *message,
       const char *path,
       GHashTable *query,
       gpointer user_data)
{
  Rig *rig = user_data;
  const char *login = soup_message_headers_get_one (
      soup_server_message_get_request_headers (message), "Authorization");
  guint status = rig->failing && g_str_has_prefix (path, "/flaky") ? 404 : 200;

  if (g_str_has_prefix (path, "/private") && g_strcmp0 (login, "Basic bWU6cmlnaHQ=") != 0)
    {
      status = 401;
      soup_message_headers_append (soup_server_message_get_response_headers (message),
                                   "WWW-Authenticate", "Basic realm=\"data\"");
    }
  soup_server_message_set_status (message, status, NULL);
  if (g_str_has_prefix (path, "/page"))
    soup_server_message_set_response (message, "text/html", SOUP_MEMORY_STATIC, "<html>", 6);
  else
    soup_server_message_set_response (message, "text/plain", SOUP_MEMORY_COPY, path, strlen (path));

  if (rig->holding && g_str_has_prefix (path, "/held"))
    {
      soup_server_message_pause (message);
      g_ptr_array_add (rig->held, g_object_ref (message));
    }
}

static void
let_go (Rig *rig)
{
  rig->holding = FALSE;
  for (guint i = 0; i < rig->held->len; i++)
    soup_server_message_unpause (rig->held->pdata[i]);
  g_ptr_array_set_size (rig->held, 0);
}

static void
on_events (Rig *rig, GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    rig->n_events[((WeirEvent *) events->pdata[i])->kind]++;
}

static void
on_rows_changed (Rig *rig, GArray *moves)
{
  for (guint i = 0; i < moves->len; i++)
    {
      const WeirSpan *move = &g_array_index (moves, WeirSpan, i);

      memset (rig->groups + move->first, (int) move->tag, move->count);
    }
}

static void
on_progress (Rig *rig, WeirProgress *progress)
{
  guint counts[WEIR_GROUP_GONE + 1] = { 0 };

  for (guint id = 0; id < MAX_ROWS; id++)
    counts[rig->groups[id]]++;
  g_assert_cmpuint (progress->waiting + progress->running, ==, counts[WEIR_GROUP_WAITING]);
  g_assert_cmpuint (progress->done, ==, counts[WEIR_GROUP_DONE]);
  g_assert_cmpuint (progress->failed, ==, counts[WEIR_GROUP_FAILED]);

  g_clear_pointer (&rig->progress, weir_progress_unref);
  rig->progress = weir_progress_ref (progress);
}

static void
count (guint *counter)
{
  (*counter)++;
}

static void
on_problem (WeirEngine *engine, const char *message)
{
  g_error ("%s", message);
}

static void
open_engine (Rig *rig)
{
  g_autofree char *queue = g_build_filename (g_get_user_state_dir (), "window.queue", NULL);
  g_autoptr (GAsyncResult) result = NULL;

  memset (rig->groups, WEIR_GROUP_GONE, sizeof rig->groups);
  weir_engine_open_async (NULL, queue, WEIR_ENGINE_INTERACTIVE, rig->options, NULL, keep_result,
                          &result);
  WAIT_UNTIL (result != NULL);
  rig->engine = weir_engine_open_finish (result, NULL);
  g_signal_connect_swapped (rig->engine, "events", G_CALLBACK (on_events), rig);
  g_signal_connect_swapped (rig->engine, "rows-changed", G_CALLBACK (on_rows_changed), rig);
  g_signal_connect_swapped (rig->engine, "progress", G_CALLBACK (on_progress), rig);
  g_signal_connect_swapped (rig->engine, "finished", G_CALLBACK (count), &rig->n_runs);
  g_signal_connect_swapped (rig->engine, "login-needed", G_CALLBACK (count), &rig->n_questions);
  g_signal_connect (rig->engine, "problem", G_CALLBACK (on_problem), NULL);
  weir_engine_set_online (rig->engine, TRUE);
}

static void
close_engine (Rig *rig)
{
  g_autoptr (GAsyncResult) result = NULL;

  weir_engine_close_async (rig->engine, keep_result, &result);
  WAIT_UNTIL (result != NULL);
  g_assert_true (weir_engine_close_finish (rig->engine, result, NULL));
  g_clear_object (&rig->engine);
}

static void
choose_folder (Rig *rig, const char *name)
{
  g_free (rig->options->folder);
  rig->options->folder = g_build_filename (g_get_user_data_dir (), name, NULL);
  g_mkdir_with_parents (rig->options->folder, 0700);
  if (rig->engine != NULL)
    weir_engine_set_options (rig->engine, rig->options);
}

static void
set_up (Rig *rig, gconstpointer unused)
{
  g_autoslist (GUri) uris = NULL;

  rig->server = soup_server_new (NULL, NULL);
  soup_server_add_handler (rig->server, NULL, serve, rig, NULL);
  g_assert_true (soup_server_listen_local (rig->server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  uris = soup_server_get_uris (rig->server);
  rig->origin = g_strdup_printf ("http://127.0.0.1:%d", g_uri_get_port (uris->data));
  rig->held = g_ptr_array_new_with_free_func (g_object_unref);
  rig->holding = TRUE;

  rig->options = weir_options_new ();
  rig->options->jobs = 2;
  rig->options->no_proxy = TRUE;
  rig->progress = weir_progress_new ();
  choose_folder (rig, "first");
  open_engine (rig);
}

static void
tear_down (Rig *rig, gconstpointer unused)
{
  close_engine (rig);
  let_go (rig);
  soup_server_disconnect (rig->server);
  g_object_unref (rig->server);
  g_ptr_array_unref (rig->held);
  weir_progress_unref (rig->progress);
  weir_options_free (rig->options);
  g_free (rig->origin);
}

static void
add (Rig *rig, const char *kind, guint n)
{
  g_autofree char *series = g_strdup_printf ("%s/%s/%s[1-%u].txt", rig->origin, kind, kind, n);
  g_autoptr (WeirImportReport) report = NULL;
  g_autoptr (GAsyncResult) result = NULL;

  weir_engine_import_async (rig->engine, &(WeirImport){ .text = series, .glob = TRUE }, NULL,
                            keep_result, &result);
  WAIT_UNTIL (result != NULL);
  report = weir_engine_import_finish (rig->engine, result);
  g_assert_no_error (report->error);
  g_assert_cmpuint (report->added, ==, n);
}

static void
change (Rig *rig, WeirRowsChange what, guint first, guint n)
{
  g_autoptr (GArray) rows = weir_spans_new ();

  g_array_append_vals (rows, &(WeirSpan){ first, n }, 1);
  weir_engine_change_rows (rig->engine, what, rows);
}

static void
run (Rig *rig)
{
  guint before = rig->n_runs;

  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->n_runs > before);
}

static void
start_and_hold (Rig *rig, guint n)
{
  add (rig, "held", n);
  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->held->len == rig->options->jobs);
}

static guint
count_files (const char *name)
{
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), name, NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint n = 0;

  while (g_dir_read_name (folder) != NULL)
    n++;
  return n;
}

static void
test_cancel_keeps_waiting_rows (Rig *rig, gconstpointer unused)
{
  start_and_hold (rig, 40);
  weir_engine_cancel (rig->engine);
  WAIT_UNTIL (rig->n_runs == 1);
  g_assert_cmpuint (rig->progress->failed, ==, 2);
  g_assert_cmpuint (rig->progress->waiting, ==, 38);

  let_go (rig);
  weir_engine_change_rows (rig->engine, WEIR_ROWS_RETRY, NULL);
  run (rig);
  g_assert_cmpuint (rig->progress->done, ==, 40);
  g_assert_cmpuint (count_files ("first"), ==, 40);
}

static void
test_start_straight_after_cancel (Rig *rig, gconstpointer unused)
{
  start_and_hold (rig, 5);
  rig->holding = FALSE;
  weir_engine_cancel (rig->engine);
  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->n_runs == 2);
  g_assert_cmpuint (rig->progress->done, ==, 3);
}

/* The rows are running, read ahead into memory, and still on disk. */
static void
test_cancel_and_remove_rows_during_a_run (Rig *rig, gconstpointer unused)
{
  start_and_hold (rig, 1500);
  change (rig, WEIR_ROWS_CANCEL, 2, 699);
  change (rig, WEIR_ROWS_REMOVE, 701, 795);
  WAIT_UNTIL (rig->progress->failed == 699 && rig->progress->total == 705);
  let_go (rig);
  WAIT_UNTIL (rig->n_runs == 1);
  g_assert_cmpuint (count_files ("first"), ==, 6);

  change (rig, WEIR_ROWS_RESTORE, 701, 10);
  run (rig);
  g_assert_cmpuint (count_files ("first"), ==, 16);
}

static void
test_rows_join_a_run (Rig *rig, gconstpointer unused)
{
  rig->failing = TRUE;
  add (rig, "held", 1);
  weir_engine_start (rig->engine);
  add (rig, "flaky", 3);
  WAIT_UNTIL (rig->progress->failed == 3);
  rig->failing = FALSE;
  weir_engine_change_rows (rig->engine, WEIR_ROWS_RETRY, NULL);
  WAIT_UNTIL (rig->progress->done == 3);
  g_assert_cmpuint (rig->n_runs, ==, 0);
}

static void
test_new_folder_is_for_rows_not_started (Rig *rig, gconstpointer unused)
{
  start_and_hold (rig, 7);
  choose_folder (rig, "second");
  weir_engine_pause (rig->engine);
  WAIT_UNTIL (rig->progress->state == WEIR_RUN_PAUSED);
  let_go (rig);
  run (rig);
  g_assert_cmpuint (count_files ("first"), ==, 2);
  g_assert_cmpuint (count_files ("second"), ==, 5);
}

static void
test_folder_goes (Rig *rig, gconstpointer comes_back)
{
  g_assert_cmpint (g_rmdir (rig->options->folder), ==, 0);
  add (rig, "plain", 20);
  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->progress->trouble != NULL);
  g_assert_cmpint (rig->progress->state, ==, WEIR_RUN_PAUSED);

  choose_folder (rig, comes_back);
  WAIT_UNTIL (rig->n_runs == 1);
  g_assert_cmpuint (count_files (comes_back), ==, 20);
  g_assert_cmpuint (rig->n_events[WEIR_EVENT_FAILED], ==, 0);
}

static void
test_closing_loses_nothing (Rig *rig, gconstpointer unused)
{
  add (rig, "plain", 3);
  start_and_hold (rig, 5);
  WAIT_UNTIL (rig->progress->done == 3);
  close_engine (rig);
  let_go (rig);

  open_engine (rig);
  run (rig);
  g_assert_cmpuint (rig->progress->done, ==, 8);
  g_assert_cmpuint (rig->n_events[WEIR_EVENT_COMPLETED], ==, 8);
}

static void
test_login_is_asked_once (Rig *rig, gconstpointer unused)
{
  add (rig, "private", 30);
  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->n_questions == 1);
  weir_engine_answer_login (
      rig->engine, &(WeirSignIn){ .origin = rig->origin, .user = "me", .password = "wrong" });
  WAIT_UNTIL (rig->n_questions == 2);
  weir_engine_answer_login (
      rig->engine, &(WeirSignIn){ .origin = rig->origin, .user = "me", .password = "right" });
  WAIT_UNTIL (rig->n_runs == 1);
  g_assert_cmpuint (rig->n_questions, ==, 2);
  g_assert_cmpuint (rig->progress->done, ==, 30);
}

static void
test_declined_login_fails_its_rows (Rig *rig, gconstpointer unused)
{
  add (rig, "private", 5);
  add (rig, "plain", 5);
  weir_engine_start (rig->engine);
  WAIT_UNTIL (rig->n_questions == 1);
  weir_engine_decline_login (rig->engine, rig->origin);
  WAIT_UNTIL (rig->n_runs == 1);
  g_assert_cmpuint (rig->n_questions, ==, 1);
  g_assert_cmpuint (rig->progress->failed, ==, 5);
  g_assert_cmpuint (rig->progress->done, ==, 5);
}

static void
test_adding_again_brings_back_a_deleted_file (Rig *rig, gconstpointer unused)
{
  g_autofree char *path = g_build_filename (rig->options->folder, "plain1.txt", NULL);

  add (rig, "plain", 1);
  run (rig);
  g_assert_cmpint (g_unlink (path), ==, 0);
  add (rig, "plain", 1);
  run (rig);
  g_assert_true (g_file_test (path, G_FILE_TEST_EXISTS));
  g_assert_cmpuint (rig->progress->total, ==, 1);
}

static void
test_keep_a_web_page (Rig *rig, gconstpointer unused)
{
  add (rig, "page", 2);
  run (rig);
  g_assert_cmpuint (rig->progress->failed, ==, 2);
  change (rig, WEIR_ROWS_KEEP_ANYWAY, 2, 1);
  run (rig);
  g_assert_cmpint (rig->groups[1], ==, WEIR_GROUP_FAILED);
  g_assert_cmpint (rig->groups[2], ==, WEIR_GROUP_DONE);
}

static void
test_checksums_apply_to_saved_files (Rig *rig, gconstpointer unused)
{
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_MD5, "/plain/plain1.txt", -1);
  g_autofree char *text = g_strdup_printf ("%s  plain1.txt\n%s  plain2.txt\n", sum, sum);
  g_autofree char *sums = g_build_filename (g_get_user_data_dir (), "MD5SUMS", NULL);
  g_autoptr (WeirImportReport) report = NULL;
  g_autoptr (GAsyncResult) result = NULL;

  add (rig, "plain", 3);
  run (rig);
  g_file_set_contents (sums, text, -1, NULL);
  weir_engine_import_async (rig->engine, &(WeirImport){ .path = sums, .holds_checksums = TRUE },
                            NULL, keep_result, &result);
  WAIT_UNTIL (result != NULL);
  report = weir_engine_import_finish (rig->engine, result);
  g_assert_cmpuint (report->added, ==, 2);
  g_assert_cmpuint (report->mismatched, ==, 1);
  g_assert_cmpint (rig->groups[1], ==, WEIR_GROUP_DONE);
  g_assert_cmpint (rig->groups[2], ==, WEIR_GROUP_WAITING);
  g_assert_cmpint (rig->groups[3], ==, WEIR_GROUP_DONE);
}

/* Whatever the user does, and however fast, each row ends with exactly one file. */
static void
test_any_steering_ends_well (Rig *rig, gconstpointer unused)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (11);

  add (rig, "plain", 1000);
  for (guint step = 0; step < 300; step++)
    {
      int action = g_rand_int_range (random, 0, 10);

      rig->options->jobs = g_rand_int_range (random, 0, 9);
      if (action == 0)
        weir_engine_pause (rig->engine);
      else if (action == 1)
        weir_engine_cancel (rig->engine);
      else if (action == 2)
        weir_engine_set_options (rig->engine, rig->options);
      else if (action < 7)
        change (rig, g_rand_int_range (random, WEIR_ROWS_CANCEL, WEIR_ROWS_FORGET),
                g_rand_int_range (random, 1, 800), 200);
      else
        weir_engine_start (rig->engine);
      for (int turns = g_rand_int_range (random, 0, 30); turns > 0; turns--)
        if (!g_main_context_iteration (NULL, FALSE))
          g_usleep (100);
    }

  change (rig, WEIR_ROWS_RESTORE, 1, 1000);
  close_engine (rig);
  open_engine (rig);
  weir_engine_change_rows (rig->engine, WEIR_ROWS_RETRY, NULL);
  run (rig);
  g_assert_cmpuint (rig->progress->done, ==, 1000);
  g_assert_cmpuint (count_files ("first"), ==, 1000);
  g_assert_cmpuint (rig->n_events[WEIR_EVENT_COMPLETED], ==, 1000);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    void (*func) (Rig *rig, gconstpointer data);
    const char *data;
  } tests[] = {
    { "/engine/cancel-keeps-waiting-rows", test_cancel_keeps_waiting_rows },
    { "/engine/start-straight-after-cancel", test_start_straight_after_cancel },
    { "/engine/cancel-and-remove-rows-during-a-run", test_cancel_and_remove_rows_during_a_run },
    { "/engine/rows-join-a-run", test_rows_join_a_run },
    { "/engine/new-folder-is-for-rows-not-started", test_new_folder_is_for_rows_not_started },
    { "/engine/folder-goes-and-comes-back", test_folder_goes, "first" },
    { "/engine/folder-goes-and-another-is-chosen", test_folder_goes, "second" },
    { "/engine/closing-loses-nothing", test_closing_loses_nothing },
    { "/engine/login-is-asked-once", test_login_is_asked_once },
    { "/engine/declined-login-fails-its-rows", test_declined_login_fails_its_rows },
    { "/engine/adding-again-brings-back-a-deleted-file",
      test_adding_again_brings_back_a_deleted_file },
    { "/engine/keep-a-web-page", test_keep_a_web_page },
    { "/engine/checksums-apply-to-saved-files", test_checksums_apply_to_saved_files },
    { "/engine/any-steering-ends-well", test_any_steering_ends_well },
  };

  g_assert_true (weir_engine_prepare_process (NULL));
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_timeout_add_seconds (PATIENCE_SECONDS, give_up, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Rig, tests[i].data, set_up, tests[i].func, tear_down);
  return g_test_run ();
}
