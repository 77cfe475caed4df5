#pragma once

#include <glib.h>
#include <sqlite3.h>

G_BEGIN_DECLS

/* The queue's tables, as the steps that lead to them. docs/queue.md explains the columns. */

#define WEIR_QUEUE_FORMAT 3

/* "Weir" in ASCII. */
#define WEIR_APPLICATION_ID 1466263922

/* A fact that is 0 once the part files of format 1 have been converted. Until then it is the format
 * that the queue was migrated from. */
#define WEIR_FACT_OLD_PARTS "inherited"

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
