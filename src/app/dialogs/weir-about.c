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
