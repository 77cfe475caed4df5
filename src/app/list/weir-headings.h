#pragma once

#include <adwaita.h>

#include "weir-row-layout.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* This widget holds the headings of the list's columns. Clicks on a heading sort ascending, then
 * descending, and then restore the list's own order. */
#define WEIR_TYPE_HEADINGS (weir_headings_get_type ())
G_DECLARE_FINAL_TYPE (WeirHeadings, weir_headings, WEIR, HEADINGS, GtkWidget)

void weir_headings_attach (WeirHeadings *self, WeirWorkspace *workspace, WeirRowLayout *layout);
void weir_headings_sort (WeirHeadings *self, WeirSort sort);
/* Returns a menu that does what the headings do, by activating @action with a WeirSort. */
GMenuModel *weir_headings_menu_new (const char *action);

G_END_DECLS
