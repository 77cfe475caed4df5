#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The first function removes @rows from @workspace, and the second takes @rows that have just
 * been added. Both show @message with an offer to undo the change. */
void weir_undo_remove_rows (WeirWorkspace *workspace, GArray *rows, const char *message);
void weir_undo_note_added_rows (WeirWorkspace *workspace, GArray *rows, const char *message);

G_END_DECLS
