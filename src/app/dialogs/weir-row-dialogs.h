#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Each of these dialogs asks for one detail of @file and applies the answer. */
void
weir_row_dialogs_change_link (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file);
void weir_row_dialogs_rename (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file);
void
weir_row_dialogs_set_checksum (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file);

G_END_DECLS
