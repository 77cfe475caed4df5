#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Makes the page that lists the runs in the record of the list's folder, by any program. */
GtkWidget *weir_history_page_new (WeirWorkspace *workspace);

G_END_DECLS
