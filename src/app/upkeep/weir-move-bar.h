#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The move bar offers to move a list's files when the list gets another folder, or when an earlier
 * move was cut short. It then shows the progress and the result. It also says when the folder with
 * the files is gone, and asks where they are. */
#define WEIR_TYPE_MOVE_BAR (weir_move_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirMoveBar, weir_move_bar, WEIR, MOVE_BAR, GtkBox)

void weir_move_bar_attach (WeirMoveBar *self, WeirWorkspace *workspace);
/* Returns whether the user has yet to answer an offer. */
gboolean weir_move_bar_has_offer (WeirMoveBar *self);
void weir_move_bar_accept (WeirMoveBar *self);
void weir_move_bar_decline (WeirMoveBar *self);

G_END_DECLS
