#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The import bar runs imports, and shows their progress and their results. */
#define WEIR_TYPE_IMPORT_BAR (weir_import_bar_get_type ())
G_DECLARE_FINAL_TYPE (WeirImportBar, weir_import_bar, WEIR, IMPORT_BAR, GtkBox)

void weir_import_bar_attach (WeirImportBar *self, WeirWorkspace *workspace);
void weir_import_bar_import (WeirImportBar *self, const WeirImport *import);
void weir_import_bar_set_narrow (WeirImportBar *self, gboolean narrow);

G_END_DECLS
