#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* Recognises a folder that was moved or renamed, by the files that a queue has in it. These block.
 */

/* Rows whose folder has become @folder, which is nullable, are told so. */
gboolean weir_moved_folder_follow (WeirStore *store,
                                   const char *folder,
                                   const char *part_suffix,
                                   GError **error);

/* If there is no queue at @path, returns the queue beside it whose folder has become @folder; or
 * NULL. Only queues with the same ending, and so of the same shard, are looked at. */
char *weir_moved_folder_find_queue (const char *path, const char *folder, const char *part_suffix);

G_END_DECLS
