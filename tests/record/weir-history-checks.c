/* This file holds the three promises that every run must keep. */

#include <string.h>

#include "weir-history.h"

typedef struct
{
  const WeirHistory *history;
  const WeirRunPlan *plan;
  const WeirSummary *summary;
  GHashTable *before;
  GHashTable *after;
  GHashTable *backups;
} Scene;

static gboolean
is_value (gpointer key, gpointer value, gpointer wanted)
{
  return value == wanted;
}

static gboolean
has_content (GHashTable *files, const WeirContent *content)
{
  return content != NULL && g_hash_table_find (files, is_value, (gpointer) content) != NULL;
}

/* Returns whether @name is the path that the server had @content at, below any top folder. */
static gboolean
is_at_own_path (const char *name, const WeirContent *content)
{
  const char *slash = strchr (name, '/');

  return content != NULL && content->path != WEIR_HISTORY_USERS && slash != NULL &&
         g_str_equal (slash + 1, weir_history_paths[content->path]);
}

/* Weir saves the server's side of a conflict under such a name. */
static gboolean
is_numbered_copy (const char *name, const WeirContent *content)
{
  return content != NULL && content->path != WEIR_HISTORY_USERS &&
         strchr (strrchr (name, '/'), '(') != NULL && g_str_has_suffix (name, ").dat");
}

/* ---- Nothing is lost ---- */

static gboolean
is_newer (gpointer name, gpointer value, gpointer old)
{
  const WeirContent *content = value;

  return content != NULL && content->path == ((WeirContent *) old)->path &&
         content->number > ((WeirContent *) old)->number;
}

static gboolean
may_be_lost (const Scene *scene, const char *name, const WeirContent *content)
{
  const WeirRunPlan *plan = scene->plan;

  /* A user who keeps their own side of a conflict has turned down the server's. */
  if (is_numbered_copy (name, content) && plan->existing == WEIR_EXISTING_SKIP)
    return TRUE;
  if (plan->keeps_backups && !has_content (scene->backups, content))
    return FALSE;
  if (is_numbered_copy (name, content))
    return g_hash_table_find (scene->after, is_newer, (gpointer) content) != NULL ||
           (plan->removes_gone && scene->history->served[content->path].content == NULL);
  return is_at_own_path (name, content) &&
         (is_newer (NULL, g_hash_table_lookup (scene->after, name), (gpointer) content) ||
          (plan->removes_gone && scene->history->served[content->path].content == NULL));
}

static char *
check_nothing_is_lost (const Scene *scene)
{
  g_autoptr (GPtrArray) old_names = weir_history_sort_names (scene->before);
  g_autoptr (GPtrArray) new_names = weir_history_sort_names (scene->after);

  for (guint i = 0; i < old_names->len; i++)
    {
      const char *name = old_names->pdata[i];
      const WeirContent *content = g_hash_table_lookup (scene->before, name);

      if (!weir_history_is_part (name) && !has_content (scene->after, content) &&
          !may_be_lost (scene, name, content))
        return g_strdup_printf ("the bytes of %s are lost", name);
    }
  for (guint i = 0; i < new_names->len; i++)
    if (!weir_history_is_part (new_names->pdata[i]) &&
        g_hash_table_lookup (scene->after, new_names->pdata[i]) == NULL)
      return g_strdup_printf ("nobody wrote the bytes of %s", (char *) new_names->pdata[i]);
  return NULL;
}

/* ---- A complete update leaves the server's files ---- */

static char *
compare_with_server (const Scene *scene, const char *top)
{
  guint counted = scene->summary->findings.changes.of[WEIR_FILE_OUTCOME_EDITED];
  guint edited = 0;

  for (int i = 0; i < WEIR_HISTORY_N_PATHS; i++)
    {
      const WeirContent *served = scene->history->served[i].content;
      g_autofree char *name = g_build_filename (top, weir_history_paths[i], NULL);
      const WeirContent *found = g_hash_table_lookup (scene->after, name);

      if (served == NULL || found == served)
        continue;
      if (found == NULL)
        return g_strdup_printf ("the update is complete, but %s is missing", name);
      if (is_at_own_path (name, found) && !scene->history->may_be_strangers)
        return g_strdup_printf ("the update is complete, but %s is an old version", name);
      edited++;
    }
  if (edited != counted)
    return g_strdup_printf ("%u files differ from the server's, but %u count as edited", edited,
                            counted);
  return NULL;
}

/* Whether a new address is the old source is a guess from the files that both have. Where too few
 * are left, Weir rightly gives the address a top folder of its own. */
static char *
check_folder_is_servers (const Scene *scene)
{
  g_autoptr (GPtrArray) names = weir_history_sort_names (scene->after);
  g_autofree char *fault = compare_with_server (scene, "data");

  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      const WeirContent *content = g_hash_table_lookup (scene->after, name);
      g_autofree char *top = g_strndup (name, strcspn (name, "/"));
      g_autofree char *other = scene->history->host > 0 ? compare_with_server (scene, top) : NULL;

      if (scene->history->host > 0 && other == NULL)
        g_clear_pointer (&fault, g_free);
      if (!g_hash_table_contains (scene->before, name) && !is_at_own_path (name, content) &&
          !g_str_has_suffix (name, ".mismatch"))
        return g_strdup_printf ("the update is complete, but has made the stray file %s", name);
    }
  return g_steal_pointer (&fault);
}

/* ---- The counts add up ---- */

static char *
check_counts (const Scene *scene)
{
  const guint *of = scene->summary->findings.changes.of;
  gboolean saw_all =
      scene->summary->is_complete || (scene->plan->faults == 0 && scene->history->host == 0);
  guint served = 0;
  guint ever = 0;
  guint total = 0;

  for (int i = 0; i < WEIR_HISTORY_N_PATHS; i++)
    {
      served += scene->history->served[i].content != NULL;
      ever += scene->history->served[i].has_existed;
    }
  for (int i = 0; i < WEIR_N_FILE_OUTCOMES; i++)
    total += of[i];

  if (saw_all && total - of[WEIR_FILE_OUTCOME_GONE] != served)
    return g_strdup_printf (
        "the server has %u files, but %u are counted besides those that have gone", served,
        total - of[WEIR_FILE_OUTCOME_GONE]);
  if (total - of[WEIR_FILE_OUTCOME_GONE] - of[WEIR_FILE_OUTCOME_UNCHECKED] > served)
    return g_strdup_printf ("more files are checked than the %u that the server has", served);
  /* Each address of a server that has moved may count as a source. */
  if (scene->history->host == 0 && (total > ever || of[WEIR_FILE_OUTCOME_GONE] > ever - served))
    return g_strdup_printf ("too many are counted for %u files, of which %u have gone", ever,
                            ever - served);
  return NULL;
}

char *
weir_history_check (const WeirHistory *self,
                    const WeirRunPlan *plan,
                    const WeirRunResult *result,
                    GHashTable *before)
{
  g_autoptr (GHashTable) after = weir_history_read_folder (self, self->folder);
  g_autoptr (GHashTable) backups = weir_history_read_folder (self, self->backups);
  Scene scene = { self, plan, &result->summary, before, after, backups };
  char *fault = check_nothing_is_lost (&scene);

  if (fault == NULL && plan->updates && result->summary.is_complete)
    fault = check_folder_is_servers (&scene);
  if (fault == NULL && plan->updates && result->summary.has_findings)
    fault = check_counts (&scene);
  return fault;
}
