#include "weir-store-sources.h"

#include "weir-signed-link.h"
#include "weir-store-private.h"
#include "weir-url.h"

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

#define SELECT_SOURCES                                                                             \
  "SELECT id, record_id, address, choices, own_top, top, changed_at, recorded, list, forgotten, since, checked_at FROM sources"
#define SOURCE_HAS(condition)                                                                      \
  "EXISTS (SELECT 1 FROM files WHERE source = sources.id AND " condition ")"

static GPtrArray *
read_sources (WeirStore *store, const char *sql, const WeirValue *values)
{
  GPtrArray *sources = g_ptr_array_new_with_free_func ((GDestroyNotify) weir_source_facts_free);
  sqlite3_stmt *row = weir_database_query (store->database, sql, values);

  while (weir_database_step (store->database, row))
    {
      WeirSourceFacts source = { .number = sqlite3_column_int64 (row, 0),
                                 .id = g_strdup ((const char *) sqlite3_column_text (row, 1)),
                                 .address = g_strdup ((const char *) sqlite3_column_text (row, 2)),
                                 .choices = g_strdup ((const char *) sqlite3_column_text (row, 3)),
                                 .own_top = g_strdup ((const char *) sqlite3_column_text (row, 4)),
                                 .top = g_strdup ((const char *) sqlite3_column_text (row, 5)),
                                 .changed_at = sqlite3_column_int64 (row, 6),
                                 .recorded = sqlite3_column_int64 (row, 7),
                                 .is_listed = sqlite3_column_int64 (row, 8) == store->list,
                                 .is_forgotten = sqlite3_column_int (row, 9),
                                 .since = sqlite3_column_int64 (row, 10),
                                 .checked_at = sqlite3_column_int64 (row, 11) };

      g_ptr_array_add (sources, g_memdup2 (&source, sizeof source));
    }
  return sources;
}

static WeirSourceFacts *
read_source (WeirStore *store, const char *sql, const WeirValue *values)
{
  g_autoptr (GPtrArray) sources = read_sources (store, sql, values);

  return sources->len > 0 ? g_ptr_array_steal_index (sources, 0) : NULL;
}

WeirSourceFacts *
weir_store_load_source (WeirStore *store, guint source)
{
  return read_source (store, SELECT_SOURCES " WHERE id = ?", WEIR_VALUES (WEIR_INT (source)));
}

WeirSourceFacts *
weir_store_find_source (WeirStore *store, const char *id, const char *address)
{
  g_autofree char *public = address != NULL ? weir_source_facts_dup_public (address) : NULL;

  /* A queue of format 2 may have a source for each password of one address. */
  return read_source (store,
                      SELECT_SOURCES
                      " WHERE record_id = ?1 OR public_address = ?2"
                      " ORDER BY record_id IS ?1 DESC, address IS ?3 DESC, id DESC LIMIT 1",
                      WEIR_VALUES (WEIR_TEXT (id), WEIR_TEXT (public), WEIR_TEXT (address)));
}

GPtrArray *
weir_store_load_listed_sources (WeirStore *store)
{
  return read_sources (
      store, SELECT_SOURCES " WHERE list = ?1 AND NOT forgotten AND " SOURCE_HAS ("+list = ?1"),
      WEIR_VALUES (WEIR_INT (store->list)));
}

GPtrArray *
weir_store_load_sources_of (WeirStore *store, const char *folder)
{
  return read_sources (
      store,
      SELECT_SOURCES
      " WHERE top NOTNULL AND NOT forgotten AND (recorded OR " SOURCE_HAS ("folder = ?") ")",
      WEIR_VALUES (WEIR_TEXT (folder)));
}

GPtrArray *
weir_store_load_shown_sources (WeirStore *store, gboolean is_followed)
{
  return read_sources (store,
                       SELECT_SOURCES
                       " WHERE NOT forgotten AND (?2 AND top NOTNULL AND recorded"
                       " OR list = ?1 AND " SOURCE_HAS ("+list = ?1") ") ORDER BY id",
                       WEIR_VALUES (WEIR_INT (store->list), WEIR_INT (is_followed)));
}

