#include "config.h"

#include "weir-shortcuts.h"

#include <glib/gi18n-lib.h>

#include "weir-about.h"

/* Those without an action are bound by a widget, since text fields use the same keys. */
static const struct
{
  WeirShortcut shortcut;
  const char *action;
} shortcuts[] = {
  { { N_ ("Adding"), N_ ("Add URLs"), "<Control>n" }, "window.add-urls" },
  { .shortcut = { N_ ("Adding"), N_ ("Paste URLs"), "<Control>v" } },
  { { N_ ("Adding"), N_ ("Open a list"), "<Control>o" }, "window.open-list" },
  { { N_ ("Adding"), N_ ("Add a series"), "<Control><Shift>n" }, "window.add-series" },
  { { N_ ("Adding"), N_ ("Choose the folder"), "<Control><Shift>o" }, "window.choose-folder" },
  { { N_ ("Lists"), N_ ("New list"), "<Control>t" }, "window.new-list" },
  { { N_ ("Lists"), N_ ("Next list"), "<Alt>Page_Down" }, "window.next-list" },
  { { N_ ("Lists"), N_ ("Previous list"), "<Alt>Page_Up" }, "window.previous-list" },
  { { N_ ("Downloading"), N_ ("Start or resume"), "<Control>r" }, "app.start" },
  { { N_ ("Downloading"), N_ ("Pause"), "<Control>p" }, "app.pause" },
  { { N_ ("Downloading"), N_ ("Cancel"), "<Control>period" }, "app.cancel" },
  { { N_ ("Downloading"), N_ ("Retry what failed"), "<Control><Shift>r" }, "rows.retry-failed" },
  { { N_ ("Showing"), N_ ("Search"), "<Control>f" }, "window.search" },
  { { N_ ("Showing"), N_ ("All"), "<Alt>1" }, "rows.filter::all" },
  { { N_ ("Showing"), N_ ("Active"), "<Alt>2" }, "rows.filter::active" },
  { { N_ ("Showing"), N_ ("Waiting"), "<Alt>3" }, "rows.filter::waiting" },
  { { N_ ("Showing"), N_ ("Done"), "<Alt>4" }, "rows.filter::done" },
  { { N_ ("Showing"), N_ ("Failed"), "<Alt>5" }, "rows.filter::failed" },
  { .shortcut = { N_ ("In the List"), N_ ("Select all"), "<Control>a" } },
  { .shortcut = { N_ ("In the List"), N_ ("Select none"), "Escape" } },
  { .shortcut = { N_ ("In the List"), N_ ("Open the file"), "Return" } },
  { .shortcut = { N_ ("In the List"), N_ ("Copy URLs"), "<Control>c" } },
  { .shortcut = { N_ ("In the List"), N_ ("Rename"), "F2" } },
  { .shortcut = { N_ ("In the List"), N_ ("Remove"), "Delete" } },
  { .shortcut = { N_ ("In the List"), N_ ("More actions"), "<Shift>F10" } },
  { .shortcut = { N_ ("General"), N_ ("Undo"), "<Control>z" } },
  { .shortcut = { N_ ("General"), N_ ("Main menu"), "F10" } },
  { { N_ ("General"), N_ ("Preferences"), "<Control>comma" }, "window.preferences" },
  { { N_ ("General"), N_ ("Keyboard shortcuts"), "<Control>question" }, "window.shortcuts" },
  { { N_ ("General"), N_ ("Quit"), "<Control>q <Control>w" }, "window.close" },
};

void
weir_shortcuts_install (GtkApplication *application)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_auto (GStrv) keys = g_strsplit (shortcuts[i].shortcut.accelerator, " ", -1);

      if (shortcuts[i].action != NULL)
        gtk_application_set_accels_for_action (application, shortcuts[i].action,
                                               (const char *const *) keys);
    }
}

void
weir_shortcuts_present (GtkWidget *parent)
{
  WeirShortcut shown[G_N_ELEMENTS (shortcuts)];

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    shown[i] = shortcuts[i].shortcut;
  weir_about_present_shortcuts (parent, shown, G_N_ELEMENTS (shown));
}
