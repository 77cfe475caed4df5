#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Measures, updates and verifies a list, and tells how that is going and what came of it. */
#define WEIR_TYPE_UPKEEP_BAR (weir_upkeep_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirUpkeepBar, weir_upkeep_bar, WEIR, UPKEEP_BAR, GtkBox)

void weir_upkeep_bar_attach (WeirUpkeepBar *self, WeirWorkspace *workspace);
void weir_upkeep_bar_update (WeirUpkeepBar *self);

/* With a @manifest, it writes the checksums of the files in view there. */
void weir_upkeep_bar_verify (WeirUpkeepBar *self, const char *manifest);

G_END_DECLS
