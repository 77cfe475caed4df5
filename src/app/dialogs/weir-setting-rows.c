#include "config.h"

#include "weir-setting-rows.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-text.h"
#include "weir-widgets.h"

/* A preferences row that holds a path owns one FileRow. */
typedef struct
{
  WeirSettings *settings;  /* (owned) */
  const char *key;         /* (unowned) The string is interned. */
  char *explanation;       /* (owned) The subtitle to show while no file is set. */
  GtkWidget *clear_button; /* (unowned) */
} FileRow;

#define FILE_ROW_KEY "weir-file-row"

static const char *
get_title (AdwActionRow *row)
{
  return adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row));
}

GtkWidget *
weir_setting_row_add_switch (AdwActionRow *row)
{
  GtkWidget *control = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);

  /* The switch needs no accessible name, because a row names the widget that it activates. */
  adw_action_row_add_suffix (row, control);
  adw_action_row_set_activatable_widget (row, control);
  return control;
}

static GtkWidget *
spin_button_new (GSettingsSchemaKey *schema_key, const char *key)
{
  g_autoptr (GVariant) range = g_settings_schema_key_get_range (schema_key);
  g_autoptr (GVariant) bounds = NULL;
  double least_real, most_real;
  int least, most;

  g_variant_get (range, "(&sv)", NULL, &bounds);
  if (g_variant_is_of_type (bounds, G_VARIANT_TYPE ("(dd)")))
    {
      g_variant_get (bounds, "(dd)", &least_real, &most_real);
      return gtk_spin_button_new_with_range (least_real, most_real, 0.1);
    }
  g_variant_get (bounds, "(ii)", &least, &most);
  return gtk_spin_button_new_with_range (least, most, g_str_equal (key, "limit-rate") ? 100 : 1);
}

static void
bind_number (AdwActionRow *row, GSettings *keys, GSettingsSchemaKey *schema_key, const char *key)
{
  GtkWidget *control = spin_button_new (schema_key, key);

  gtk_editable_set_width_chars (GTK_EDITABLE (control), 6);
  gtk_editable_set_max_width_chars (GTK_EDITABLE (control), 6);
  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  weir_widget_set_accessible_name (control, get_title (row));
  adw_action_row_add_suffix (row, control);
  gtk_widget_set_focusable (GTK_WIDGET (row), FALSE);
  g_settings_bind (keys, key, control, "value", G_SETTINGS_BIND_DEFAULT);
}

static FileRow *
get_file_row (gpointer row)
{
  return g_object_get_data (row, FILE_ROW_KEY);
}

static void
file_row_free (gpointer data)
{
  FileRow *state = data;

  g_object_unref (state->settings);
  g_free (state->explanation);
  g_free (state);
}

static void
show_file (AdwActionRow *row)
{
  FileRow *state = get_file_row (row);
  g_autofree char *path = weir_settings_dup_path (state->settings, state->key);
  g_autofree char *shown = path != NULL ? weir_text_printable (path) : NULL;

  adw_action_row_set_subtitle (row, shown != NULL ? shown : state->explanation);
  gtk_widget_set_visible (state->clear_button, path != NULL);
}

static void
set_file (GtkWidget *row, const char *path, gpointer user_data)
{
  weir_settings_set_path (get_file_row (row)->settings, get_file_row (row)->key, path);
}

static void
on_clear_file (GtkWidget *row)
{
  gtk_widget_grab_focus (row);
  set_file (row, NULL, NULL);
}

static void
on_choose_file (AdwActionRow *row)
{
  weir_compat_choose (GTK_WIDGET (row), WEIR_CHOOSE_FILE, get_title (row), NULL, set_file, NULL);
}

static GtkWidget *
add_button (AdwActionRow *row, const char *icon_name, const char *label, GCallback on_clicked)
{
  GtkWidget *button = weir_icon_button_new (icon_name, label);

  adw_action_row_add_suffix (row, button);
  g_signal_connect_swapped (button, "clicked", on_clicked, row);
  return button;
}

static void
bind_file (AdwActionRow *row, WeirSettings *settings, const char *key)
{
  FileRow *state = g_new0 (FileRow, 1);
  /* Translators: %s is a setting, such as "Cookies File". */
  g_autofree char *clear = g_strdup_printf (_ ("Clear “%s”"), get_title (row));
  /* Translators: %s is a setting, such as "Cookies File". */
  g_autofree char *choose = g_strdup_printf (_ ("Choose “%s”"), get_title (row));

  state->settings = g_object_ref (settings);
  state->key = g_intern_string (key);
  state->explanation = g_strdup (adw_action_row_get_subtitle (row));
  state->clear_button = add_button (row, "edit-clear-symbolic", clear, G_CALLBACK (on_clear_file));
  g_object_set_data_full (G_OBJECT (row), FILE_ROW_KEY, state, file_row_free);

  add_button (row, "document-open-symbolic", choose, G_CALLBACK (on_choose_file));
  g_object_set (row, "use-markup", FALSE, "activatable", TRUE, NULL);
  g_signal_connect (row, "activated", G_CALLBACK (on_choose_file), NULL);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (show_file), row,
                           G_CONNECT_SWAPPED);
  show_file (row);
}

void
weir_setting_rows_bind (GtkBuilder *builder, WeirSettings *settings)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  g_object_get (weir_settings_get_keys (settings), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (GStrv key = keys; *key != NULL; key++)
    {
      gpointer row = gtk_builder_get_object (builder, *key);
      GSettings *store = weir_settings_get_keys_with (settings, *key);
      g_autoptr (GSettingsSchemaKey) schema_key = g_settings_schema_get_key (schema, *key);
      const GVariantType *type = g_settings_schema_key_get_value_type (schema_key);

      if (row == NULL)
        continue;
      if (ADW_IS_ENTRY_ROW (row))
        g_settings_bind (store, *key, row, "text", G_SETTINGS_BIND_DEFAULT);
      else if (g_variant_type_equal (type, G_VARIANT_TYPE_BOOLEAN))
        g_settings_bind (store, *key, weir_setting_row_add_switch (row), "active",
                         G_SETTINGS_BIND_DEFAULT);
      else if (g_variant_type_equal (type, G_VARIANT_TYPE_STRING))
        bind_file (row, settings, *key);
      else
        bind_number (row, store, schema_key, *key);
    }
}
