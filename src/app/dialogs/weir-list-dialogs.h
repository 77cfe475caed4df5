#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* Asks for a name that no other list has, and gives it to @workspace. If @workspace is NULL, the
 * action app.list makes a new list with that name. */
void weir_list_dialog_present (GtkWidget *parent, WeirLists *lists, WeirWorkspace *workspace);

G_END_DECLS
