#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* Each asks for a name that no other list has. The first ends in the action app.list. */
void weir_list_dialogs_add (GtkWidget *parent, WeirLists *lists);
void weir_list_dialogs_rename (GtkWidget *parent, WeirLists *lists, WeirWorkspace *workspace);

G_END_DECLS
