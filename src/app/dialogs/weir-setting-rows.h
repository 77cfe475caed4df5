#pragma once

#include <adwaita.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* Gives each row in @builder whose id is a settings key the control that suits that key, and binds
 * the control to @settings. */
void weir_setting_rows_bind (GtkBuilder *builder, WeirSettings *settings);

/* Adds a switch to @row, and returns the switch. */
GtkWidget *weir_setting_row_add_switch (AdwActionRow *row);

G_END_DECLS
