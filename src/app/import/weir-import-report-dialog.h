#pragma once

#include <adwaita.h>

#include "weir-import-job.h"

G_BEGIN_DECLS

/* This widget is the content of the dialog that says which lines an import left out, and why. */
#define WEIR_TYPE_IMPORT_REPORT_DIALOG (weir_import_report_dialog_get_type ())
G_DECLARE_FINAL_TYPE (
    WeirImportReportDialog, weir_import_report_dialog, WEIR, IMPORT_REPORT_DIALOG, GtkBox)

/* @jobs holds WeirImportJob that have run. If the user gives a base for relative links, @func is
 * called for each job that skipped lines. */
void weir_import_report_dialog_present (GtkWidget *parent, GPtrArray *jobs, WeirImportFunc func);

G_END_DECLS
