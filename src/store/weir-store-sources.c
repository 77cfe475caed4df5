#include "weir-store-sources.h"

#include "weir-signed-link.h"
#include "weir-store-private.h"

#define MAX_ORIGIN_URLS 10
#define THIS_ROUND "(SELECT round FROM sources WHERE id = ?1)"

static void
forget_rows (WeirStore *store, const char *sql, const WeirValue *values)
{
  sqlite3_stmt *rows = weir_database_query (store->database, sql, values);

  while (weir_database_step (store->database, rows))
    if (sqlite3_column_int64 (rows, 2) == store->list)
      weir_tally_move (store->tally, sqlite3_column_int64 (rows, 0), sqlite3_column_int (rows, 1),
                       WEIR_STATE_UNLISTED);
}

guint
weir_store_open_source (WeirStore *store,
                        const char *address,
                        const char *selection,
                        gboolean *is_cut)
{
  guint source = weir_database_run (store->database,
                                    "INSERT INTO sources (list, address) VALUES (?1, ?2)"
                                    " ON CONFLICT DO UPDATE SET list = ?1 RETURNING id",
                                    WEIR_VALUES (WEIR_INT (store->list), WEIR_TEXT (address)));
  const WeirValue values[] = { WEIR_INT (source), WEIR_TEXT (selection),
                               WEIR_INT (WEIR_STATE_WAITING), WEIR_INT (WEIR_STATE_TAKEN),
                               WEIR_INT (WEIR_STATE_INTERRUPTED) };

  *is_cut = weir_database_run (
      store->database,
      "SELECT 1 FROM files INDEXED BY pages_by_source WHERE source = ?1 AND page NOTNULL"
      " AND list >= 0 AND state IN (?3, ?4, ?5)"
      " AND ?2 = (SELECT selection FROM sources WHERE id = ?1) LIMIT 1",
      values);
  if (*is_cut)
    return source;

  forget_rows (store,
               "DELETE FROM files INDEXED BY pages_by_source WHERE source = ?1 AND page NOTNULL"
               " RETURNING id, state, list",
               values);
  weir_database_run (store->database, "DELETE FROM source_sums WHERE source = ?1", values);
  weir_database_run (
      store->database,
      "UPDATE sources SET selection = ?2, round = round + 1, n_pages = 0, n_read = 0 WHERE id = ?1",
      values);
  return source;
}

char *
weir_store_dup_selection (WeirStore *store, guint source)
{
  return weir_database_dup_text (store->database, "SELECT selection FROM sources WHERE id = ?",
                                 WEIR_VALUES (WEIR_INT (source)));
}

char *
weir_store_dup_address (WeirStore *store, guint source)
{
  return weir_database_dup_text (store->database, "SELECT address FROM sources WHERE id = ?",
                                 WEIR_VALUES (WEIR_INT (source)));
}

guint
weir_store_count_listing (WeirStore *store, guint source)
{
  return weir_database_run (
      store->database, "UPDATE sources SET n_pages = n_pages + 1 WHERE id = ? RETURNING n_pages",
      WEIR_VALUES (WEIR_INT (source)));
}

WeirFile *
weir_store_find_listing (WeirStore *store, guint source, const char *url, const char *start)
{
  return weir_store_read_first (
      store,
      WEIR_SELECT_FILES " INDEXED BY pages_by_source WHERE source = ? AND url = ? AND page NOTNULL"
                        " AND instr(page, ?) = 1",
      WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (url), WEIR_TEXT (start)), NULL);
}

void
weir_store_retire_listing (WeirStore *store, guint id)
{
  const WeirValue values[] = { WEIR_INT (id), WEIR_INT (WEIR_STATE_DONE),
                               WEIR_INT (WEIR_LIST_LISTINGS) };

  forget_rows (store, "SELECT id, state, list FROM files WHERE id = ?", values);
  weir_database_run (
      store->database,
      "UPDATE sources SET n_read = n_read + 1 WHERE id = (SELECT source FROM files WHERE id = ?1)",
      values);
  weir_database_run (store->database, "UPDATE files SET state = ?2, list = ?3 WHERE id = ?1",
                     values);
}

