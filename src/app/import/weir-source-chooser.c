#include "config.h"

#include "weir-source-chooser.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-compat.h"
#include "weir-download-folder.h"
#include "weir-file-name.h"
#include "weir-row-sign-in.h"
#include "weir-sign-in-dialog.h"
#include "weir-sign-in-store.h"
#include "weir-source-preview.h"
#include "weir-source-rows.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-widgets.h"
#include "weir-zip-link.h"

#define MAX_TYPES 16
/* A longer query may hold a token that works only once, which looking into a zip would use up. */
#define MAX_ZIP_QUERY 16

#define WEIR_TYPE_SOURCE_CHOOSER (weir_source_chooser_get_type ())
G_DECLARE_FINAL_TYPE (WeirSourceChooser, weir_source_chooser, WEIR, SOURCE_CHOOSER, GtkBox)

/* The chooser is the content of the dialog. */
struct _WeirSourceChooser
{
  GtkBox parent_instance;

  GtkWidget *header;          /* (unowned) */
  GtkWidget *download_button; /* (unowned) */
  GtkButton *link_button;     /* (unowned) */
  GtkWidget *sign_in_button;  /* (unowned) */
  GtkWidget *folder_button;   /* (unowned) */
  GtkWidget *spinner;         /* (unowned) */
  GtkWidget *pattern_entry;   /* (unowned) */
  GtkLabel *title_label;      /* (unowned) */
  GtkLabel *note_label;       /* (unowned) */
  GtkLabel *problem_label;    /* (unowned) */
  GtkLabel *folder_label;     /* (unowned) */
  GtkLabel *total_label;      /* (unowned) */
  GtkFlowBox *types_box;      /* (unowned) */
  GtkListView *view;          /* (unowned) */

  GtkWidget *dialog; /* (unowned) (nullable) NULL once the dialog has gone. */
  GtkWidget *parent; /* (unowned) */
  WeirImportFunc func;

  WeirWorkspace *workspace;   /* (owned) */
  char *address;              /* (owned) */
  WeirSourceTree *tree;       /* (owned) */
  GHashTable *types;          /* (owned) Maps an extension to its check button. */
  WeirSourcePreview *preview; /* (owned) (nullable) NULL once the dialog has gone. */
  char *refuser; /* (owned) (nullable) A sign-in to this origin may bring more files. */

  gboolean has_title;
  gboolean is_one_file;
  guint64 free_space; /* The value is G_MAXUINT64 while it is not known. */
};

G_DEFINE_FINAL_TYPE (WeirSourceChooser, weir_source_chooser, GTK_TYPE_BOX)

static void
show_total (WeirSourceChooser *self)
{
  const WeirSourceFolder *root = weir_source_tree_get_root (self->tree);
  g_autofree char *chosen = weir_source_rows_describe (&root->chosen);
  g_autofree char *free_space = g_format_size (self->free_space);
  gboolean fits = root->chosen.bytes - root->chosen.saved_bytes <= self->free_space;
  /* Translators: "1,095 files, 96 GB", and a size. */
  g_autofree char *text = g_strdup_printf (
      fits ? _ ("%s · %s free") : _ ("%s · will not fit in the %s free"), chosen, free_space);
  g_autoptr (GString) total = g_string_new (self->free_space != G_MAXUINT64 ? text : chosen);

  weir_text_append_count (total, " · ",
                          ngettext ("%'u already saved", "%'u already saved", root->chosen.saved),
                          root->chosen.saved);
  gtk_label_set_text (self->total_label, total->str);
  weir_widget_set_css_class (self->total_label, "error", !fits);
  gtk_widget_set_sensitive (self->download_button,
                            root->chosen.files > 0 || gtk_widget_get_visible (self->spinner));
}

static void
show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static void
show_problem (WeirSourceChooser *self, const char *message)
{
  show_text (self->problem_label, message);
}

static void
close_dialog (WeirSourceChooser *self)
{
  if (self->dialog != NULL)
    weir_compat_dialog_close (g_steal_pointer (&self->dialog));
}

static void
accept (WeirSourceChooser *self, gboolean recursive)
{
  const char *urls[] = { self->address, NULL };

  if (self->dialog == NULL)
    return;

  self->func (
      self->parent,
      &(WeirImport){ .urls = urls,
                     .recursive = recursive,
                     .is_typed = !recursive,
                     .starts = recursive,
                     .selection = recursive ? weir_source_tree_get_selection (self->tree) : NULL });
  close_dialog (self);
}

