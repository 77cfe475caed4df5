#include "config.h"

#include "weir-window.h"

#include <glib/gi18n-lib.h>

#include "weir-about.h"
#include "weir-add-dialog.h"
#include "weir-compat.h"
#include "weir-demo-workspace.h"
#include "weir-file-actions.h"
#include "weir-header-bar.h"
#include "weir-narrow-bin.h"
#include "weir-page.h"
#include "weir-paste-and-drop.h"
#include "weir-preferences.h"
#include "weir-series-dialog.h"
#include "weir-shortcuts.h"
#include "weir-source-chooser.h"

struct _WeirWindow
{
  AdwApplicationWindow parent_instance;

  WeirNarrowBin *bin;
  WeirHeaderBar *header;
  GtkBox *pages;
  WeirPage *own_page;
  WeirPage *demo_page;       /* Nullable. */
  GtkWidget *close_question; /* Weak; nullable. */
};

G_DEFINE_FINAL_TYPE (WeirWindow, weir_window, ADW_TYPE_APPLICATION_WINDOW)

static WeirPage *
get_page (WeirWindow *self)
{
  return self->demo_page != NULL ? self->demo_page : self->own_page;
}

static WeirSettings *
get_own_settings (WeirWindow *self)
{
  return weir_workspace_get_settings (weir_page_get_workspace (self->own_page));
}

static void
on_progress (WeirWindow *self)
{
  WeirWorkspace *workspace = weir_window_get_workspace (self);
  const WeirProgress *progress = weir_workspace_get_progress (workspace);

  weir_header_bar_update (self->header, workspace);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.export-failed", progress->failed > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.export-report", progress->total > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.search", progress->total > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.export-checksums", progress->done > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.measure",
                                 progress->waiting > 0 && progress->state == WEIR_RUN_IDLE);
}

static void
on_narrow_changed (WeirWindow *self)
{
  weir_header_bar_set_narrow (self->header, weir_narrow_bin_is_narrow (self->bin));
  weir_page_set_narrow (get_page (self), weir_narrow_bin_is_narrow (self->bin));
}

static void
show_page (WeirWindow *self)
{
  gboolean in_demo = self->demo_page != NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->own_page), !in_demo);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "rows",
                                  weir_page_get_row_actions (get_page (self)));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "window.choose-folder", !in_demo);
  weir_compat_mend_names (GTK_WIDGET (self));
  on_narrow_changed (self);
  on_progress (self);
}

static WeirPage *
add_page (WeirWindow *self, WeirWorkspace *workspace)
{
  WeirPage *page = weir_page_new (workspace);

  gtk_box_append (self->pages, GTK_WIDGET (page));
  g_signal_connect_swapped (workspace, "progress", G_CALLBACK (on_progress), self);
  return page;
}

static void
close_page (WeirWindow *self, WeirPage *page)
{
  g_signal_handlers_disconnect_by_data (weir_page_get_workspace (page), self);
  weir_workspace_close (weir_page_get_workspace (page));
}

static void
leave_demo (WeirWindow *self)
{
  WeirPage *page = g_steal_pointer (&self->demo_page);

  if (page == NULL)
    return;
  close_page (self, page);
  show_page (self);
  gtk_box_remove (self->pages, GTK_WIDGET (page));
}

static void
import_series (GtkWidget *self, const char *pattern)
{
  const char *urls[] = { pattern, NULL };

  weir_window_import (WEIR_WINDOW (self), &(WeirImport){ .urls = urls, .glob = TRUE });
}

static void
add_series (GtkWidget *self)
{
  weir_series_dialog_present (self, import_series);
}

static void
import_chosen (GtkWidget *self, const WeirImport *import)
{
  weir_window_import (WEIR_WINDOW (self), import);
}

/* What the user has typed, pasted or dropped. */
static void
take_text (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirWindow *self = WEIR_WINDOW (widget);
  const char *text = g_variant_get_string (parameter, NULL);
  g_autofree char *address = weir_engine_dup_source_address (text);

  if (address != NULL)
    weir_source_chooser_present (widget, weir_page_get_workspace (self->own_page), address,
                                 import_chosen);
  else
    weir_window_import (self, &(WeirImport){ .text = text });
}

static void
import_into_page (GtkWidget *page, const WeirImport *import)
{
  weir_page_import (WEIR_PAGE (page), import);
}

