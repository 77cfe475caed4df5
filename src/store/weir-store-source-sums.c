#include "weir-store-source-sums.h"

#include <string.h>

#include "weir-store-private.h"

/* ---- Checksums ---- */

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

gboolean
weir_store_had_checksum (WeirStore *store, guint source, const char *name)
{
  return weir_database_run (
      store->database,
      "SELECT 1 FROM files WHERE source = ? AND expected_name = ? AND expected_checksum NOTNULL",
      WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (name)));
}

/* ---- Unread checksum files ---- */

void
weir_store_add_unread_sums (WeirStore *store, guint source, const char *scope, guint request)
{
  weir_database_run (store->database, "REPLACE INTO unread_sums VALUES (?, ?, ?)",
                     WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (scope), WEIR_INT (request)));
}

void
weir_store_remove_unread_sums (WeirStore *store, guint source, const char *scope, guint request)
{
  weir_database_run (store->database,
                     "DELETE FROM unread_sums WHERE source = ? AND scope = ? AND request = ?",
                     WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (scope), WEIR_INT (request)));
}

/* A request that the user has removed is not given up, or removing all rows would add new ones. */
void
weir_store_give_up_unread_sums (WeirStore *store, guint source)
{
  weir_database_run (
      store->database,
      "DELETE FROM unread_sums WHERE source = ? AND EXISTS"
      " (SELECT 1 FROM files WHERE id = request AND +list = ? AND +state IN (?, ?, ?, ?))",
      WEIR_VALUES (WEIR_INT (source), WEIR_INT (store->list), WEIR_INT (WEIR_STATE_FAILED),
                   WEIR_INT (WEIR_STATE_TIMED_OUT), WEIR_INT (WEIR_STATE_EXPIRED),
                   WEIR_INT (WEIR_STATE_CANCELLED)));
}

gboolean
weir_store_awaits_sums (WeirStore *store, guint source, const char *scope)
{
  gboolean has_any =
      weir_database_run (store->database, "SELECT 1 FROM unread_sums WHERE source = ? LIMIT 1",
                         WEIR_VALUES (WEIR_INT (source)));

  for (const char *end = scope; has_any && *end != '\0';)
    {
      g_autofree char *wider = NULL;

      end += strcspn (end, "/");
      end += *end == '/';
      wider = g_strndup (scope, end - scope);
      if (weir_database_run (store->database,
                             "SELECT 1 FROM unread_sums WHERE source = ? AND scope = ? LIMIT 1",
                             WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (wider))))
        return TRUE;
    }
  return FALSE;
}

/* ---- Held files ---- */

void
weir_store_hold_file (WeirStore *store, const WeirEntry *file)
{
  g_atomic_int_set (&store->may_have_unsettled_sums, TRUE);
  weir_database_run (store->database, "REPLACE INTO held_files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     WEIR_VALUES (WEIR_INT (file->source), WEIR_TEXT (file->name),
                                  WEIR_TEXT (file->url), WEIR_TEXT (file->tag),
                                  WEIR_INT (file->size), WEIR_INT (file->size_is_rough),
                                  WEIR_INT (file->time), WEIR_INT (file->name_may_repeat),
                                  WEIR_INT (weir_provenance_to_flags (file->provenance))));
}

static const char *
keep_text (sqlite3_stmt *row, int column, GPtrArray *strings)
{
  g_ptr_array_add (strings, g_strdup ((const char *) sqlite3_column_text (row, column)));
  return strings->pdata[strings->len - 1];
}

