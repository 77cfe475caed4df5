#pragma once

#include "weir-database.h"

G_BEGIN_DECLS

/* Finds a row by any link to its file. An SQL index would write a page for nearly every row of a
 * long list in no order, so new keys gather in memory and go to disk sorted. Those that a crash
 * loses are worked out again from the rows. Call everything inside a transaction. */
typedef struct _WeirUrlIndex WeirUrlIndex;

WeirUrlIndex *weir_url_index_new (WeirDatabase *database);
void weir_url_index_free (WeirUrlIndex *index);

/* The highest id that it has ever written. New rows must have higher ones. */
guint weir_url_index_get_last_id (WeirUrlIndex *index);
/* The row's id, or 0. */
guint weir_url_index_find (WeirUrlIndex *index, const char *url);
void weir_url_index_add (WeirUrlIndex *index, const char *url, guint id);
void weir_url_index_remove (WeirUrlIndex *index, const char *url, guint id);
void weir_url_index_move (WeirUrlIndex *index, const char *from, const char *to, guint id);

/* After a failed commit, when memory and disk may disagree. */
void weir_url_index_reset (WeirUrlIndex *index);

G_END_DECLS
