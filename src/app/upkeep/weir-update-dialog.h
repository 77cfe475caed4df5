#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

typedef void (*WeirAgreedFunc) (GtkWidget *parent);

/* Presents what a check or an update has found. If the user agrees, the dialog has the conflicts
 * settled as chosen and any waiting files fetched, and then calls @func. */
void weir_update_dialog_present (GtkWidget *parent,
                                 WeirWorkspace *workspace,
                                 const WeirUpdatePreview *preview,
                                 WeirAgreedFunc func);

G_END_DECLS
