#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The header bar has the Add button, the Start or Pause button, the Cancel button and the main
 * menu. */
#define WEIR_TYPE_HEADER_BAR (weir_header_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirHeaderBar, weir_header_bar, WEIR, HEADER_BAR, AdwBin)

void weir_header_bar_update (WeirHeaderBar *self, WeirWorkspace *workspace);
void weir_header_bar_set_narrow (WeirHeaderBar *self, gboolean narrow);

void weir_header_bar_set_title (WeirHeaderBar *self, const char *title);

G_END_DECLS
