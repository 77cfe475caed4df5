#include "config.h"

#include "weir-window.h"

#include <glib/gi18n-lib.h>

#include "weir-about.h"
#include "weir-add-dialog.h"
#include "weir-closer.h"
#include "weir-compat.h"
#include "weir-demo-workspace.h"
#include "weir-download-folder.h"
#include "weir-export-dialog.h"
#include "weir-file-actions.h"
#include "weir-header-bar.h"
#include "weir-list-dialogs.h"
#include "weir-list-stack.h"
#include "weir-narrow-bin.h"
#include "weir-paste-and-drop.h"
#include "weir-preferences.h"
#include "weir-properties.h"
#include "weir-series-dialog.h"
#include "weir-shortcuts.h"
#include "weir-sidebar.h"
#include "weir-source-chooser.h"
#include "weir-standing.h"

/* Below the first width, rows have no columns. Below the second, the sidebar is a popover. */
#define LEAST_WIDE_WIDTH 600
#define LEAST_SIDEBAR_WIDTH 820

struct _WeirWindow
{
  AdwApplicationWindow parent_instance;

  WeirNarrowBin *outer_bin; /* (unowned) The outer bin holds the sidebar and the inner bin. */
  WeirSidebar *sidebar;     /* (unowned) */
  WeirNarrowBin *bin;       /* (unowned) */
  WeirHeaderBar *header;    /* (unowned) */
  WeirListStack *stack;     /* (unowned) */
  WeirLists *lists;         /* (unowned) The stack keeps the lists alive. */
  WeirCloser *closer;       /* (owned) (nullable) NULL once the window has shut down. */
};

G_DEFINE_FINAL_TYPE (WeirWindow, weir_window, ADW_TYPE_APPLICATION_WINDOW)

static WeirListView *
get_list_view (WeirWindow *self)
{
  return weir_list_stack_get_shown (self->stack);
}

static WeirWorkspace *
get_own_workspace (WeirWindow *self)
{
  return weir_list_view_get_workspace (weir_list_stack_get_own (self->stack));
}

static WeirSettings *
get_own_settings (WeirWindow *self)
{
  return weir_workspace_get_settings (get_own_workspace (self));
}

static void
enable (WeirWindow *self, const char *action, gboolean enabled)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), action, enabled);
}

static gboolean
can_start_any (WeirWindow *self)
{
  for (guint i = 0; i < weir_lists_get_length (self->lists); i++)
    if (weir_standing_can_start (weir_workspace_get_progress (weir_lists_get (self->lists, i))))
      return TRUE;
  return FALSE;
}

static void
on_progress (WeirWindow *self)
{
  WeirWorkspace *workspace = weir_window_get_workspace (self);
  const WeirProgress *progress = weir_workspace_get_progress (workspace);

  weir_header_bar_update (self->header, workspace);
  weir_closer_review (self->closer);
  enable (self, "window.export", progress->total > 0);
  enable (self, "window.search", progress->total > 0);
  enable (self, "window.start-all", can_start_any (self));
  enable (self, "window.measure", progress->waiting > 0 && progress->state == WEIR_RUN_IDLE);
  enable (self, "window.check-for-updates", progress->state == WEIR_RUN_IDLE);
}

static gboolean
is_in_demo (WeirWindow *self)
{
  return get_list_view (self) != weir_list_stack_get_own (self->stack);
}

static gboolean
has_several_lists (WeirWindow *self)
{
  return weir_lists_get_length (self->lists) > 1 && !is_in_demo (self);
}

static void
update_sidebar (WeirWindow *self)
{
  gboolean has_sidebar = has_several_lists (self) && !weir_narrow_bin_is_narrow (self->outer_bin);

  gtk_widget_set_visible (GTK_WIDGET (self->sidebar), has_sidebar);
  weir_header_bar_offer_lists (self->header, has_several_lists (self), has_sidebar);
  weir_sidebar_select (self->sidebar, get_own_workspace (self));
  weir_sidebar_select (weir_header_bar_get_lists (self->header), get_own_workspace (self));
}

/* The only list goes by the application's name, until the user gives it one. */
static char *
dup_title (WeirWindow *self)
{
  WeirSettings *settings = get_own_settings (self);
  g_autofree char *given =
      g_settings_get_string (weir_settings_get_keys_with (settings, "name"), "name");

  if (is_in_demo (self) || (!has_several_lists (self) && *given == '\0'))
    return g_strdup (g_get_application_name ());
  return weir_settings_dup_name (settings);
}