GPtrArray *
weir_store_load_forgotten_sources (WeirStore *store, const char *folder)
{
  return read_sources (
      store, SELECT_SOURCES " WHERE forgotten AND (?1 ISNULL OR " SOURCE_HAS ("folder = ?1") ")",
      WEIR_VALUES (WEIR_TEXT (folder)));
}

GPtrArray *
weir_store_load_moved_sources (WeirStore *store, const char *from, const char *to)
{
  return read_sources (store,
                       SELECT_SOURCES
                       " WHERE list = ?1 AND top NOTNULL AND NOT forgotten"
                       " AND " SOURCE_HAS ("folder = ?3") " AND NOT " SOURCE_HAS ("folder = ?2"),
                       WEIR_VALUES (WEIR_INT (store->list), WEIR_TEXT (from), WEIR_TEXT (to)));
}

GPtrArray *
weir_store_load_checked_sources (WeirStore *store, guint most)
{
  return read_sources (
      store, SELECT_SOURCES " WHERE checked_at AND recorded ORDER BY checked_at DESC LIMIT ?",
      WEIR_VALUES (WEIR_INT (most)));
}

GPtrArray *
weir_store_load_rivals (WeirStore *store, const WeirSourceFacts *source)
{
  return read_sources (
      store,
      SELECT_SOURCES
      " WHERE (own_top = ?1 COLLATE NOCASE OR top = ?1 COLLATE NOCASE) AND id <> ?2 ORDER BY id LIMIT 64",
      WEIR_VALUES (WEIR_TEXT (source->own_top), WEIR_INT (source->number)));
}

void
weir_store_save_source (WeirStore *store, WeirSourceFacts *source)
{
  g_autofree char *public = weir_source_facts_dup_public (source->address);

  if (source->id == NULL)
    source->id = g_strdup_printf ("%016" G_GINT64_MODIFIER "x", weir_url_hash (public));
  if (source->number == 0)
    source->number = weir_database_run (
        store->database,
        "INSERT INTO sources (list, address) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET list = list RETURNING id",
        WEIR_VALUES (WEIR_INT (WEIR_LIST_RECORDED), WEIR_TEXT (source->address)));
  weir_database_run (
      store->database,
      "UPDATE OR IGNORE sources SET record_id = ?, address = ?, public_address = ?, choices = ?, own_top = ?, top = ?,"
      " changed_at = ?, recorded = ?, forgotten = ?, since = ? WHERE id = ?",
      WEIR_VALUES (WEIR_TEXT (source->id), WEIR_TEXT (source->address), WEIR_TEXT (public),
                   WEIR_TEXT (source->choices), WEIR_TEXT (source->own_top),
                   WEIR_TEXT (source->top), WEIR_INT (source->changed_at),
                   WEIR_INT (source->recorded), WEIR_INT (source->is_forgotten),
                   WEIR_INT (source->since), WEIR_INT (source->number)));
}

static void
forget_round (WeirStore *store, guint source)
{
  const WeirValue values[] = { WEIR_INT (source) };

  forget_rows (
      store,
      "DELETE FROM files INDEXED BY pages_by_source WHERE source = ?1 AND page NOTNULL RETURNING id, state, list",
      values);
  weir_database_run (store->database, "DELETE FROM source_sums WHERE source = ?1", values);
  weir_database_run (store->database, "DELETE FROM unread_sums WHERE source = ?1", values);
  weir_database_run (store->database, "DELETE FROM held_files WHERE source = ?1", values);
  weir_database_run (store->database, "DELETE FROM late_sums WHERE source = ?1", values);
}

