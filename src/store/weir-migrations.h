#pragma once

#include <glib.h>
#include <sqlite3.h>

G_BEGIN_DECLS

/* The queue's tables are defined by the migration steps that lead to them. A new queue runs
 * every step. docs/queue.md explains the columns. */

#define WEIR_QUEUE_FORMAT 3

/* This number is "Weir" in ASCII. */
#define WEIR_APPLICATION_ID 1466263922

/* This fact is 0 once the part files of format 1 have been converted. Until then it is the
 * format that the queue was migrated from. */
#define WEIR_FACT_OLD_PARTS "inherited"

/* A migration that has many rows to go through reports its progress to a watch. */
typedef struct
{
  void (*func) (double fraction, gpointer user_data);
  gpointer user_data; /* (unowned) */
} WeirMigrationWatch;

/* Returns the key that url_keys holds for every link to the file at @url. */
gint64 weir_migrations_make_key (const char *url);

/* Brings a queue from @format to the current format. Call this inside a transaction. After a
 * failure, the connection has the reason. @watch is nullable. */
gboolean weir_migrations_run (sqlite3 *connection, gint64 format, const WeirMigrationWatch *watch);

/* This condition stands for WEIR_FILE_NEXT and WEIR_STATE_WAITING. A query must repeat these
 * very words to use the files_next index. */
#define WEIR_WAITS_AS_NEXT "flags & 2097152 AND state = 0"

G_END_DECLS