static void
on_switched (WeirWindow *self)
{
  g_autofree char *title = dup_title (self);

  gtk_widget_insert_action_group (GTK_WIDGET (self), "rows",
                                  weir_list_view_get_row_actions (get_list_view (self)));
  enable (self, "window.choose-folder", !is_in_demo (self));
  enable (self, "window.properties", !is_in_demo (self));
  enable (self, "window.remove-list", has_several_lists (self));
  weir_header_bar_set_title (self->header, title, weir_window_get_workspace (self));
  update_sidebar (self);
  weir_compat_mend_names (GTK_WIDGET (self->header));
  weir_compat_mend_names (GTK_WIDGET (get_list_view (self)));
  on_progress (self);
}

static void
on_narrow_changed (WeirWindow *self)
{
  weir_header_bar_set_narrow (self->header, weir_narrow_bin_is_narrow (self->bin));
  weir_list_stack_set_narrow (self->stack, weir_narrow_bin_is_narrow (self->bin));
}

static void
end_demo (GtkWidget *self)
{
  if (is_in_demo (WEIR_WINDOW (self)))
    weir_list_stack_set_demo (WEIR_WINDOW (self)->stack, NULL);
}

static void
import_chosen (GtkWidget *self, const WeirImport *import)
{
  weir_window_import (WEIR_WINDOW (self), import);
}

static void
add_series (GtkWidget *self)
{
  weir_series_dialog_present (self, import_chosen);
}

/* Imports text that the user has typed, pasted or dropped. The address of a source opens the
 * source chooser instead. */
static void
take_text (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirWindow *self = WEIR_WINDOW (widget);
  const char *text = g_variant_get_string (parameter, NULL);

  if (!weir_source_chooser_offer (widget, get_own_workspace (self), text, import_chosen))
    weir_window_import (self, &(WeirImport){ .text = text, .is_typed = TRUE });
}

static void
import_into_list_view (GtkWidget *list_view, const WeirImport *import)
{
  weir_list_view_import (WEIR_LIST_VIEW (list_view), import);
}

static void
browse_demo (GtkWidget *list_view, WeirWorkspace *workspace)
{
  const char *address = weir_demo_workspace_get_folder_url (workspace);

  if (address != NULL)
    weir_source_chooser_present (list_view, workspace, address, import_into_list_view);
}

static void
start_demo (GtkWidget *self)
{
  weir_window_start_demo (WEIR_WINDOW (self));
}

static void
search (GtkWidget *self)
{
  GtkWidget *entry = weir_list_view_get_search_entry (get_list_view (WEIR_WINDOW (self)));

  gtk_widget_set_visible (entry, TRUE);
  gtk_widget_grab_focus (entry);
}

static void
show_preferences (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_preferences_present (list_view, weir_workspace_get_settings (workspace));
}

static void
start_measuring (WeirEngine *engine, gpointer unused)
{
  weir_engine_start_for (engine, WEIR_PURPOSE_MEASURE);
}

static void
measure (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_workspace_request (workspace, start_measuring, NULL, NULL);
}

static void
check_for_updates (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_upkeep_bar_check (weir_list_view_get_upkeep_bar (WEIR_LIST_VIEW (list_view)));
}

static void
settle (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_upkeep_bar_review (weir_list_view_get_upkeep_bar (WEIR_LIST_VIEW (list_view)));
}

static void
open_folder (GtkWidget *list_view, WeirWorkspace *workspace)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));

  if (options->folder != NULL)
    weir_compat_open_file (list_view, options->folder);
}

static void
on_list_folder_chosen (GtkWidget *self, const char *path, gpointer unused)
{
  weir_window_open_folder (WEIR_WINDOW (self), path);
}

static void
open_folder_as_list (GtkWidget *self)
{
  weir_compat_choose (self, WEIR_CHOOSE_FOLDER, _ ("Open Folder as List"), NULL,
                      on_list_folder_chosen, NULL);
}

static void
new_list (GtkWidget *self)
{
  weir_list_dialog_present (self, WEIR_WINDOW (self)->lists);
}

static void
start_all (GtkWidget *self)
{
  WeirLists *lists = WEIR_WINDOW (self)->lists;

  for (guint i = 0; i < weir_lists_get_length (lists); i++)
    if (weir_standing_can_start (weir_workspace_get_progress (weir_lists_get (lists, i))))
      weir_workspace_start (weir_lists_get (lists, i));
}

static void
show_properties (GtkWidget *self)
{
  weir_properties_present (self, WEIR_WINDOW (self)->lists, get_own_workspace (WEIR_WINDOW (self)));
}

static void
toggle_pane (GtkWidget *self)
{
  weir_bottom_pane_toggle (weir_list_view_get_bottom_pane (get_list_view (WEIR_WINDOW (self))));
}

static void
remove_list (GtkWidget *self)
{
  weir_list_stack_remove_shown (WEIR_WINDOW (self)->stack);
}

