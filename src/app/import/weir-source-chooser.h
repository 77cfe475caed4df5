#pragma once

#include "weir-import-job.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* Presents a dialog that lists the files at @address, using the options of @workspace. @func
 * gets @parent and an import of what the user has chosen. */
void weir_source_chooser_present (GtkWidget *parent,
                                  WeirWorkspace *workspace,
                                  const char *address,
                                  WeirImportFunc func);

G_END_DECLS
