#pragma once

#include "weir-store.h"
#include "weir-url-index.h"

G_BEGIN_DECLS

/* Real lists are numbered from 0. Negative numbers hold the rows that are in no list. */
#define WEIR_LIST_REMOVED (-1) /* The user removed these rows, and can still undo that. */
#define WEIR_LIST_REMEMBERED                                                                       \
  (-2) /* These rows are removed for good, but Weir saved their files.                             \
        */
#define WEIR_LIST_NONE (-3)
#define WEIR_LIST_LISTINGS (-4) /* These rows are completed listing requests. */

#define WEIR_LIST_RECORDED (-5) /* The queue knows these rows only from the folder's record. */

/* A rough size is stored below zero. */
#define WEIR_STORED_SIZE(owner) WEIR_INT ((owner).size_is_rough ? -(owner).size : (owner).size)

struct _WeirStore
{
  WeirDatabase *database; /* (owned) */
  WeirUrlIndex *urls;     /* (owned) */
  WeirTally *tally;       /* (owned) */
  GHashTable *host_runs;  /* (owned) Maps a host to the number of its newest host run. */
  /* Each of the first n_carriable ids has a bit, which is set if the row was carried over. */
  guint8 *carried; /* (owned) (nullable) */
  guint n_carriable;
  char *path; /* (owned) The path is empty for a temporary queue. */
  gint64 list;
  guint last_id;
  guint last_found; /* The last URL looked for had this id, or 0 if it was not there. */
  gboolean has_sums;
  gboolean may_have_unsettled_sums; /* Atomic. */
};

/* Returns whether the row that a WEIR_SELECT_FILES query stands on is in the current list. */
gboolean weir_store_is_listed (WeirStore *store, sqlite3_stmt *row);
WeirFile *weir_store_read_file (sqlite3_stmt *row);
/* Runs a WEIR_SELECT_FILES query, and appends a WeirFile to @files for each row. */
void weir_store_read_files (WeirStore *store,
                            const char *sql,
                            const WeirValue *values,
                            GPtrArray *files);
/* Runs a WEIR_SELECT_FILES query, and returns its first row or NULL. The nullable @listed is set to
 * whether that row is in the current list. */
WeirFile *weir_store_read_first (WeirStore *store,
                                 const char *sql,
                                 const WeirValue *values,
                                 gboolean *listed);

/* Adds a row with every column of @file. */
void weir_store_write_new (WeirStore *store, const WeirFile *file, gint64 list, guint host_run);

/* Takes a completed listing request out of the list. */
void weir_store_retire_listing (WeirStore *store, guint id);

G_END_DECLS