static void
on_download (WeirSourceChooser *self)
{
  if (gtk_widget_get_sensitive (self->download_button))
    accept (self, TRUE);
}

static void
on_add_link (WeirSourceChooser *self)
{
  accept (self, FALSE);
}

/* ---- Choosing ---- */

/* A type that the pattern rules out is not ticked. No pattern can add files with no extension. */
static void
show_type (gpointer type, gpointer check, gpointer data)
{
  WeirSourceChooser *self = data;
  gboolean is_allowed = weir_source_tree_pattern_allows_type (self->tree, type);

  g_signal_handlers_block_matched (check, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
  gtk_check_button_set_active (check, is_allowed && weir_source_tree_wants_type (self->tree, type));
  g_signal_handlers_unblock_matched (check, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
  gtk_widget_set_sensitive (check, is_allowed || *(const char *) type != '\0');
}

static void
on_pattern_changed (WeirSourceChooser *self, GtkEditable *entry)
{
  weir_source_tree_set_pattern (self->tree, gtk_editable_get_text (entry));
  g_hash_table_foreach (self->types, show_type, self);
}

static void
add_type_to_pattern (WeirSourceChooser *self, const char *type)
{
  GtkEditable *entry = GTK_EDITABLE (self->pattern_entry);
  g_autofree char *before = g_strchomp (g_strdup (gtk_editable_get_text (entry)));
  g_autofree char *pattern = g_strconcat (before, " *.", type, NULL);

  gtk_editable_set_text (entry, pattern);
}

static void
on_type_toggled (WeirSourceChooser *self, GtkCheckButton *toggled)
{
  gboolean is_ticked = gtk_check_button_get_active (toggled);
  const char *toggled_type = NULL;
  g_autoptr (GStrvBuilder) ticked = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) unticked = g_strv_builder_new ();
  GHashTableIter iter;
  gpointer type;
  gpointer check;

  g_hash_table_iter_init (&iter, self->types);
  while (g_hash_table_iter_next (&iter, &type, &check))
    if (check == toggled)
      toggled_type = type;
    else
      g_strv_builder_add (weir_source_tree_wants_type (self->tree, type) ? ticked : unticked, type);
  g_strv_builder_add (is_ticked ? ticked : unticked, toggled_type);
  weir_source_tree_choose_types (self->tree, g_strv_builder_end (ticked),
                                 g_strv_builder_end (unticked));
  if (is_ticked && !weir_source_tree_pattern_allows_type (self->tree, toggled_type))
    add_type_to_pattern (self, toggled_type);
}

static void
offer_type (WeirSourceChooser *self, const char *path)
{
  g_autofree char *found =
      g_hash_table_size (self->types) < MAX_TYPES ? weir_file_name_dup_extension (path) : NULL;
  const char *type = found != NULL ? found : "";
  g_autofree char *label = NULL;
  GtkWidget *check;

  if (g_hash_table_size (self->types) == MAX_TYPES || g_hash_table_contains (self->types, type))
    return;

  label = weir_text_printable (type);
  check = gtk_check_button_new_with_label (found != NULL ? label : _ ("No extension"));
  show_type ((gpointer) type, check, self);
  g_hash_table_insert (self->types, g_strdup (type), check);
  g_signal_connect_object (check, "toggled", G_CALLBACK (on_type_toggled), self, G_CONNECT_SWAPPED);
  gtk_flow_box_append (self->types_box, check);
  gtk_widget_set_focusable (gtk_widget_get_parent (check), FALSE);
}

static gboolean
is_typing (WeirSourceChooser *self)
{
  return gtk_widget_is_focus (
      GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self->pattern_entry))));
}

/* The first files take the focus once they are laid out, unless the user has begun to type or has
 * moved on. */
static gboolean
focus_files (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  WeirSourceChooser *self = WEIR_SOURCE_CHOOSER (widget);

  return is_typing (self) && gtk_entry_get_text_length (GTK_ENTRY (self->pattern_entry)) == 0 &&
         weir_source_tree_get_root (self->tree)->all.files > 0 &&
         !gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
}