gboolean
weir_store_next_held_file (WeirStore *store, const char *scope, WeirEntry *file, GPtrArray *strings)
{
  g_autofree char *path = g_strdup (file->name != NULL ? file->name : scope);
  g_autofree char *url = g_strdup (file->url != NULL ? file->url : "");
  gboolean is_folder = scope[0] == '\0' || g_str_has_suffix (scope, "/");
  gboolean found = FALSE;
  sqlite3_stmt *row = weir_database_query (
      store->database,
      "SELECT path, url, tag, size, size_is_rough, time, name_may_repeat, flags FROM held_files"
      " WHERE source = ? AND (path, url) > (?, ?) ORDER BY path, url LIMIT 1",
      WEIR_VALUES (WEIR_INT (file->source), WEIR_TEXT (path), WEIR_TEXT (url)));

  g_ptr_array_set_size (strings, 0);
  while (weir_database_step (store->database, row))
    {
      WeirFileFlags flags = sqlite3_column_int (row, 7);

      file->name = keep_text (row, 0, strings);
      file->url = keep_text (row, 1, strings);
      file->tag = keep_text (row, 2, strings);
      file->size = sqlite3_column_int64 (row, 3);
      file->size_is_rough = sqlite3_column_int (row, 4);
      file->time = sqlite3_column_int64 (row, 5);
      file->name_may_repeat = sqlite3_column_int (row, 6);
      file->provenance.named_by =
          flags & WEIR_FILE_FOREIGN ? WEIR_NAMED_BY_PAGE : WEIR_NAMED_BY_USER;
      file->provenance.left_tls = (flags & WEIR_FILE_LEFT_TLS) != 0;
      found = is_folder ? g_str_has_prefix (file->name, scope) : g_str_equal (file->name, scope);
    }
  return found;
}

void
weir_store_release_file (WeirStore *store, const WeirEntry *file)
{
  weir_database_run (
      store->database, "DELETE FROM held_files WHERE source = ? AND path = ? AND url = ?",
      WEIR_VALUES (WEIR_INT (file->source), WEIR_TEXT (file->name), WEIR_TEXT (file->url)));
}

/* ---- Late checksums ---- */

void
weir_store_add_late_sum (WeirStore *store, guint source, const char *name, const char *checksum)
{
  /* Where several links have one name, a checksum does not say which of them it is about. */
  guint id = weir_database_run (
      store->database,
      "SELECT iif(count(*) = 1 AND expected_checksum ISNULL, id, 0) FROM files WHERE source = ?1"
      " AND expected_name = ?2 AND seen = (SELECT round FROM sources WHERE id = ?1)",
      WEIR_VALUES (WEIR_INT (source), WEIR_TEXT (name)));
  const WeirValue values[] = { WEIR_INT (id), WEIR_TEXT (checksum), WEIR_INT (source) };

  if (id == 0)
    return;
  g_atomic_int_set (&store->may_have_unsettled_sums, TRUE);
  weir_database_run (store->database, "UPDATE files SET expected_checksum = ?2 WHERE id = ?1",
                     values);
  weir_database_run (store->database, "REPLACE INTO late_sums VALUES (?3, ?1, ?2)", values);
}

guint
weir_store_next_late_sum (WeirStore *store, guint source, guint id)
{
  return weir_database_run (
      store->database, "SELECT id FROM late_sums WHERE source = ? AND id > ? ORDER BY id LIMIT 1",
      WEIR_VALUES (WEIR_INT (source), WEIR_INT (id)));
}

char *
weir_store_find_late_sum (WeirStore *store, guint source, guint id)
{
  return weir_database_dup_text (store->database,
                                 "SELECT checksum FROM late_sums WHERE source = ? AND id = ?",
                                 WEIR_VALUES (WEIR_INT (source), WEIR_INT (id)));
}

void
weir_store_remove_late_sum (WeirStore *store, guint source, guint id)
{
  weir_database_run (store->database, "DELETE FROM late_sums WHERE source = ? AND id = ?",
                     WEIR_VALUES (WEIR_INT (source), WEIR_INT (id)));
}

/* ---- What is left to do ---- */

GArray *
weir_store_find_unsettled_sources (WeirStore *store)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (guint));
  sqlite3_stmt *rows =
      weir_database_query (store->database,
                           "SELECT id FROM sources WHERE list = ?"
                           " AND (EXISTS (SELECT 1 FROM held_files WHERE source = sources.id)"
                           " OR EXISTS (SELECT 1 FROM late_sums WHERE source = sources.id))",
                           WEIR_VALUES (WEIR_INT (store->list)));

  while (weir_database_step (store->database, rows))
    {
      guint number = sqlite3_column_int64 (rows, 0);

      g_array_append_val (numbers, number);
    }
  return numbers;
}

gboolean
weir_store_may_have_unsettled_sums (WeirStore *store)
{
  return g_atomic_int_get (&store->may_have_unsettled_sums);
}
