#pragma once

#include <glib.h>
#include <sqlite3.h>

G_BEGIN_DECLS

/* The queue's tables, as the steps that lead to them. docs/queue.md explains the columns. */

#define WEIR_QUEUE_FORMAT 3

/* "Weir" in ASCII. */
#define WEIR_APPLICATION_ID 1466263922

/* The fact that is 1 from a migration out of format 1 until recovery has seen to its part files. */
#define WEIR_FACT_INHERITED "inherited"

/* Told how far it has got, if it has many rows to go through. */
typedef struct
{
  void (*func) (double fraction, gpointer user_data);
  gpointer user_data;
} WeirMigrationWatch;

/* What url_keys holds for a link's identity. */
gint64 weir_migrations_make_key (const char *identity);

/* Call inside a transaction. On failure the connection tells why. @watch is nullable. */
gboolean weir_migrations_run (sqlite3 *connection, gint64 format, const WeirMigrationWatch *watch);

/* WEIR_FILE_NEXT and WEIR_STATE_WAITING. A query must repeat these words to use their index. */
#define WEIR_WAITS_AS_NEXT "flags & 2097152 AND state = 0"

G_END_DECLS
