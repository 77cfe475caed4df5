#pragma once

#include <gtk/gtk.h>

#include "weir-import-job.h"

G_BEGIN_DECLS

/* Presents the Add Series dialog, which has a live preview. If the user confirms, @func gets the
 * import. */
void weir_series_dialog_present (GtkWidget *parent, WeirImportFunc func);

G_END_DECLS
