#include "config.h"

#include "weir-application.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "weir-paste-and-drop.h"
#include "weir-schedule-keys.h"
#include "weir-shortcuts.h"
#include "weir-url.h"
#include "weir-verbose.h"
#include "weir-window.h"

struct _WeirApplication
{
  AdwApplication parent_instance;

  WeirWindow *window; /* (unowned) (nullable) */
  guint sigterm_source;
  guint sigint_source;
};

G_DEFINE_FINAL_TYPE (WeirApplication, weir_application, ADW_TYPE_APPLICATION)

/* The window is made on demand, because an action from another process may be what started Weir. */
static WeirWindow *
ensure_window (WeirApplication *self)
{
  if (self->window == NULL)
    {
      self->window = weir_window_new (GTK_APPLICATION (self));
      gtk_window_present (GTK_WINDOW (self->window));
    }
  return self->window;
}

/* The lists live in the window, so Weir works in the background with a window that it does not
 * show. GTK's Wayland code expects a window to have its surface when it leaves the application. */
static void
start_in_background (WeirApplication *self)
{
  if (self->window != NULL)
    return;
  self->window = weir_window_new (GTK_APPLICATION (self));
  gtk_widget_realize (GTK_WIDGET (self->window));
}

static WeirWorkspace *
get_workspace (WeirApplication *self)
{
  return weir_window_get_workspace (ensure_window (self));
}

static void
add_action (GSimpleAction *action, GVariant *text, gpointer self)
{
  weir_window_import (ensure_window (self),
                      &(WeirImport){ .text = g_variant_get_string (text, NULL) });
}

static void
add_source_action (GSimpleAction *action, GVariant *address, gpointer self)
{
  const char *urls[] = { g_variant_get_string (address, NULL), NULL };

  weir_window_import (ensure_window (self), &(WeirImport){ .urls = urls, .recursive = TRUE });
}

/* The parameter may also be a file: URI, because a D-Bus string must be UTF-8 and a path need
 * not be. */
static char *
dup_path (GVariant *parameter)
{
  const char *text = g_variant_get_string (parameter, NULL);
  char *path = g_filename_from_uri (text, NULL, NULL);

  return path != NULL ? path : g_canonicalize_filename (text, NULL);
}

static void
import_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *path = dup_path (parameter);

  weir_window_import (ensure_window (self), &(WeirImport){ .path = path });
}

static void
folder_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *path = dup_path (parameter);

  weir_window_set_folder (ensure_window (self), path);
}

static void
open_folder_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *path = dup_path (parameter);

  weir_window_open_folder (ensure_window (self), path);
}

static void
jobs_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  WeirWorkspace *workspace = get_workspace (self);
  GSettings *keys = weir_settings_get_keys (weir_workspace_get_settings (workspace));
  int jobs = g_variant_get_int32 (parameter);

  if (jobs < 0 || jobs > WEIR_MAX_JOBS)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("Downloads at once must be from 1 to %d, or 0 for Auto"), WEIR_MAX_JOBS);

      weir_workspace_notify (workspace, message);
      return;
    }
  if (jobs != WEIR_JOBS_AUTO)
    g_settings_set_int (keys, "jobs", jobs);
  g_settings_set_boolean (keys, "auto", jobs == WEIR_JOBS_AUTO);
}

static void
start_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_workspace_start (get_workspace (self));
}

static void
pause_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_workspace_pause (get_workspace (self));
}

static void
cancel_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_workspace_cancel (get_workspace (self));
}

static void
retry_failed_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_workspace_change_rows (get_workspace (self), WEIR_ROWS_RETRY, NULL);
}

static void
list_action (GSimpleAction *action, GVariant *name, gpointer self)
{
  weir_window_show_list (ensure_window (self), g_variant_get_string (name, NULL));
}

static void
update_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_upkeep_bar_update (weir_window_get_upkeep_bar (ensure_window (self)));
}

static void
update_every_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  WeirWorkspace *workspace = get_workspace (self);
  int seconds = g_variant_get_int32 (parameter);

  if (weir_workspace_is_scratch (workspace))
    weir_workspace_notify (workspace, _ ("The demo cannot have a schedule"));
  else if (seconds != 0 && seconds < WEIR_SCHEDULE_SHORTEST)
    weir_workspace_notify (
        workspace, _ ("The time between updates must be 60 seconds or more, or 0 for never"));
  else
    weir_schedule_set_interval (weir_workspace_get_settings (workspace), seconds);
}

/* A notification activates this action. It names its list by ID, because the list may have been
 * renamed or removed since. */
static void
present_list_action (GSimpleAction *action, GVariant *id, gpointer self)
{
  gtk_widget_activate_action_variant (GTK_WIDGET (ensure_window (self)), "window.show-list", id);
  g_application_activate (self);
}

static void
verify_action (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  weir_upkeep_bar_verify (weir_window_get_upkeep_bar (ensure_window (self)), NULL);
}

/* These actions are never disabled, because a script's next action may arrive before the window
 * shows the effect of its last one. */
static const GActionEntry actions[] = {
  { .name = "add", .activate = add_action, .parameter_type = "s" },
  { .name = "import", .activate = import_action, .parameter_type = "s" },
  { .name = "folder", .activate = folder_action, .parameter_type = "s" },
  { .name = "jobs", .activate = jobs_action, .parameter_type = "i" },
  { .name = "start", .activate = start_action },
  { .name = "pause", .activate = pause_action },
  { .name = "cancel", .activate = cancel_action },
  { .name = "retry-failed", .activate = retry_failed_action },
  { .name = "add-source", .activate = add_source_action, .parameter_type = "s" },
  { .name = "update", .activate = update_action },
  { .name = "update-every", .activate = update_every_action, .parameter_type = "i" },
  { .name = "present-list", .activate = present_list_action, .parameter_type = "s" },
  { .name = "verify", .activate = verify_action },
  { .name = "list", .activate = list_action, .parameter_type = "s" },
  { .name = "open-folder", .activate = open_folder_action, .parameter_type = "s" },
};

