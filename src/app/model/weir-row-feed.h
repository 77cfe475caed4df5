#pragma once

#include "weir-engine.h"
#include "weir-row-model.h"

G_BEGIN_DECLS

/* A feed keeps a row model up to date with an engine. It passes on changes of state, loads the
 * rows that are in view, and repeats the search and the sort when rows change. */
#define WEIR_TYPE_ROW_FEED (weir_row_feed_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowFeed, weir_row_feed, WEIR, ROW_FEED, GObject)

/* Release the feed before closing @engine. */
WeirRowFeed *weir_row_feed_new (WeirEngine *engine, WeirRowModel *model);
/* An empty @text ends the search. */
void weir_row_feed_search (WeirRowFeed *self, const char *text);

/* A @sort of WEIR_N_SORTS restores the list's own order. Rows that change keep their places
 * until rows are added or a run ends. */
void weir_row_feed_sort (WeirRowFeed *self, WeirSort sort, gboolean descending);

/* Returns how many milliseconds to wait before repeating a scan of the list that began at the
 * monotonic time @started and has just ended. */
guint weir_row_feed_choose_rest (gint64 started);

G_END_DECLS
