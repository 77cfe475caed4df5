#pragma once

#include <adwaita.h>

#include "weir-upkeep-bar.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* All that the window shows of one workspace. */
#define WEIR_TYPE_PAGE (weir_page_get_type ())
G_DECLARE_FINAL_TYPE (WeirPage, weir_page, WEIR, PAGE, AdwBin)

/* Opens @workspace too. */
WeirPage *weir_page_new (WeirWorkspace *workspace);
WeirWorkspace *weir_page_get_workspace (WeirPage *self);
/* For the window to offer under the prefix "rows". */
GActionGroup *weir_page_get_row_actions (WeirPage *self);
void weir_page_set_narrow (WeirPage *self, gboolean narrow);
void weir_page_import (WeirPage *self, const WeirImport *import);
void weir_page_focus_search (WeirPage *self);
void weir_page_search_for (WeirPage *self, const char *text);
WeirUpkeepBar *weir_page_get_upkeep_bar (WeirPage *self);

G_END_DECLS
