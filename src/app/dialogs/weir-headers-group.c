#include "config.h"

#include "weir-headers-group.h"

#include <glib/gi18n-lib.h>

struct _WeirHeadersGroup
{
  AdwPreferencesGroup parent_instance;

  GtkWidget *add_row;
  GtkLabel *error_label;

  WeirSettings *settings; /* Owned. */
  GPtrArray *rows;        /* Borrowed: one for each header, in order. */
};

G_DEFINE_FINAL_TYPE (WeirHeadersGroup, weir_headers_group, ADW_TYPE_PREFERENCES_GROUP)

static void
clear_error (WeirHeadersGroup *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), FALSE);
}

static gboolean
check_headers (WeirHeadersGroup *self, const char *const *headers)
{
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; headers[i] != NULL && error == NULL; i++)
    if (!weir_options_check_header_at (headers, i, &error))
      gtk_label_set_text (self->error_label, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), error != NULL);
  return error == NULL;
}

/* Puts @header in place of @row's. A NULL @row adds one, and a NULL @header removes one. */
static gboolean
replace_header (WeirHeadersGroup *self, GtkWidget *row, const char *header)
{
  const char *const *old = weir_settings_get_headers (self->settings);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) headers = NULL;
  guint position = self->rows->len;

  g_ptr_array_find (self->rows, row, &position);
  for (guint i = 0; i <= self->rows->len; i++)
    {
      const char *kept = i == position ? header : old[i];

      if (kept != NULL)
        g_strv_builder_add (builder, kept);
    }
  headers = g_strv_builder_end (builder);
  if (header != NULL && !check_headers (self, (const char *const *) headers))
    return FALSE;
  if (header == NULL)
    adw_preferences_group_remove (ADW_PREFERENCES_GROUP (self),
                                  g_ptr_array_steal_index (self->rows, position));
  weir_settings_set_headers (self->settings, (const char *const *) headers);
  return TRUE;
}

static void
on_add (WeirHeadersGroup *self)
{
  GtkEditable *entry = GTK_EDITABLE (self->add_row);
  g_autofree char *header = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*header != '\0' && replace_header (self, NULL, header))
    gtk_editable_set_text (entry, "");
}

static void
on_edited (WeirHeadersGroup *self, GtkWidget *row)
{
  g_autofree char *header =
      g_strdup_printf ("%s: %s", adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                       gtk_editable_get_text (GTK_EDITABLE (row)));

  replace_header (self, row, g_strstrip (header));
}

static void
on_remove (WeirHeadersGroup *self, GtkWidget *button)
{
  gtk_widget_grab_focus (self->add_row);
  replace_header (self, gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW), NULL);
}

static GtkWidget *
header_row_new (WeirHeadersGroup *self, const char *header)
{
  g_auto (GStrv) parts = g_strsplit (header, ":", 2);
  /* Translators: %s is the name of a header, such as "Authorization". */
  g_autofree char *label = g_strdup_printf (_ ("Remove %s"), parts[0]);
  GtkWidget *row = g_object_new (ADW_TYPE_PASSWORD_ENTRY_ROW, "use-markup", FALSE, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", label, NULL);

  g_object_set (row, "title", parts[0], "text", g_strchug (parts[1]), "show-apply-button", TRUE,
                NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (row), button);
  g_signal_connect_swapped (row, "apply", G_CALLBACK (on_edited), self);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_remove), self);
  return row;
}

/* Headers are added here, or arrive from the keyring while there are none. */
static void
add_missing_rows (WeirHeadersGroup *self)
{
  const char *const *headers = weir_settings_get_headers (self->settings);

  while (self->rows->len < g_strv_length ((GStrv) headers))
    {
      GtkWidget *row = header_row_new (self, headers[self->rows->len]);

      g_ptr_array_add (self->rows, row);
      adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), row);
    }
}

static void
weir_headers_group_finalize (GObject *object)
{
  WeirHeadersGroup *self = WEIR_HEADERS_GROUP (object);

  g_clear_object (&self->settings);
  g_ptr_array_unref (self->rows);
  G_OBJECT_CLASS (weir_headers_group_parent_class)->finalize (object);
}

static void
weir_headers_group_class_init (WeirHeadersGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_headers_group_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-headers-group.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirHeadersGroup, add_row);
  gtk_widget_class_bind_template_child (widget_class, WeirHeadersGroup, error_label);
  gtk_widget_class_bind_template_callback (widget_class, on_add);
  gtk_widget_class_bind_template_callback (widget_class, clear_error);
}

static void
weir_headers_group_init (WeirHeadersGroup *self)
{
  self->rows = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_headers_group_bind (WeirHeadersGroup *self, WeirSettings *settings)
{
  self->settings = g_object_ref (settings);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (add_missing_rows), self,
                           G_CONNECT_SWAPPED);
  add_missing_rows (self);
}
