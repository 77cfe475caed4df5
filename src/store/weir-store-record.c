#include "weir-store-record.h"

#include "weir-store-private.h"

GHashTable *
weir_store_load_positions (WeirStore *store, const char *folder)
{
  GHashTable *positions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sqlite3_stmt *rows = weir_database_query (
      store->database, "SELECT name, position FROM record_files WHERE folder = ?",
      WEIR_VALUES (WEIR_TEXT (folder)));

  while (weir_database_step (store->database, rows))
    g_hash_table_insert (positions, g_strdup ((const char *) sqlite3_column_text (rows, 0)),
                         g_memdup2 (&(gint64){ sqlite3_column_int64 (rows, 1) }, sizeof (gint64)));
  return positions;
}

gint64
weir_store_get_position (WeirStore *store, const char *folder, const char *name)
{
  return weir_database_run (store->database,
                            "SELECT position FROM record_files WHERE folder = ? AND name = ?",
                            WEIR_VALUES (WEIR_TEXT (folder), WEIR_TEXT (name)));
}

void
weir_store_set_position (WeirStore *store, const char *folder, const char *name, gint64 position)
{
  weir_database_run (store->database, "REPLACE INTO record_files VALUES (?, ?, ?)",
                     WEIR_VALUES (WEIR_TEXT (folder), WEIR_TEXT (name), WEIR_INT (position)));
}

gboolean
weir_store_forget_positions (WeirStore *store, const char *folder)
{
  weir_database_run (store->database, "UPDATE sources SET recorded = 0, changed_at = 0", NULL);
  return weir_database_run (store->database,
                            "DELETE FROM record_files WHERE folder = ? RETURNING 1",
                            WEIR_VALUES (WEIR_TEXT (folder)));
}

void
weir_store_forget_recorded (WeirStore *store, WeirSpan span, const char *folder)
{
  weir_database_run (
      store->database,
      "UPDATE files SET recorded = 0 WHERE id >= ? AND id < ? AND recorded AND folder = ?",
      WEIR_VALUES (WEIR_INT (span.first), WEIR_INT ((gint64) span.first + span.count),
                   WEIR_TEXT (folder)));
}

void
weir_store_note_unrecorded (WeirStore *store)
{
  weir_database_run (store->database,
                     "UPDATE record_files SET position = 0 WHERE name = '' AND position", NULL);
}

void
weir_store_set_recorded (WeirStore *store, const WeirFile *file)
{
  weir_database_run (store->database, "UPDATE files SET recorded = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (file->saved.recorded), WEIR_INT (file->id)));
}

void
weir_store_set_source_recorded (WeirStore *store, guint source, gint64 hash, gint64 changed_at)
{
  weir_database_run (store->database,
                     "UPDATE sources SET recorded = ?, changed_at = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (hash), WEIR_INT (changed_at), WEIR_INT (source)));
}

guint
weir_store_find_source_number (WeirStore *store, const char *id)
{
  return weir_database_run (store->database, "SELECT id FROM sources WHERE record_id = ?",
                            WEIR_VALUES (WEIR_TEXT (id)));
}
