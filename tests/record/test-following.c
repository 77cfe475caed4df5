/* These tests check a list before updating it, remove its source, and move its files.
 *
 * The linker sends the calls that move a file through this file, where they can imitate another
 * disk, a full disk, an editor and a kill. */

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weir-history.h"
#include "weir-store-sources.h"
#include "weir-upkeep-reports.h"

#define N_FILES WEIR_HISTORY_N_PATHS
#define MINE "my own work\n"

typedef struct
{
  WeirHistory history;
  WeirRunnerRig window;
  char *address;
  char *old; /* The list begins in this folder. */
  char *new;
} Rig;

static struct
{
  gboolean is_other_disk;
  int room;           /* This many more calls can copy bytes. With -1 all can. */
  int life;           /* The process is killed after this many steps. With 0 it is not. */
  const char *edited; /* The user writes this file as soon as it has been copied. */
} disk;

static void
spend_life (void)
{
  if (disk.life > 0 && --disk.life == 0)
    kill (getpid (), SIGKILL);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __real_linkat (int from, const char *name, int to, const char *new_name, int flags);
int __wrap_linkat (int from, const char *name, int to, const char *new_name, int flags);
ssize_t __real_sendfile64 (int to, int from, off_t *offset, size_t size);
ssize_t __wrap_sendfile64 (int to, int from, off_t *offset, size_t size);
int __real_unlinkat (int dir, const char *name, int flags);
int __wrap_unlinkat (int dir, const char *name, int flags);

int
__wrap_linkat (int from, const char *name, int to, const char *new_name, int flags)
{
  spend_life ();
  errno = EXDEV;
  return disk.is_other_disk ? -1 : __real_linkat (from, name, to, new_name, flags);
}

ssize_t
__wrap_sendfile64 (int to, int from, off_t *offset, size_t size)
{
  ssize_t result;

  errno = ENOSPC;
  if (disk.room == 0)
    return -1;
  disk.room -= disk.room > 0;
  result = __real_sendfile64 (to, from, offset, size);
  if (disk.edited != NULL && result == 0)
    weir_history_write_file (g_steal_pointer (&disk.edited), MINE, -1, 1);
  spend_life ();
  return result;
}

int
__wrap_unlinkat (int dir, const char *name, int flags)
{
  int result = __real_unlinkat (dir, name, flags);

  spend_life ();
  return result;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The rig ---- */

static void
free_content (gpointer content)
{
  g_free (((WeirContent *) content)->text);
  g_free (content);
}

/* Each version is longer than all before it. */
static void
publish (Rig *rig, int path)
{
  WeirHistory *history = &rig->history;
  WeirContent content = { history->contents->len, path, NULL };
  GString *text = g_string_new (NULL);

  for (guint line = 0; line < 100 + content.number; line++)
    g_string_append_printf (text, "%04u,%04u\n", content.number, line);
  content.text = g_string_free (text, FALSE);
  g_ptr_array_add (history->contents, g_memdup2 (&content, sizeof content));
  history->served[path] = (WeirServedFile){ history->contents->pdata[content.number],
                                            weir_history_tick (history), TRUE };
}

static const char *
served (Rig *rig, int path)
{
  return rig->history.served[path].content->text;
}

static void
open_list (Rig *rig, WeirRunnerRig *list, WeirEngineMode mode, const char *name, const char *folder)
{
  g_autofree char *queue = g_build_filename (rig->history.root, name, NULL);

  *list = (WeirRunnerRig){ .server = rig->window.server, .options = weir_options_new () };
  list->server.requests = 0;
  list->options->folder = g_strdup (folder);
  list->options->record = WEIR_RECORD_ALWAYS;
  list->options->purpose = mode == WEIR_ENGINE_BATCH ? WEIR_PURPOSE_UPDATE : WEIR_PURPOSE_DOWNLOAD;
  weir_runner_rig_open (list, mode, queue);
}

static void
close_list (WeirRunnerRig *list)
{
  weir_runner_rig_close (list);
  weir_options_free (list->options);
}

static void
add_source (Rig *rig, WeirRunnerRig *list, const char *glob)
{
  weir_runner_rig_import (
      list,
      &(WeirImport){ .urls = (const char *[]){ rig->address, NULL },
                     .recursive = TRUE,
                     .selection =
                         &(WeirSelection){ .include = (char *[]){ (char *) glob, NULL } } },
      FALSE);
}

/* Runs what `weir-cli --update` does, and returns how many requests that took. */
static guint
update_by_command (Rig *rig, const char *queue, const char *folder, guint n_files)
{
  WeirRunnerRig command;

  open_list (rig, &command, WEIR_ENGINE_BATCH, queue, folder);
  weir_runner_rig_import (&command, &(WeirImport){ .from_folder = TRUE }, FALSE);
  weir_runner_start (command.runner);
  weir_runner_rig_finish (&command, n_files, 0);
  close_list (&command);
  return command.server.requests;
}

static void
on_task_done (GObject *source, GAsyncResult *result, gpointer report)
{
  *(WeirImportReport **) report = g_task_propagate_pointer (G_TASK (result), NULL);
}

static WeirImportReport *
run_task (Rig *rig, WeirTaskKind kind)
{
  WeirImportReport *report = NULL;
  GTask *task = g_task_new (NULL, NULL, on_task_done, &report);

  g_task_set_task_data (task, weir_import_copy (&(WeirImport){ .text = rig->address }),
                        (GDestroyNotify) weir_import_free);
  weir_runner_import (rig->window.runner, kind, task);
  /* A move waits on its thread for the engine, so the engine cannot be left to settle. */
  while (report == NULL)
    {
      g_thread_yield ();
      weir_fake_clock_advance (rig->window.clock, 0);
    }
  weir_runner_rig_pass (&rig->window, SECOND);
  return report;
}

static void
set_folder (Rig *rig, const char *folder)
{
  g_free (rig->window.options->folder);
  rig->window.options->folder = g_strdup (folder);
  weir_runner_set_options (rig->window.runner, rig->window.options);
}

static void
move (Rig *rig, const char *folder, guint n_moved, guint n_left)
{
  g_autoptr (WeirImportReport) report = NULL;

  set_folder (rig, folder);
  report = run_task (rig, WEIR_TASK_MOVE);
  g_assert_no_error (report->error);
  g_assert_cmpuint (report->findings.move.files, ==, n_moved);
  g_assert_cmpuint (report->findings.move.left, ==, n_left);
}

static char *
dup_path (const char *folder, int path)
{
  return g_build_filename (folder, "data", weir_history_paths[path], NULL);
}

static void
write_mine (const char *folder, int path)
{
  g_autofree char *name = dup_path (folder, path);

  weir_history_write_file (name, MINE, -1, 1);
}

static gboolean
holds (const char *folder, int path, const char *suffix, const char *expected)
{
  g_autofree char *plain = dup_path (folder, path);
  g_autofree char *name = g_strconcat (plain, suffix, NULL);
  g_autofree char *text = NULL;

  g_file_get_contents (name, &text, NULL, NULL);
  return g_strcmp0 (text, expected) == 0;
}

static guint
count_files (Rig *rig, const char *folder)
{
  g_autoptr (GHashTable) files = weir_history_read_folder (&rig->history, folder);

  return g_hash_table_size (files);
}

static void
assert_mirror (Rig *rig, const char *folder)
{
  for (int path = 0; path < N_FILES; path++)
    g_assert_true (holds (folder, path, "", served (rig, path)));
  g_assert_cmpuint (count_files (rig, folder), ==, N_FILES);
}

static void
assert_changes (Rig *rig, WeirPurpose purpose, const char *expected)
{
  g_autofree char *changes = weir_changes_describe (&rig->window.summary.findings.changes);

  g_assert_cmpint (rig->window.summary.purpose, ==, purpose);
  g_assert_cmpstr (changes, ==, expected);
}

static void
run_for (Rig *rig, WeirPurpose purpose, guint done, guint failed)
{
  weir_runner_start_for (rig->window.runner, purpose);
  weir_runner_rig_finish (&rig->window, done, failed);
}

static void
prepare (Rig *rig)
{
  char *root = g_dir_make_tmp ("weir-XXXXXX", NULL);

  disk.is_other_disk = TRUE;
  disk.room = -1;
  *rig = (Rig){ .history = { .contents = g_ptr_array_new_with_free_func (free_content),
                             .now = 1600000000,
                             .kind = WEIR_SERVER_BUCKET,
                             .root = root },
                .old = g_build_filename (root, "old", NULL),
                .new = g_build_filename (root, "new", NULL) };
  rig->address = weir_history_dup_address (&rig->history);
  rig->window.server = weir_history_make_server (&rig->history, &(WeirRunPlan){ 0 });
  for (int path = 0; path < N_FILES; path++)
    publish (rig, path);
}

static void
set_up (Rig *rig, gconstpointer unused)
{
  prepare (rig);
  open_list (rig, &rig->window, WEIR_ENGINE_INTERACTIVE, "window", rig->old);
  add_source (rig, &rig->window, "*.dat");
  run_for (rig, WEIR_PURPOSE_DOWNLOAD, N_FILES, 0);
}

/* Leaves a run under way that has some part files. */
static void
start_slowly (Rig *rig)
{
  prepare (rig);
  open_list (rig, &rig->window, WEIR_ENGINE_INTERACTIVE, "window", rig->old);
  rig->window.server.bytes_per_second = 200;
  add_source (rig, &rig->window, "*.dat");
  weir_runner_start (rig->window.runner);
  while (count_files (rig, rig->old) < 3)
    weir_runner_rig_pass (&rig->window, SECOND);
}

static void
clean_up (Rig *rig)
{
  weir_history_remove_tree (rig->history.root);
  g_ptr_array_unref (rig->history.contents);
  g_free (rig->history.root);
  g_free (rig->address);
  g_free (rig->old);
  g_free (rig->new);
}

static void
tear_down (Rig *rig, gconstpointer unused)
{
  close_list (&rig->window);
  clean_up (rig);
}

/* ---- Checking first ---- */

static void
choose (Rig *rig, WeirRowsChange change, const char *name)
{
  g_autoptr (GArray) rows = weir_spans_new ();

  weir_store_begin (rig->window.setup.store);
  weir_store_search (rig->window.setup.store, (WeirSpan){ 1, 100 }, name, rows);
  g_assert_true (weir_store_commit (rig->window.setup.store, NULL));
  weir_runner_change_rows (rig->window.runner, change, rows);
}

static void
test_conflicts_are_settled_as_chosen (Rig *rig, gconstpointer unused)
{
  for (int path = 0; path < 3; path++)
    {
      publish (rig, path);
      write_mine (rig->old, path);
    }
  run_for (rig, WEIR_PURPOSE_COMPARE, N_FILES - 3, 0);
  assert_changes (rig, WEIR_PURPOSE_COMPARE, "0 new, 0 changed, 0 gone, 5 unchanged, 3 conflicts");
  g_assert_cmpuint (count_files (rig, rig->old), ==, N_FILES);

  choose (rig, WEIR_ROWS_KEEP_MINE, "a.dat");
  choose (rig, WEIR_ROWS_USE_SERVERS, "b.dat");
  rig->window.server.requests = 0;
  weir_runner_fetch_found (rig->window.runner);
  weir_runner_rig_finish (&rig->window, N_FILES - 1, 1);
  assert_changes (rig, WEIR_PURPOSE_UPDATE,
                  "0 new, 1 changed, 0 gone, 5 unchanged, 1 edited, 1 conflict");
  g_assert_cmpuint (rig->window.server.requests, ==, 3);
  g_assert_true (holds (rig->old, 0, "", MINE) && holds (rig->old, 2, "", MINE));
  g_assert_true (holds (rig->old, 1, "", served (rig, 1)) &&
                 holds (rig->old, 1, ".mismatch", MINE));
  g_assert_cmpuint (count_files (rig, rig->old), ==, N_FILES + 2);
}

static void
test_declined_check_does_not_go_stale (Rig *rig, gconstpointer unused)
{
  publish (rig, 0);
  publish (rig, 1);
  write_mine (rig->old, 1);
  run_for (rig, WEIR_PURPOSE_COMPARE, N_FILES - 2, 0);
  choose (rig, WEIR_ROWS_USE_SERVERS, "b.dat");
  weir_runner_rig_settle (&rig->window);

  publish (rig, 0);
  publish (rig, 1);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES - 1, 1);
  assert_changes (rig, WEIR_PURPOSE_UPDATE, "0 new, 1 changed, 0 gone, 6 unchanged, 1 conflict");
  g_assert_true (holds (rig->old, 0, "", served (rig, 0)) && holds (rig->old, 1, "", MINE));
}

static void
test_check_that_finds_nothing_is_an_update (Rig *rig, gconstpointer unused)
{
  g_autoptr (GArray) runs = NULL;

  run_for (rig, WEIR_PURPOSE_COMPARE, N_FILES, 0);
  assert_changes (rig, WEIR_PURPOSE_UPDATE, "0 new, 0 changed, 0 gone, 8 unchanged");
  runs = weir_record_load_runs (rig->window.setup.record);
  g_assert_cmpuint (runs->len, ==, 2);
  g_assert_true (g_array_index (runs, WeirPastRun, 0).is_update &&
                 g_array_index (runs, WeirPastRun, 0).is_complete);
}

static void
test_source_listed_before_any_record_gets_on_record (gconstpointer purpose)
{
  Rig rig;

  prepare (&rig);
  open_list (&rig, &rig.window, WEIR_ENGINE_INTERACTIVE, "window", rig.old);
  add_source (&rig, &rig.window, "*.dat");
  run_for (&rig, *(const WeirPurpose *) purpose, 0, 0);
  run_for (&rig, WEIR_PURPOSE_DOWNLOAD, N_FILES, 0);
  g_assert_cmpuint (update_by_command (&rig, "command", rig.old, N_FILES), ==, 2);
  tear_down (&rig, NULL);
}

/* ---- Removing a source ---- */

static void
remove_source (Rig *rig)
{
  g_autoptr (WeirImportReport) report = run_task (rig, WEIR_TASK_REMOVE_SOURCE);

  g_assert_no_error (report->error);
  g_assert_cmpuint (rig->window.progress->total, ==, 0);
}

static void
test_no_program_asks_a_removed_source (Rig *rig, gconstpointer loses_record)
{
  g_autofree char *record = g_build_filename (rig->old, ".weir", NULL);
  WeirRunnerRig other;

  g_assert_cmpuint (update_by_command (rig, "knew it", rig->old, N_FILES), >, 0);
  open_list (rig, &other, WEIR_ENGINE_INTERACTIVE, "other list", rig->old);
  weir_runner_rig_import (&other, &(WeirImport){ .from_folder = TRUE }, FALSE);
  other.server.requests = 0;
  remove_source (rig);
  if (loses_record != NULL)
    {
      weir_history_remove_tree (record);
      g_assert_no_errno (g_mkdir (record, 0777));
    }

  rig->window.server.requests = 0;
  run_for (rig, WEIR_PURPOSE_UPDATE, 0, 0);
  weir_runner_start_for (other.runner, WEIR_PURPOSE_UPDATE);
  weir_runner_rig_finish (&other, 0, 0);
  close_list (&other);
  g_assert_cmpuint (rig->window.server.requests + other.server.requests, ==, 0);
  g_assert_cmpuint (update_by_command (rig, "knew it", rig->old, 0), ==, 0);
  g_assert_cmpuint (update_by_command (rig, "new to it", rig->old, 0), ==, 0);
  assert_mirror (rig, rig->old);
}

static void
test_removal_stops_the_downloads (void)
{
  Rig rig;

  start_slowly (&rig);
  remove_source (&rig);
  rig.window.server.requests = 0;
  weir_runner_rig_finish (&rig.window, 0, 0);
  g_assert_cmpuint (rig.window.server.requests + rig.window.summary.completed, ==, 0);
  tear_down (&rig, NULL);
}

static void
test_removal_is_undone (Rig *rig, gconstpointer unused)
{
  remove_source (rig);
  update_by_command (rig, "command", rig->old, 0);
  weir_import_report_free (run_task (rig, WEIR_TASK_RESTORE_SOURCE));
  publish (rig, 0);
  update_by_command (rig, "command", rig->old, N_FILES);
  assert_mirror (rig, rig->old);
}

static void
test_source_given_again_has_only_its_new_choice (Rig *rig, gconstpointer unused)
{
  update_by_command (rig, "knew it", rig->old, N_FILES);
  remove_source (rig);
  rig->window.server.requests = 0;
  add_source (rig, &rig->window, "a.dat");
  run_for (rig, WEIR_PURPOSE_DOWNLOAD, 1, 0);
  g_assert_cmpuint (rig->window.server.requests, ==, 2);

  for (gsize i = 0; i < 2; i++)
    {
      WeirRunnerRig command;
      g_autoptr (WeirSourceFacts) source = NULL;
      g_autofree char *choices = NULL;

      open_list (rig, &command, WEIR_ENGINE_BATCH, i == 0 ? "knew it" : "new to it", rig->old);
      weir_runner_rig_settle (&command);
      weir_store_begin (command.setup.store);
      source = weir_store_find_source (command.setup.store, NULL, rig->address);
      weir_store_commit (command.setup.store, NULL);
      close_list (&command);
      choices = weir_source_describe_choices (source->choices);
      g_assert_false (source->is_forgotten);
      g_assert_cmpstr (choices, ==, "a.dat");
    }
}

/* ---- Moving ---- */

static void
test_everything_moves (Rig *rig, gconstpointer on_one_disk)
{
  g_autoptr (GDir) old = NULL;
  g_autoptr (GArray) runs = NULL;

  disk.is_other_disk = on_one_disk == NULL;
  publish (rig, 0);
  write_mine (rig->old, 0);
  write_mine (rig->old, 1);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES - 1, 1);
  move (rig, rig->new, N_FILES + 1, 0);

  old = g_dir_open (rig->old, 0, NULL);
  g_assert_cmpstr (g_dir_read_name (old), ==, NULL);
  g_assert_cmpuint (count_files (rig, rig->new), ==, N_FILES + 1);
  runs = weir_record_load_runs (rig->window.setup.record);
  g_assert_cmpuint (runs->len, ==, 2);
  choose (rig, WEIR_ROWS_KEEP_MINE, "a*.dat");
  weir_runner_rig_settle (&rig->window);

  /* The listing has two pages, and the record spares every other request. */
  g_assert_cmpuint (update_by_command (rig, "command", rig->new, N_FILES), ==, 2);
  g_assert_true (holds (rig->new, 0, "", MINE) && holds (rig->new, 1, "", MINE));
}

