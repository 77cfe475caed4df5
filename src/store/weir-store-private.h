#pragma once

#include "weir-store.h"
#include "weir-url-index.h"

G_BEGIN_DECLS

/* Real lists are numbered from 0. */
#define WEIR_LIST_REMOVED (-1)    /* By the user, who can still undo that. */
#define WEIR_LIST_REMEMBERED (-2) /* Removed for good, but their saved files are Weir's. */
#define WEIR_LIST_NONE (-3)
#define WEIR_LIST_LISTINGS (-4) /* Pages of sources that have been read. */

/* A rough size is stored below zero. */
#define WEIR_STORED_SIZE(owner) WEIR_INT ((owner).size_is_rough ? -(owner).size : (owner).size)

struct _WeirStore
{
  WeirDatabase *database; /* Owned. */
  WeirUrlIndex *urls;     /* Owned. */
  WeirTally *tally;       /* Owned. */
  GHashTable *host_runs;  /* Owned host → its newest lane's number, owned. */
  guint8 *carried;        /* Owned: a bit for each of the first n_carriable ids, counted from 0. */
  guint n_carriable;
  char *path; /* Owned; empty for a temporary queue. */
  gint64 list;
  guint last_id;
  guint last_found; /* 0 if the last URL looked for was not there. */
  gboolean has_sums;
};

/* Whether the row that a WEIR_SELECT_FILES query stands on is in the current list. */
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

/* Takes a page that has been read out of the list. */
void weir_store_retire_listing (WeirStore *store, guint id);

G_END_DECLS
