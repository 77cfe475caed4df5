#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A backup folder keeps what an update replaces or removes, under the same relative path. A version
 * that finds its path taken gets a number, so no backup ever replaces another. */

/* Puts a durable copy of the file @name from @folder into @backup_folder, unless that has the same
 * bytes already. Where it can, this makes a hard link. The call blocks. */
gboolean
weir_backup_keep (const char *backup_folder, const char *folder, const char *name, GError **error);

G_END_DECLS