static void
test_running_downloads_go_on_from_their_part_files (void)
{
  Rig rig;
  guint64 size = 0;

  start_slowly (&rig);
  set_folder (&rig, rig.new);
  weir_import_report_free (run_task (&rig, WEIR_TASK_MOVE));
  g_assert_cmpuint (count_files (&rig, rig.old), ==, 0);

  weir_runner_rig_finish (&rig.window, N_FILES, 0);
  assert_mirror (&rig, rig.new);
  for (int path = 0; path < N_FILES; path++)
    size += strlen (served (&rig, path));
  g_assert_cmpuint (rig.window.summary.bytes, ==, size);
  tear_down (&rig, NULL);
}

static void
test_only_own_files_move_and_none_is_replaced (Rig *rig, gconstpointer unused)
{
  g_autofree char *stranger = g_build_filename (rig->old, "data", "notes.txt", NULL);
  g_autofree char *twin = dup_path (rig->new, 1);
  g_autofree char *link = dup_path (rig->old, 2);
  g_autofree char *edited = dup_path (rig->old, 3);
  g_autofree char *blocker = g_build_filename (rig->new, "data", "two", NULL);

  weir_history_write_file (stranger, MINE, -1, 1);
  write_mine (rig->new, 0);
  weir_history_write_file (twin, served (rig, 1), -1, 1);
  g_assert_no_errno (g_unlink (link));
  g_assert_no_errno (symlink (stranger, link));
  disk.edited = edited;
  weir_history_write_file (blocker, MINE, -1, 1);
  move (rig, rig->new, N_FILES - 4, 4);

  g_assert_true (holds (rig->old, 0, "", served (rig, 0)) && holds (rig->new, 0, "", MINE));
  g_assert_true (holds (rig->old, 1, "", NULL) && holds (rig->new, 1, "", served (rig, 1)));
  g_assert_true (holds (rig->old, 2, "", MINE) && holds (rig->new, 2, "", NULL));
  g_assert_true (holds (rig->old, 3, "", MINE) && holds (rig->new, 3, "", NULL));
  g_assert_true (holds (rig->old, 7, "", served (rig, 7)));
  g_assert_cmpuint (count_files (rig, rig->old), ==, 5);
  g_assert_cmpuint (count_files (rig, rig->new), ==, 6);
}

