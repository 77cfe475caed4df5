/* This test lives through random histories of a server and a folder, and checks every run.
 *
 * WEIR_HISTORIES says how many, and WEIR_HISTORY_SEED is the seed of the first.
 *
 * Some things cannot be told apart from their harmless twins, so no history has them:
 * - an edit, or a rename over another file, that keeps both the size and the time;
 * - a new version on the server that has the size and the time of an earlier one;
 * - a listing that looks whole and lacks files, or a 404 for a file that is there;
 * - a listing of unstated length that is cut at the same byte each time. */

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "weir-history.h"

#define USUAL_HISTORIES 60
#define RUNS 6
#define MOST_FAILURES 20
#define LONGEST_LIFE 3500
#define BEGINNING 1600000000

#define tell(self, ...) g_string_append_printf ((self)->story, __VA_ARGS__)

static struct
{
  guint runs;
  guint killed;
  guint complete;
} totals;

static int
pick (WeirHistory *self, guint count)
{
  return g_rand_int_range (self->random, 0, (int) count);
}

static gboolean
one_in (WeirHistory *self, guint count)
{
  return pick (self, count) == 0;
}

/* There are only three sizes, so that many versions differ in their bytes alone. The content has
 * the size of @like, unless that is NULL. */
static const WeirContent *
make_content (WeirHistory *self, int path, const WeirContent *like)
{
  WeirContent *content = g_new (WeirContent, 1);
  GString *text = g_string_new (NULL);

  for (int lines = like != NULL ? (int) (strlen (like->text) / strlen ("0000,0000\n"))
                                : 30 * (1 + pick (self, 3));
       lines > 0; lines--)
    g_string_append_printf (text, "%04u,%04d\n", self->contents->len, lines);
  *content = (WeirContent){ self->contents->len, path, g_string_free (text, FALSE) };
  g_ptr_array_add (self->contents, content);
  return content;
}

static void
free_content (gpointer content)
{
  g_free (((WeirContent *) content)->text);
  g_free (content);
}

/* ---- What the server does ---- */

static void
publish (WeirHistory *self, int path, gboolean is_back_dated)
{
  WeirServedFile *file = &self->served[path];
  gint64 time = weir_history_tick (self);

  *file = (WeirServedFile){ make_content (self, path, NULL),
                            is_back_dated ? BEGINNING - (time - BEGINNING) : time, TRUE };
  tell (self, "server: %s is #%u of %zu bytes%s\n", weir_history_paths[path], file->content->number,
        strlen (file->content->text), is_back_dated ? ", back-dated" : "");
}

/* Gives a file new bytes of the same size, at a time that a listing shows as the same minute: a few
 * seconds later, or an hour later when summer time has ended. */
static void
rewrite_unseen (WeirHistory *self)
{
  gboolean ends_summer = self->zone != 0 && self->summer_ends == 0 && one_in (self, 2);

  for (int path = 0; path < WEIR_HISTORY_N_PATHS; path++)
    {
      WeirServedFile *file = &self->served[path];

      if (file->content == NULL || file->time <= BEGINNING || file->time > self->now ||
          self->now - file->time > (ends_summer ? 3400 : 0))
        continue;
      self->summer_ends = ends_summer ? self->now + 50 : self->summer_ends;
      file->time += ends_summer ? 3600 : 10;
      file->content = make_content (self, path, file->content);
      self->now = ends_summer ? file->time : self->now + 100;
      tell (self, "server: %s is #%u, in the same minute%s\n", weir_history_paths[path],
            file->content->number, ends_summer ? " of winter time" : "");
      return;
    }
}

static void
change_server (WeirHistory *self)
{
  int path = pick (self, WEIR_HISTORY_N_PATHS);
  int choice = pick (self, 20);

  if (choice == 0)
    {
      tell (self, "server: moves to host%u\n", ++self->host);
      self->window_has_list = FALSE;
    }
  else if (choice == 1)
    {
      tell (self, "three hours pass\n");
      self->now += 10800;
    }
  else if (choice < 13 || self->served[path].content == NULL)
    publish (self, path, choice < 6);
  else if (choice < 15)
    {
      tell (self, "server: touches %s\n", weir_history_paths[path]);
      self->served[path].time = weir_history_tick (self);
    }
  else
    {
      tell (self, "server: removes %s\n", weir_history_paths[path]);
      self->served[path].content = NULL;
    }
}

