#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* These functions open and erase a list's queue. Both block, perhaps on the list's folder. */

/* Opens the queue at the nullable @path as the store of @tools, brings it into line with the
 * folder, and takes up or starts its list. If the queue was damaged and set aside, @notice says so.
 */
gboolean weir_opening_open (WeirListTools *tools,
                            const char *path,
                            const WeirOptions *options,
                            const WeirMigrationWatch *watch,
                            char **notice,
                            GError **error);

/* Frees @store, and deletes its file and its part files. */
void weir_opening_erase (WeirStore *store);

G_END_DECLS
