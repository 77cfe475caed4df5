#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* This module recognises a folder that was moved or renamed, by the files that a queue has in
 * it. Its functions block. */

/* This fact of the queue is set while Weir's own move of the files is unfinished. Only that move
 * can tell which of them have arrived, so no row is updated here meanwhile. */
#define WEIR_FACT_MOVING "moving"

/* Updates the rows whose folder has been moved to @folder. @folder is nullable. */
gboolean weir_moved_folder_follow (WeirStore *store,
                                   const char *folder,
                                   const char *part_suffix,
                                   GError **error);

/* Returns whether the queue has saved files in the nullable @folder, which is not there. Only the
 * user may have such a folder made again. */
gboolean weir_moved_folder_is_gone (WeirStore *store, const char *folder);

G_END_DECLS
