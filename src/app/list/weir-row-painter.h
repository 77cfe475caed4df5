#pragma once

#include <gtk/gtk.h>

#include "weir-row-item.h"

G_BEGIN_DECLS

/* The layout of a row. Its measures follow @line_height, so that it grows with the text. */

int weir_row_measure_height (int line_height, int width);
/* The icon and the bar take @cell's colour, and the text its parent's. @item must be loaded. */
void weir_row_paint (GtkWidget *cell,
                     GtkSnapshot *snapshot,
                     WeirRowItem *item,
                     int line_height,
                     gboolean has_button);

G_END_DECLS
