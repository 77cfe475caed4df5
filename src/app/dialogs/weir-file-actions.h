#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Each asks for a file or folder, does its work, and gives notice of how that went. @parent must
 * hold a reference to @workspace. */

void weir_file_actions_choose_folder (GtkWidget *parent, WeirWorkspace *workspace);
void weir_file_actions_load_checksums (GtkWidget *parent, WeirWorkspace *workspace);
void weir_file_actions_export (GtkWidget *parent,
                               WeirWorkspace *workspace,
                               WeirExport what,
                               const GtkBitset *rows);
void weir_file_actions_save_log (GtkWidget *parent, WeirWorkspace *workspace);

/* This one uses the clipboard. */
void weir_file_actions_copy_command (GtkWidget *parent, WeirWorkspace *workspace);

char *weir_file_actions_describe_export (guint count);

G_END_DECLS
