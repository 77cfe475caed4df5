#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* One row of the list, on one line or, where that is too narrow, on two. */
#define WEIR_TYPE_ROW_CELL (weir_row_cell_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowCell, weir_row_cell, WEIR, ROW_CELL, GtkWidget)

/* Makes cells for a list of WeirRowItem. */
GtkListItemFactory *weir_row_cell_factory_new (void);
guint weir_row_cell_get_position (WeirRowCell *self);

G_END_DECLS
