#pragma once

#include <gtk/gtk.h>

#include "weir-source-tree.h"

G_BEGIN_DECLS

/* Returns a factory for a GtkListView of @tree. Each line has an arrow, a check button, a name
 * and a size. */
GtkListItemFactory *weir_source_rows_new_factory (WeirSourceTree *tree);

/* Returns a text such as "1,095 files, 96 GB". */
char *weir_source_rows_describe (const WeirSourceCount *count);

G_END_DECLS
