#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The filters and the rows, with the details, the hosts or the failures beside them. */
#define WEIR_TYPE_LIST_PANE (weir_list_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeirListPane, weir_list_pane, WEIR, LIST_PANE, GtkBox)

void weir_list_pane_attach (WeirListPane *self, WeirWorkspace *workspace);
void weir_list_pane_set_narrow (WeirListPane *self, gboolean narrow);
GtkWidget *weir_list_pane_get_search_entry (WeirListPane *self);

G_END_DECLS
