#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Each of these actions lets the user choose a file or a folder, does its work, and reports the
 * outcome through @workspace. @parent must hold a reference to @workspace. */

void weir_file_actions_choose_folder (GtkWidget *parent, WeirWorkspace *workspace);
void weir_file_actions_load_checksums (GtkWidget *parent, WeirWorkspace *workspace);
void weir_file_actions_export (GtkWidget *parent,
                               WeirWorkspace *workspace,
                               WeirExport what,
                               const GtkBitset *rows);
void weir_file_actions_save_log (GtkWidget *parent, WeirWorkspace *workspace);

/* Copies a weir-cli command for the list to the clipboard. */
void weir_file_actions_copy_command (GtkWidget *parent, WeirWorkspace *workspace);

char *weir_file_actions_describe_export (guint count);

G_END_DECLS
