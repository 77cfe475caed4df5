#pragma once

#include <adwaita.h>

#include "weir-import-job.h"

G_BEGIN_DECLS

/* The content of the dialog that names the lines an import left out, and why. */
#define WEIR_TYPE_IMPORT_REPORT_DIALOG (weir_import_report_dialog_get_type ())
G_DECLARE_FINAL_TYPE (
    WeirImportReportDialog, weir_import_report_dialog, WEIR, IMPORT_REPORT_DIALOG, GtkBox)

/* @jobs is a GPtrArray of WeirImportJob that have run. @func is called for each if the user has
 * them read again with a base for relative links. */
void weir_import_report_dialog_present (GtkWidget *parent, GPtrArray *jobs, WeirImportFunc func);

G_END_DECLS
