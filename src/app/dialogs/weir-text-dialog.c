#include "config.h"

#include "weir-text-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"

typedef struct
{
  GtkWidget *alert; /* Not owned, nor are the next two. */
  GtkEditable *entry;
  GtkLabel *problem;
  gboolean (*check) (const char *text, gpointer user_data, GError **error);
  gboolean may_be_empty;
  WeirTextFunc func;
  gpointer user_data;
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

  weir_compat_alert_enable_response (asking->alert, "apply", valid);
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
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  Asking *asking = g_new (Asking, 1);

  *asking = (Asking){
    .alert = weir_compat_alert_new (dialog->heading, dialog->body),
    .entry = g_object_new (GTK_TYPE_ENTRY, "text", dialog->text, "placeholder-text", dialog->label,
                           "activates-default", TRUE, NULL),
    .problem = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "css-classes",
                             (const char *[]){ "error", NULL }, NULL),
    .check = dialog->check,
    .may_be_empty = dialog->may_be_empty,
    .func = func,
    .user_data = user_data,
    .destroy = destroy,
  };
  gtk_accessible_update_property (GTK_ACCESSIBLE (asking->entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  dialog->label, -1);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (asking->entry));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (asking->problem));

  weir_compat_alert_add_response (asking->alert, "cancel", _ ("_Cancel"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (asking->alert, "apply", dialog->button, ADW_RESPONSE_SUGGESTED);
  g_object_set (asking->alert, "extra-child", box, "default-response", "apply", "close-response",
                "cancel", NULL);
  g_signal_connect_swapped (asking->entry, "notify::text", G_CALLBACK (on_changed), asking);
  g_signal_connect_data (asking->alert, "response::apply", G_CALLBACK (on_apply), asking,
                         asking_free, G_CONNECT_SWAPPED);
  on_changed (asking);
  weir_compat_dialog_present (asking->alert, parent);
  gtk_widget_grab_focus (GTK_WIDGET (asking->entry));
}
