#pragma once

#include <glib.h>
#include <sqlite3.h>

G_BEGIN_DECLS

/* A WeirDatabase is one SQLite connection that several threads share. weir_database_begin()
 * waits until no other thread has a transaction open.
 *
 * Statements do not report errors one by one. After an error the remaining statements do
 * nothing, and the commit reports that error. */
typedef struct _WeirDatabase WeirDatabase;

typedef struct
{
  gboolean is_text;
  /* (unowned) (nullable) The text must last until the statement has been stepped through. */
  const char *text;
  gint64 number;
} WeirValue;

#define WEIR_INT(n) ((WeirValue){ .number = (gint64) (n) })
#define WEIR_TEXT(t) ((WeirValue){ .is_text = TRUE, .text = (t) })
#define WEIR_VALUES(...) ((const WeirValue[]){ __VA_ARGS__ })

/* Takes over @connection. */
WeirDatabase *weir_database_new (sqlite3 *connection);
void weir_database_free (WeirDatabase *database);

void weir_database_begin (WeirDatabase *database);
gboolean weir_database_commit (WeirDatabase *database, GError **error);
/* Lets the next thread begin its transaction. Call this after each commit. */
void weir_database_unlock (WeirDatabase *database);

/* Returns the statement for @sql with @values bound. @sql must be a literal, because its address
 * finds the prepared statement. */
sqlite3_stmt *
weir_database_query (WeirDatabase *database, const char *sql, const WeirValue *values);
gboolean weir_database_step (WeirDatabase *database, sqlite3_stmt *statement);
/* Returns the first column of the first row, or 0. */
gint64 weir_database_run (WeirDatabase *database, const char *sql, const WeirValue *values);

/* Returns a copy of the first column of the first row, or NULL. */
char *weir_database_dup_text (WeirDatabase *database, const char *sql, const WeirValue *values);

gint64 weir_database_get_fact (WeirDatabase *database, const char *name);
void weir_database_set_fact (WeirDatabase *database, const char *name, gint64 value);

G_END_DECLS
