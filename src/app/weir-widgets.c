#include "config.h"

#include "weir-widgets.h"

void
weir_widget_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
weir_widget_set_css_class (gpointer widget, const char *css_class, gboolean wanted)
{
  if (wanted)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

void
weir_button_dress (GtkButton *button, const char *label, const char *icon_name)
{
  if (icon_name == NULL)
    gtk_button_set_label (button, label);
  else
    gtk_button_set_icon_name (button, icon_name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), icon_name != NULL ? label : NULL);
  /* GTK would otherwise name the button after its label, even if the label is gone. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  weir_widget_set_accessible_name (button, label);
}

GtkWidget *
weir_icon_button_new (const char *icon_name, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "has-frame", FALSE,
                                    "valign", GTK_ALIGN_CENTER, "tooltip-text", label, NULL);

  weir_widget_set_accessible_name (button, label);
  return button;
}
