#include "weir-queue-peek.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* This query selects the first names and the last names in alphabetical order. */
#define AT_BOTH_ENDS(select)                                                                       \
  "SELECT * FROM (" select BY_NAME " LIMIT 16) UNION ALL SELECT * FROM (" select BY_NAME           \
  " DESC LIMIT 16)"
#define BY_NAME " WHERE name NOTNULL ORDER BY ifnull(folded_name, name) COLLATE NOCASE"

GPtrArray *
weir_queue_peek (const char *path)
{
  static const char *const by_format[] = {
    AT_BOTH_ENDS ("SELECT folder, name, state, size, modified FROM downloads"),
    AT_BOTH_ENDS ("SELECT folder, name, state, saved_size, saved_time FROM files"),
  };
  g_autoptr (sqlite3) connection = NULL;
  g_autoptr (sqlite3_stmt) rows = NULL;
  GPtrArray *files = weir_files_new ();

  if (sqlite3_open_v2 (path, &connection, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK ||
      sqlite3_exec (connection, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL) != SQLITE_OK)
    return files;

  for (gsize i = 0; i < G_N_ELEMENTS (by_format) && rows == NULL; i++)
    sqlite3_prepare_v2 (connection, by_format[i], -1, &rows, NULL);
  while (rows != NULL && sqlite3_step (rows) == SQLITE_ROW)
    {
      WeirFile *file = weir_file_new ();

      file->folder = g_strdup ((const char *) sqlite3_column_text (rows, 0));
      file->name = g_strdup ((const char *) sqlite3_column_text (rows, 1));
      file->state = sqlite3_column_int (rows, 2);
      file->saved.size = sqlite3_column_int64 (rows, 3);
      file->saved.time = sqlite3_column_int64 (rows, 4);
      g_ptr_array_add (files, file);
    }
  return files;
}
