#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* Asks for a name that no other list has and for a folder, and then makes that list and shows it.
 * Until the user chooses another, the folder is named after the list, in the download folder. */
void weir_list_dialog_present (GtkWidget *parent, WeirLists *lists);

G_END_DECLS
