#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The list pane holds the filter bar and the rows, and with them the details or the failures.
 * Those are beside the rows if that leaves room for the columns, and otherwise below them. */
#define WEIR_TYPE_LIST_PANE (weir_list_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeirListPane, weir_list_pane, WEIR, LIST_PANE, GtkBox)

void weir_list_pane_attach (WeirListPane *self, WeirWorkspace *workspace);
void weir_list_pane_set_narrow (WeirListPane *self, gboolean narrow);
GtkWidget *weir_list_pane_get_search_entry (WeirListPane *self);

G_END_DECLS
