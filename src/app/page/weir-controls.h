#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The controls set the number of downloads at once, or leave it to Auto. */
#define WEIR_TYPE_CONTROLS (weir_controls_get_type ())
G_DECLARE_FINAL_TYPE (WeirControls, weir_controls, WEIR, CONTROLS, GtkBox)

void weir_controls_attach (WeirControls *self, WeirWorkspace *workspace);

G_END_DECLS
