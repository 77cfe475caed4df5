#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The overview shows the progress of the whole list, and the speed chart. */
#define WEIR_TYPE_OVERVIEW (weir_overview_get_type ())
G_DECLARE_FINAL_TYPE (WeirOverview, weir_overview, WEIR, OVERVIEW, GtkBox)

void weir_overview_attach (WeirOverview *self, WeirWorkspace *workspace);
void weir_overview_set_narrow (WeirOverview *self, gboolean narrow);

G_END_DECLS
