#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* This module recognises a folder that was moved or renamed, by the files that a queue has in
 * it. Its functions block. */

/* Updates the rows whose folder has been moved to @folder. @folder is nullable. */
gboolean weir_moved_folder_follow (WeirStore *store,
                                   const char *folder,
                                   const char *part_suffix,
                                   GError **error);

/* If there is no queue at @path, returns the path of a queue beside it whose folder has been
 * moved to @folder. Otherwise returns NULL. Only queues with the same ending, and so of the same
 * shard, are looked at. */
char *weir_moved_folder_find_queue (const char *path, const char *folder, const char *part_suffix);

G_END_DECLS