static void
show_list (GtkWidget *widget, const char *name, GVariant *id)
{
  WeirWindow *self = WEIR_WINDOW (widget);
  WeirWorkspace *workspace = weir_lists_find_id (self->lists, g_variant_get_string (id, NULL));

  if (workspace != NULL)
    weir_list_stack_show (self->stack, workspace);
}

static void
step_through_lists (WeirWindow *self, guint steps)
{
  guint length = weir_lists_get_length (self->lists);
  guint position = 0;

  while (weir_lists_get (self->lists, position) != get_own_workspace (self))
    position++;
  weir_list_stack_show (self->stack, weir_lists_get (self->lists, (position + steps) % length));
}

static void
show_next_list (GtkWidget *self)
{
  step_through_lists (WEIR_WINDOW (self), 1);
}

static void
show_previous_list (GtkWidget *self)
{
  step_through_lists (WEIR_WINDOW (self), weir_lists_get_length (WEIR_WINDOW (self)->lists) - 1);
}

static void
search_for (GtkWidget *self, const char *name, GVariant *text)
{
  GtkWidget *entry = weir_list_view_get_search_entry (get_list_view (WEIR_WINDOW (self)));

  gtk_editable_set_text (GTK_EDITABLE (entry), g_variant_get_string (text, NULL));
}

/* These actions are private to the window. Unlike "win" actions, they are not exported on D-Bus. */
static const struct
{
  const char *name;
  void (*on_window) (GtkWidget *window);
  void (*on_list_view) (GtkWidget *list_view, WeirWorkspace *workspace);
} actions[] = {
  { .name = "window.add-urls", .on_window = weir_add_dialog_present },
  { .name = "window.paste", .on_window = weir_paste_and_drop_paste },
  { .name = "window.open-list", .on_window = weir_paste_and_drop_choose_lists },
  { .name = "window.add-series", .on_window = add_series },
  { .name = "window.start-demo", .on_window = start_demo },
  { .name = "window.end-demo", .on_window = end_demo },
  { .name = "window.search", .on_window = search },
  { .name = "window.measure", .on_list_view = measure },
  { .name = "window.check-for-updates", .on_list_view = check_for_updates },
  { .name = "window.settle", .on_list_view = settle },
  { .name = "window.shortcuts", .on_window = weir_shortcuts_present },
  { .name = "window.about", .on_window = weir_about_present },
  { .name = "window.browse-demo", .on_list_view = browse_demo },
  { .name = "window.preferences", .on_list_view = show_preferences },
  { .name = "window.choose-folder", .on_list_view = weir_file_actions_choose_folder },
  { .name = "window.load-checksums", .on_list_view = weir_file_actions_load_checksums },
  { .name = "window.export", .on_list_view = weir_export_dialog_present },
  { .name = "window.start-all", .on_window = start_all },
  { .name = "window.open-folder", .on_list_view = open_folder },
  { .name = "window.open-folder-as-list", .on_window = open_folder_as_list },
  { .name = "window.new-list", .on_window = new_list },
  { .name = "window.properties", .on_window = show_properties },
  { .name = "window.toggle-pane", .on_window = toggle_pane },
  { .name = "window.remove-list", .on_window = remove_list },
  { .name = "window.next-list", .on_window = show_next_list },
  { .name = "window.previous-list", .on_window = show_previous_list },
};

static void
run_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirListView *list_view = get_list_view (WEIR_WINDOW (widget));

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      if (!g_str_equal (name, actions[i].name))
        continue;
      if (actions[i].on_window != NULL)
        actions[i].on_window (widget);
      else
        actions[i].on_list_view (GTK_WIDGET (list_view), weir_list_view_get_workspace (list_view));
    }
}

static void
weir_window_class_init (WeirWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, NULL, run_action);
  gtk_widget_class_install_action (widget_class, "window.take-text", "s", take_text);
  gtk_widget_class_install_action (widget_class, "window.show-list", "s", show_list);
  gtk_widget_class_install_action (widget_class, "window.search-for", "s", search_for);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "rows.undo",
                                       NULL);
}

/* The widget that joins the header bar and the stack depends on the version of libadwaita, so
 * the window has no template. */
