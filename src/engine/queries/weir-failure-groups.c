#include "weir-failure-groups.h"

#include <string.h>

#include "weir-queries.h"
#include "weir-url.h"

#define MAX_PARTS 30
#define CAUSE_WORD "cause:"

typedef struct
{
  const char *text; /* (unowned) */
  GArray *found;    /* (unowned) */
} Search;

static char *
dup_search (WeirCause cause, const char *host)
{
  return g_strconcat (CAUSE_WORD,
                      cause != WEIR_CAUSE_NONE ? weir_cause_get_name (cause) : "cancelled",
                      host != NULL ? " host:" : NULL, host, NULL);
}

static void
add_to_group (GHashTable *groups, const WeirFile *file, const char *host, gboolean is_part)
{
  g_autofree char *search = dup_search (file->cause, is_part ? host : NULL);
  WeirFailureGroup *group = g_hash_table_lookup (groups, search);

  if (group == NULL)
    {
      group = g_new (WeirFailureGroup, 1);
      *group = (WeirFailureGroup){ .cause = file->cause,
                                   .host = g_strdup (host),
                                   .is_part = is_part,
                                   .search = g_steal_pointer (&search),
                                   .count = 0,
                                   .rows = weir_spans_new () };
      g_hash_table_insert (groups, group->search, group);
    }
  if (g_strcmp0 (group->host, host) != 0)
    g_clear_pointer (&group->host, g_free);
  group->count++;
  weir_spans_add (group->rows, file->id, 0);
}

static void
add_file (const WeirFile *file, gpointer groups)
{
  g_autofree char *host = weir_url_dup_host (file->links.url);

  add_to_group (groups, file, host, FALSE);
  add_to_group (groups, file, host, TRUE);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const WeirFailureGroup *one = a;
  const WeirFailureGroup *other = b;

  if (one->count != other->count)
    return one->count > other->count ? -1 : 1;
  return strcmp (one->search, other->search);
}

static void
take (GPtrArray *chosen, GHashTable *groups, WeirFailureGroup *group)
{
  g_hash_table_steal (groups, group->search);
  g_ptr_array_add (chosen, group);
}

GPtrArray *
weir_failure_groups_find (WeirStore *store, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, NULL,
                                                         (GDestroyNotify) weir_failure_group_free);
  g_autoptr (GList) all = NULL;
  guint spread = 0; /* A bit for each cause that several hosts have. */
  guint n_parts = 0;
  GPtrArray *chosen;

  if (!weir_query_each_file (store, weir_store_load_failed, add_file, groups, cancellable, error))
    return NULL;

  chosen = g_ptr_array_new_with_free_func ((GDestroyNotify) weir_failure_group_free);
  all = g_list_sort (g_hash_table_get_values (groups), compare_groups);
  for (const GList *link = all; link != NULL; link = link->next)
    {
      WeirFailureGroup *group = link->data;

      if (!group->is_part)
        take (chosen, groups, group);
      if (!group->is_part && group->host == NULL)
        spread |= 1U << group->cause;
    }
  for (const GList *link = all; link != NULL && n_parts < MAX_PARTS; link = link->next)
    {
      WeirFailureGroup *group = link->data;

      if (!group->is_part || !(spread >> group->cause & 1))
        continue;
      take (chosen, groups, group);
      n_parts++;
    }
  return chosen;
}

gboolean
weir_failure_groups_is_search (const char *text)
{
  return g_str_has_prefix (text, CAUSE_WORD);
}

static void
search_file (const WeirFile *file, gpointer user_data)
{
  const Search *search = user_data;
  g_autofree char *host =
      strchr (search->text, ' ') != NULL ? weir_url_dup_host (file->links.url) : NULL;
  g_autofree char *text = dup_search (file->cause, host);

  if (g_ascii_strcasecmp (text, search->text) == 0)
    weir_spans_add (search->found, file->id, 0);
}

GArray *
weir_failure_groups_search (WeirStore *store,
                            const char *text,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autoptr (GArray) found = weir_spans_new ();

  return weir_query_each_file (store, weir_store_load_failed, search_file, &(Search){ text, found },
                               cancellable, error)
             ? g_steal_pointer (&found)
             : NULL;
}
