#include "config.h"

#include "weir-properties.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-download-folder.h"
#include "weir-file-actions.h"
#include "weir-headers-group.h"
#include "weir-schedule-group.h"
#include "weir-setting-rows.h"
#include "weir-text.h"

typedef struct
{
  WeirLists *lists;         /* (owned) */
  WeirWorkspace *workspace; /* (owned) */
  GtkWidget *name_problem;  /* (unowned) */
  char *first_name;         /* (owned) The list's key had this value when the dialog opened. */
} Properties;

static void
properties_free (gpointer data)
{
  g_autofree Properties *properties = data;

  g_object_unref (properties->lists);
  g_object_unref (properties->workspace);
  g_free (properties->first_name);
}

static gboolean
is_name_taken (const Properties *properties, const char *name)
{
  WeirWorkspace *holder = weir_lists_find_name (properties->lists, name);

  return holder != NULL && holder != properties->workspace;
}

/* The list goes back to its first name while the entry is empty or has another list's name. */
static void
on_name_changed (const Properties *properties, GtkEditable *row)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (row)));
  gboolean is_taken = is_name_taken (properties, name);

  gtk_widget_set_visible (properties->name_problem, is_taken);
  weir_settings_set_name (weir_workspace_get_settings (properties->workspace),
                          *name != '\0' && !is_taken ? name : properties->first_name);
}

static void
show_folder (AdwActionRow *row, WeirSettings *settings)
{
  g_autoptr (WeirOptions) options = weir_settings_dup_options (settings);
  g_autofree char *path =
      options->folder != NULL ? weir_download_folder_dup_display_path (options->folder) : NULL;

  adw_action_row_set_subtitle (row, path != NULL ? path : _ ("None"));
}

static void
choose_folder (const Properties *properties, GtkWidget *button)
{
  weir_file_actions_choose_folder (button, properties->workspace);
}

static void
bind_general (GtkBuilder *builder, GtkWidget *dialog, WeirLists *lists, WeirWorkspace *workspace)
{
  WeirSettings *settings = weir_workspace_get_settings (workspace);
  g_autofree char *name = weir_settings_dup_name (settings);
  GObject *name_row = gtk_builder_get_object (builder, "name_row");
  GObject *folder_row = gtk_builder_get_object (builder, "folder_row");
  Properties *properties = g_new (Properties, 1);

  *properties = (Properties){
    .lists = g_object_ref (lists),
    .workspace = g_object_ref (workspace),
    .name_problem = GTK_WIDGET (gtk_builder_get_object (builder, "name_problem")),
    .first_name = g_settings_get_string (weir_settings_get_keys_with (settings, "name"), "name"),
  };
  g_object_set_data_full (G_OBJECT (dialog), "weir-properties", properties, properties_free);

  gtk_editable_set_text (GTK_EDITABLE (name_row), name);
  g_signal_connect_swapped (name_row, "changed", G_CALLBACK (on_name_changed), properties);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "folder_button"), "clicked",
                            G_CALLBACK (choose_folder), properties);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (show_folder), folder_row,
                           G_CONNECT_SWAPPED);
  show_folder (ADW_ACTION_ROW (folder_row), settings);
}

static gboolean
is_set (GValue *active, GVariant *setting, gpointer unused)
{
  g_value_set_boolean (active, *g_variant_get_string (setting, NULL) != '\0');
  return TRUE;
}

static GVariant *
name_backup_folder (const GValue *active, const GVariantType *type, gpointer unused)
{
  /* Translators: the name of a folder. */
  return g_variant_new_string (g_value_get_boolean (active) ? _ ("Old Versions") : "");
}

static void
bind_backup (AdwActionRow *row, GSettings *keys)
{
  g_autofree char *name = g_settings_get_string (keys, "backup-dir");
  g_autofree char *shown = weir_text_printable (*name != '\0' ? name : _ ("Old Versions"));
  /* Translators: %s is a folder, such as "Old Versions". */
  g_autofree char *subtitle =
      g_strdup_printf (_ ("Move what an update replaces to the folder “%s”"), shown);

  g_object_set (row, "use-markup", FALSE, NULL);
  adw_action_row_set_subtitle (row, subtitle);
  g_settings_bind_with_mapping (keys, "backup-dir", weir_setting_row_add_switch (row), "active",
                                G_SETTINGS_BIND_DEFAULT, is_set, name_backup_folder, NULL, NULL);
}

static gboolean
is_chosen (GValue *active, GVariant *setting, gpointer choice)
{
  g_value_set_boolean (active, g_str_equal (g_variant_get_string (setting, NULL), choice));
  return TRUE;
}

static GVariant *
choose_if_active (const GValue *active, const GVariantType *type, gpointer choice)
{
  return g_value_get_boolean (active) ? g_variant_new_string (choice) : NULL;
}

/* The choices are radio buttons, because the items of a drop-down have no accessible names in
 * libadwaita 1.2. */
static void
bind_existing (GtkBuilder *builder, GSettings *keys)
{
  static const char *const choices[] = { "rename", "skip", "replace" };

  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    g_settings_bind_with_mapping (keys, "existing", gtk_builder_get_object (builder, choices[i]),
                                  "active", G_SETTINGS_BIND_DEFAULT, is_chosen, choose_if_active,
                                  (gpointer) choices[i], NULL);
}

static void
bind_files (GtkBuilder *builder, WeirSettings *settings)
{
  bind_existing (builder, weir_settings_get_keys_with (settings, "existing"));
  bind_backup (ADW_ACTION_ROW (gtk_builder_get_object (builder, "backup_row")),
               weir_settings_get_keys_with (settings, "backup-dir"));
  g_settings_bind (
      weir_settings_get_keys_with (settings, "no-record"), "no-record",
      weir_setting_row_add_switch (ADW_ACTION_ROW (gtk_builder_get_object (builder, "record_row"))),
      "active", G_SETTINGS_BIND_INVERT_BOOLEAN);
}

static void
tell_of_cover (GtkWidget *dialog, WeirWorkspace *workspace)
{
  g_signal_emit_by_name (workspace, "covered", gtk_widget_get_mapped (dialog));
}

void
weir_properties_present (GtkWidget *parent, WeirLists *lists, WeirWorkspace *workspace)
{
  static const char *const pages[] = { "general_page", "files_page", "access_page" };
  WeirSettings *settings = weir_workspace_get_settings (workspace);
  GtkWidget *dialog = weir_compat_preferences_new ();
  g_autoptr (GtkBuilder) builder = NULL;

  g_type_ensure (WEIR_TYPE_HEADERS_GROUP);
  builder = gtk_builder_new_from_resource ("/org/example/Weir/weir-properties.ui");
  weir_setting_rows_bind (builder, settings);
  bind_general (builder, dialog, lists, workspace);
  weir_schedule_group_add (ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, "general_page")),
                           settings);
  bind_files (builder, settings);
  weir_headers_group_bind (WEIR_HEADERS_GROUP (gtk_builder_get_object (builder, "headers_group")),
                           settings);

  g_object_set (dialog, "title", _ ("Properties"), "search-enabled", FALSE, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    weir_compat_preferences_add (dialog,
                                 ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, pages[i])));
  g_signal_connect_object (dialog, "map", G_CALLBACK (tell_of_cover), workspace, G_CONNECT_AFTER);
  g_signal_connect_object (dialog, "unmap", G_CALLBACK (tell_of_cover), workspace, G_CONNECT_AFTER);
  weir_compat_dialog_present (dialog, parent);
}
