#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The overview shows how the whole list stands, and holds the controls. Its height never changes
 * during a run. */
#define WEIR_TYPE_OVERVIEW (weir_overview_get_type ())
G_DECLARE_FINAL_TYPE (WeirOverview, weir_overview, WEIR, OVERVIEW, GtkGrid)

void weir_overview_attach (WeirOverview *self, WeirWorkspace *workspace);
void weir_overview_set_narrow (WeirOverview *self, gboolean narrow);

G_END_DECLS
