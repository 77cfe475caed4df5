#pragma once

#include "weir-engine.h"
#include "weir-row-model.h"

G_BEGIN_DECLS

/* Keeps a model in step with an engine: its groups, the rows in view and the search. */
#define WEIR_TYPE_ROW_FEED (weir_row_feed_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowFeed, weir_row_feed, WEIR, ROW_FEED, GObject)

/* Drop it before closing @engine. */
WeirRowFeed *weir_row_feed_new (WeirEngine *engine, WeirRowModel *model);
/* An empty @text ends the search. */
void weir_row_feed_search (WeirRowFeed *self, const char *text);

G_END_DECLS
