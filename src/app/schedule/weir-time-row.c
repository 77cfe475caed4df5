#include "config.h"

#include "weir-time-row.h"

#include <glib/gi18n-lib.h>

#include "weir-widgets.h"

struct _WeirTimeRow
{
  AdwActionRow parent_instance;

  GtkSpinButton *hour;   /* (unowned) */
  GtkSpinButton *minute; /* (unowned) */

  GSettings *keys; /* (owned) (nullable) NULL until the row is bound. */
  const char *key; /* (unowned) */
  gboolean is_loading;
};

G_DEFINE_FINAL_TYPE (WeirTimeRow, weir_time_row, ADW_TYPE_ACTION_ROW)

static void
load (WeirTimeRow *self)
{
  int minutes = g_settings_get_int (self->keys, self->key);
  int hour = minutes / 60;

  self->is_loading = TRUE;
  gtk_spin_button_set_value (self->hour, hour);
  gtk_spin_button_set_value (self->minute, minutes % 60);
  self->is_loading = FALSE;
}

static void
save (WeirTimeRow *self)
{
  if (self->keys != NULL && !self->is_loading)
    g_settings_set_int (self->keys, self->key,
                        gtk_spin_button_get_value_as_int (self->hour) * 60 +
                            gtk_spin_button_get_value_as_int (self->minute));
}

static gboolean
show_two_digits (GtkSpinButton *button)
{
  g_autofree char *text = g_strdup_printf ("%02d", gtk_spin_button_get_value_as_int (button));

  if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (button))))
    gtk_editable_set_text (GTK_EDITABLE (button), text);
  return TRUE;
}

static void
weir_time_row_finalize (GObject *object)
{
  g_clear_object (&WEIR_TIME_ROW (object)->keys);
  G_OBJECT_CLASS (weir_time_row_parent_class)->finalize (object);
}

static void
weir_time_row_class_init (WeirTimeRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_time_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-time-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirTimeRow, hour);
  gtk_widget_class_bind_template_child (widget_class, WeirTimeRow, minute);
  gtk_widget_class_bind_template_callback (widget_class, save);
  gtk_widget_class_bind_template_callback (widget_class, show_two_digits);
}

static void
weir_time_row_init (WeirTimeRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_time_row_bind (WeirTimeRow *self, GSettings *keys, const char *key)
{
  const char *title = adw_preferences_row_get_title (ADW_PREFERENCES_ROW (self));
  /* Translators: a field's name for screen readers; %s is its row, such as "Until". */
  g_autofree char *hour = g_strdup_printf (_ ("%s: hour"), title);
  /* Translators: a field's name for screen readers; %s is its row, such as "Until". */
  g_autofree char *minute = g_strdup_printf (_ ("%s: minute"), title);
  g_autofree char *signal = g_strconcat ("changed::", key, NULL);

  weir_widget_set_accessible_name (self->hour, hour);
  weir_widget_set_accessible_name (self->minute, minute);
  self->keys = g_object_ref (keys);
  self->key = key;
  g_signal_connect_object (keys, signal, G_CALLBACK (load), self, G_CONNECT_SWAPPED);
  load (self);
}
