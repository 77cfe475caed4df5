#pragma once

#include <gtk/gtk.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* Presents the Preferences dialog, which changes @settings. It has the options that all lists
 * share, except the number of downloads at once, which is in the window. */
void weir_preferences_present (GtkWidget *parent, WeirSettings *settings);

G_END_DECLS
