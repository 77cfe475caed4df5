#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A sidebar row names one list, and says how that list stands. */
#define WEIR_TYPE_SIDEBAR_ROW (weir_sidebar_row_get_type ())
G_DECLARE_FINAL_TYPE (WeirSidebarRow, weir_sidebar_row, WEIR, SIDEBAR_ROW, GtkListBoxRow)

GtkWidget *weir_sidebar_row_new (WeirWorkspace *workspace);
WeirWorkspace *weir_sidebar_row_get_workspace (WeirSidebarRow *self);

G_END_DECLS
