#pragma once

#include "weir-export-file.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Each writes a file about the list, unless @path is the queue or one of its downloads. They block.
 */

/* What failed, as a list that can be imported. */
gboolean weir_export_failed (WeirStore *store, const char *path, GError **error);

/* Every row, as CSV. */
gboolean weir_export_report (WeirStore *store, const char *path, GError **error);

/* Any other file of results, which like those may not take the place of a download. */
gboolean weir_export_write (
    WeirStore *store, const char *path, WeirOutputFunc func, gpointer user_data, GError **error);

G_END_DECLS