/* Typing anywhere goes into the pattern, and Down leads from there to the files. */
static gboolean
on_key_pressed (
    GtkEventController *keys, guint key, guint code, GdkModifierType state, WeirSourceChooser *self)
{
  GtkWidget *text = GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (self->pattern_entry)));

  if (is_typing (self))
    return key == GDK_KEY_Down &&
           gtk_widget_child_focus (GTK_WIDGET (self->view), GTK_DIR_TAB_FORWARD);
  if ((state & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0 ||
      !(g_unichar_isgraph (gdk_keyval_to_unicode (key)) || key == GDK_KEY_BackSpace))
    return FALSE;
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->pattern_entry));
  gtk_editable_set_position (GTK_EDITABLE (self->pattern_entry), -1);
  return gtk_event_controller_key_forward (GTK_EVENT_CONTROLLER_KEY (keys), text);
}

/* ---- Listing ---- */

static void
offer_sign_in (WeirSourceChooser *self, const char *link)
{
  g_autoptr (WeirUrl) url = weir_url_parse (link, NULL);

  if (self->refuser == NULL && url != NULL && g_str_has_prefix (url->scheme, "http"))
    self->refuser = weir_url_dup_origin (url);
  gtk_widget_set_visible (self->sign_in_button,
                          self->refuser != NULL ||
                              weir_source_preview_was_declined (self->preview));
}

static void
on_events (WeirSourceChooser *self, GPtrArray *events)
{
  gboolean was_empty = weir_source_tree_get_root (self->tree)->all.files == 0;

  for (guint i = 0; i < events->len; i++)
    {
      const WeirEvent *event = events->pdata[i];

      self->is_one_file |= event->kind == WEIR_EVENT_FOUND && event->listed_path == NULL;
      if (event->listed_path != NULL)
        {
          weir_source_tree_add (self->tree, event);
          offer_type (self, event->path);
        }
      else if (event->kind != WEIR_EVENT_FOUND && event->url != NULL && event->reason != NULL)
        {
          g_autofree char *message = g_strdup_printf (_ ("%s: %s"), event->url, event->reason);

          show_problem (self, message);
          if (weir_row_sign_in_may_help (event->cause))
            offer_sign_in (self, event->url);
        }

      if (event->title != NULL && event->title[0] != '\0' && !self->has_title)
        gtk_label_set_text (self->title_label, event->title);
      self->has_title |= event->title != NULL;
    }
  weir_source_tree_flush (self->tree);

  if (was_empty && weir_source_tree_get_root (self->tree)->all.files > 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), focus_files, NULL, NULL);
}

static void
on_finished (WeirSourceChooser *self)
{
  gtk_widget_set_visible (self->spinner, FALSE);
  show_total (self);
  /* A portal shows a stranger its form or an empty page, at the very address of the files. */
  if (weir_source_tree_get_root (self->tree)->all.files == 0 &&
      !weir_source_tree_get_selection (self->tree)->opens_zips)
    offer_sign_in (self, self->address);
  if (self->is_one_file)
    accept (self, FALSE);
}

static void
on_zip_opened (WeirSourceChooser *self, const char *path)
{
  gtk_widget_set_visible (self->spinner, TRUE);
  if (self->preview != NULL)
    weir_source_preview_open_zip (self->preview, path);
}

static void
stop_listing (WeirSourceChooser *self)
{
  self->dialog = NULL;
  g_clear_pointer (&self->preview, weir_source_preview_close);
}

static void
start_listing (WeirSourceChooser *self)
{
  g_clear_pointer (&self->preview, weir_source_preview_close);
  g_clear_pointer (&self->refuser, g_free);
  self->has_title = FALSE;
  show_problem (self, NULL);
  gtk_widget_set_visible (self->sign_in_button, FALSE);
  gtk_widget_set_visible (self->spinner, TRUE);
  weir_source_tree_clear (self->tree);

  self->preview = weir_source_preview_new (GTK_WIDGET (self), self->workspace, self->address,
                                           weir_source_tree_get_selection (self->tree));
  g_signal_connect_swapped (self->preview, "saved", G_CALLBACK (weir_source_tree_set_saved),
                            self->tree);
  g_signal_connect_swapped (self->preview, "events", G_CALLBACK (on_events), self);
  g_signal_connect_swapped (self->preview, "problem", G_CALLBACK (show_problem), self);
  g_signal_connect_swapped (self->preview, "finished", G_CALLBACK (on_finished), self);
}

