#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void weir_shortcuts_install (GtkApplication *application);
void weir_shortcuts_present (GtkWidget *parent);

G_END_DECLS