static void
browse_demo (GtkWidget *page, WeirWorkspace *workspace)
{
  const char *address = weir_demo_workspace_get_folder_url (workspace);

  if (address != NULL)
    weir_source_chooser_present (page, workspace, address, import_into_page);
}

static void
start_demo (GtkWidget *self)
{
  weir_window_start_demo (WEIR_WINDOW (self));
}

static void
end_demo (GtkWidget *self)
{
  leave_demo (WEIR_WINDOW (self));
}

static void
search (GtkWidget *self)
{
  weir_page_focus_search (get_page (WEIR_WINDOW (self)));
}

static void
show_preferences (GtkWidget *page, WeirWorkspace *workspace)
{
  weir_preferences_present (page, weir_workspace_get_settings (workspace));
}

static void
measure (GtkWidget *self)
{
  weir_upkeep_bar_measure (weir_window_get_upkeep_bar (WEIR_WINDOW (self)));
}

static void
on_manifest_chosen (GtkWidget *page, const char *path, gpointer unused)
{
  weir_upkeep_bar_verify (weir_page_get_upkeep_bar (WEIR_PAGE (page)), path);
}

static void
export_checksums (GtkWidget *page, WeirWorkspace *workspace)
{
  weir_compat_choose (page, WEIR_CHOOSE_NEW_FILE, _ ("Export Checksums"), "SHA256SUMS",
                      on_manifest_chosen, NULL);
}

static void
search_for (GtkWidget *self, const char *name, GVariant *text)
{
  weir_page_search_for (get_page (WEIR_WINDOW (self)), g_variant_get_string (text, NULL));
}

/* These are the window's own business, so unlike "win" actions they are not exported. */
static const struct
{
  const char *name;
  void (*on_window) (GtkWidget *window);
  void (*on_page) (GtkWidget *page, WeirWorkspace *workspace);
} actions[] = {
  { "window.add-urls", weir_add_dialog_present },
  { "window.paste", weir_paste_and_drop_paste },
  { "window.open-list", weir_paste_and_drop_choose_lists },
  { "window.add-series", add_series },
  { "window.start-demo", start_demo },
  { "window.end-demo", end_demo },
  { "window.search", search },
  { "window.measure", measure },
  { "window.export-checksums", NULL, export_checksums },
  { "window.shortcuts", weir_shortcuts_present },
  { "window.about", weir_about_present },
  { "window.browse-demo", NULL, browse_demo },
  { "window.preferences", NULL, show_preferences },
  { "window.choose-folder", NULL, weir_file_actions_choose_folder },
  { "window.load-checksums", NULL, weir_file_actions_load_checksums },
  { "window.export-failed", NULL, weir_file_actions_export_failed },
  { "window.export-report", NULL, weir_file_actions_export_report },
};

static void
run_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirPage *page = get_page (WEIR_WINDOW (widget));

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      if (!g_str_equal (name, actions[i].name))
        continue;
      if (actions[i].on_window != NULL)
        actions[i].on_window (widget);
      else
        actions[i].on_page (GTK_WIDGET (page), weir_page_get_workspace (page));
    }
}

static void
destroy_window (gpointer data)
{
  g_autoptr (GtkWindow) window = data;

  gtk_window_destroy (window);
}

/* The question must be gone before its parent is. */
static void
on_close_answered (WeirWindow *self, const char *response)
{
  g_clear_weak_pointer (&self->close_question);
  if (g_str_equal (response, "stop"))
    g_idle_add_once (destroy_window, g_object_ref (self));
}