static void
on_sign_in_response (GtkWidget *dialog, const char *response, WeirSourceChooser *self)
{
  if (weir_sign_in_dialog_conclude (dialog, response) && self->dialog != NULL)
    start_listing (self);
}

static void
on_sign_in (WeirSourceChooser *self)
{
  if (self->dialog == NULL)
    return;
  /* A server that has asked a question asks it again, and so says what it wants. */
  if (self->refuser == NULL || weir_source_preview_was_declined (self->preview))
    start_listing (self);
  else
    g_signal_connect_object (
        weir_sign_in_dialog_present_after_failure (GTK_WIDGET (self), self->refuser), "response",
        G_CALLBACK (on_sign_in_response), self, 0);
}

/* ---- The folder ---- */

static void
on_free_space (GObject *folder, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourceChooser) self = user_data;
  g_autoptr (GFileInfo) info = g_file_query_filesystem_info_finish (G_FILE (folder), result, NULL);

  if (self->dialog == NULL)
    return;
  self->free_space =
      info != NULL && g_file_info_has_attribute (info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE)
          ? g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE)
          : G_MAXUINT64;
  show_total (self);
}

static char *
dup_folder (WeirSourceChooser *self)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (self->workspace));

  return g_steal_pointer (&options->folder);
}

static void
show_folder (WeirSourceChooser *self)
{
  g_autofree char *path = dup_folder (self);
  g_autoptr (GFile) folder = path != NULL ? g_file_new_for_path (path) : NULL;
  g_autofree char *shown = path != NULL ? weir_download_folder_dup_display_path (path) : NULL;
  /* Translators: %s is a folder's path. */
  g_autofree char *text = path != NULL ? g_strdup_printf (_ ("Save to %s"), shown) : NULL;

  if (self->dialog == NULL)
    return;
  gtk_label_set_text (self->folder_label, text != NULL ? text : _ ("No folder has been chosen"));
  if (folder != NULL)
    g_file_query_filesystem_info_async (folder, G_FILE_ATTRIBUTE_FILESYSTEM_FREE,
                                        G_PRIORITY_DEFAULT, NULL, on_free_space,
                                        g_object_ref (self));
}

static void
on_folder_chosen (GtkWidget *chooser, const char *path, gpointer unused)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  gtk_widget_activate_action (WEIR_SOURCE_CHOOSER (chooser)->parent, "app.folder", "s", uri);
}

static void
on_change_folder (WeirSourceChooser *self)
{
  g_autofree char *path = dup_folder (self);

  weir_compat_choose (GTK_WIDGET (self), WEIR_CHOOSE_FOLDER, _ ("Choose Where Files Go"), path,
                      on_folder_chosen, NULL);
}

/* ---- Life cycle ---- */

static void
weir_source_chooser_unroot (GtkWidget *widget)
{
  stop_listing (WEIR_SOURCE_CHOOSER (widget));
  GTK_WIDGET_CLASS (weir_source_chooser_parent_class)->unroot (widget);
}

static void
weir_source_chooser_finalize (GObject *object)
{
  WeirSourceChooser *self = WEIR_SOURCE_CHOOSER (object);

  g_object_unref (self->workspace);
  g_object_unref (self->tree);
  g_free (self->refuser);
  g_hash_table_unref (self->types);
  g_free (self->address);
  G_OBJECT_CLASS (weir_source_chooser_parent_class)->finalize (object);
}

static void
weir_source_chooser_class_init (WeirSourceChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_source_chooser_finalize;
  widget_class->unroot = weir_source_chooser_unroot;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-source-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, header);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, download_button);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, link_button);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, sign_in_button);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, folder_button);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, spinner);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, pattern_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, note_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, folder_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, title_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, problem_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, total_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, types_box);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, view);
  gtk_widget_class_bind_template_callback (widget_class, close_dialog);
  gtk_widget_class_bind_template_callback (widget_class, on_download);
  gtk_widget_class_bind_template_callback (widget_class, on_add_link);
  gtk_widget_class_bind_template_callback (widget_class, on_sign_in);
  gtk_widget_class_bind_template_callback (widget_class, on_change_folder);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
