#include "weir-hours-group.h"

#include "weir-setting-rows.h"
#include "weir-time-row.h"

static void
bind_time (GObject *row, GSettings *keys, const char *key)
{
  weir_time_row_bind (WEIR_TIME_ROW (row), keys, key);
  g_settings_bind (keys, "keep-to-hours", row, "visible", G_SETTINGS_BIND_GET);
}

void
weir_hours_group_add (AdwPreferencesPage *page, WeirSettings *settings)
{
  GSettings *keys = weir_settings_get_keys (settings);
  g_autoptr (GtkBuilder) builder = NULL;

  g_type_ensure (WEIR_TYPE_TIME_ROW);
  builder = gtk_builder_new_from_resource ("/org/example/Weir/weir-hours-group.ui");
  weir_setting_rows_bind (builder, settings);
  bind_time (gtk_builder_get_object (builder, "from_row"), keys, "hours-from");
  bind_time (gtk_builder_get_object (builder, "until_row"), keys, "hours-until");
  adw_preferences_page_add (
      page, ADW_PREFERENCES_GROUP (gtk_builder_get_object (builder, "hours_group")));
}
