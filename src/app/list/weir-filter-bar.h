#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The filter bar has a button with a count for each filter, or a menu of them in a narrow window.
 * It also has the search entry, which is visible only during a search. Making the entry visible
 * begins a search, and hiding it ends the search. */
#define WEIR_TYPE_FILTER_BAR (weir_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirFilterBar, weir_filter_bar, WEIR, FILTER_BAR, GtkBox)

void weir_filter_bar_attach (WeirFilterBar *self, WeirWorkspace *workspace);
void weir_filter_bar_set_narrow (WeirFilterBar *self, gboolean narrow);
void weir_filter_bar_extend_menu (WeirFilterBar *self, GMenuModel *section);
GtkWidget *weir_filter_bar_get_search_entry (WeirFilterBar *self);

G_END_DECLS
