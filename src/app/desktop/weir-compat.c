#include "config.h"

#include "weir-compat.h"

#include "weir-widgets.h"

#include <glib/gi18n-lib.h>

#define HAVE_FILE_DIALOG GTK_CHECK_VERSION (4, 10, 0)
#define HAVE_ADW_DIALOG ADW_CHECK_VERSION (1, 5, 0)

typedef struct
{
  GtkWidget *parent; /* (owned) */
  WeirChoice choice;
  WeirChosenFunc func;
  gpointer user_data; /* (unowned) (nullable) */
} Choosing;

static GtkWindow *
get_window (GtkWidget *widget)
{
  return GTK_WINDOW (gtk_widget_get_root (widget));
}

/* A window is its own root even after it has been closed. */
static gboolean
is_on_screen (GtkWidget *widget)
{
  return get_window (widget) != NULL && gtk_widget_get_visible (GTK_WIDGET (get_window (widget)));
}

static void
deliver_file (Choosing *choosing, GFile *file)
{
  if (file == NULL || !is_on_screen (choosing->parent))
    return;
  if (g_file_peek_path (file) != NULL)
    choosing->func (choosing->parent, g_file_peek_path (file), choosing->user_data);
  else
    weir_compat_tell (choosing->parent, _ ("Cannot Use That Location"),
                      _ ("Choose a place on this computer or on a mounted drive."));
}

static void
deliver_files (Choosing *choosing, GListModel *files)
{
  for (guint i = 0; files != NULL && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      deliver_file (choosing, file);
    }
}

static void
choosing_free (Choosing *choosing)
{
  g_object_unref (choosing->parent);
  g_free (choosing);
}

static void
report_launch (GtkWidget *parent, const GError *error)
{
  if (error != NULL && is_on_screen (parent))
    weir_compat_tell (parent, _ ("Could Not Open It"), error->message);
}

#if HAVE_FILE_DIALOG

static void
on_chosen (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GtkFileDialog *dialog = GTK_FILE_DIALOG (source);
  Choosing *choosing = user_data;
  g_autoptr (GListModel) files = NULL;
  g_autoptr (GFile) file = NULL;

  if (choosing->choice == WEIR_CHOOSE_FILES)
    files = gtk_file_dialog_open_multiple_finish (dialog, result, NULL);
  else if (choosing->choice == WEIR_CHOOSE_FILE)
    file = gtk_file_dialog_open_finish (dialog, result, NULL);
  else if (choosing->choice == WEIR_CHOOSE_NEW_FILE)
    file = gtk_file_dialog_save_finish (dialog, result, NULL);
  else
    file = gtk_file_dialog_select_folder_finish (dialog, result, NULL);
  deliver_file (choosing, file);
  deliver_files (choosing, files);
  choosing_free (choosing);
}

static void
show_chooser (Choosing *choosing, const char *title, const char *name, GFile *folder)
{
  g_autoptr (GtkFileDialog) dialog = gtk_file_dialog_new ();
  GtkWindow *window = get_window (choosing->parent);

  g_object_set (dialog, "title", title, "initial-name", name, "initial-folder", folder, NULL);
  if (choosing->choice == WEIR_CHOOSE_FILES)
    gtk_file_dialog_open_multiple (dialog, window, NULL, on_chosen, choosing);
  else if (choosing->choice == WEIR_CHOOSE_FILE)
    gtk_file_dialog_open (dialog, window, NULL, on_chosen, choosing);
  else if (choosing->choice == WEIR_CHOOSE_NEW_FILE)
    gtk_file_dialog_save (dialog, window, NULL, on_chosen, choosing);
  else
    gtk_file_dialog_select_folder (dialog, window, NULL, on_chosen, choosing);
}

static void
report_unless_dismissed (GtkWidget *parent, const GError *error)
{
  if (!g_error_matches (error, GTK_DIALOG_ERROR, GTK_DIALOG_ERROR_DISMISSED))
    report_launch (parent, error);
}

static void
on_launched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) parent = user_data;
  g_autoptr (GError) error = NULL;

  gtk_file_launcher_launch_finish (GTK_FILE_LAUNCHER (source), result, &error);
  report_unless_dismissed (parent, error);
}

static void
on_revealed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) parent = user_data;
  g_autoptr (GError) error = NULL;

  gtk_file_launcher_open_containing_folder_finish (GTK_FILE_LAUNCHER (source), result, &error);
  report_unless_dismissed (parent, error);
}

