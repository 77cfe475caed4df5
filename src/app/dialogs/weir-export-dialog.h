#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Presents the forms in which @workspace can be exported. @parent must be the workspace's
 * WeirListView. */
void weir_export_dialog_present (GtkWidget *parent, WeirWorkspace *workspace);

G_END_DECLS
