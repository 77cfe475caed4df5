#include "config.h"

#include "weir-shortcuts.h"

#include "weir-compat.h"

#include <glib/gi18n-lib.h>

/* A shortcut without an action is bound by a widget, because text fields use the same keys. */
static const struct
{
  const char *section; /* Neighbours with the same section form a group. */
  const char *title;
  const char *keys;   /* Accelerators for gtk_accelerator_parse(), with spaces between them. */
  const char *action; /* (nullable) */
} shortcuts[] = {
  { N_ ("Adding"), N_ ("Add URLs"), "<Control>n", "window.add-urls" },
  { N_ ("Adding"), N_ ("Paste URLs"), "<Control>v", NULL },
  { N_ ("Adding"), N_ ("Open a list"), "<Control>o", "window.open-list" },
  { N_ ("Adding"), N_ ("Add a series"), "<Control><Shift>n", "window.add-series" },
  { N_ ("Adding"), N_ ("Choose the folder"), "<Control><Shift>o", "window.choose-folder" },
  { N_ ("Lists"), N_ ("New list"), "<Control>t", "window.new-list" },
  { N_ ("Lists"), N_ ("Properties"), "<Alt>Return", "window.properties" },
  { N_ ("Lists"), N_ ("Next list"), "<Alt>Page_Down", "window.next-list" },
  { N_ ("Lists"), N_ ("Previous list"), "<Alt>Page_Up", "window.previous-list" },
  { N_ ("Downloading"), N_ ("Start or resume"), "<Control>r", "app.start" },
  { N_ ("Downloading"), N_ ("Pause"), "<Control>p", "app.pause" },
  { N_ ("Downloading"), N_ ("Cancel"), "<Control>period", "app.cancel" },
  { N_ ("Downloading"), N_ ("Retry what failed"), "<Control><Shift>r", "rows.retry-failed" },
  { N_ ("Showing"), N_ ("Search"), "<Control>f", "window.search" },
  { N_ ("Showing"), N_ ("Fold or unfold the bottom pane"), "F9", "window.toggle-pane" },
  { N_ ("Showing"), N_ ("All"), "<Alt>1", "rows.filter::all" },
  { N_ ("Showing"), N_ ("Active"), "<Alt>2", "rows.filter::active" },
  { N_ ("Showing"), N_ ("Waiting"), "<Alt>3", "rows.filter::waiting" },
  { N_ ("Showing"), N_ ("Done"), "<Alt>4", "rows.filter::done" },
  { N_ ("Showing"), N_ ("Failed"), "<Alt>5", "rows.filter::failed" },
  { N_ ("In the List"), N_ ("Select all"), "<Control>a", NULL },
  { N_ ("In the List"), N_ ("Select none"), "Escape", NULL },
  { N_ ("In the List"), N_ ("Open the file"), "Return", NULL },
  { N_ ("In the List"), N_ ("Copy URLs"), "<Control>c", NULL },
  { N_ ("In the List"), N_ ("Rename"), "F2", NULL },
  { N_ ("In the List"), N_ ("Remove"), "Delete", NULL },
  { N_ ("In the List"), N_ ("More actions"), "<Shift>F10", NULL },
  { N_ ("General"), N_ ("Undo"), "<Control>z", NULL },
  { N_ ("General"), N_ ("Main menu"), "F10", NULL },
  { N_ ("General"), N_ ("Preferences"), "<Control>comma", "window.preferences" },
  { N_ ("General"), N_ ("Keyboard shortcuts"), "<Control>question", "window.shortcuts" },
  { N_ ("General"), N_ ("Quit"), "<Control>q <Control>w", "window.close" },
};

void
weir_shortcuts_install (GtkApplication *application)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_auto (GStrv) keys = g_strsplit (shortcuts[i].keys, " ", -1);

      if (shortcuts[i].action != NULL)
        gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                               (const char *const *) keys);
    }
}

void
weir_shortcuts_present (GtkWidget *parent)
{
  GtkWidget *page = adw_preferences_page_new ();
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (shortcuts[i].title), NULL);
      GtkWidget *keys = weir_compat_shortcut_label_new (shortcuts[i].keys);

      if (i == 0 || !g_str_equal (shortcuts[i].section, shortcuts[i - 1].section))
        {
          group =
              g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (shortcuts[i].section), NULL);
          adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), group);
        }
      gtk_widget_set_valign (keys, GTK_ALIGN_CENTER);
      adw_action_row_add_suffix (row, keys);
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
  weir_compat_dialog_present (
      weir_compat_dialog_new (_ ("Keyboard Shortcuts"), NULL, page, 480, 600), parent);
}