static void
weir_window_init (WeirWindow *self)
{
  g_autoptr (WeirLists) lists = weir_lists_new ();
  GtkBox *box = g_object_new (GTK_TYPE_BOX, NULL);

  self->header = g_object_new (WEIR_TYPE_HEADER_BAR, NULL);
  self->lists = lists;
  self->stack = weir_list_stack_new (lists);
  self->closer = weir_closer_new (GTK_WINDOW (self), lists);
  self->bin = g_object_new (
      WEIR_TYPE_NARROW_BIN, "threshold", LEAST_WIDE_WIDTH, "hexpand", TRUE, "child",
      weir_compat_toolbar_view_new (GTK_WIDGET (self->header), GTK_WIDGET (self->stack)), NULL);
  self->sidebar = g_object_new (WEIR_TYPE_SIDEBAR, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->sidebar), "sidebar");
  gtk_box_append (box, GTK_WIDGET (self->sidebar));
  gtk_box_append (box, GTK_WIDGET (self->bin));
  self->outer_bin =
      g_object_new (WEIR_TYPE_NARROW_BIN, "threshold", LEAST_SIDEBAR_WIDTH, "child", box, NULL);
  adw_application_window_set_content (ADW_APPLICATION_WINDOW (self), GTK_WIDGET (self->outer_bin));
  weir_sidebar_attach (self->sidebar, lists);
  weir_sidebar_attach (weir_header_bar_get_lists (self->header), lists);

  g_signal_connect_swapped (self->outer_bin, "notify::narrow", G_CALLBACK (update_sidebar), self);
  g_signal_connect_swapped (self->bin, "notify::narrow", G_CALLBACK (on_narrow_changed), self);
  g_signal_connect_swapped (self->stack, "switched", G_CALLBACK (on_switched), self);
  g_signal_connect_swapped (self->stack, "progress", G_CALLBACK (on_progress), self);
  weir_paste_and_drop_install (GTK_WIDGET (self), GTK_WIDGET (self->outer_bin));
}

WeirWindow *
weir_window_new (GtkApplication *application)
{
  WeirWindow *self = g_object_new (WEIR_TYPE_WINDOW, "application", application, "title",
                                   g_get_application_name (), NULL);
  GSettings *keys = weir_settings_get_keys (get_own_settings (self));

  on_switched (self);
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

  g_signal_handlers_disconnect_by_data (self->stack, self);
  g_clear_object (&self->closer);
  weir_list_stack_close (self->stack);
}

WeirWorkspace *
weir_window_get_workspace (WeirWindow *self)
{
  return weir_list_view_get_workspace (get_list_view (self));
}

void
weir_window_start_demo (WeirWindow *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirWorkspace) workspace = weir_demo_workspace_new (&error);

  weir_list_stack_set_demo (self->stack, workspace);
  if (workspace == NULL)
    weir_compat_tell (GTK_WIDGET (self), _ ("Could Not Start the Demo"), error->message);
}

void
weir_window_show_list (WeirWindow *self, const char *name)
{
  WeirWorkspace *workspace =
      *name != '\0' ? weir_lists_find_name (self->lists, name) : weir_lists_get (self->lists, 0);

  weir_list_stack_show (self->stack,
                        workspace != NULL ? workspace : weir_lists_add (self->lists, name));
}

static gboolean
saves_to (WeirWorkspace *workspace, const char *path, const char *real_path)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));

  return g_strcmp0 (options->folder, path) == 0 || g_strcmp0 (options->folder, real_path) == 0;
}

/* Several lists may save to one folder, and then the list in view is the likeliest to be meant. */
static WeirWorkspace *
ensure_list_for_folder (WeirWindow *self, const char *path, const char *real_path)
{
  if (saves_to (get_own_workspace (self), path, real_path))
    return get_own_workspace (self);
  for (guint i = 0; i < weir_lists_get_length (self->lists); i++)
    if (saves_to (weir_lists_get (self->lists, i), path, real_path))
      return weir_lists_get (self->lists, i);
  return weir_lists_add_for_folder (self->lists, path);
}

void
weir_window_open_folder (WeirWindow *self, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *tidy_path = g_canonicalize_filename (path, NULL);
  g_autofree char *real_path = weir_download_folder_find_record (tidy_path, &error);

  if (real_path == NULL)
    {
      weir_compat_tell (GTK_WIDGET (self), _ ("Could Not Open the Folder as a List"),
                        error->message);
      return;
    }
  weir_list_stack_show (self->stack, ensure_list_for_folder (self, tidy_path, real_path));
  weir_window_import (self, &(WeirImport){ .from_folder = TRUE });
}

void
weir_window_import (WeirWindow *self, const WeirImport *import)
{
  end_demo (GTK_WIDGET (self));
  weir_list_view_import (get_list_view (self), import);
}

void
weir_window_set_folder (WeirWindow *self, const char *path)
{
  end_demo (GTK_WIDGET (self));
  weir_settings_set_path (get_own_settings (self), "folder", path);
}

WeirUpkeepBar *
weir_window_get_upkeep_bar (WeirWindow *self)
{
  return weir_list_view_get_upkeep_bar (get_list_view (self));
}
