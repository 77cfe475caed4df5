#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* What sizes, updates and verification need of the queue, a span of rows at a time. */

/* Adds to @sizes, a WeirSizes. */
void weir_store_add_up_sizes (WeirStore *store, WeirSpan span, gpointer sizes);

/* Forgets what the last update found. */
void weir_store_forget_changes (WeirStore *store, WeirSpan span, gpointer unused);

/* Adds those of the list to @changes, all but the ones that have gone. */
void weir_store_count_changes (WeirStore *store, WeirSpan span, WeirChanges *changes);

/* Appends a WeirFile for each that is in the list and known to have gone, and for each saved one
 * that a source of the list, listed to its end, has not shown. */
void weir_store_load_unseen (WeirStore *store, WeirSpan span, GPtrArray *files);

/* Appends a WeirFile for each that is saved in @folder, in any list; or for NULL, in the list. */
void weir_store_load_saved (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);

void weir_store_set_flags (WeirStore *store, const WeirFile *file);

/* Searches for "is:new", "is:changed", "is:gone" or "is:unchanged". FALSE for any other @text. */
gboolean
weir_store_search_changes (WeirStore *store, WeirSpan span, const char *text, GArray *found);

G_END_DECLS
