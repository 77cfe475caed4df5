#pragma once

#include <adwaita.h>

#include "weir-sidebar.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* The header bar has the buttons that add, start, pause, cancel and search, and the main menu. Its
 * title names the list in view and its folder, and opens that list's menu. */
#define WEIR_TYPE_HEADER_BAR (weir_header_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirHeaderBar, weir_header_bar, WEIR, HEADER_BAR, AdwBin)

void weir_header_bar_update (WeirHeaderBar *self, WeirWorkspace *workspace);
void weir_header_bar_set_narrow (WeirHeaderBar *self, gboolean narrow);
void weir_header_bar_set_title (WeirHeaderBar *self, const char *title, WeirWorkspace *workspace);

/* If there is a choice of lists and no sidebar beside the bar, a button shows them in a popover. */
void weir_header_bar_offer_lists (WeirHeaderBar *self, gboolean has_choice, gboolean has_sidebar);
/* Returns the sidebar that is in that popover. */
WeirSidebar *weir_header_bar_get_lists (WeirHeaderBar *self);

G_END_DECLS
