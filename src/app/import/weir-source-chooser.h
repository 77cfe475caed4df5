#pragma once

#include "weir-import-job.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* Shows what is at @address while that is listed, with the options of @workspace. @func gets what
 * the user has chosen, and @parent. */
void weir_source_chooser_present (GtkWidget *parent,
                                  WeirWorkspace *workspace,
                                  const char *address,
                                  WeirImportFunc func);

G_END_DECLS
