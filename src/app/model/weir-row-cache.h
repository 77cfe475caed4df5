#pragma once

#include <gtk/gtk.h>

#include "weir-row-item.h"

G_BEGIN_DECLS

/* The cache finds the WeirRowItem of a row ID, for as long as a widget or other code holds a
 * reference to that item. Such an item is "held". The cache keeps no item alive by itself.
 *
 * A held item is "wanted" while it is a placeholder or out of date. The feed takes the wanted
 * rows, loads them from the engine as one row batch (a GPtrArray of WeirFile), and fills the
 * items from that batch. */
typedef struct _WeirRowCache WeirRowCache;

/* The cache calls this function when a row becomes wanted and no other row is. */
typedef void (*WeirRowsWanted) (gpointer user_data);

WeirRowCache *weir_row_cache_new (WeirRowsWanted on_wanted, gpointer user_data);
void weir_row_cache_free (WeirRowCache *cache);

/* Returns the item of row @id. If nobody holds that item, the result is a new placeholder. */
WeirRowItem *weir_row_cache_dup_item (WeirRowCache *cache, guint id);
const GtkBitset *weir_row_cache_get_held (WeirRowCache *cache);
/* Gives the item of each row ID (guint) in @from the ID at the same index in @to. @from must
 * name all the held items. */
void weir_row_cache_reassign (WeirRowCache *cache, GArray *from, GArray *to);

void weir_row_cache_mark_stale (WeirRowCache *cache, guint first, guint count);
GArray *weir_row_cache_take_wanted (WeirRowCache *cache);
void weir_row_cache_fill (WeirRowCache *cache, GPtrArray *row_batch, const WeirProgress *progress);
void weir_row_cache_follow (WeirRowCache *cache, WeirProgress *progress);

G_END_DECLS
