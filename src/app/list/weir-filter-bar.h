#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The states with their counts, and the search. Further children follow those. */
#define WEIR_TYPE_FILTER_BAR (weir_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirFilterBar, weir_filter_bar, WEIR, FILTER_BAR, GtkBox)

void weir_filter_bar_attach (WeirFilterBar *self, WeirWorkspace *workspace);
void weir_filter_bar_set_narrow (WeirFilterBar *self, gboolean narrow);
GtkWidget *weir_filter_bar_get_search_entry (WeirFilterBar *self);

G_END_DECLS