void
weir_store_merge_sources (WeirStore *store, guint from, guint to)
{
  const WeirValue values[] = { WEIR_INT (from), WEIR_INT (to) };

  forget_round (store, from);
  weir_database_run (store->database, "UPDATE files SET source = ?2, seen = 0 WHERE source = ?1",
                     values);
  weir_database_run (store->database, "DELETE FROM sources WHERE id = ?1", values);
}

gboolean
weir_store_is_top_taken (WeirStore *store, const char *top)
{
  return weir_database_run (store->database, "SELECT 1 FROM sources WHERE top = ? COLLATE NOCASE",
                            WEIR_VALUES (WEIR_TEXT (top)));
}

guint
weir_store_count_files_of (WeirStore *store, guint source, guint most)
{
  return weir_database_run (
      store->database,
      "SELECT count(*) FROM (SELECT 1 FROM files WHERE source = ?1 AND page ISNULL"
      " UNION ALL SELECT 1 FROM held_files WHERE source = ?1 LIMIT ?2)",
      WEIR_VALUES (WEIR_INT (source), WEIR_INT (most)));
}

gboolean
weir_store_is_being_listed (WeirStore *store, guint source)
{
  return weir_database_run (
      store->database,
      "SELECT 1 FROM files INDEXED BY pages_by_source WHERE source = ? AND page NOTNULL AND list >= 0 AND state IN (?, ?, ?) LIMIT 1",
      WEIR_VALUES (WEIR_INT (source), WEIR_INT (WEIR_STATE_WAITING), WEIR_INT (WEIR_STATE_TAKEN),
                   WEIR_INT (WEIR_STATE_INTERRUPTED)));
}

gboolean
weir_store_has_only_old_files (WeirStore *store, guint source)
{
  return weir_database_run (store->database,
                            "SELECT max(seen) < " THIS_ROUND
                            " FROM files WHERE source = ?1 AND page ISNULL",
                            WEIR_VALUES (WEIR_INT (source)));
}

