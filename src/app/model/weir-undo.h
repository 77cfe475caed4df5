#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Each gives notice of a change to the rows of @workspace, which can be undone. */
void weir_undo_remove_rows (WeirWorkspace *workspace, GArray *rows, const char *message);
void weir_undo_note_added_rows (WeirWorkspace *workspace, GArray *rows, const char *message);

G_END_DECLS
