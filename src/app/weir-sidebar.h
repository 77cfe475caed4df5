#pragma once

#include <adwaita.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* The sidebar shows each list and how it stands. Choosing a list activates window.show-list with
 * the list's ID. */
#define WEIR_TYPE_SIDEBAR (weir_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (WeirSidebar, weir_sidebar, WEIR, SIDEBAR, GtkBox)

void weir_sidebar_attach (WeirSidebar *self, WeirLists *lists);
void weir_sidebar_select (WeirSidebar *self, WeirWorkspace *workspace);

/* Returns the menu of actions on the list in view, which the header bar has too. */
GMenuModel *weir_list_menu_new (void);

G_END_DECLS
