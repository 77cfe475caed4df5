#pragma once

#include <gio/gio.h>

#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Sorts the list, and blocks. Rows that are equal keep the list's order, and rows with no known
 * size come last. */
WeirOrder *weir_sorter_run (WeirStore *store,
                            WeirSort sort,
                            gboolean descending,
                            GCancellable *cancellable,
                            GError **error);

G_END_DECLS
