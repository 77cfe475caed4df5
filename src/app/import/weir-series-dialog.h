#pragma once

#include <gtk/gtk.h>

#include "weir-import-job.h"

G_BEGIN_DECLS

/* Add Series, with a live preview and count. @func is called if the user confirms. */
void weir_series_dialog_present (GtkWidget *parent, WeirImportFunc func);

G_END_DECLS
