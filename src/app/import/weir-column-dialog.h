#pragma once

#include <gtk/gtk.h>

#include "weir-import-job.h"

G_BEGIN_DECLS

/* Takes over a @job that ended in WEIR_ERROR_COLUMN, and calls @func if a column is chosen. */
void weir_column_dialog_present (GtkWidget *parent, WeirImportJob *job, WeirImportFunc func);

G_END_DECLS
