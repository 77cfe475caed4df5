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

G_END_DECLS
