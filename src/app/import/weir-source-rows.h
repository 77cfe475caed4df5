#pragma once

#include <gtk/gtk.h>

#include "weir-source-tree.h"

G_BEGIN_DECLS

/* Makes @view show @tree. Each line has an arrow, a check button, a name and a size. Space ticks a
 * line, Right and Left open and close it, and only Enter emits the view's signal "activate". */
void weir_source_rows_attach (GtkListView *view, WeirSourceTree *tree);

/* Returns a text such as "1,095 files, 96 GB". */
char *weir_source_rows_describe (const WeirSourceCount *count);

G_END_DECLS
