#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* Presents the Properties dialog of @workspace, which is one of @lists. The dialog has the settings
 * that each list has for itself, and a change applies at once. */
void weir_properties_present (GtkWidget *parent, WeirLists *lists, WeirWorkspace *workspace);

G_END_DECLS