/* ---- What the user does ---- */

static char *
dup_any_name (WeirHistory *self)
{
  return g_build_filename ("data", weir_history_paths[pick (self, WEIR_HISTORY_N_PATHS)], NULL);
}

static void
write_own_file (WeirHistory *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  const WeirContent *content = make_content (self, WEIR_HISTORY_USERS, NULL);

  tell (self, "user: writes #%u of %zu bytes to %s\n", content->number, strlen (content->text),
        name);
  weir_history_write_file (path, content->text, -1, weir_history_tick (self));
}

/* The new name is one of the user's own, any of the server's, or the one that the bytes came from.
 */
static void
rename_file (WeirHistory *self, const char *name, const WeirContent *content)
{
  int choice = pick (self, 3);
  g_autofree char *new_name =
      choice == 0 ? dup_any_name (self)
      : choice == 1 && content->path != WEIR_HISTORY_USERS
          ? g_build_filename ("data", weir_history_paths[content->path], NULL)
          : g_strdup_printf ("data/mine-%u.dat", content->number);
  g_autofree char *from = g_build_filename (self->folder, name, NULL);
  g_autofree char *to = g_build_filename (self->folder, new_name, NULL);

  if (g_str_equal (from, to) || g_rename (from, to) != 0)
    return;
  tell (self, "user: renames %s to %s\n", name, new_name);
  self->may_be_strangers |= content->path != WEIR_HISTORY_USERS &&
                            g_str_has_suffix (new_name, weir_history_paths[content->path]);
}

static void
change_file (WeirHistory *self)
{
  g_autoptr (GHashTable) files = weir_history_read_folder (self, self->folder);
  g_autoptr (GPtrArray) names = weir_history_sort_names (files);
  guint32 index = g_rand_int (self->random);
  g_autofree char *name = names->len == 0 || one_in (self, 8)
                              ? dup_any_name (self)
                              : g_strdup (names->pdata[index % names->len]);
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  gboolean is_part = weir_history_is_part (name);
  int choice = pick (self, 4);

  if (!is_part && (choice < 2 || !g_hash_table_contains (files, name)))
    write_own_file (self, name);
  else if (!is_part && choice == 2)
    rename_file (self, name, g_hash_table_lookup (files, name));
  else
    {
      tell (self, "user: deletes %s\n", name);
      g_assert_no_errno (g_unlink (path));
    }
}

static void
replace_path (WeirHistory *self, char **path, const char *stem)
{
  g_free (*path);
  *path = g_strdup_printf ("%s/%s-%" G_GINT64_FORMAT, self->root, stem, weir_history_tick (self));
}

static void
lose_queue (WeirHistory *self, gboolean of_window)
{
  replace_path (self, &self->queues[of_window], of_window ? "window" : "command");
  self->window_has_list &= !of_window;
}

static void
copy_folder (WeirHistory *self)
{
  g_autofree char *old = g_strdup (self->folder);
  gboolean keeps_times = one_in (self, 2);
  gboolean comes_back = one_in (self, 2);

  tell (self, "user: copies the folder %s its times, %s\n", keeps_times ? "with" : "without",
        comes_back ? "and puts the copy in its place" : "to another machine");
  replace_path (self, &self->folder, "folder");
  weir_history_copy_tree (self, old, self->folder, keeps_times);
  weir_history_remove_tree (old);
  if (comes_back)
    {
      g_assert_no_errno (g_rename (self->folder, old));
      g_free (self->folder);
      self->folder = g_steal_pointer (&old);
      return;
    }
  lose_queue (self, FALSE);
  lose_queue (self, TRUE);
}

static void
change_folder (WeirHistory *self)
{
  g_autofree char *record = g_build_filename (self->folder, ".weir", NULL);
  int choice = pick (self, 14);

  if (choice < 2)
    {
      tell (self, "user: loses the %s's queue\n", choice == 1 ? "window" : "command");
      lose_queue (self, choice == 1);
    }
  else if (choice == 2)
    {
      tell (self, "user: loses the record\n");
      weir_history_remove_tree (record);
      self->may_be_strangers = TRUE;
    }
  else if (choice < 5)
    copy_folder (self);
  else
    change_file (self);
}

/* ---- Runs ---- */

