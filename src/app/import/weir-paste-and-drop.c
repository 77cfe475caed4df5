#include "config.h"

#include "weir-paste-and-drop.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"

const char *
weir_paste_and_drop_peek_list_path (GFile *file)
{
  /* GVfs may have a path even for a web address. */
  if (g_file_has_uri_scheme (file, "http") || g_file_has_uri_scheme (file, "https"))
    return NULL;
  return g_file_peek_path (file);
}

static void
import_path (GtkWidget *window, const char *path, gpointer user_data)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  gtk_widget_activate_action (window, "app.import", "s", uri);
}

static void
take_text (GtkWidget *window, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_widget_activate_action (window, "window.take-text", "s", valid);
}

static void
take_files (GtkWidget *window, GSList *files)
{
  g_autoptr (GString) links = g_string_new (NULL);

  for (GSList *file = files; file != NULL; file = file->next)
    {
      const char *path = weir_paste_and_drop_peek_list_path (file->data);
      g_autofree char *uri = g_file_get_uri (file->data);

      if (path != NULL)
        import_path (window, path, NULL);
      else
        g_string_append_printf (links, "%s\n", uri);
    }
  if (links->len > 0)
    take_text (window, links->str);
}

static gboolean
take (GtkWidget *window, const GValue *value)
{
  if (G_VALUE_HOLDS (value, GDK_TYPE_FILE_LIST))
    take_files (window, g_value_get_boxed (value));
  else if (g_value_get_string (value) != NULL)
    take_text (window, g_value_get_string (value));
  return TRUE;
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (!gtk_widget_get_visible (window))
    return;
  if (value != NULL)
    take (window, value);
  else
    weir_compat_tell (window, _ ("Nothing to Paste"), _ ("Copy some links or a list file first."));
}

void
weir_paste_and_drop_paste (GtkWidget *window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (window);
  gboolean has_files =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_FILE_LIST);

  gdk_clipboard_read_value_async (clipboard, has_files ? GDK_TYPE_FILE_LIST : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_pasted, g_object_ref (window));
}

/* The log and the spin button would swallow a paste, so the window takes the key before they see
 * it. */
static gboolean
on_paste_key (GtkWidget *window, GVariant *arguments, gpointer content)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));

  if (focus != NULL && (!gtk_widget_is_ancestor (focus, content) ||
                        gtk_widget_get_ancestor (focus, GTK_TYPE_SEARCH_ENTRY) != NULL))
    return FALSE;
  weir_paste_and_drop_paste (window);
  return TRUE;
}

void
weir_paste_and_drop_install (GtkWidget *window, GtkWidget *content)
{
  GType types[] = { GDK_TYPE_FILE_LIST, G_TYPE_STRING };
  GtkDropTarget *drops = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_drop_target_set_gtypes (drops, types, G_N_ELEMENTS (types));
  g_signal_connect_swapped (drops, "drop", G_CALLBACK (take), window);
  gtk_widget_add_controller (content, GTK_EVENT_CONTROLLER (drops));

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("<Control>v|<Shift>Insert"),
                        gtk_callback_action_new (on_paste_key, content, NULL)));
  gtk_widget_add_controller (window, keys);
}

void
weir_paste_and_drop_choose_lists (GtkWidget *window)
{
  weir_compat_choose (window, WEIR_CHOOSE_FILES, _ ("Open List"), NULL, import_path, NULL);
}