static void
test_shared_folder_keeps_its_record (Rig *rig, gconstpointer unused)
{
  WeirRunnerRig other;

  open_list (rig, &other, WEIR_ENGINE_INTERACTIVE, "other list", rig->old);
  other.server = (WeirFakeServer){ .size = 1000 };
  weir_runner_rig_start (&other, 1);
  weir_runner_rig_finish (&other, 1, 0);
  close_list (&other);

  move (rig, rig->new, N_FILES, 0);
  open_list (rig, &other, WEIR_ENGINE_INTERACTIVE, "opened later", rig->old);
  g_assert_cmpuint (weir_runner_rig_import (&other, &(WeirImport){ .from_folder = TRUE }, FALSE),
                    ==, 1);
  weir_runner_start_for (other.runner, WEIR_PURPOSE_COMPARE);
  weir_runner_rig_pass (&other, MINUTE);
  g_assert_cmpuint (other.progress->total, ==, 1);
  close_list (&other);
  g_assert_cmpuint (update_by_command (rig, "command", rig->new, N_FILES), ==, 2);

  move (rig, rig->old, N_FILES, 0);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
  assert_changes (rig, WEIR_PURPOSE_UPDATE, "0 new, 0 changed, 0 gone, 8 unchanged");
}

static void
test_another_path_to_the_same_folder_loses_nothing (Rig *rig, gconstpointer unused)
{
  g_assert_no_errno (symlink (rig->old, rig->new));
  move (rig, rig->new, N_FILES, 0);
  assert_mirror (rig, rig->old);
  g_assert_cmpuint (update_by_command (rig, "command", rig->old, N_FILES), ==, 2);
}

