#pragma once

#include "weir-migrations.h"

G_BEGIN_DECLS

/* Opens the queue file for this process alone and brings it to the current format. A NULL @path
 * makes a temporary one. If a damaged file had to be set aside, @notice says so. */
sqlite3 *
weir_schema_open (const char *path, const WeirMigrationWatch *watch, char **notice, GError **error);
/* Opens a temporary copy in the current format. The queue at @path is not changed. */
sqlite3 *weir_schema_open_copy (const char *path,
                                const WeirMigrationWatch *watch,
                                char **notice,
                                GError **error);
/* Returns the connection's last failure, in words for the user. A damaged queue is also marked,
 * so that the next opening sets it aside. */
GError *weir_schema_explain_failure (sqlite3 *connection);
/* Returns an error that says that the queue at @path cannot be used, for this @reason. */
GError *weir_schema_new_error (const char *path, const char *reason);

G_END_DECLS
