#include "config.h"

#include "weir-source-chooser.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-file-name.h"
#include "weir-header.h"
#include "weir-login-prompter.h"
#include "weir-source-rows.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-widgets.h"

#define MAX_TYPES 16

#define WEIR_TYPE_SOURCE_CHOOSER (weir_source_chooser_get_type ())
G_DECLARE_FINAL_TYPE (WeirSourceChooser, weir_source_chooser, WEIR, SOURCE_CHOOSER, GtkBox)

/* The chooser is the content of the dialog. It lists the source with an engine of its own, which
 * saves nothing. */
struct _WeirSourceChooser
{
  GtkBox parent_instance;

  GtkWidget *header;          /* (unowned) */
  GtkWidget *download_button; /* (unowned) */
  GtkWidget *link_button;     /* (unowned) */
  GtkWidget *spinner;         /* (unowned) */
  GtkLabel *title_label;      /* (unowned) */
  GtkLabel *problem_label;    /* (unowned) */
  GtkLabel *total_label;      /* (unowned) */
  GtkFlowBox *types_box;      /* (unowned) */
  GtkListView *view;          /* (unowned) */

  GtkWidget *dialog; /* (unowned) (nullable) NULL once the dialog has gone. */
  GtkWidget *parent; /* (unowned) */
  WeirImportFunc func;

  WeirWorkspace *workspace;    /* (owned) */
  char *address;               /* (owned) */
  WeirSourceTree *tree;        /* (owned) */
  GHashTable *types;           /* (owned) Maps an extension to its check button. */
  WeirEngine *engine;          /* (owned) (nullable) Set while the engine is open. */
  WeirLoginPrompter *prompter; /* (owned) (nullable) */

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
  gboolean fits = root->chosen.bytes <= self->free_space;
  /* Translators: "1,095 files, 96 GB", and a size. */
  g_autofree char *text = g_strdup_printf (
      fits ? _ ("%s · %s free") : _ ("%s · will not fit in the %s free"), chosen, free_space);

  gtk_label_set_text (self->total_label, self->free_space != G_MAXUINT64 ? text : chosen);
  weir_widget_set_css_class (self->total_label, "error", !fits);
  gtk_widget_set_sensitive (self->download_button,
                            root->chosen.files > 0 || gtk_widget_get_visible (self->spinner));
}

static void
show_problem (WeirSourceChooser *self, const char *message)
{
  gtk_label_set_text (self->problem_label, message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem_label), TRUE);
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
                     .selection = recursive ? weir_source_tree_get_selection (self->tree) : NULL });
  if (recursive)
    weir_workspace_start_waiting (self->workspace);
  close_dialog (self);
}

static void
on_download (WeirSourceChooser *self)
{
  accept (self, TRUE);
}

static void
on_add_link (WeirSourceChooser *self)
{
  accept (self, FALSE);
}

static void
on_pattern_changed (WeirSourceChooser *self, GtkEditable *entry)
{
  weir_source_tree_set_pattern (self->tree, gtk_editable_get_text (entry));
}

static void
on_type_toggled (WeirSourceChooser *self)
{
  g_autoptr (GStrvBuilder) ticked = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) unticked = g_strv_builder_new ();
  GHashTableIter iter;
  gpointer type;
  gpointer check;

  g_hash_table_iter_init (&iter, self->types);
  while (g_hash_table_iter_next (&iter, &type, &check))
    g_strv_builder_add (gtk_check_button_get_active (check) ? ticked : unticked, type);
  weir_source_tree_choose_types (self->tree, g_strv_builder_end (ticked),
                                 g_strv_builder_end (unticked));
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
  check = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "label", found != NULL ? label : _ ("No extension"), "active",
      weir_selection_wants_type (weir_source_tree_get_selection (self->tree), type), NULL);
  g_hash_table_insert (self->types, g_strdup (type), check);
  g_signal_connect_object (check, "toggled", G_CALLBACK (on_type_toggled), self, G_CONNECT_SWAPPED);
  gtk_flow_box_append (self->types_box, check);
  gtk_widget_set_focusable (gtk_widget_get_parent (check), FALSE);
}

static void
on_events (WeirSourceChooser *self, GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    {
      const WeirEvent *event = events->pdata[i];

      self->is_one_file |= event->kind == WEIR_EVENT_FOUND && event->listed_path == NULL;
      if (event->listed_path != NULL)
        {
          weir_source_tree_add (self->tree, event->listed_path,
                                weir_file_name_get_base (event->path), event->bytes);
          offer_type (self, event->path);
        }
      else if (event->kind != WEIR_EVENT_FOUND && event->url != NULL && event->reason != NULL)
        {
          g_autofree char *message = g_strdup_printf (_ ("%s: %s"), event->url, event->reason);

          show_problem (self, message);
        }

      if (event->title != NULL && event->title[0] != '\0' && !self->has_title)
        gtk_label_set_text (self->title_label, event->title);
      self->has_title |= event->title != NULL;
    }
  weir_source_tree_flush (self->tree);
}

static void
on_finished (WeirSourceChooser *self)
{
  gtk_widget_set_visible (self->spinner, FALSE);
  show_total (self);
  if (self->is_one_file)
    accept (self, FALSE);
}

