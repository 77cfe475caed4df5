#pragma once

#include "weir-export-file.h"
#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Each function writes a file about the list, unless @path is the queue or one of its downloads.
 * Both block. */

/* @rows holds ascending WeirSpans. NULL means every row. */
gboolean weir_export_rows (
    WeirStore *store, WeirExport what, GArray *rows, const char *path, GError **error);

/* Has @func write any other file of results. */
gboolean weir_export_write (
    WeirStore *store, const char *path, WeirOutputFunc func, gpointer user_data, GError **error);

G_END_DECLS
