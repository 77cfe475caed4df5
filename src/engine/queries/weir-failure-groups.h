#pragma once

#include <gio/gio.h>

#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* These functions sort the failed rows by cause. Those that take a store block. */

/* Returns a WeirFailureGroup for each cause, the largest first. After those come the largest
 * groups that hold one host's part of a cause that several hosts have. */
GPtrArray *weir_failure_groups_find (WeirStore *store, GCancellable *cancellable, GError **error);

/* Returns whether @text is the search of a group. */
gboolean weir_failure_groups_is_search (const char *text);
GArray *weir_failure_groups_search (WeirStore *store,
                                    const char *text,
                                    GCancellable *cancellable,
                                    GError **error);

G_END_DECLS
