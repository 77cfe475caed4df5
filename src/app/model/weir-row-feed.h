#pragma once

#include "weir-engine.h"
#include "weir-row-model.h"

G_BEGIN_DECLS

/* Keeps a model in step with an engine: its groups, the rows in view, the search and the order. */
#define WEIR_TYPE_ROW_FEED (weir_row_feed_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowFeed, weir_row_feed, WEIR, ROW_FEED, GObject)

/* Drop it before closing @engine. */
WeirRowFeed *weir_row_feed_new (WeirEngine *engine, WeirRowModel *model);
/* An empty @text ends the search. */
void weir_row_feed_search (WeirRowFeed *self, const char *text);

/* WEIR_N_SORTS is the list's own order. Rows keep their places while they change, until rows are
 * added or a run ends. */
void weir_row_feed_sort (WeirRowFeed *self, WeirSort sort, gboolean descending);

/* How many milliseconds to wait before repeating a scan of the list that has just ended. */
guint weir_row_feed_choose_rest (gint64 started);

G_END_DECLS
