#pragma once

#include <gtk/gtk.h>

#include "weir-source-tree.h"

G_BEGIN_DECLS

/* Makes the lines of @tree for a GtkListView: an arrow, a check box and a size. */
GtkListItemFactory *weir_source_rows_new_factory (WeirSourceTree *tree);

/* "1,095 files, 96 GB". */
char *weir_source_rows_describe (const WeirSourceCount *count);

G_END_DECLS
