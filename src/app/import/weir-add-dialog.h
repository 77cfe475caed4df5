#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* The content of the dialog in which URLs are typed. */
#define WEIR_TYPE_ADD_DIALOG (weir_add_dialog_get_type ())
G_DECLARE_FINAL_TYPE (WeirAddDialog, weir_add_dialog, WEIR, ADD_DIALOG, AdwBin)

void weir_add_dialog_present (GtkWidget *window);

G_END_DECLS