WeirFile *
weir_store_find_by_path (WeirStore *store, const WeirEntry *entry, gboolean *listed)
{
  if (entry->checksum == NULL || entry->name == NULL || g_str_has_suffix (entry->name, "/"))
    return NULL;
  return weir_store_read_first (
      store, WEIR_SELECT_FILES " WHERE source = ?1 AND expected_name = ?2 AND seen < " THIS_ROUND,
      WEIR_VALUES (WEIR_INT (entry->source), WEIR_TEXT (entry->name)), listed);
}

void
weir_store_note_seen (WeirStore *store, WeirFile *file, const WeirEntry *entry)
{
  file->expected.source = entry->source;
  file->flags =
      (file->flags & ~WEIR_FILE_PROVENANCE) | weir_provenance_to_flags (entry->provenance);
  weir_database_run (
      store->database,
      "UPDATE files SET source = ?1, seen = " THIS_ROUND ", flags = ?2 WHERE id = ?3",
      WEIR_VALUES (WEIR_INT (entry->source), WEIR_INT (file->flags), WEIR_INT (file->id)));
  if (weir_signed_link_is_same_file (file->links.url, entry->url))
    return;

  weir_url_index_move (store->urls, file->links.url, entry->url, file->id);
  weir_database_run (store->database, "UPDATE files SET url = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_TEXT (entry->url), WEIR_INT (file->id)));
  g_free (file->links.url);
  file->links.url = g_strdup (entry->url);
}

GArray *
weir_store_find_round (WeirStore *store, guint source)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT id FROM files WHERE source = ?1 AND +list <> ?2 AND seen = " THIS_ROUND,
      WEIR_VALUES (WEIR_INT (source), WEIR_INT (WEIR_LIST_LISTINGS)));

  while (weir_database_step (store->database, rows))
    {
      guint id = sqlite3_column_int64 (rows, 0);

      g_array_append_val (ids, id);
    }
  return ids;
}

WeirFile *
weir_store_get_remembered (WeirStore *store, guint id)
{
  gboolean listed;
  g_autoptr (WeirFile) file = weir_store_read_first (store, WEIR_SELECT_FILES " WHERE id = ?",
                                                     WEIR_VALUES (WEIR_INT (id)), &listed);

  return listed ? NULL : g_steal_pointer (&file);
}

void
weir_store_add_source_sum (WeirStore *store, guint source, const char *path, const char *checksum)
{
  weir_database_run (store->database,
                     "INSERT INTO source_sums VALUES (?1, ?2, ?3)"
                     " ON CONFLICT DO UPDATE SET checksum = ?3 WHERE length(?3) > length(checksum)",
                     WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (path), WEIR_TEXT (checksum)));
}

char *
weir_store_find_source_sum (WeirStore *store, guint source, const char *path)
{
  return weir_database_dup_text (store->database,
                                 "SELECT checksum FROM source_sums WHERE source = ? AND path = ?",
                                 WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (path)));
}

void
weir_store_each_source (WeirStore *store, WeirSourceFunc func, gpointer user_data)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT address, selection FROM sources WHERE list = ?1"
      " AND EXISTS (SELECT 1 FROM files WHERE source = sources.id AND +list = ?1)",
      WEIR_VALUES (WEIR_INT (store->list)));

  while (weir_database_step (store->database, rows))
    func ((const char *) sqlite3_column_text (rows, 0),
          (const char *) sqlite3_column_text (rows, 1), user_data);
}

static void
add_origin (const char *address, const char *selection, gpointer user_data)
{
  WeirOrigins *origins = user_data;

  g_ptr_array_add (origins->addresses, g_strdup (address));
  g_ptr_array_add (origins->selections, weir_selection_parse (selection));
}

void
weir_store_find_origins (WeirStore *store, WeirOrigins *origins)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT url, coalesce(expected_name, expected_checksum, mirrors) NOTNULL FROM files"
      " WHERE +list = ? AND source ISNULL LIMIT ?",
      WEIR_VALUES (WEIR_INT (store->list), WEIR_INT (MAX_ORIGIN_URLS + 1)));

  while (weir_database_step (store->database, rows))
    {
      origins->has_more |= sqlite3_column_int (rows, 1) || origins->urls->len == MAX_ORIGIN_URLS;
      g_ptr_array_add (origins->urls, g_strdup ((const char *) sqlite3_column_text (rows, 0)));
    }
  weir_store_each_source (store, add_origin, origins);
}
