#include "config.h"

#include "weir-text-dialog.h"

#include "weir-compat.h"
#include "weir-widgets.h"

typedef struct
{
  GtkWidget *alert;   /* (unowned) */
  GtkEditable *entry; /* (unowned) */
  GtkLabel *problem;  /* (unowned) */
  gboolean (*check) (const char *text, gpointer user_data, GError **error);
  gboolean may_be_empty;
  WeirTextFunc func;
  gpointer user_data; /* (owned) */
  GDestroyNotify destroy;
} Asking;

static void
asking_free (gpointer data, GClosure *closure)
{
  g_autofree Asking *asking = data;

  if (asking->destroy != NULL)
    asking->destroy (asking->user_data);
}

static char *
dup_text (const Asking *asking)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (asking->entry)));
}

static void
on_changed (Asking *asking)
{
  g_autofree char *text = dup_text (asking);
  g_autoptr (GError) error = NULL;
  gboolean valid = (text[0] != '\0' || asking->may_be_empty) &&
                   (asking->check == NULL || asking->check (text, asking->user_data, &error));

  weir_compat_alert_enable_response (asking->alert, "accept", valid);
  gtk_label_set_label (asking->problem, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (asking->problem), error != NULL);
}

static void
on_apply (Asking *asking)
{
  g_autofree char *text = dup_text (asking);

  asking->func (text, asking->user_data);
}

void
weir_text_dialog_present (GtkWidget *parent,
                          const WeirTextDialog *dialog,
                          WeirTextFunc func,
                          gpointer user_data,
                          GDestroyNotify destroy)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-text-dialog.ui");
  Asking *asking = g_new (Asking, 1);

  *asking = (Asking){
    .alert = weir_compat_confirmation_new (dialog->heading, dialog->body, dialog->button,
                                           gtk_builder_get_object (builder, "form")),
    .entry = GTK_EDITABLE (gtk_builder_get_object (builder, "entry")),
    .problem = GTK_LABEL (gtk_builder_get_object (builder, "problem")),
    .check = dialog->check,
    .may_be_empty = dialog->may_be_empty,
    .func = func,
    .user_data = user_data,
    .destroy = destroy,
  };
  weir_widget_set_accessible_name (asking->entry, dialog->label);
  g_object_set (asking->entry, "text", dialog->text, "placeholder-text", dialog->label, NULL);
  g_signal_connect_swapped (asking->entry, "notify::text", G_CALLBACK (on_changed), asking);
  g_signal_connect_data (asking->alert, "response::accept", G_CALLBACK (on_apply), asking,
                         asking_free, G_CONNECT_SWAPPED);
  on_changed (asking);
  weir_compat_dialog_present (asking->alert, parent);
  gtk_widget_grab_focus (GTK_WIDGET (asking->entry));
}
