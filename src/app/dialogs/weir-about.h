#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

void weir_about_present (GtkWidget *parent);

G_END_DECLS
