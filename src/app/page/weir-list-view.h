#pragma once

#include <adwaita.h>

#include "weir-bottom-pane.h"
#include "weir-upkeep-bar.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* A list view holds everything that the window shows of one workspace. */
#define WEIR_TYPE_LIST_VIEW (weir_list_view_get_type ())
G_DECLARE_FINAL_TYPE (WeirListView, weir_list_view, WEIR, LIST_VIEW, AdwBin)

/* Makes the list view, and opens @workspace. */
WeirListView *weir_list_view_new (WeirWorkspace *workspace);
WeirWorkspace *weir_list_view_get_workspace (WeirListView *self);
/* Returns the actions that the window offers under the prefix "rows". */
GActionGroup *weir_list_view_get_row_actions (WeirListView *self);
/* Must be called before the view is shown, and whenever the window's width class changes. */
void weir_list_view_lay_out (WeirListView *self, gboolean narrow);
void weir_list_view_import (WeirListView *self, const WeirImport *import);
GtkWidget *weir_list_view_get_search_entry (WeirListView *self);
WeirUpkeepBar *weir_list_view_get_upkeep_bar (WeirListView *self);
/* Returns NULL until the view has been laid out. */
WeirBottomPane *weir_list_view_get_bottom_pane (WeirListView *self);

G_END_DECLS
