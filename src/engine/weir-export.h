#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* Each writes a file about the list, unless @path is the queue or one of its downloads. They block.
 */

/* What failed, as a list that can be imported. */
gboolean weir_export_failed (WeirStore *store, const char *path, GError **error);

/* Every row, as CSV. */
gboolean weir_export_report (WeirStore *store, const char *path, GError **error);

G_END_DECLS
