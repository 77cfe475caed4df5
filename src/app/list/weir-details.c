#include "config.h"

#include "weir-details.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-engine.h"
#include "weir-file-notes.h"
#include "weir-file-preview.h"
#include "weir-row-set.h"
#include "weir-shorten.h"
#include "weir-standing.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-widgets.h"

#define MAX_VALUE_CHARACTERS 600
#define MAX_BUTTONS 2

/* The pane has buttons for the first few of these that apply. A row's menu has every action. */
static const struct
{
  const char *label;
  const char *spoken; /* (nullable) A screen reader says this fuller name. */
  const char *action;
  gboolean needs_active_row;
} offers[] = {
  { .label = N_ ("Keep Mine"), .action = "rows.keep-mine" },
  { .label = N_ ("Use the Server’s"), .action = "rows.use-servers" },
  { .label = N_ ("Open"), .action = "rows.open" },
  { .label = N_ ("Sign In…"), .action = "rows.sign-in" },
  { .label = N_ ("Keep Anyway"), .action = "rows.keep" },
  { .label = N_ ("Retry"), .action = "rows.retry" },
  { .label = N_ ("Pause"),
    .spoken = N_ ("Pause Selected"),
    .action = "rows.pause",
    .needs_active_row = TRUE },
  { .label = N_ ("Cancel"),
    .spoken = N_ ("Cancel Selected"),
    .action = "rows.cancel",
    .needs_active_row = TRUE },
  { .label = N_ ("Start"), .spoken = N_ ("Start Selected"), .action = "rows.start" },
  { .label = N_ ("Remove"), .spoken = N_ ("Remove from List"), .action = "rows.remove" },
};

static char *
dup_saved_path (const WeirFile *file)
{
  return weir_state_get_group (file->state) == WEIR_GROUP_DONE ? weir_file_dup_path (file) : NULL;
}

/* Other protocols report their outcome as an HTTP status too, which their servers never sent. */
static char *
dup_status (const WeirFile *file)
{
  const char *url = file->last.final_url != NULL ? file->last.final_url : file->links.url;
  const char *scheme = g_uri_peek_scheme (url);

  if (file->last.status == 0 ||
      (scheme != NULL &&
       g_strv_contains ((const char *[]){ "ftp", "ftps", "ftpes", "sftp", NULL }, scheme)))
    return NULL;
  return weir_engine_describe_status (file->last.status);
}

static char *
dup_time (const WeirFile *file)
{
  if (file->last.elapsed <= 0)
    return NULL;
  if (file->last.elapsed >= G_TIME_SPAN_MINUTE)
    return weir_text_duration (file->last.elapsed / G_TIME_SPAN_SECOND);
  /* Translators: a number of seconds. */
  return g_strdup_printf (_ ("%.3f s"), (double) file->last.elapsed / G_TIME_SPAN_SECOND);
}

static char *
dup_check (const WeirFile *file)
{
  static const char *const checks[] = {
    [WEIR_CHECK_NOTHING] = N_ ("Nothing: the server gave no length and no checksum"),
    [WEIR_CHECK_LENGTH] = N_ ("Its length only"),
    [WEIR_CHECK_SERVER_DIGEST] = N_ ("A checksum from the server"),
    [WEIR_CHECK_CHECKSUM] = N_ ("Your checksum"),
  };

  return file->state == WEIR_STATE_DONE ? g_strdup (_ (checks[weir_file_get_check (file)])) : NULL;
}

static char *
dup_checksum (const char *sum)
{
  return sum != NULL ? g_strjoin (" ", weir_checksum_get_name (sum), sum, NULL) : NULL;
}

static gboolean
is_in_conflict (const WeirFile *file)
{
  return file->cause == WEIR_CAUSE_CONFLICT && weir_state_is_failure (file->state) &&
         file->saved.contested != NULL;
}

static char *
describe_version (gint64 size, gint64 time)
{
  g_autofree char *bytes = g_format_size (size);
  g_autofree char *date = weir_standing_format_time (time);

  return g_strjoin (" · ", bytes, date, NULL);
}

/* The titles are in the order of the values in update_fields(). */
static const char *const fields[] = {
  N_ ("Server’s Version"),  N_ ("Saved As"),        N_ ("URL"),
  N_ ("Final URL"),         N_ ("Server’s Answer"), N_ ("Type"),
  N_ ("Time Taken"),        N_ ("Checked Against"), N_ ("Verified Checksum"),
  N_ ("Expected Checksum"), N_ ("Notes"),
};

struct _WeirDetails
{
  GtkBox parent_instance;