static void
ask_before_closing (WeirWindow *self, gboolean is_importing)
{
  GtkWidget *alert = weir_compat_alert_new (
      _ ("Stop Downloading?"),
      is_importing ? _ ("A list is still being read. What has been read so far is kept; open the "
                        "list again to add the rest.")
                   : _ ("Nothing is lost. Open Weir again to continue where it stopped."));

  weir_compat_alert_add_response (alert, "keep", _ ("_Keep Going"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "stop", _ ("_Stop and Close"), ADW_RESPONSE_SUGGESTED);
  g_object_set (alert, "default-response", "keep", "close-response", "keep", NULL);
  g_signal_connect_object (alert, "response", G_CALLBACK (on_close_answered), self,
                           G_CONNECT_SWAPPED);
  g_set_weak_pointer (&self->close_question, alert);
  weir_compat_dialog_present (alert, GTK_WIDGET (self));
}

static gboolean
weir_window_close_request (GtkWindow *window)
{
  WeirWindow *self = WEIR_WINDOW (window);
  const WeirProgress *progress =
      weir_workspace_get_progress (weir_page_get_workspace (self->own_page));
  gboolean is_importing = progress->imports > (progress->chore != WEIR_CHORE_NONE);

  if (progress->state != WEIR_RUN_RUNNING && !is_importing)
    return GTK_WINDOW_CLASS (weir_window_parent_class)->close_request (window);
  if (self->close_question == NULL)
    ask_before_closing (self, is_importing);
  return GDK_EVENT_STOP;
}

static void
weir_window_class_init (WeirWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  GTK_WINDOW_CLASS (klass)->close_request = weir_window_close_request;
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, NULL, run_action);
  gtk_widget_class_install_action (widget_class, "window.take-text", "s", take_text);
  gtk_widget_class_install_action (widget_class, "window.search-for", "s", search_for);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "rows.undo",
                                       NULL);
}

/* The view that joins header and pages differs by version, so it cannot be in a template. */
static void
weir_window_init (WeirWindow *self)
{
  self->header = g_object_new (WEIR_TYPE_HEADER_BAR, NULL);
  self->pages = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->bin = g_object_new (
      WEIR_TYPE_NARROW_BIN, "child",
      weir_compat_toolbar_view_new (GTK_WIDGET (self->header), GTK_WIDGET (self->pages)), NULL);
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), GTK_WIDGET (self->bin));
  g_signal_connect_swapped (self->bin, "notify::narrow", G_CALLBACK (on_narrow_changed), self);
  weir_paste_and_drop_install (GTK_WIDGET (self), GTK_WIDGET (self->bin));
}

WeirWindow *
weir_window_new (GtkApplication *application)
{
  WeirWindow *self = g_object_new (WEIR_TYPE_WINDOW, "application", application, "title",
                                   g_get_application_name (), NULL);
  g_autofree char *queue = g_build_filename (g_get_user_state_dir (), "weir", "window.queue", NULL);
  g_autoptr (WeirSettings) settings = weir_settings_new ();
  g_autoptr (WeirWorkspace) workspace = weir_workspace_new (settings, queue);
  GSettings *keys = weir_settings_get_keys (settings);

  self->own_page = add_page (self, workspace);
  show_page (self);
  g_object_set (self, "default-width", g_settings_get_int (keys, "window-width"), "default-height",
                g_settings_get_int (keys, "window-height"), "maximized",
                g_settings_get_boolean (keys, "window-maximized"), NULL);
  return self;
}

void
weir_window_shut_down (WeirWindow *self)
{
  GSettings *keys = weir_settings_get_keys (get_own_settings (self));
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  g_settings_set_int (keys, "window-width", width);
  g_settings_set_int (keys, "window-height", height);
  g_settings_set_boolean (keys, "window-maximized", gtk_window_is_maximized (GTK_WINDOW (self)));

  g_clear_weak_pointer (&self->close_question);
  if (self->demo_page != NULL)
    close_page (self, self->demo_page);
  close_page (self, self->own_page);
}

WeirWorkspace *
weir_window_get_workspace (WeirWindow *self)
{
  return weir_page_get_workspace (get_page (self));
}

void
weir_window_start_demo (WeirWindow *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirWorkspace) workspace = weir_demo_workspace_new (&error);

  leave_demo (self);
  if (workspace == NULL)
    {
      weir_compat_tell (GTK_WIDGET (self), _ ("Could Not Start the Demo"), error->message);
      return;
    }
  self->demo_page = add_page (self, workspace);
  show_page (self);
}

void
weir_window_import (WeirWindow *self, const WeirImport *import)
{
  leave_demo (self);
  weir_page_import (self->own_page, import);
}

void
weir_window_set_folder (WeirWindow *self, const char *path)
{
  leave_demo (self);
  weir_settings_set_path (get_own_settings (self), "folder", path);
}

WeirUpkeepBar *
weir_window_get_upkeep_bar (WeirWindow *self)
{
  return weir_page_get_upkeep_bar (get_page (self));
}