void
weir_compat_open_file (GtkWidget *parent, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GtkFileLauncher) launcher = gtk_file_launcher_new (file);

  gtk_file_launcher_launch (launcher, get_window (parent), NULL, on_launched,
                            g_object_ref (parent));
}

void
weir_compat_show_in_folder (GtkWidget *parent, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GtkFileLauncher) launcher = gtk_file_launcher_new (file);

  gtk_file_launcher_open_containing_folder (launcher, get_window (parent), NULL, on_revealed,
                                            g_object_ref (parent));
}

#else

static void
on_chosen (GtkNativeDialog *dialog, int response, Choosing *choosing)
{
  if (response == GTK_RESPONSE_ACCEPT)
    {
      g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog));

      deliver_files (choosing, files);
    }
  choosing_free (choosing);
  g_object_unref (dialog);
}

static void
show_chooser (Choosing *choosing, const char *title, const char *name, GFile *folder)
{
  static const GtkFileChooserAction actions[] = {
    [WEIR_CHOOSE_FILE] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [WEIR_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
    [WEIR_CHOOSE_NEW_FILE] = GTK_FILE_CHOOSER_ACTION_SAVE,
    [WEIR_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
  };
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      title, get_window (choosing->parent), actions[choosing->choice], NULL, NULL);

  g_object_set (dialog, "modal", TRUE, "select-multiple", choosing->choice == WEIR_CHOOSE_FILES,
                NULL);
  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), name);
  if (folder != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), folder, NULL);
  g_signal_connect (dialog, "response", G_CALLBACK (on_chosen), choosing);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

static void
on_launched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) parent = user_data;
  g_autoptr (GError) error = NULL;

  gtk_show_uri_full_finish (GTK_WINDOW (source), result, &error);
  report_launch (parent, error);
}

void
weir_compat_open_file (GtkWidget *parent, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);

  gtk_show_uri_full (get_window (parent), uri, GDK_CURRENT_TIME, NULL, on_launched,
                     g_object_ref (parent));
}

void
weir_compat_show_in_folder (GtkWidget *parent, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  weir_compat_open_file (parent, folder);
}

#endif

void
weir_compat_choose (GtkWidget *parent,
                    WeirChoice choice,
                    const char *title,
                    const char *suggestion,
                    WeirChosenFunc func,
                    gpointer user_data)
{
  Choosing choosing = {
    .parent = g_object_ref (parent), .choice = choice, .func = func, .user_data = user_data
  };
  g_autofree char *name = choice == WEIR_CHOOSE_NEW_FILE ? g_path_get_basename (suggestion) : NULL;
  g_autoptr (GFile) place = suggestion != NULL && g_path_is_absolute (suggestion)
                                ? g_file_new_for_path (suggestion)
                                : NULL;
  g_autoptr (GFile) folder = NULL;

  if (place != NULL)
    folder = name != NULL ? g_file_get_parent (place) : g_object_ref (place);
  show_chooser (g_memdup2 (&choosing, sizeof choosing), title, name, folder);
}

#if HAVE_ADW_DIALOG

#define ALERT_TYPE ADW_TYPE_ALERT_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_DIALOG
#define PREFERENCES_TYPE ADW_TYPE_PREFERENCES_DIALOG
#define ALERT_CALL(method, alert, ...)                                                             \
  adw_alert_dialog_##method (ADW_ALERT_DIALOG (alert), __VA_ARGS__)

static GtkWidget *
wrap_in_dialog (const char *title, GtkWidget *child, int width, int height)
{
  return g_object_new (ADW_TYPE_DIALOG, "title", title, "child", child, "content-width", width,
                       "content-height", height, NULL);
}

void
weir_compat_preferences_add (GtkWidget *preferences, AdwPreferencesPage *page)
{
  adw_preferences_dialog_add (ADW_PREFERENCES_DIALOG (preferences), page);
}

void
weir_compat_dialog_present (GtkWidget *dialog, GtkWidget *parent)
{
  adw_dialog_present (ADW_DIALOG (dialog), parent);
}

void
weir_compat_dialog_close (GtkWidget *dialog)
{
  adw_dialog_force_close (ADW_DIALOG (dialog));
}

GtkWidget *
weir_compat_toolbar_view_new (GtkWidget *header, GtkWidget *content)
{
  GtkWidget *view = g_object_new (ADW_TYPE_TOOLBAR_VIEW, "content", content, NULL);

  adw_toolbar_view_add_top_bar (ADW_TOOLBAR_VIEW (view), header);
  return view;
}