  GtkLabel *title;                         /* (unowned) */
  GtkLabel *status;                        /* (unowned) */
  GtkBox *field_box;                       /* (unowned) */
  GtkLabel *values[G_N_ELEMENTS (fields)]; /* (unowned) */
  GtkLabel *own_version;                   /* (unowned) */
  GtkLabel *preview;                       /* (unowned) */
  GtkOrientable *lead; /* (unowned) The lead holds the status and the buttons. */
  GtkBox *button_box;  /* (unowned) */
  GtkWidget *buttons[G_N_ELEMENTS (offers)]; /* (unowned) */

  GtkSizeGroup *captions; /* (owned) */
  gboolean has_active_row;
  gboolean has_two_versions; /* The previewed path is the user's version of a file in conflict. */
  char *previewed_path;      /* (owned) (nullable) */
  GCancellable *previewing;  /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirDetails, weir_details, GTK_TYPE_BOX)

/* The parent of @label also holds the caption, so an empty value hides both. */
static void
show_value (GtkLabel *label, const char *text)
{
  gtk_label_set_label (label, text != NULL ? text : "");
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (label)),
                          text != NULL && *text != '\0');
}

static void
on_previewed (GObject *source, GAsyncResult *result, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = weir_file_preview_load_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    text = g_strdup (_ ("The file has been moved or deleted."));
  if (text != NULL)
    show_value (WEIR_DETAILS (self)->preview, text);
}

static void
on_own_version_found (GObject *file, GAsyncResult *result, gpointer self)
{
  g_autoptr (GFileInfo) info = g_file_query_info_finish (G_FILE (file), result, NULL);
  g_autofree char *text = NULL;

  if (info == NULL)
    return;
  text = describe_version (g_file_info_get_size (info), (gint64) g_file_info_get_attribute_uint64 (
                                                            info, G_FILE_ATTRIBUTE_TIME_MODIFIED));
  show_value (WEIR_DETAILS (self)->own_version, text);
}

static void
find_own_version (WeirDetails *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_file_query_info_async (file, G_FILE_ATTRIBUTE_STANDARD_SIZE "," G_FILE_ATTRIBUTE_TIME_MODIFIED,
                           G_FILE_QUERY_INFO_NONE, G_PRIORITY_DEFAULT, self->previewing,
                           on_own_version_found, self);
}

static void
stop_previewing (WeirDetails *self)
{
  g_cancellable_cancel (self->previewing);
  g_clear_object (&self->previewing);
  g_clear_pointer (&self->previewed_path, g_free);
}

static void
update_preview (WeirDetails *self, const WeirFile *file)
{
  gboolean has_two_versions = file != NULL && is_in_conflict (file);
  g_autofree char *path = has_two_versions
                              ? g_build_filename (file->folder, file->saved.contested, NULL)
                          : file != NULL ? dup_saved_path (file)
                                         : NULL;

  if (g_strcmp0 (path, self->previewed_path) == 0 && has_two_versions == self->has_two_versions)
    return;
  stop_previewing (self);
  self->has_two_versions = has_two_versions;
  show_value (self->own_version, NULL);
  show_value (self->preview, NULL);
  if (path == NULL)
    return;
  self->previewing = g_cancellable_new ();
  if (has_two_versions)
    find_own_version (self, path);
  else
    weir_file_preview_load_async (path, self->previewing, on_previewed, self);
  self->previewed_path = g_steal_pointer (&path);
}

static void
update_fields (WeirDetails *self, const WeirFile *file)
{
  char *values[] = {
    is_in_conflict (file) ? describe_version (file->saved.size, file->saved.time) : NULL,
    dup_saved_path (file),
    weir_url_redact (file->links.url),
    file->last.final_url != NULL ? weir_url_redact (file->last.final_url) : NULL,
    dup_status (file),
    g_strdup (file->last.content_type),
    dup_time (file),
    dup_check (file),
    dup_checksum (file->saved.checksum),
    dup_checksum (file->saved.checksum == NULL ? file->expected.checksum : NULL),
    weir_file_dup_notes (file),
  };

  G_STATIC_ASSERT (G_N_ELEMENTS (values) == G_N_ELEMENTS (fields));
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_autofree char *value = values[i];
      g_autofree char *shown = value != NULL ? weir_shorten (value, MAX_VALUE_CHARACTERS) : NULL;

      show_value (self->values[i], shown);
    }
}

