#pragma once

#include <gtk/gtk.h>

#include "weir-query-results.h"
#include "weir-row-item.h"

G_BEGIN_DECLS

/* The layout of a row. Its measures follow @line_height, so that it grows with the text. */

/* A stretch of a row's width, counted from where reading starts. */
typedef struct
{
  int start;
  int end;
} WeirColumn;

/* Where the heading of each WeirSort goes. */
void weir_row_find_headings (int line_height, int width, WeirColumn headings[WEIR_N_SORTS]);

int weir_row_measure_line (GtkWidget *widget);
int weir_row_measure_height (int line_height, int width);
/* The icon and the bar take @cell's colour, and the text its parent's. @item must be loaded. */
void weir_row_paint (GtkWidget *cell,
                     GtkSnapshot *snapshot,
                     WeirRowItem *item,
                     int line_height,
                     gboolean has_button);

G_END_DECLS
