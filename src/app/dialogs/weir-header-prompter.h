#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Makes sure, once a run has begun, that every header which may hold a secret names its hosts.
 * If the list has one site, the header is saved for that site, so that links added later do not
 * receive it. If the list has several sites, a dialog asks the user. The watch lasts as long as
 * @list_view. */
void weir_header_prompter_attach (GtkWidget *list_view, WeirWorkspace *workspace);

G_END_DECLS