weir_source_chooser_init (WeirSourceChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->free_space = G_MAXUINT64;
  self->types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean
is_zip (const char *address)
{
  g_autofree char *path = weir_file_name_dup_url_path (address);
  g_autofree char *folder = path != NULL ? weir_zip_link_dup_folder (path) : NULL;

  return folder != NULL && weir_zip_link_find (address) == NULL && strchr (address, '*') == NULL;
}

static void
present (GtkWidget *parent,
         WeirWorkspace *workspace,
         const char *address,
         const WeirSelection *earlier,
         const char *note,
         WeirImportFunc func)
{
  WeirSourceChooser *self = g_object_new (WEIR_TYPE_SOURCE_CHOOSER, NULL);
  g_autofree char *shown = weir_url_redact (address);
  g_autofree char *pattern = NULL;

  self->parent = parent;
  self->func = func;
  self->workspace = g_object_ref (workspace);
  self->address = g_strdup (address);
  self->tree = weir_source_tree_new (earlier, is_zip (address));
  weir_source_rows_attach (self->view, self->tree);

  pattern = weir_source_tree_dup_pattern (self->tree);
  gtk_editable_set_text (GTK_EDITABLE (self->pattern_entry), pattern);
  gtk_label_set_text (self->title_label, shown);
  show_text (self->note_label, note);
  if (is_zip (address))
    gtk_button_set_label (self->link_button, _ ("Add the Whole _Zip"));
  gtk_widget_set_visible (GTK_WIDGET (self->link_button),
                          earlier == NULL &&
                              (is_zip (address) || g_str_has_prefix (address, "http")));
  gtk_widget_set_visible (self->folder_button, !weir_workspace_is_scratch (workspace));

  g_signal_connect_swapped (self->pattern_entry, "changed", G_CALLBACK (on_pattern_changed), self);
  g_signal_connect_object (self->tree, "changed", G_CALLBACK (show_total), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->tree, "zip-opened", G_CALLBACK (on_zip_opened), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (show_folder), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (stop_listing), self,
                           G_CONNECT_SWAPPED);

  self->dialog =
      weir_compat_dialog_new (_ ("Choose Files"), self->header, GTK_WIDGET (self), 640, 560);
  show_folder (self);
  start_listing (self);
  weir_compat_dialog_present (self->dialog, parent);
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->pattern_entry));
  gtk_editable_set_position (GTK_EDITABLE (self->pattern_entry), -1);
}

void
weir_source_chooser_present (GtkWidget *parent,
                             WeirWorkspace *workspace,
                             const char *address,
                             WeirImportFunc func)
{
  present (parent, workspace, address, NULL, NULL, func);
}

void
weir_source_chooser_present_again (GtkWidget *parent,
                                   WeirWorkspace *workspace,
                                   const char *address,
                                   const WeirSelection *earlier,
                                   WeirImportFunc func)
{
  present (parent, workspace, address, earlier, _ ("The files that you chose before stay chosen."),
           func);
}

static char *
dup_address (const char *text)
{
  g_autofree char *line = g_strstrip (g_strndup (text, strnlen (text, WEIR_MAX_URL_LENGTH + 1)));

  if (strpbrk (line, " \t\r\n") == NULL && is_zip (line) &&
      strlen (line + strcspn (line, "?#")) <= MAX_ZIP_QUERY)
    return g_steal_pointer (&line);
  return weir_engine_dup_source_address (text);
}

gboolean
weir_source_chooser_offer (GtkWidget *parent,
                           WeirWorkspace *workspace,
                           const char *text,
                           WeirImportFunc func)
{
  g_autofree char *url = NULL;
  g_autoptr (WeirImportReport) command = weir_engine_read_curl (text, &url);
  /* A browser has already used the command's link, so its query is not one that works only once. */
  g_autofree char *bare = url != NULL ? g_strndup (url, strcspn (url, "?")) : NULL;
  g_autofree char *address = dup_address (url != NULL ? bare : text);
  g_autofree char *taken = NULL;

  if (address == NULL)
    return FALSE;
  if (command != NULL)
    taken = weir_sign_in_store_add_imported (command, parent);
  present (parent, workspace, url != NULL ? url : address, NULL, taken, func);
  return TRUE;
}
