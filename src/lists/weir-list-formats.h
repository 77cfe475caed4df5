#pragma once

#include <gio/gio.h>

#include "weir-import.h"

G_BEGIN_DECLS

/* Reads a list of any known form, and blocks meanwhile. Lines that yield nothing are noted in
 * @report. After WEIR_ERROR_COLUMN, @report also has the columns to choose from. Other faults are
 * WEIR_ERROR_LIST. */
gboolean weir_list_read (const WeirImport *import,
                         const WeirListSink *sink,
                         gpointer user_data,
                         WeirImportReport *report,
                         GCancellable *cancellable,
                         GError **error);

G_END_DECLS