static gboolean
on_stop_signal (gpointer data)
{
  WeirApplication *self = data;

  if (self->window != NULL)
    gtk_window_destroy (GTK_WINDOW (self->window));
  return G_SOURCE_CONTINUE;
}

static void
weir_application_startup (GApplication *application)
{
  WeirApplication *self = WEIR_APPLICATION (application);

  G_APPLICATION_CLASS (weir_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (WEIR_APP_ID);
  weir_shortcuts_install (GTK_APPLICATION (self));
  self->sigterm_source = g_unix_signal_add (SIGTERM, on_stop_signal, self);
  self->sigint_source = g_unix_signal_add (SIGINT, on_stop_signal, self);
}

static void
weir_application_shutdown (GApplication *application)
{
  WeirApplication *self = WEIR_APPLICATION (application);

  g_clear_handle_id (&self->sigterm_source, g_source_remove);
  g_clear_handle_id (&self->sigint_source, g_source_remove);
  G_APPLICATION_CLASS (weir_application_parent_class)->shutdown (application);
}

static void
weir_application_activate (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (ensure_window (WEIR_APPLICATION (application))));
}

static void
import_file (WeirApplication *self, GFile *file)
{
  const char *path = weir_paste_and_drop_peek_list_path (file);
  g_autofree char *uri = g_file_get_uri (file);
  const char *urls[] = { uri, NULL };

  weir_window_import (self->window, &(WeirImport){ .path = path, .urls = path ? NULL : urls });
}

static void
weir_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  g_application_activate (application);
  for (int i = 0; i < n_files; i++)
    import_file (WEIR_APPLICATION (application), files[i]);
}

static gboolean
is_url (const char *argument)
{
  return weir_url_scheme_length (argument) > 0 && g_ascii_strncasecmp (argument, "file:", 5) != 0;
}

/* URLs do not go by way of GFile, which would rewrite a signed one. */
static void
import_arguments (WeirApplication *self, GApplicationCommandLine *line, const char **arguments)
{
  g_autoptr (GPtrArray) urls = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  for (const char **argument = arguments; *argument != NULL; argument++)
    {
      g_autoptr (GFile) file =
          is_url (*argument) ? NULL
                             : g_application_command_line_create_file_for_arg (line, *argument);

      if (file == NULL)
        g_ptr_array_add (urls, (gpointer) *argument);
      else
        import_file (self, file);
    }
  if (urls->len > 0)
    weir_window_import (self->window, &(WeirImport){ .urls = (const char **) urls->pdata });
}

static int
weir_application_command_line (GApplication *application, GApplicationCommandLine *line)
{
  WeirApplication *self = WEIR_APPLICATION (application);
  GVariantDict *options = g_application_command_line_get_options_dict (line);
  g_autofree const char **arguments = NULL;

  if (g_variant_dict_contains (options, "background"))
    start_in_background (self);
  else
    g_application_activate (application);
  if (g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &arguments))
    import_arguments (self, line, arguments);
  if (g_variant_dict_contains (options, "demo"))
    weir_window_start_demo (self->window);
  return EXIT_SUCCESS;
}

static int
weir_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (g_variant_dict_contains (options, "verbose"))
    weir_verbose_enable ();
  if (g_variant_dict_contains (options, "background") &&
      (g_variant_dict_contains (options, "demo") ||
       g_variant_dict_contains (options, G_OPTION_REMAINING)))
    {
      g_printerr ("weir: %s\n", _ ("--background cannot be used with files, URLs or --demo"));
      return EXIT_FAILURE;
    }
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("weir %s\n", WEIR_VERSION);
  return EXIT_SUCCESS;
}

static void
weir_application_window_removed (GtkApplication *application, GtkWindow *window)
{
  WeirApplication *self = WEIR_APPLICATION (application);

  if (window == (GtkWindow *) self->window)
    weir_window_shut_down (g_steal_pointer (&self->window));
  GTK_APPLICATION_CLASS (weir_application_parent_class)->window_removed (application, window);
}

static void
weir_application_class_init (WeirApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = weir_application_startup;
  application_class->shutdown = weir_application_shutdown;
  application_class->activate = weir_application_activate;
  application_class->open = weir_application_open;
  application_class->command_line = weir_application_command_line;
  application_class->handle_local_options = weir_application_handle_local_options;
  GTK_APPLICATION_CLASS (klass)->window_removed = weir_application_window_removed;
}

static void
weir_application_init (WeirApplication *self)
{
  const GOptionEntry options[] = {
    { .long_name = "background",
      .description = _ ("Show no window, and update the lists that have a schedule") },
    { .long_name = "demo",
      .description = _ ("Download from the built-in server to a temporary folder") },
    { .long_name = "verbose",
      .short_name = 'v',
      .description = _ ("Print each request, reply and decision on standard error") },
    { .long_name = "version", .description = _ ("Print the version") },
    { .long_name = G_OPTION_REMAINING,
      .arg = G_OPTION_ARG_FILENAME_ARRAY,
      .arg_description = _ ("[FILE|URL…]") },
    { NULL },
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

WeirApplication *
weir_application_new (void)
{
  g_set_application_name ("Weir");
  return g_object_new (WEIR_TYPE_APPLICATION, "application-id", WEIR_APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_HANDLES_OPEN,
                       "resource-base-path", "/org/example/Weir", NULL);
}
