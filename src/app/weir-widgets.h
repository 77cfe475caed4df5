#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Sets the name that screen readers speak for @widget. */
void weir_widget_set_accessible_name (gpointer widget, const char *name);
/* Adds @css_class to @widget if it is @wanted, and otherwise removes it. */
void weir_widget_set_css_class (gpointer widget, const char *css_class, gboolean wanted);
/* Makes a flat button that shows only an icon. @label is its tooltip and its accessible name. */
GtkWidget *weir_icon_button_new (const char *icon_name, const char *label);
/* Makes @button show @label. If there is an @icon_name, the button shows only that icon, and
 * @label is its tooltip. */
void weir_button_dress (GtkButton *button, const char *label, const char *icon_name);

G_END_DECLS
