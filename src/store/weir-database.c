#include "weir-database.h"

#include "weir-schema.h"

struct _WeirDatabase
{
  sqlite3 *connection;    /* (owned) */
  GHashTable *statements; /* (owned) Maps an SQL literal to its sqlite3_stmt. */
  GError *error;          /* (owned) (nullable) This is the first error of the transaction. */

  /* These members form a ticket lock, which serves threads in order. A plain mutex would let a
   * long import shut the downloads out. */
  GMutex mutex;
  GCond ticket_served;
  guint next_ticket;
  guint served_ticket;
};

static void
finalize_statement (gpointer statement)
{
  sqlite3_finalize (statement);
}

WeirDatabase *
weir_database_new (sqlite3 *connection)
{
  WeirDatabase *database = g_new0 (WeirDatabase, 1);

  database->connection = connection;
  database->statements = g_hash_table_new_full (NULL, NULL, NULL, finalize_statement);
  g_mutex_init (&database->mutex);
  g_cond_init (&database->ticket_served);
  return database;
}

void
weir_database_free (WeirDatabase *database)
{
  g_hash_table_unref (database->statements);
  sqlite3_close (database->connection);
  g_mutex_clear (&database->mutex);
  g_cond_clear (&database->ticket_served);
  g_free (database);
}

void
weir_database_begin (WeirDatabase *database)
{
  guint ticket;

  g_mutex_lock (&database->mutex);
  ticket = database->next_ticket++;
  while (database->served_ticket != ticket)
    g_cond_wait (&database->ticket_served, &database->mutex);
  g_mutex_unlock (&database->mutex);
  weir_database_run (database, "BEGIN", NULL);
}

void
weir_database_unlock (WeirDatabase *database)
{
  g_mutex_lock (&database->mutex);
  if (++database->served_ticket != database->next_ticket)
    g_cond_broadcast (&database->ticket_served);
  g_mutex_unlock (&database->mutex);
}

gboolean
weir_database_commit (WeirDatabase *database, GError **error)
{
  sqlite3_stmt *statement = NULL;

  while ((statement = sqlite3_next_stmt (database->connection, statement)) != NULL)
    if (sqlite3_stmt_busy (statement))
      sqlite3_reset (statement);

  weir_database_run (database, "COMMIT", NULL);
  if (database->error == NULL)
    return TRUE;

  sqlite3_exec (database->connection, "ROLLBACK", NULL, NULL, NULL);
  g_propagate_error (error, g_steal_pointer (&database->error));
  return FALSE;
}

sqlite3_stmt *
weir_database_query (WeirDatabase *database, const char *sql, const WeirValue *values)
{
  sqlite3_stmt *statement = g_hash_table_lookup (database->statements, sql);
  int n_values;

  if (database->error != NULL)
    return NULL;
  if (statement == NULL)
    {
      if (sqlite3_prepare_v3 (database->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                              NULL) != SQLITE_OK)
        {
          database->error = weir_schema_explain_failure (database->connection);
          return NULL;
        }
      g_hash_table_insert (database->statements, (gpointer) sql, statement);
    }

  sqlite3_reset (statement);
  n_values = values != NULL ? sqlite3_bind_parameter_count (statement) : 0;
  for (int i = 0; i < n_values; i++)
    {
      if (values[i].is_text)
        sqlite3_bind_text (statement, i + 1, values[i].text, -1, SQLITE_STATIC);
      else
        sqlite3_bind_int64 (statement, i + 1, values[i].number);
    }
  return statement;
}

gboolean
weir_database_step (WeirDatabase *database, sqlite3_stmt *statement)
{
  int result;

  if (database->error != NULL)
    return FALSE;
  result = sqlite3_step (statement);
  if (result != SQLITE_ROW && result != SQLITE_DONE)
    database->error = weir_schema_explain_failure (database->connection);
  return result == SQLITE_ROW;
}

gint64
weir_database_run (WeirDatabase *database, const char *sql, const WeirValue *values)
{
  sqlite3_stmt *statement = weir_database_query (database, sql, values);
  gint64 value = weir_database_step (database, statement) ? sqlite3_column_int64 (statement, 0) : 0;

  sqlite3_reset (statement);
  return value;
}

char *
weir_database_dup_text (WeirDatabase *database, const char *sql, const WeirValue *values)
{
  sqlite3_stmt *row = weir_database_query (database, sql, values);
  char *text = weir_database_step (database, row)
                   ? g_strdup ((const char *) sqlite3_column_text (row, 0))
                   : NULL;

  sqlite3_reset (row);
  return text;
}

gint64
weir_database_get_fact (WeirDatabase *database, const char *name)
{
  return weir_database_run (database, "SELECT value FROM facts WHERE name = ?",
                            WEIR_VALUES (WEIR_TEXT (name)));
}

void
weir_database_set_fact (WeirDatabase *database, const char *name, gint64 value)
{
  weir_database_run (database, "REPLACE INTO facts VALUES (?, ?)",
                     WEIR_VALUES (WEIR_TEXT (name), WEIR_INT (value)));
}