void
weir_store_add_doubts (WeirStore *store, guint source, WeirDoubts doubts)
{
  weir_database_run (store->database, "UPDATE sources SET doubts = doubts | ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (doubts), WEIR_INT (source)));
}

gboolean
weir_store_is_round_whole (WeirStore *store, guint source, gboolean *has_files)
{
  const WeirValue values[] = { WEIR_INT (source), WEIR_INT (WEIR_FILE_NEW) };
  WeirDoubts doubts =
      weir_database_run (store->database, "SELECT doubts FROM sources WHERE id = ?", values);

  *has_files = weir_database_run (
      store->database,
      "SELECT 1 FROM files WHERE source = ?1 AND page ISNULL AND seen = " THIS_ROUND " LIMIT 1",
      values);
  /* A page that still has most of the files of the last whole round is the page that was asked for.
   */
  if (doubts == WEIR_DOUBT_MAY_BE_OTHER_PAGE &&
      weir_database_run (
          store->database,
          "SELECT 2 * total(seen = " THIS_ROUND
          ") > count(*) FROM files WHERE source = ?1 AND page ISNULL AND NOT flags & ?2"
          " AND seen >= (SELECT whole_round FROM sources WHERE id = ?1)",
          values))
    doubts = 0;
  return doubts == 0 &&
         weir_database_run (
             store->database,
             "UPDATE sources SET whole_round = round WHERE id = ?1 AND n_read > n_pages"
             " AND NOT EXISTS (SELECT 1 FROM held_files WHERE source = ?1) RETURNING 1",
             values);
}

void
weir_store_list_source (WeirStore *store, guint source)
{
  weir_database_run (store->database, "UPDATE sources SET list = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (store->list), WEIR_INT (source)));
}

guint
weir_store_open_source (WeirStore *store,
                        const char *address,
                        const char *selection,
                        gboolean *is_cut)
{
  g_autoptr (WeirSourceFacts) source = weir_store_find_source (store, NULL, address);
  g_autofree char *choices = source != NULL ? g_steal_pointer (&source->choices) : NULL;
  g_autofree char *before =
      source != NULL ? weir_store_dup_selection (store, source->number) : NULL;
  gboolean is_same = source != NULL && g_str_equal (source->address, address) &&
                     g_strcmp0 (before, selection) == 0;

  if (source == NULL)
    source = g_new0 (WeirSourceFacts, 1);
  /* A source that the user gives again after removing it begins with the new choice alone. */
  if (source->is_forgotten)
    {
      weir_source_facts_set_forgotten (source, FALSE);
      g_clear_pointer (&choices, g_free);
      is_same = FALSE;
    }
  g_free (source->address);
  source->address = g_strdup (address);
  source->choices = weir_selection_unite (choices, selection);
  weir_store_save_source (store, source);
  weir_store_list_source (store, source->number);

  if (is_cut != NULL && (*is_cut = is_same && weir_store_is_being_listed (store, source->number)))
    return source->number;
  forget_round (store, source->number);
  weir_database_run (store->database,
                     "UPDATE sources SET selection = ?, round = round + 1, n_pages = 0, n_read = 0,"
                     " n_sums_files = 0, doubts = 0 WHERE id = ?",
                     WEIR_VALUES (WEIR_TEXT (selection), WEIR_INT (source->number)));
  return source->number;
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
weir_store_count_listing (WeirStore *store, guint source, gboolean is_for_sums)
{
  return weir_database_run (
      store->database,
      "UPDATE sources SET n_pages = n_pages + 1, n_sums_files = n_sums_files + ?"
      " WHERE id = ? RETURNING n_pages - n_sums_files",
      WEIR_VALUES (WEIR_INT (is_for_sums), WEIR_INT (source)));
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
                               WEIR_INT (WEIR_LIST_LISTINGS), WEIR_INT (g_get_real_time ()) };

  forget_rows (store, "SELECT id, state, list FROM files WHERE id = ?", values);
  weir_database_run (
      store->database,
      "UPDATE sources SET n_read = n_read + 1, checked_at = iif(n_read >= n_pages, ?4, checked_at)"
      " WHERE id = (SELECT source FROM files WHERE id = ?1)",
      values);
  weir_database_run (store->database, "UPDATE files SET state = ?2, list = ?3 WHERE id = ?1",
                     values);
}

WeirFile *
weir_store_find_by_path (
    WeirStore *store, guint source, const char *path, const char *url, gboolean *listed)
{
  return weir_store_read_first (
      store,
      WEIR_SELECT_FILES " WHERE source = ?1 AND expected_name = ?2 AND (url = ?3 OR ?3 ISNULL)",
      WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (path), WEIR_TEXT (url)), listed);
}

WeirFile *
weir_store_find_unseen (WeirStore *store, const WeirEntry *entry, gboolean *listed)
{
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

GHashTable *
weir_store_map_saved_files (WeirStore *store, const char *address)
{
  g_autoptr (WeirSourceFacts) source = weir_store_find_source (store, NULL, address);
  GHashTable *paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT substr(expected_name, instr(expected_name, '/') + 1), folder || '/' || name FROM files"
      " WHERE source = ? AND page ISNULL AND +state = ? AND expected_name || folder || name NOTNULL",
      WEIR_VALUES (WEIR_INT (source != NULL ? source->number : 0), WEIR_INT (WEIR_STATE_DONE)));

  while (weir_database_step (store->database, rows))
    g_hash_table_insert (paths, g_strdup ((const char *) sqlite3_column_text (rows, 0)),
                         g_strdup ((const char *) sqlite3_column_text (rows, 1)));
  return paths;
}

void
weir_store_find_origins (WeirStore *store, WeirOrigins *origins)
{
  g_autoptr (GPtrArray) sources = NULL;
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
  sources = weir_store_load_listed_sources (store);
  for (guint i = 0; i < sources->len; i++)
    {
      const WeirSourceFacts *source = sources->pdata[i];

      g_ptr_array_add (origins->addresses, g_strdup (source->address));
      g_ptr_array_add (origins->selections, weir_selection_parse (source->choices));
    }
}