static WeirRunPlan
plan_run (WeirHistory *self)
{
  WeirRunPlan plan = { 0 };

  plan.in_window = one_in (self, 2);
  plan.updates = !one_in (self, 5);
  if (plan.in_window && self->window_has_list && !one_in (self, 4))
    plan.given = WEIR_GIVEN_NOTHING;
  else if ((plan.updates || plan.in_window) && one_in (self, 3))
    plan.given = WEIR_GIVEN_FOLDER;
  if (one_in (self, 4))
    plan.existing = one_in (self, 2) ? WEIR_EXISTING_SKIP : WEIR_EXISTING_REPLACE;
  plan.removes_gone = plan.updates && one_in (self, 4);
  plan.checks_first = plan.in_window && plan.updates && !plan.removes_gone && one_in (self, 2);
  plan.keeps_backups = plan.updates && one_in (self, 4);
  plan.is_slow = one_in (self, 4);
  plan.faults = one_in (self, 4) ? g_rand_int (self->random) : 0;
  plan.life = one_in (self, 3) ? 1 + pick (self, LONGEST_LIFE) : 0;
  return plan;
}

static void
tell_run (WeirHistory *self, const WeirRunPlan *plan, const WeirRunResult *result)
{
  static const char *const given[] = { "the address", "the folder", "its list" };
  static const char *const existing[] = { "", ", skip", ", replace" };
  g_autofree char *changes = weir_changes_describe (&result->summary.findings.changes);
  g_autoptr (GHashTable) files = weir_history_read_folder (self, self->folder);
  g_autoptr (GPtrArray) names = weir_history_sort_names (files);

  tell (self, "%s: %s %s%s%s%s%s%s\n  %s; %s\n ", plan->in_window ? "WINDOW" : "COMMAND",
        plan->declines       ? "only checks"
        : plan->checks_first ? "checks and updates"
        : plan->updates      ? "updates"
                             : "downloads",
        given[plan->given], existing[plan->existing], plan->removes_gone ? ", remove gone" : "",
        plan->keeps_backups ? ", backups" : "", plan->is_slow ? ", slow" : "",
        plan->faults != 0 ? ", faults" : "",
        result->was_killed            ? "killed"
        : result->summary.is_complete ? "complete"
                                      : "incomplete",
        result->summary.has_findings ? changes : "no counts");
  for (guint i = 0; i < names->len; i++)
    {
      const WeirContent *content = g_hash_table_lookup (files, names->pdata[i]);

      tell (self, " %s", (char *) names->pdata[i]);
      if (content != NULL)
        tell (self, "#%u", content->number);
    }
  tell (self, "\n");
}

/* Returns what is wrong, or NULL. */
static char *
run_and_check (WeirHistory *self, const WeirRunPlan *plan, gboolean must_complete)
{
  g_autoptr (GHashTable) before = weir_history_read_folder (self, self->folder);
  WeirRunResult result;
  gboolean has_ended = weir_history_run (self, plan, &result);
  char *fault;

  tell_run (self, plan, &result);
  /* A kill may fall between a file's rename and its line in the record. */
  self->may_be_strangers |= result.was_killed;
  if (!has_ended)
    return g_strdup ("the run has crashed or hung");
  totals.runs++;
  totals.killed += result.was_killed;
  totals.complete += plan->updates && result.summary.is_complete;
  self->window_has_list |=
      plan->in_window && plan->given == WEIR_GIVEN_ADDRESS && !result.was_killed;

  fault = weir_history_check (self, plan, &result, before);
  if (fault == NULL && must_complete && !result.summary.is_complete)
    return g_strdup ("an update with nothing in its way is not complete");
  return fault;
}

static gboolean
is_other_content (gpointer name, gpointer content, gpointer others)
{
  return g_hash_table_lookup (others, name) != content;
}

/* Opening a queue may mend what a kill has left, so the check is made twice. */
static char *
decline_check (WeirHistory *self)
{
  WeirRunPlan plan = { .in_window = TRUE,
                       .given = WEIR_GIVEN_NOTHING,
                       .updates = TRUE,
                       .checks_first = TRUE,
                       .declines = TRUE };
  WeirRunResult result;
  gboolean has_ended = weir_history_run (self, &plan, &result);
  g_autoptr (GHashTable) before = weir_history_read_folder (self, self->folder);
  g_autoptr (GHashTable) after = NULL;

  has_ended = has_ended && weir_history_run (self, &plan, &result);
  after = weir_history_read_folder (self, self->folder);
  tell_run (self, &plan, &result);
  if (!has_ended)
    return g_strdup ("the check has crashed or hung");
  if (g_hash_table_size (before) != g_hash_table_size (after) ||
      g_hash_table_find (before, is_other_content, after) != NULL)
    return g_strdup ("a check has changed the folder");
  return NULL;
}

