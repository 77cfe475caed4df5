#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* This widget is the content of the dialog in which the user types URLs. */
#define WEIR_TYPE_ADD_DIALOG (weir_add_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeirAddDialog, weir_add_dialog, WEIR, ADD_DIALOG, AdwBin)

void weir_add_dialog_present (GtkWidget *window);

G_END_DECLS
