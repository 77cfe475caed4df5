#pragma once

#include <gio/gio.h>

#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* These block. */

/* WeirFailureGroup: one for each cause, the largest first. If several hosts have a part in one, it
 * is followed by a group for each of the few with the most. */
GPtrArray *weir_failure_groups_find (WeirStore *store, GCancellable *cancellable, GError **error);

/* Whether @text is the search of a group. */
gboolean weir_failure_groups_is_search (const char *text);
GArray *weir_failure_groups_search (WeirStore *store,
                                    const char *text,
                                    GCancellable *cancellable,
                                    GError **error);

G_END_DECLS
