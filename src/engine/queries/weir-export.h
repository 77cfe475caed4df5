#pragma once

#include "weir-export-file.h"
#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Each writes a file about the list, unless @path is the queue or one of its downloads. They block.
 */

/* @rows are ascending WeirSpan; NULL means all. */
gboolean weir_export_rows (
    WeirStore *store, WeirExport what, GArray *rows, const char *path, GError **error);

/* Any other file of results, which like that may not take the place of a download. */
gboolean weir_export_write (
    WeirStore *store, const char *path, WeirOutputFunc func, gpointer user_data, GError **error);

G_END_DECLS
