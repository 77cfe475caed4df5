#include "config.h"

#include "weir-headers-group.h"

#include <glib/gi18n-lib.h>

#include "weir-header.h"
#include "weir-text-dialog.h"
#include "weir-widgets.h"

struct _WeirHeadersGroup
{
  AdwPreferencesGroup parent_instance;

  GtkEditable *hosts_row; /* (unowned) */
  GtkWidget *add_row;     /* (unowned) */
  GtkLabel *error_label;  /* (unowned) */

  WeirSettings *settings; /* (owned) */
  /* The array has an unowned row for each header, in order. */
  GPtrArray *rows; /* (owned) */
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
    if (!weir_header_check_at (headers, i, &error))
      gtk_label_set_text (self->error_label, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), error != NULL);
  return error == NULL;
}

/* Replaces the header of @row with @header. A NULL @row adds @header, and a NULL @header removes
 * the row. */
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
  g_autofree char *line = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  g_autofree char *header = weir_header_new (gtk_editable_get_text (self->hosts_row), line);

  if (*line == '\0' || !replace_header (self, NULL, header))
    return;
  gtk_editable_set_text (entry, "");
  gtk_editable_set_text (self->hosts_row, "");
}

static const char *
get_header (WeirHeadersGroup *self, GtkWidget *row)
{
  guint position = 0;

  g_ptr_array_find (self->rows, row, &position);
  return weir_settings_get_headers (self->settings)[position];
}

static char *
dup_hosts (const char *header)
{
  g_auto (GStrv) hosts = weir_header_dup_hosts (header);

  return g_strjoinv (", ", hosts);
}

static void
set_title (GtkWidget *row, const char *header)
{
  g_autofree char *name = weir_header_dup_name (header);
  g_autofree char *hosts = dup_hosts (header);
  /* Translators: the name of a header, such as "Authorization", and host names. */
  g_autofree char *title = g_strdup_printf (_ ("%s, for %s"), name, hosts);
  gboolean is_unbound = weir_headers_find_unbound ((const char *[]){ header, NULL }) != NULL;

  if (!weir_header_names_hosts (header))
    {
      g_free (title);
      title = g_strdup_printf (is_unbound ? _ ("%s, for the list’s one site")
                                          : _ ("%s, for every host in the list"),
                               name);
    }

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
}

static void
on_hosts_chosen (const char *hosts, gpointer row)
{
  WeirHeadersGroup *self =
      WEIR_HEADERS_GROUP (gtk_widget_get_ancestor (row, WEIR_TYPE_HEADERS_GROUP));
  g_autofree char *header = weir_header_new (hosts, weir_header_get_line (get_header (self, row)));

  if (replace_header (self, row, header))
    set_title (row, header);
}

static void
on_choose_hosts (WeirHeadersGroup *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW);
  g_autofree char *hosts = dup_hosts (get_header (self, row));
  WeirTextDialog dialog = {
    .heading = _ ("Hosts"),
    .body = _ ("The header goes only to these. Type * for every host in the list."),
    .label = _ ("Hosts"),
    .text = hosts,
    .button = _ ("_Set"),
    .may_be_empty = TRUE
  };

  weir_text_dialog_present (button, &dialog, on_hosts_chosen, g_object_ref (row), g_object_unref);
}

static void
on_edited (WeirHeadersGroup *self, GtkWidget *row)
{
  g_autofree char *name = weir_header_dup_name (get_header (self, row));
  g_autofree char *hosts = dup_hosts (get_header (self, row));
  g_autofree char *line =
      g_strdup_printf ("%s: %s", name, gtk_editable_get_text (GTK_EDITABLE (row)));
  g_autofree char *header = weir_header_new (hosts, g_strstrip (line));

  replace_header (self, row, header);
}

static void
on_remove (WeirHeadersGroup *self, GtkWidget *button)
{
  gtk_widget_grab_focus (self->add_row);
  replace_header (self, gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW), NULL);
}

static void
add_button (WeirHeadersGroup *self, GtkWidget *row, GtkWidget *button, GCallback on_clicked)
{
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (row), button);
  g_signal_connect_swapped (button, "clicked", on_clicked, self);
}

static GtkWidget *
header_row_new (WeirHeadersGroup *self, const char *header)
{
  g_auto (GStrv) parts = g_strsplit (weir_header_get_line (header), ":", 2);
  /* Translators: %s is the name of a header, such as "Authorization". */
  g_autofree char *remove = g_strdup_printf (_ ("Remove %s"), parts[0]);
  /* Translators: %s is the name of a header, such as "Authorization". */
  g_autofree char *choose = g_strdup_printf (_ ("Choose Hosts for %s"), parts[0]);
  GtkWidget *row = g_object_new (ADW_TYPE_PASSWORD_ENTRY_ROW, "use-markup", FALSE, NULL);

  set_title (row, header);
  g_object_set (row, "text", g_strchug (parts[1]), "show-apply-button", TRUE, NULL);
  add_button (self, row, weir_icon_button_new ("network-server-symbolic", choose),
              G_CALLBACK (on_choose_hosts));
  add_button (self, row, weir_icon_button_new ("user-trash-symbolic", remove),
              G_CALLBACK (on_remove));
  g_signal_connect_swapped (row, "apply", G_CALLBACK (on_edited), self);
  return row;
}

/* Adds a row for each new header. A header is new if the user has just added it, or if it has
 * just arrived from the keyring. */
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

  /* A title can change too, because a run gives hosts to a header that had none. */
  for (guint i = 0; i < self->rows->len && headers[i] != NULL; i++)
    set_title (self->rows->pdata[i], headers[i]);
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
  gtk_widget_class_bind_template_child (widget_class, WeirHeadersGroup, hosts_row);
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
  /* A header that is typed but not applied is still added when the dialog closes. */
  g_signal_connect (self, "unmap", G_CALLBACK (on_add), NULL);
}

void
weir_headers_group_bind (WeirHeadersGroup *self, WeirSettings *settings)
{
  self->settings = g_object_ref (settings);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (add_missing_rows), self,
                           G_CONNECT_SWAPPED);
  add_missing_rows (self);
}