static void
test_full_disk_loses_nothing (Rig *rig, gconstpointer unused)
{
  g_autoptr (WeirImportReport) report = NULL;

  disk.room = 7;
  set_folder (rig, rig->new);
  report = run_task (rig, WEIR_TASK_MOVE);
  g_assert_nonnull (strstr (report->error->message, "The disk is full"));
  g_assert_cmpuint (count_files (rig, rig->new), ==, 3);
  g_assert_cmpuint (count_files (rig, rig->old), ==, N_FILES - 3);

  disk.room = -1;
  move (rig, rig->new, N_FILES - 3, 0);
  assert_mirror (rig, rig->new);
  g_assert_cmpuint (count_files (rig, rig->old), ==, 0);
}

/* A child of a process that has had threads cannot use the pool, so each step has a child. Returns
 * whether the child has lived to its end. */
static gboolean
run_in_child (Rig *rig, void (*step) (Rig *rig), int life)
{
  pid_t child = fork ();
  int status;

  g_assert_cmpint (child, >=, 0);
  if (child == 0)
    {
      disk.life = life;
      step (rig);
      _exit (0);
    }
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (status == 0 || (life > 0 && WIFSIGNALED (status) && WTERMSIG (status) == SIGKILL));
  return status == 0;
}

static void
download (Rig *rig)
{
  open_list (rig, &rig->window, WEIR_ENGINE_INTERACTIVE, "window", rig->old);
  add_source (rig, &rig->window, "*.dat");
  run_for (rig, WEIR_PURPOSE_DOWNLOAD, N_FILES, 0);
  close_list (&rig->window);
  write_mine (rig->old, 4);
}

