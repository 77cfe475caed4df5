#include "config.h"

#include "weir-about.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"

void
weir_about_present (GtkWidget *parent)
{
  GtkWidget *about = weir_compat_about_new ();

  g_object_set (about, "application-name", "Weir", "application-icon", WEIR_APP_ID, "version",
                WEIR_VERSION, "license-type", GTK_LICENSE_MIT_X11, NULL);
  g_object_set (about, "comments", _ ("Download long lists of URLs, a few at a time."), NULL);
  /* Translators: who or what made this translation. */
  g_object_set (about, "translator-credits", _ ("translator-credits"), NULL);
  weir_compat_dialog_present (about, parent);
}

static GtkWidget *
shortcut_row_new (const WeirShortcut *shortcut)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (shortcut->title), NULL);
  GtkWidget *keys = weir_compat_shortcut_label_new (shortcut->accelerator);

  gtk_widget_set_valign (keys, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), keys);
  return row;
}

void
weir_about_present_shortcuts (GtkWidget *parent, const WeirShortcut *shortcuts, gsize count)
{
  GtkWidget *page = adw_preferences_page_new ();
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < count; i++)
    {
      if (i == 0 || !g_str_equal (shortcuts[i].section, shortcuts[i - 1].section))
        {
          group =
              g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].section), NULL);
          adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), group);
        }
      adw_preferences_group_add (group, shortcut_row_new (&shortcuts[i]));
    }
  weir_compat_dialog_present (
      weir_compat_dialog_new (_ ("Keyboard Shortcuts"), NULL, page, 480, 600), parent);
}
