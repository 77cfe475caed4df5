#pragma once

#include <gtk/gtk.h>

#include "weir-row-item.h"

G_BEGIN_DECLS

/* The items that somebody holds, by row id, and which of them are still to be loaded. */
typedef struct _WeirRowCache WeirRowCache;

/* Called when weir_row_cache_take_wanted() gets something to give. */
typedef void (*WeirRowsWanted) (gpointer user_data);

WeirRowCache *weir_row_cache_new (WeirRowsWanted on_wanted, gpointer user_data);
void weir_row_cache_free (WeirRowCache *cache);

/* Makes a placeholder if nobody holds the row. */
WeirRowItem *weir_row_cache_dup_item (WeirRowCache *cache, guint id);
const GtkBitset *weir_row_cache_get_held (WeirRowCache *cache);
/* The held items of the ids (guint) in @from become those of the ids in @to, which are as many. */
void weir_row_cache_reassign (WeirRowCache *cache, GArray *from, GArray *to);

void weir_row_cache_mark_stale (WeirRowCache *cache, guint first, guint count);
GArray *weir_row_cache_take_wanted (WeirRowCache *cache);
void weir_row_cache_fill (WeirRowCache *cache, GPtrArray *row_batch, const WeirProgress *progress);
void weir_row_cache_follow (WeirRowCache *cache, WeirProgress *progress);

G_END_DECLS
