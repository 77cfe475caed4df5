#pragma once

#include "weir-arguments.h"
#include "weir-folder-status.h"
#include "weir-import.h"
#include "weir-progress.h"

G_BEGIN_DECLS

/* The printer writes all of the command's output. Events go to standard output, and everything
 * else goes to standard error. */
typedef struct _WeirPrinter WeirPrinter;

WeirPrinter *weir_printer_new (const WeirArguments *arguments);
void weir_printer_free (WeirPrinter *printer);

/* From now on, output that is not read soon is dropped. */
void weir_printer_hurry (WeirPrinter *printer);
/* Returns FALSE if nobody reads the output any more. */
gboolean weir_printer_print_events (WeirPrinter *printer, GPtrArray *events);
void weir_printer_draw_progress (WeirPrinter *printer, const WeirProgress *progress);
/* @source names the list, or is NULL for the arguments. */
void weir_printer_print_import (WeirPrinter *printer,
                                const char *source,
                                const WeirImportReport *report);
void weir_printer_print_summary (WeirPrinter *printer,
                                 const WeirSummary *summary,
                                 const WeirProgress *progress);
void weir_printer_print_audit (WeirPrinter *printer, const WeirAudit *audit, gboolean for_manifest);
void weir_printer_say (WeirPrinter *printer, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints @message on standard error. Use this when there is no printer yet. */
void weir_print_message (const char *message);

void weir_printer_print_status (WeirPrinter *printer, const WeirFolderStatus *status);

G_END_DECLS
