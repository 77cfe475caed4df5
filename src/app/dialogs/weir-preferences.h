#pragma once

#include <gtk/gtk.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* Every option but the folder and the limit, which the window shows. Changes go to @settings. */
void weir_preferences_present (GtkWidget *parent, WeirSettings *settings);

G_END_DECLS