#else

#define ALERT_TYPE ADW_TYPE_MESSAGE_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_WINDOW
#define PREFERENCES_TYPE ADW_TYPE_PREFERENCES_WINDOW
#define ALERT_CALL(method, alert, ...)                                                             \
  adw_message_dialog_##method (ADW_MESSAGE_DIALOG (alert), __VA_ARGS__)

static GtkWidget *
wrap_in_dialog (const char *title, GtkWidget *child, int width, int height)
{
  GtkWidget *window = g_object_new (ADW_TYPE_WINDOW, "title", title, "content", child,
                                    "default-width", width, "default-height", height, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (window, keys);
  return window;
}

void
weir_compat_preferences_add (GtkWidget *preferences, AdwPreferencesPage *page)
{
  adw_preferences_window_add (ADW_PREFERENCES_WINDOW (preferences), page);
}

/* Without this handler, the window would take the focus from a password entry's text after it
 * has freed the entry. */
static void
drop_focus (GtkWindow *window)
{
  gtk_window_set_focus (window, NULL);
}

void
weir_compat_dialog_present (GtkWidget *dialog, GtkWidget *parent)
{
  int parent_width = gtk_widget_get_width (GTK_WIDGET (get_window (parent)));
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (dialog), &width, &height);
  if (parent_width > 0 && width > parent_width)
    gtk_window_set_default_size (GTK_WINDOW (dialog), parent_width, height);
  weir_compat_mend_names (dialog);
  g_signal_connect (dialog, "unrealize", G_CALLBACK (drop_focus), NULL);
  g_object_set (dialog, "transient-for", get_window (parent), "modal", TRUE, "destroy-with-parent",
                TRUE, NULL);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
weir_compat_dialog_close (GtkWidget *dialog)
{
  gtk_window_destroy (GTK_WINDOW (dialog));
}

GtkWidget *
weir_compat_toolbar_view_new (GtkWidget *header, GtkWidget *content)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_set_vexpand (content, TRUE);
  gtk_box_append (GTK_BOX (box), header);
  gtk_box_append (GTK_BOX (box), content);
  return box;
}

#endif

GtkWidget *
weir_compat_alert_new (const char *heading, const char *body)
{
  return g_object_new (ALERT_TYPE, "heading", heading, "body", body != NULL ? body : "", NULL);
}

void
weir_compat_alert_add_response (GtkWidget *alert,
                                const char *id,
                                const char *label,
                                AdwResponseAppearance appearance)
{
  ALERT_CALL (add_response, alert, id, label);
  ALERT_CALL (set_response_appearance, alert, id, appearance);
}

void
weir_compat_alert_enable_response (GtkWidget *alert, const char *id, gboolean enabled)
{
  ALERT_CALL (set_response_enabled, alert, id, enabled);
}