static void
move_all (Rig *rig)
{
  open_list (rig, &rig->window, WEIR_ENGINE_INTERACTIVE, "window", rig->new);
  weir_import_report_free (run_task (rig, WEIR_TASK_MOVE));
}

static void
finish_moving (Rig *rig)
{
  move_all (rig);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
  assert_changes (rig, WEIR_PURPOSE_UPDATE, "0 new, 0 changed, 0 gone, 7 unchanged, 1 edited");
  g_assert_cmpuint (update_by_command (rig, "command", rig->new, N_FILES), ==, 2);
}

static void
test_kill_loses_nothing (void)
{
  gboolean has_lived = FALSE;

  for (int life = 1; !has_lived; life += life < 30 ? 3 : 2)
    {
      Rig rig;

      prepare (&rig);
      run_in_child (&rig, download, 0);
      has_lived = run_in_child (&rig, move_all, life);
      for (int path = 0; path < N_FILES; path++)
        {
          const char *text = path == 4 ? MINE : served (&rig, path);

          g_assert_true (holds (rig.old, path, "", text) || holds (rig.new, path, "", text));
        }
      run_in_child (&rig, finish_moving, 0);
      g_assert_cmpuint (count_files (&rig, rig.old), ==, 0);
      g_assert_cmpuint (count_files (&rig, rig.new), ==, N_FILES);
      clean_up (&rig);
    }
}

