#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* @pattern is valid: import it as the one item of WeirImport.urls, with WeirImport.glob. */
typedef void (*WeirSeriesFunc) (GtkWidget *parent, const char *pattern);

/* Add Series, with a live preview and count. @func is called if the user confirms. */
void weir_series_dialog_present (GtkWidget *parent, WeirSeriesFunc func);

G_END_DECLS
