#include "config.h"

#include "weir-preferences.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-hours-group.h"
#include "weir-keyring.h"
#include "weir-setting-rows.h"
#include "weir-sign-in-store.h"

static void
on_logins_forgotten (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AdwActionRow) row = user_data;
  gboolean forgotten = weir_keyring_change_finish (result, NULL);

  if (gtk_widget_get_root (GTK_WIDGET (row)) != NULL)
    adw_action_row_set_subtitle (row, forgotten ? _ ("Your keyring now holds none")
                                                : _ ("No keyring could be reached"));
}

static void
on_forget_logins (AdwActionRow *row)
{
  weir_sign_in_store_forget_async (on_logins_forgotten, g_object_ref (row));
}

void
weir_preferences_present (GtkWidget *parent, WeirSettings *settings)
{
  static const char *const pages[] = { "downloads_page", "access_page" };
  GtkWidget *dialog = weir_compat_preferences_new ();
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-preferences.ui");

  weir_setting_rows_bind (builder, settings);
  if (!weir_settings_is_kept (settings))
    g_object_set (gtk_builder_get_object (builder, "limits_group"), "description",
                  _ ("These preferences are the demo’s, and end with it."), NULL);
  else
    weir_hours_group_add (ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, "downloads_page")),
                          settings);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "forget_button"), "clicked",
                            G_CALLBACK (on_forget_logins),
                            gtk_builder_get_object (builder, "forget_row"));
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    weir_compat_preferences_add (dialog,
                                 ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, pages[i])));
  weir_compat_dialog_present (dialog, parent);
}