static char *
live (WeirHistory *self)
{
  static const char *const kinds[] = { "an index with ETags", "an index with dates", "a bucket",
                                       "an index with rows", "an FTP server" };
  static const gint64 zones[] = { 0, 0, 20700, -28800 };
  WeirRunPlan last = { .updates = TRUE, .existing = WEIR_EXISTING_REPLACE };
  gboolean has_files = FALSE;
  char *fault = NULL;

  self->kind = pick (self, WEIR_N_SERVER_KINDS);
  self->zone = zones[pick (self, G_N_ELEMENTS (zones))];
  tell (self, "server: is %s, %+d s from UTC\n", kinds[self->kind], (int) self->zone);
  for (int path = 0; path < WEIR_HISTORY_N_PATHS; path++)
    if (!one_in (self, 4))
      publish (self, path, FALSE);
  if (one_in (self, 2))
    {
      self->now += 10800;
      publish (self, pick (self, WEIR_HISTORY_N_PATHS), FALSE);
    }

  for (int run = 0; run < RUNS && fault == NULL; run++)
    {
      WeirRunPlan plan = plan_run (self);

      fault = run_and_check (self, &plan, FALSE);
      if (one_in (self, 2))
        rewrite_unseen (self);
      for (int steps = pick (self, 6); steps > 0 && fault == NULL; steps--)
        {
          (one_in (self, 2) ? change_server : change_folder) (self);
          if (self->window_has_list && one_in (self, 8))
            fault = decline_check (self);
        }
    }

  /* A window's list may still have the old address, which fails. */
  last.in_window = self->host == 0 && one_in (self, 2);
  /* An engine that never called an update complete would pass all other checks. */
  for (int path = 0; path < WEIR_HISTORY_N_PATHS; path++)
    has_files |= self->served[path].content != NULL;
  return fault != NULL ? fault : run_and_check (self, &last, has_files);
}

static gboolean
try_history (guint32 seed)
{
  const char *fast = g_access ("/dev/shm", W_OK) == 0 ? "/dev/shm" : g_get_tmp_dir ();
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) story = g_string_new (NULL);
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func (free_content);
  g_autofree char *root = g_mkdtemp (g_build_filename (fast, "weir-history-XXXXXX", NULL));
  g_autofree char *backups = g_build_filename (root, "backups", NULL);
  WeirHistory self = { .random = random,
                       .story = story,
                       .contents = contents,
                       .now = BEGINNING,
                       .root = root,
                       .backups = backups };
  g_autofree char *fault = NULL;

  g_assert_nonnull (root);
  replace_path (&self, &self.folder, "folder");
  g_assert_no_errno (g_mkdir (self.folder, 0777));
  lose_queue (&self, FALSE);
  lose_queue (&self, TRUE);
  fault = live (&self);
  if (fault != NULL)
    g_printerr ("\n%sWEIR_HISTORY_SEED=%u fails: %s\n", story->str, seed, fault);

  weir_history_remove_tree (root);
  g_free (self.folder);
  g_free (self.queues[0]);
  g_free (self.queues[1]);
  return fault == NULL;
}

static guint
get_number (const char *variable, guint usual)
{
  const char *text = g_getenv (variable);

  return text != NULL ? g_ascii_strtoull (text, NULL, 10) : usual;
}

static void
test_histories (void)
{
  guint first = get_number ("WEIR_HISTORY_SEED", 1);
  guint count = get_number ("WEIR_HISTORIES", USUAL_HISTORIES);
  guint passed = 0;
  guint failed = 0;

  for (guint i = 0; i < count && failed < MOST_FAILURES; i++)
    (*(try_history (first + i) ? &passed : &failed))++;
  g_test_message (
      "%u histories passed and %u failed, with %u runs, %u kills and %u complete updates", passed,
      failed, totals.runs, totals.killed, totals.complete);
  if (failed > 0)
    g_test_fail ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/histories", test_histories);
  return g_test_run ();
}
