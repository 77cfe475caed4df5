#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Makes the page that shows the sources which the list follows, and lets the user remove one or
 * choose its files again. */
GtkWidget *weir_sources_page_new (WeirWorkspace *workspace);

G_END_DECLS