GtkWidget *
weir_compat_confirmation_new (const char *heading,
                              const char *body,
                              const char *label,
                              gpointer child)
{
  GtkWidget *alert = weir_compat_alert_new (heading, body);

  weir_compat_alert_add_response (alert, "cancel", _ ("_Cancel"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "accept", label, ADW_RESPONSE_SUGGESTED);
  g_object_set (alert, "extra-child", child, "default-response", "accept", "close-response",
                "cancel", NULL);
  return alert;
}

void
weir_compat_tell (GtkWidget *parent, const char *heading, const char *body)
{
  GtkWidget *alert = weir_compat_alert_new (heading, body);

  weir_compat_alert_add_response (alert, "close", _ ("_Close"), ADW_RESPONSE_DEFAULT);
  weir_compat_dialog_present (alert, parent);
}

GtkWidget *
weir_compat_dialog_new (
    const char *title, GtkWidget *header, GtkWidget *content, int width, int height)
{
  GtkWidget *bar = header != NULL ? header : adw_header_bar_new ();

  return wrap_in_dialog (title, weir_compat_toolbar_view_new (bar, content), width, height);
}

GtkWidget *
weir_compat_preferences_new (void)
{
  /* The older window's search button has no accessible name. */
  return g_object_new (PREFERENCES_TYPE, "search-enabled", HAVE_ADW_DIALOG, NULL);
}

GtkWidget *
weir_compat_about_new (void)
{
  return g_object_new (ABOUT_TYPE, NULL);
}

#if !ADW_CHECK_VERSION(1, 8, 0)
/* In English, GtkShortcutLabel shows a key by its name in X11, such as "Page_Down". */
static GtkWidget *
mend_key_names (GtkWidget *label)
{
  for (GtkWidget *key = gtk_widget_get_first_child (label); key != NULL;
       key = gtk_widget_get_next_sibling (key))
    if (GTK_IS_LABEL (key))
      {
        g_autofree char *name = g_strdup (gtk_label_get_label (GTK_LABEL (key)));

        gtk_label_set_label (GTK_LABEL (key), g_strdelimit (name, "_", ' '));
      }
  return label;
}
#endif

GtkWidget *
weir_compat_shortcut_label_new (const char *accelerator)
{
#if ADW_CHECK_VERSION(1, 8, 0)
  return adw_shortcut_label_new (accelerator);
#else
  /* GTK deprecated GtkShortcutLabel half a year before libadwaita had a successor. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  return mend_key_names (gtk_shortcut_label_new (accelerator));
  G_GNUC_END_IGNORE_DEPRECATIONS
#endif
}

static void
mend_name (GtkWidget *widget)
{
  GtkButton *button = GTK_IS_BUTTON (widget) ? GTK_BUTTON (widget) : NULL;
  const char *name = NULL;

  if (button != NULL && gtk_button_get_use_underline (button) &&
      GTK_IS_LABEL (gtk_button_get_child (button)))
    {
      name = gtk_label_get_text (GTK_LABEL (gtk_button_get_child (button)));
      gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    }
  else if (button != NULL && gtk_widget_get_tooltip_text (widget) == NULL &&
           g_strcmp0 (gtk_button_get_icon_name (button), "window-close-symbolic") == 0)
    name = _ ("Dismiss");
  else if (GTK_IS_MENU_BUTTON (widget))
    name = gtk_widget_get_tooltip_text (widget);
  if (name != NULL)
    weir_widget_set_accessible_name (widget, name);
}

void
weir_compat_mend_names (GtkWidget *widget)
{
  if (GTK_CHECK_VERSION (4, 12, 0) || GTK_IS_LIST_VIEW (widget))
    return;
  mend_name (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    weir_compat_mend_names (child);
}

static gboolean
lay_out_list (gpointer data)
{
  GtkWidget *view = data;
  GtkAllocation place = {
    .x = 0, .y = 0, .width = gtk_widget_get_width (view), .height = gtk_widget_get_height (view)
  };

  if (gtk_widget_get_mapped (view) && place.height > 0)
    {
      gtk_widget_measure (view, GTK_ORIENTATION_VERTICAL, place.width, NULL, NULL, NULL, NULL);
      gtk_widget_size_allocate (view, &place, -1);
    }
  return G_SOURCE_REMOVE;
}

/* The high priority makes the layout happen before the next scroll event is handled. */
static void
lay_out_list_soon (GtkListView *view)
{
  g_idle_remove_by_data (view);
  g_idle_add_full (G_PRIORITY_HIGH, lay_out_list, g_object_ref (view), g_object_unref);
}

void
weir_compat_steady_list (GtkListView *view)
{
  if (GTK_CHECK_VERSION (4, 12, 0))
    return;
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view)), "value-changed",
                           G_CALLBACK (lay_out_list_soon), view, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_list_view_get_model (view), "items-changed",
                           G_CALLBACK (lay_out_list_soon), view, G_CONNECT_SWAPPED);
}

/* A text view lays out its lines in an idle callback. If a frame comes before that callback has
 * run, this function makes the layout part of the frame. */
static void
lay_out_text_if_due (GtkWidget *view)
{
  GSource *idle = g_main_context_find_source_by_user_data (NULL, view);

  if (idle != NULL && g_source_get_priority (idle) < GDK_PRIORITY_REDRAW)
    gtk_widget_queue_resize (view);
}

static void
watch_frames (GtkWidget *view)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (view);

  g_signal_handlers_disconnect_by_func (clock, lay_out_text_if_due, view);
  g_signal_connect_object (clock, "before-paint", G_CALLBACK (lay_out_text_if_due), view,
                           G_CONNECT_SWAPPED);
}

void
weir_compat_steady_text (GtkTextView *view)
{
  g_signal_connect (view, "realize", G_CALLBACK (watch_frames), NULL);
}

void
weir_compat_get_color (GtkWidget *widget, GdkRGBA *color)
{
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, color);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), color);
#endif
}
