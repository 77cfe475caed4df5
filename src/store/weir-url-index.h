#pragma once

#include "weir-database.h"

G_BEGIN_DECLS

/* The URL index finds a row by any link to its file.
 *
 * An SQL index would write a database page for nearly every row of a long, unsorted list. So new
 * keys gather in memory, and go to disk in sorted order. Keys that a crash loses are worked out
 * again from the rows.
 *
 * Call these functions inside a transaction. */
typedef struct _WeirUrlIndex WeirUrlIndex;

WeirUrlIndex *weir_url_index_new (WeirDatabase *database);
void weir_url_index_free (WeirUrlIndex *index);

/* Returns the highest id that the index has ever written. New rows must have higher ids. */
guint weir_url_index_get_last_id (WeirUrlIndex *index);
/* Returns the id of the row for @url, or 0. */
guint weir_url_index_find (WeirUrlIndex *index, const char *url);
void weir_url_index_add (WeirUrlIndex *index, const char *url, guint id);
void weir_url_index_remove (WeirUrlIndex *index, const char *url, guint id);
void weir_url_index_move (WeirUrlIndex *index, const char *from, const char *to, guint id);

/* Forgets what is in memory. Call this after a failed commit, when memory and disk may disagree. */
void weir_url_index_reset (WeirUrlIndex *index);

G_END_DECLS
