#include "config.h"

#include "weir-header-prompter.h"

#include <glib/gi18n-lib.h>

#include "weir-header.h"
#include "weir-text-dialog.h"

/* The list view has data under this key from the time the dialog appears until the run has
 * ended. */
#define HAS_ASKED "weir-has-asked-for-hosts"

static const char *
find_unbound_header (WeirWorkspace *workspace)
{
  return weir_headers_find_unbound (
      weir_settings_get_headers (weir_workspace_get_settings (workspace)));
}

static void
bind_headers (const char *hosts, gpointer workspace)
{
  WeirSettings *settings = weir_workspace_get_settings (workspace);
  g_auto (GStrv) bound = weir_headers_bind (weir_settings_get_headers (settings), hosts);

  weir_settings_set_headers (settings, (const char *const *) bound);
}

/* The run can start no download while a header lacks its hosts, so an unanswered dialog cancels
 * the run. */
static void
on_dialog_gone (gpointer data)
{
  g_autoptr (WeirWorkspace) workspace = data;

  if (find_unbound_header (workspace) != NULL)
    weir_workspace_cancel (workspace);
}

static void
ask_for_hosts (GtkWidget *list_view, WeirWorkspace *workspace, const WeirProgress *progress)
{
  g_autofree char *name = weir_header_dup_name (find_unbound_header (workspace));
  /* Translators: a header's name, and two hosts. */
  g_autofree char *body = g_strdup_printf (
      _ ("The %s header may hold a secret, and this list has several sites, such as %s and %s. "
         "Name the hosts that may get it, or type * for all."),
      name, progress->first_site, progress->second_site);
  WeirTextDialog dialog = { .heading = _ ("Which Hosts Get the Header?"),
                            .body = body,
                            .label = _ ("Hosts"),
                            .text = "",
                            .button = _ ("_Set") };

  weir_text_dialog_present (list_view, &dialog, bind_headers, g_object_ref (workspace),
                            on_dialog_gone);
}

static void
on_progress (WeirWorkspace *workspace, const WeirProgress *progress, GtkWidget *list_view)
{
  gboolean is_due = progress->sites_are_final && progress->first_site != NULL &&
                    find_unbound_header (workspace) != NULL;
  gboolean has_asked = g_object_get_data (G_OBJECT (list_view), HAS_ASKED) != NULL;

  if (is_due && progress->second_site == NULL)
    bind_headers (progress->first_site, workspace);
  else if (is_due && weir_workspace_is_unattended (workspace))
    weir_workspace_cancel (workspace);
  else if (is_due && !has_asked && gtk_widget_get_root (list_view) != NULL)
    ask_for_hosts (list_view, workspace, progress);
  g_object_set_data (G_OBJECT (list_view), HAS_ASKED, is_due ? list_view : NULL);
}

void
weir_header_prompter_attach (GtkWidget *list_view, WeirWorkspace *workspace)
{
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), list_view, 0);
}
