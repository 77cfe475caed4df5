#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Asks for another link to @file, and gives it that. */
void weir_change_link_present (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file);

G_END_DECLS