/* ---- Words ---- */

static void
test_choices_are_described (void)
{
  static const char *const cases[][2] = {
    { NULL, "All files" },
    { "(['*.nc'], [], [], [], [], 0)\n([], [], [], [], ['txt'], 0)", "*.nc; *.txt" },
    { "([], ['*.tmp'], ['-set/old/'], [''], [], 2)",
      "All files except *.tmp, files with no extension, old/, 2 levels deep" },
    { "([], [], ['-set/', '+set/a/', '-set/a/b.nc'], [], [], 0)", "a/, except a/b.nc" },
    { "([], [], ['+set/b.nc', '-set/a/', '+set/a/b.nc', ''], [], [], 0)",
      "All files except part of a/" },
    { "(['a\\nb'], [], [], [], [], 0)", "a\uFFFDb" },
    { "([], [], [], ['pdf', 'csv'], ['nc', 'txt'], 0)\n([], [], [], ['txt', 'csv'], ['nc'], 0)",
      "*.nc, *.txt" },
    { "(['*.nc'], [], [], [], [], 0)\n([], [], [], [], ['nc'], 0)", "*.nc" },
    { "(['*.nc', '*.txt'], [], [], ['txt', 'pdf'], [], 0)", "*.nc" },
    { "(['sst_*'], [], [], ['txt'], ['nc'], 0)", "*.nc that match sst_*" },
    { "(['*.nc'], [], [], [], [], 0)\n([], [], [], ['pdf'], [], 0)", "All files except *.pdf" },
    { "(['*.nc'], [], [], [], [], 0)\n([], [], [], [], [], 1)", "*.nc; All files, 1 level deep" },
    { "(['*.nc'], [], [], [], [], 0)\n([], ['a*'], [], [], [], 0)", "*.nc; All files except a*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = weir_source_describe_choices (cases[i][0]);

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

/* ---- A folder that is not where it was ---- */

static void
reopen (Rig *rig, const char *folder)
{
  close_list (&rig->window);
  open_list (rig, &rig->window, WEIR_ENGINE_INTERACTIVE, "window", folder);
  weir_runner_rig_pass (&rig->window, SECOND);
}

static void
assert_no_update (Rig *rig, const char *trouble)
{
  rig->window.server.requests = 0;
  run_for (rig, WEIR_PURPOSE_COMPARE, N_FILES, 0);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
  g_assert_false (rig->window.summary.is_complete);
  g_assert_nonnull (strstr (rig->window.progress->trouble, trouble));
  g_assert_cmpuint (rig->window.server.requests, ==, 0);
}

static void
accept_folder (Rig *rig)
{
  g_autoptr (WeirImportReport) report = run_task (rig, WEIR_TASK_ACCEPT_FOLDER);

  g_assert_no_error (report->error);
  g_assert_null (rig->window.progress->trouble);
}

static void
assert_edit_is_known (Rig *rig, const char *folder)
{
  g_autoptr (WeirImportReport) report = NULL;

  set_folder (rig, folder);
  report = run_task (rig, WEIR_TASK_COUNT_MOVE);
  g_assert_cmpuint (report->findings.move.files, ==, 0);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
  assert_changes (rig, WEIR_PURPOSE_UPDATE, "0 new, 0 changed, 0 gone, 7 unchanged, 1 edited");
  g_assert_null (rig->window.progress->trouble);
  g_assert_cmpuint (rig->window.summary.completed, ==, 0);
  g_assert_true (holds (folder, 0, "", MINE));
  g_assert_cmpuint (count_files (rig, folder), ==, N_FILES);
}

static void
test_renamed_folder_is_not_made_again (Rig *rig, gconstpointer starts_afresh)
{
  g_autoptr (WeirImportReport) verified = NULL;

  write_mine (rig->old, 0);
  g_assert_no_errno (g_rename (rig->old, rig->new));
  assert_no_update (rig, "is gone");
  reopen (rig, rig->old);
  g_assert_nonnull (strstr (rig->window.progress->trouble, "is gone"));
  assert_no_update (rig, "is gone");
  verified = run_task (rig, WEIR_TASK_VERIFY);
  g_assert_error (verified->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_assert_false (g_file_test (rig->old, G_FILE_TEST_EXISTS));
  if (starts_afresh != NULL)
    {
      accept_folder (rig);
      run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
      assert_mirror (rig, rig->old);
    }
  assert_edit_is_known (rig, rig->new);
}

static void
test_update_waits_for_the_answer_about_a_move (Rig *rig, gconstpointer loses_old)
{
  g_autofree char *aside = g_strconcat (rig->old, "-aside", NULL);
  const char *trouble = loses_old != NULL ? "is gone" : "previous folder";

  write_mine (rig->old, 0);
  if (loses_old != NULL)
    g_assert_no_errno (g_rename (rig->old, aside));
  set_folder (rig, rig->new);
  assert_no_update (rig, trouble);
  reopen (rig, rig->new);
  assert_no_update (rig, trouble);
  accept_folder (rig);
  reopen (rig, rig->new);
  run_for (rig, WEIR_PURPOSE_UPDATE, N_FILES, 0);
  assert_mirror (rig, rig->new);
  assert_edit_is_known (rig, loses_old != NULL ? aside : rig->old);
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
    { "/check/conflicts-are-settled-as-chosen", test_conflicts_are_settled_as_chosen },
    { "/check/declined-does-not-go-stale", test_declined_check_does_not_go_stale },
    { "/check/finding-nothing-is-an-update", test_check_that_finds_nothing_is_an_update },
    { "/source/no-program-asks-a-removed-one", test_no_program_asks_a_removed_source },
    { "/source/nor-after-the-record-is-lost", test_no_program_asks_a_removed_source, "lost" },
    { "/source/removal-is-undone", test_removal_is_undone },
    { "/source/given-again", test_source_given_again_has_only_its_new_choice },
    { "/move/to-another-disk", test_everything_moves },
    { "/move/on-one-disk", test_everything_moves, "one disk" },
    { "/move/only-own-files", test_only_own_files_move_and_none_is_replaced },
    { "/move/from-a-shared-folder", test_shared_folder_keeps_its_record },
    { "/move/to-the-same-folder", test_another_path_to_the_same_folder_loses_nothing },
    { "/move/to-a-full-disk", test_full_disk_loses_nothing },
    { "/folder/renamed", test_renamed_folder_is_not_made_again },
    { "/folder/found-after-starting-afresh", test_renamed_folder_is_not_made_again, "afresh" },
    { "/folder/move-is-unanswered", test_update_waits_for_the_answer_about_a_move },
    { "/folder/another-lacks-the-files", test_update_waits_for_the_answer_about_a_move, "gone" },
  };

  g_test_init (&argc, &argv, NULL);
  /* This test forks, so it must come before any that starts a thread. */
  g_test_add_func ("/kill/while-moving", test_kill_loses_nothing);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].path, Rig, tests[i].data, set_up, tests[i].func, tear_down);
  g_test_add_func ("/move/during-a-run", test_running_downloads_go_on_from_their_part_files);
  g_test_add_func ("/source/removed-during-a-run", test_removal_stops_the_downloads);
  g_test_add_data_func ("/source/first-checked", &(WeirPurpose){ WEIR_PURPOSE_COMPARE },
                        test_source_listed_before_any_record_gets_on_record);
  g_test_add_data_func ("/source/first-measured", &(WeirPurpose){ WEIR_PURPOSE_MEASURE },
                        test_source_listed_before_any_record_gets_on_record);
  g_test_add_func ("/source/choices-are-described", test_choices_are_described);
  return g_test_run ();
}
