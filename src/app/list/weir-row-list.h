#pragma once

#include <adwaita.h>

#include "weir-row-layout.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* This widget shows the rows, and has their keyboard shortcuts and their context menu. */
#define WEIR_TYPE_ROW_LIST (weir_row_list_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowList, weir_row_list, WEIR, ROW_LIST, AdwBin)

void weir_row_list_attach (WeirRowList *self, WeirWorkspace *workspace, WeirRowLayout *layout);

G_END_DECLS
