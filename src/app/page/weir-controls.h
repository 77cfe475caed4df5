#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The controls set the folder that files go to, and the number of downloads at once. */
#define WEIR_TYPE_CONTROLS (weir_controls_get_type ())
G_DECLARE_FINAL_TYPE (WeirControls, weir_controls, WEIR, CONTROLS, GtkBox)

void weir_controls_attach (WeirControls *self, WeirWorkspace *workspace);
void weir_controls_set_narrow (WeirControls *self, gboolean narrow);

G_END_DECLS
