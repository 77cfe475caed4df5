#pragma once

#include <glib-object.h>

#include "weir-row-look.h"

G_BEGIN_DECLS

/* An item stands for one row of the list. It is a placeholder until the row's file has been
 * loaded. The signal "changed" comes when the item must be drawn again. */
#define WEIR_TYPE_ROW_ITEM (weir_row_item_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowItem, weir_row_item, WEIR, ROW_ITEM, GObject)

WeirRowItem *weir_row_item_new (guint id);
guint weir_row_item_get_id (WeirRowItem *self);
/* Makes the item a placeholder for row @id, unless it already stands for that row. */
void weir_row_item_reassign (WeirRowItem *self, guint id);

/* The next four functions return NULL for a placeholder. The name and the host are ready for
 * display. */
const WeirFile *weir_row_item_get_file (WeirRowItem *self);
const WeirRowLook *weir_row_item_get_look (WeirRowItem *self);
const char *weir_row_item_get_name (WeirRowItem *self);
const char *weir_row_item_get_host (WeirRowItem *self);

/* Marks the item as out of date. It keeps its look until it is filled again, because a finished
 * row would otherwise flash "Waiting". */
void weir_row_item_mark_stale (WeirRowItem *self);
void weir_row_item_fill (WeirRowItem *self, const WeirFile *file, const WeirProgress *progress);
void weir_row_item_follow (WeirRowItem *self, const WeirProgress *progress);

G_END_DECLS
