#pragma once

#include <gtk/gtk.h>

#include "weir-query-results.h"
#include "weir-row-item.h"
#include "weir-row-layout.h"

G_BEGIN_DECLS

/* These functions lay out and paint a row. Its sizes are based on @line_height, so that the row
 * grows with the text. */

/* A column is a stretch of a row's width, measured from the side where reading starts. */
typedef struct
{
  int start;
  int end;
} WeirColumn;

/* Fills @columns with the place of each WeirSort. A column that is left out has no width. */
void weir_row_find_columns (WeirRowLayout *layout,
                            int line_height,
                            int width,
                            WeirColumn columns[WEIR_N_SORTS]);

int weir_row_measure_line (GtkWidget *widget);
int weir_row_measure_height (WeirRowLayout *layout, int line_height);
/* Paints @item, which must be loaded. The icon and the bar take the colour of @cell, and the
 * text takes the colour of the cell's parent. */
void weir_row_paint (GtkWidget *cell,
                     GtkSnapshot *snapshot,
                     WeirRowItem *item,
                     WeirRowLayout *layout,
                     int line_height,
                     gboolean has_button);

G_END_DECLS
