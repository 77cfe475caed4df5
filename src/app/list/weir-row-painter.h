#pragma once

#include <gtk/gtk.h>

#include "weir-query-results.h"
#include "weir-row-item.h"

G_BEGIN_DECLS

/* These functions lay out and paint a row. Its sizes are based on @line_height, so that the row
 * grows with the text. */

/* A column is a stretch of a row's width, measured from the side where reading starts. */
typedef struct
{
  int start;
  int end;
} WeirColumn;

/* Fills @headings with the place of the heading for each WeirSort. */
void weir_row_find_headings (int line_height, int width, WeirColumn headings[WEIR_N_SORTS]);

int weir_row_measure_line (GtkWidget *widget);
int weir_row_measure_height (int line_height, int width);
/* Paints @item, which must be loaded. The icon and the bar take the colour of @cell, and the
 * text takes the colour of the cell's parent. */
void weir_row_paint (GtkWidget *cell,
                     GtkSnapshot *snapshot,
                     WeirRowItem *item,
                     int line_height,
                     gboolean has_button);

G_END_DECLS
