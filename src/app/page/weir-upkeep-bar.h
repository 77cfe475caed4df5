#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The upkeep bar updates and verifies a list, and shows the progress and the result. It also
 * warns when the downloads will not fit in the free space, and holds the list's move bar. */
#define WEIR_TYPE_UPKEEP_BAR (weir_upkeep_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirUpkeepBar, weir_upkeep_bar, WEIR, UPKEEP_BAR, GtkBox)

void weir_upkeep_bar_attach (WeirUpkeepBar *self, WeirWorkspace *workspace);
/* The first function fetches whatever has changed. The second first shows that to the user. */
void weir_upkeep_bar_update (WeirUpkeepBar *self);
void weir_upkeep_bar_check (WeirUpkeepBar *self);
/* Shows the files that a check has left waiting, and the open conflicts. */
void weir_upkeep_bar_review (WeirUpkeepBar *self);

/* Verifies the saved files. If @manifest is a path, only the files that are shown are verified,
 * and their checksums are written there. */
void weir_upkeep_bar_verify (WeirUpkeepBar *self, const char *manifest);

G_END_DECLS