static void
update_buttons (WeirDetails *self)
{
  guint n_shown = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (offers); i++)
    {
      gboolean applies = gtk_widget_get_sensitive (self->buttons[i]) &&
                         (self->has_active_row || !offers[i].needs_active_row);

      gtk_widget_set_visible (self->buttons[i], applies && n_shown++ < MAX_BUTTONS);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->button_box), n_shown > 0);
}

static void
update (WeirDetails *self, WeirRowModel *model)
{
  WeirRowItem *item = weir_row_model_get_selected_item (model);
  const WeirFile *file = item != NULL ? weir_row_item_get_file (item) : NULL;
  guint count = gtk_bitset_get_size (weir_row_model_get_selected (model));
  g_autofree char *many = g_strdup_printf (ngettext ("%'u selected", "%'u selected", count), count);

  gtk_label_set_label (self->title, file != NULL ? weir_row_item_get_name (item) : many);
  gtk_label_set_label (self->status, file != NULL ? weir_row_item_get_look (item)->status : "");
  gtk_widget_set_visible (GTK_WIDGET (self->status), file != NULL);
  if (file != NULL)
    update_fields (self, file);
  else
    for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
      show_value (self->values[i], NULL);
  update_preview (self, file);
  self->has_active_row = weir_row_set_overlaps (
      weir_row_model_get_selected (model), weir_row_model_get_rows (model, WEIR_FILTER_ACTIVE));
  update_buttons (self);
}

static GtkWidget *
add_button (WeirDetails *self, gsize offer)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "action-name", offers[offer].action, NULL);

  weir_button_dress (GTK_BUTTON (button), _ (offers[offer].label), NULL);
  g_object_set (gtk_button_get_child (GTK_BUTTON (button)), "wrap", TRUE, "justify",
                GTK_JUSTIFY_CENTER, NULL);
  if (offers[offer].spoken != NULL)
    weir_widget_set_accessible_name (button, _ (offers[offer].spoken));
  gtk_box_append (self->button_box, button);
  return button;
}

static GtkLabel *
add_field (WeirDetails *self, const char *title)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-details-field.ui");
  GtkLabel *value = GTK_LABEL (gtk_builder_get_object (builder, "value"));

  /* A hyphen at a line's end would read as part of the URL. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (value, attributes);
  gtk_accessible_update_property (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  title, -1);
  gtk_label_set_label (GTK_LABEL (gtk_builder_get_object (builder, "caption")), title);
  gtk_size_group_add_widget (self->captions,
                             GTK_WIDGET (gtk_builder_get_object (builder, "caption")));
  gtk_box_append (self->field_box, GTK_WIDGET (gtk_builder_get_object (builder, "field")));
  return value;
}

static void
weir_details_dispose (GObject *object)
{
  stop_previewing (WEIR_DETAILS (object));
  g_clear_object (&WEIR_DETAILS (object)->captions);
  G_OBJECT_CLASS (weir_details_parent_class)->dispose (object);
}

static void
weir_details_class_init (WeirDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_details_dispose;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "rows.select-none", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-details.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirDetails, title);
  gtk_widget_class_bind_template_child (widget_class, WeirDetails, status);
  gtk_widget_class_bind_template_child (widget_class, WeirDetails, field_box);
  gtk_widget_class_bind_template_child (widget_class, WeirDetails, lead);
  gtk_widget_class_bind_template_child (widget_class, WeirDetails, button_box);
}

static void
weir_details_init (WeirDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->captions = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  for (gsize i = 0; i < G_N_ELEMENTS (offers); i++)
    self->buttons[i] = add_button (self, i);
  for (gsize i = 0; i < G_N_ELEMENTS (offers); i++)
    g_signal_connect_object (self->buttons[i], "notify::sensitive", G_CALLBACK (update_buttons),
                             self, G_CONNECT_SWAPPED);
  self->own_version = add_field (self, _ ("Your Version"));
  show_value (self->own_version, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    self->values[i] = add_field (self, _ (fields[i]));
  self->preview = add_field (self, _ ("Start of the File"));
  gtk_widget_add_css_class (GTK_WIDGET (self->preview), "preview");
}

void
weir_details_set_wide (WeirDetails *self, gboolean wide)
{
  GtkOrientation orientation = wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;

  gtk_box_set_spacing (self->field_box, wide ? 3 : 12);
  gtk_orientable_set_orientation (self->lead, orientation);
  for (GSList *caption = gtk_size_group_get_widgets (self->captions); caption != NULL;
       caption = caption->next)
    g_object_set (gtk_widget_get_parent (caption->data), "orientation", orientation, "spacing",
                  wide ? 12 : 2, NULL);
}

void
weir_details_attach (WeirDetails *self, WeirRowModel *model)
{
  g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}
