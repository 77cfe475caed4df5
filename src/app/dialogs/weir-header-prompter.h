#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Sees to it that each header which may hold a secret names its hosts once a run has begun. With
 * one site in the list, the header is saved for that site, so that links added later do not get it.
 * With several, the user is asked. It lasts as long as @list_view. */
void weir_header_prompter_attach (GtkWidget *list_view, WeirWorkspace *workspace);

G_END_DECLS