static void
on_closed (GObject *engine, GAsyncResult *result, gpointer unused)
{
  weir_engine_close_finish (WEIR_ENGINE (engine), result, NULL);
  g_object_unref (engine);
  g_application_release (g_application_get_default ());
}

static void
stop_listing (WeirSourceChooser *self)
{
  self->dialog = NULL;
  g_clear_object (&self->prompter);
  if (self->engine == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->engine, self);
  weir_engine_close_async (g_steal_pointer (&self->engine), on_closed, NULL);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourceChooser) self = user_data;
  g_autoptr (GError) error = NULL;
  const char *urls[] = { self->address, NULL };

  self->engine = weir_engine_open_finish (result, &error);
  if (self->engine == NULL)
    g_application_release (g_application_get_default ());
  if (self->dialog == NULL)
    stop_listing (self);
  else if (self->engine == NULL)
    {
      show_problem (self, error->message);
      on_finished (self);
    }
  else
    {
      self->prompter = weir_login_prompter_new (self->engine, GTK_WIDGET (self));
      g_signal_connect_swapped (self->engine, "events", G_CALLBACK (on_events), self);
      g_signal_connect_swapped (self->engine, "finished", G_CALLBACK (on_finished), self);
      weir_engine_import_async (self->engine, &(WeirImport){ .urls = urls, .recursive = TRUE },
                                NULL, NULL, NULL);
      weir_engine_start (self->engine);
    }
}

static void
on_free_space (GObject *folder, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSourceChooser) self = user_data;
  g_autoptr (GFileInfo) info = g_file_query_filesystem_info_finish (G_FILE (folder), result, NULL);

  if (self->dialog == NULL || info == NULL ||
      !g_file_info_has_attribute (info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE))
    return;
  self->free_space = g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_FILESYSTEM_FREE);
  show_total (self);
}

static void
start_listing (WeirSourceChooser *self)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (self->workspace));
  const WeirProgress *progress = weir_workspace_get_progress (self->workspace);
  g_autoptr (GFile) folder = options->folder != NULL ? g_file_new_for_path (options->folder) : NULL;

  if (folder != NULL)
    g_file_query_filesystem_info_async (folder, G_FILE_ATTRIBUTE_FILESYSTEM_FREE,
                                        G_PRIORITY_DEFAULT, NULL, on_free_space,
                                        g_object_ref (self));

  g_clear_pointer (&options->folder, g_free);
  options->no_proxy = weir_workspace_is_scratch (self->workspace);
  options->fail_fast = FALSE;
  /* A header that names no host is for the list's own site, which this address may not be on. */
  if (progress->first_site != NULL)
    {
      g_auto (GStrv) headers = options->headers;

      options->headers =
          weir_headers_bind ((const char *const *) headers,
                             progress->second_site == NULL ? progress->first_site : NULL);
    }
  g_application_hold (g_application_get_default ());
  weir_engine_open_async (NULL, NULL, WEIR_ENGINE_PREVIEW, options, NULL, on_opened,
                          g_object_ref (self));
}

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
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, spinner);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, title_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, problem_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, total_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, types_box);
  gtk_widget_class_bind_template_child (widget_class, WeirSourceChooser, view);
  gtk_widget_class_bind_template_callback (widget_class, close_dialog);
  gtk_widget_class_bind_template_callback (widget_class, on_download);
  gtk_widget_class_bind_template_callback (widget_class, on_add_link);
  gtk_widget_class_bind_template_callback (widget_class, on_pattern_changed);
}

static void
weir_source_chooser_init (WeirSourceChooser *self)
{
  g_autoptr (GtkListItemFactory) factory = NULL;
  g_autoptr (GtkNoSelection) model = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  self->free_space = G_MAXUINT64;
  self->types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->tree = weir_source_tree_new ();
  factory = weir_source_rows_new_factory (self->tree);
  model = gtk_no_selection_new (g_object_ref (G_LIST_MODEL (self->tree)));
  g_object_set (self->view, "factory", factory, "model", model, NULL);
  g_signal_connect_object (self->tree, "changed", G_CALLBACK (show_total), self, G_CONNECT_SWAPPED);
}

void
weir_source_chooser_present (GtkWidget *parent,
                             WeirWorkspace *workspace,
                             const char *address,
                             WeirImportFunc func)
{
  WeirSourceChooser *self = g_object_new (WEIR_TYPE_SOURCE_CHOOSER, NULL);
  g_autofree char *shown = weir_url_redact (address);

  self->parent = parent;
  self->func = func;
  self->workspace = g_object_ref (workspace);
  self->address = g_strdup (address);
  gtk_label_set_text (self->title_label, shown);
  gtk_widget_set_visible (self->link_button, g_str_has_prefix (address, "http"));
  g_signal_connect_object (workspace, "closing", G_CALLBACK (stop_listing), self,
                           G_CONNECT_SWAPPED);

  self->dialog =
      weir_compat_dialog_new (_ ("Choose Files"), self->header, GTK_WIDGET (self), 640, 560);
  show_total (self);
  start_listing (self);
  weir_compat_dialog_present (self->dialog, parent);
}
