#pragma once

#include <glib-object.h>

#include "weir-row-look.h"

G_BEGIN_DECLS

/* One row of the list: a placeholder until its download has been loaded.
 *
 *   changed ()
 */
#define WEIR_TYPE_ROW_ITEM (weir_row_item_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowItem, weir_row_item, WEIR, ROW_ITEM, GObject)

WeirRowItem *weir_row_item_new (guint id);
guint weir_row_item_get_id (WeirRowItem *self);
/* Makes it a placeholder for row @id, unless that is its row already. */
void weir_row_item_reassign (WeirRowItem *self, guint id);

/* These four give NULL for a placeholder. Name and host are fit to show. */
const WeirFile *weir_row_item_get_file (WeirRowItem *self);
const WeirRowLook *weir_row_item_get_look (WeirRowItem *self);
const char *weir_row_item_get_name (WeirRowItem *self);
const char *weir_row_item_get_host (WeirRowItem *self);

/* The item keeps its look until it is filled again, or a finished row would flash "Waiting". */
void weir_row_item_mark_stale (WeirRowItem *self);
void weir_row_item_fill (WeirRowItem *self, const WeirFile *file, const WeirProgress *progress);
void weir_row_item_follow (WeirRowItem *self, const WeirProgress *progress);

G_END_DECLS
