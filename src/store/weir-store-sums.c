/* These functions store the checksums from a checksum file, and find the one for each download. */

#include <string.h>

#include "weir-file-name.h"
#include "weir-store-private.h"
#include "weir-store-source-sums.h"
#include "weir-zip-link.h"

void
weir_store_add_sum (WeirStore *store, const char *name, const char *checksum)
{
  g_atomic_int_set (&store->has_sums, TRUE);
  weir_database_run (store->database, "REPLACE INTO sums VALUES (?, ?, ?)",
                     WEIR_VALUES (WEIR_TEXT (weir_file_name_get_base (name)), WEIR_TEXT (name),
                                  WEIR_TEXT (checksum)));
}

char *
weir_store_find_sum (WeirStore *store, const char *const *paths)
{
  char *checksum = NULL;

  for (gsize i = 0; checksum == NULL && paths[i] != NULL; i++)
    for (const char *end = paths[i]; checksum == NULL && end != NULL; end = strchr (end, '/'))
      {
        end += strspn (end, "/");
        checksum = weir_database_dup_text (
            store->database, "SELECT checksum FROM sums WHERE base = ? AND name = ?",
            WEIR_VALUES (WEIR_TEXT (weir_file_name_get_base (paths[i])), WEIR_TEXT (end)));
      }

  /* If no ending of a path matches, the base name is enough, provided that only one entry has it.
   */
  for (gsize i = 0; checksum == NULL && paths[i] != NULL; i++)
    checksum =
        weir_database_dup_text (store->database,
                                "SELECT iif(count(*) = 1, checksum, NULL)"
                                " FROM (SELECT checksum FROM sums WHERE base = ? LIMIT 2)",
                                WEIR_VALUES (WEIR_TEXT (weir_file_name_get_base (paths[i]))));
  return checksum;
}

static char *
find_for_member (WeirStore *store, const WeirFile *file)
{
  g_autofree char *path = weir_zip_link_dup_path (file->links.url);
  char *given =
      file->expected.checksum == NULL || file->expected.source != 0
          ? weir_store_find_sum (
                store, (const char *const[]){ file->name != NULL ? file->name : path, path, NULL })
          : NULL;

  return given != NULL ? given : g_strdup (file->expected.checksum);
}

char *
weir_store_find_checksum (WeirStore *store, const WeirFile *file)
{
  g_autofree char *url_path = NULL;
  g_autofree char *unnumbered = NULL;
  const char *name = file->name;
  /* The source may have given a checksum since @file was read from the queue. */
  char *late = file->expected.checksum == NULL && file->expected.source != 0 &&
                       weir_store_may_have_unsettled_sums (store)
                   ? weir_store_find_late_sum (store, file->expected.source, file->id)
                   : NULL;

  if (late != NULL)
    return late;
  /* A member's CRC is weaker than any checksum of the user's, and its URL's path is the zip's. */
  if (store->has_sums && weir_zip_link_find (file->links.url) != NULL)
    return find_for_member (store, file);
  if (file->expected.checksum != NULL || !store->has_sums)
    return g_strdup (file->expected.checksum);

  /* A numbered or listed name is this row's alone. Otherwise only the URL tells 2020/d.nc from
   * 2021/d.nc. */
  url_path = weir_file_name_dup_url_path (file->links.url);
  unnumbered = weir_file_name_dup_unnumbered (name, file->id);
  if (url_path == NULL)
    return weir_store_find_sum (store, (const char *const[]){ name, unnumbered, NULL });
  if (unnumbered != NULL || file->expected.name != NULL)
    return weir_store_find_sum (store, (const char *const[]){ name, url_path, unnumbered, NULL });
  return weir_store_find_sum (store, (const char *const[]){ url_path, name, NULL });
}

gboolean
weir_store_has_sums (WeirStore *store)
{
  return g_atomic_int_get (&store->has_sums);
}
