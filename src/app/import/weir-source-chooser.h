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

/* Presents the chooser for a source that @workspace already has. What its @earlier selection wants
 * stays chosen, because a source's choices add up. */
void weir_source_chooser_present_again (GtkWidget *parent,
                                        WeirWorkspace *workspace,
                                        const char *address,
                                        const WeirSelection *earlier,
                                        WeirImportFunc func);

/* Presents the chooser and returns TRUE if a pasted @text is the address of what may be a source or
 * a zip, or a curl command for one. */
gboolean weir_source_chooser_offer (GtkWidget *parent,
                                    WeirWorkspace *workspace,
                                    const char *text,
                                    WeirImportFunc func);

G_END_DECLS
