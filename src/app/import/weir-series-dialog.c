#include "config.h"

#include "weir-series-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-engine.h"
#include "weir-url.h"

#define WEIR_TYPE_SERIES_FORM (weir_series_form_get_type ())
G_DECLARE_FINAL_TYPE (WeirSeriesForm, weir_series_form, WEIR, SERIES_FORM, AdwPreferencesPage)

/* The form is only the content of the dialog, because the dialog's own type depends on the
 * version of libadwaita. */
struct _WeirSeriesForm
{
  AdwPreferencesPage parent_instance;

  GtkWidget *header;                  /* (unowned) */
  GtkWidget *add_button;              /* (unowned) */
  GtkEditable *pattern_entry;         /* (unowned) */
  AdwPreferencesGroup *preview_group; /* (unowned) */
  GtkLabel *preview_label;            /* (unowned) */
  GtkLabel *error_label;              /* (unowned) */

  GtkWidget *dialog; /* (unowned) */
  GtkWidget *parent; /* (unowned) */
  WeirImportFunc func;
};

G_DEFINE_FINAL_TYPE (WeirSeriesForm, weir_series_form, ADW_TYPE_PREFERENCES_PAGE)

static char *
dup_pattern (WeirSeriesForm *self)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (self->pattern_entry)));
}

/* Returns the first URLs and the last one, each on its own line. Returns NULL if Weir could not
 * fetch such URLs. */
static char *
dup_preview (const char *pattern, guint *count, GError **error)
{
  g_auto (GStrv) urls = weir_engine_preview_series (pattern, count, error);
  g_autoptr (GString) text = g_string_new (NULL);

  if (urls == NULL)
    return NULL;
  for (guint i = 0; urls[i] != NULL; i++)
    {
      g_autoptr (WeirUrl) url = weir_url_parse (urls[i], error);
      g_autofree char *shown = weir_url_redact (urls[i]);

      if (url == NULL)
        return NULL;
      if (urls[i + 1] == NULL && i + 1 < *count)
        g_string_append (text, "\n…");
      g_string_append_printf (text, i > 0 ? "\n%s" : "%s", shown);
    }
  return g_strdup (text->str);
}

static void
on_changed (WeirSeriesForm *self)
{
  g_autofree char *pattern = dup_pattern (self);
  g_autoptr (GError) error = NULL;
  guint count = 0;
  g_autofree char *preview = *pattern != '\0' ? dup_preview (pattern, &count, &error) : NULL;
  g_autofree char *title = g_strdup_printf (ngettext ("%'u URL", "%'u URLs", count), count);

  adw_preferences_group_set_title (self->preview_group,
                                   error != NULL ? _ ("Not a Series Yet") : title);
  gtk_widget_set_visible (GTK_WIDGET (self->preview_group), *pattern != '\0');
  gtk_label_set_text (self->preview_label, preview != NULL ? preview : "");
  gtk_label_set_text (self->error_label, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->preview_label), error == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), error != NULL);
  gtk_widget_set_sensitive (self->add_button, preview != NULL);
}

static void
on_cancel (WeirSeriesForm *self)
{
  weir_compat_dialog_close (self->dialog);
}

static void
on_add (WeirSeriesForm *self)
{
  g_autofree char *pattern = dup_pattern (self);

  if (!gtk_widget_get_sensitive (self->add_button))
    return;
  /* The dialog takes a moment to go, and a second Enter must not add the series again. */
  gtk_widget_set_sensitive (self->add_button, FALSE);
  self->func (self->parent,
              &(WeirImport){ .urls = (const char *[]){ pattern, NULL }, .glob = TRUE });
  weir_compat_dialog_close (self->dialog);
}

static void
weir_series_form_class_init (WeirSeriesFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-series-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, header);
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, add_button);
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, pattern_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, preview_group);
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, preview_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSeriesForm, error_label);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
  gtk_widget_class_bind_template_callback (widget_class, on_add);
}

static void
weir_series_form_init (WeirSeriesForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  on_changed (self);
}

void
weir_series_dialog_present (GtkWidget *parent, WeirImportFunc func)
{
  WeirSeriesForm *self = g_object_new (WEIR_TYPE_SERIES_FORM, NULL);

  self->parent = parent;
  self->func = func;
  self->dialog =
      weir_compat_dialog_new (_ ("Add Series"), self->header, GTK_WIDGET (self), 600, 380);
  weir_compat_dialog_present (self->dialog, parent);
  gtk_widget_grab_focus (GTK_WIDGET (self->pattern_entry));
}
