#pragma once

#include <gtk/gtk.h>

#include "weir-row-layout.h"

G_BEGIN_DECLS

/* A cell shows one row of the list. It uses one line, or two if its layout is narrow. */
#define WEIR_TYPE_ROW_CELL (weir_row_cell_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowCell, weir_row_cell, WEIR, ROW_CELL, GtkWidget)

/* Returns a factory that makes cells for a list model of WeirRowItem. */
GtkListItemFactory *weir_row_cell_factory_new (WeirRowLayout *layout);
guint weir_row_cell_get_position (WeirRowCell *self);

G_END_DECLS
