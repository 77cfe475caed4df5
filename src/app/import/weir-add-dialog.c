#include "config.h"

#include "weir-add-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"

/* A longer paste is added to the list without being shown, because a text view takes seconds to
 * lay out one very long line. */
#define MAX_PASTE_BYTES 16384

struct _WeirAddDialog
{
  AdwBin parent_instance;

  GtkWidget *header;      /* (unowned) */
  GtkWidget *add_button;  /* (unowned) */
  GtkWidget *text_view;   /* (unowned) */
  GtkWidget *placeholder; /* (unowned) */
  GtkTextBuffer *buffer;  /* (unowned) */

  GtkWidget *window; /* (unowned) */
  GtkWidget *dialog; /* (unowned) The dialog owns this widget. */
  guint close_source;
};

G_DEFINE_FINAL_TYPE (WeirAddDialog, weir_add_dialog, ADW_TYPE_BIN)

static void
close_dialog (WeirAddDialog *self)
{
  weir_compat_dialog_close (self->dialog);
}

static void
close_when_idle (gpointer data)
{
  WeirAddDialog *self = data;

  self->close_source = 0;
  close_dialog (self);
}

/* Adds what was typed, with @length bytes of @pasted at @place. */
static void
submit (WeirAddDialog *self, const GtkTextIter *place, const char *pasted, int length)
{
  g_autofree char *typed = NULL;
  g_autoptr (GString) text = NULL;

  if (self->close_source != 0)
    return;
  g_object_get (self->buffer, "text", &typed, NULL);
  text = g_string_new (typed);
  if (place != NULL)
    g_string_insert_len (text,
                         g_utf8_offset_to_pointer (typed, gtk_text_iter_get_offset (place)) - typed,
                         pasted, length);
  gtk_widget_activate_action (self->window, "window.take-text", "s", text->str);
  self->close_source = g_idle_add_once (close_when_idle, self);
}

static void
on_add_clicked (WeirAddDialog *self)
{
  submit (self, NULL, NULL, 0);
}

static void
on_insert_text (WeirAddDialog *self, GtkTextIter *place, const char *text, int length)
{
  if (length <= MAX_PASTE_BYTES)
    return;
  g_signal_stop_emission_by_name (self->buffer, "insert-text");
  submit (self, place, text, length);
}

static void
on_text_changed (WeirAddDialog *self)
{
  gboolean is_empty = gtk_text_buffer_get_char_count (self->buffer) == 0;

  gtk_widget_set_visible (self->placeholder, is_empty);
  gtk_widget_set_sensitive (self->add_button, !is_empty);
}

static void
add_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (gtk_widget_get_sensitive (WEIR_ADD_DIALOG (widget)->add_button))
    on_add_clicked (WEIR_ADD_DIALOG (widget));
}

static void
weir_add_dialog_dispose (GObject *object)
{
  g_clear_handle_id (&WEIR_ADD_DIALOG (object)->close_source, g_source_remove);
  G_OBJECT_CLASS (weir_add_dialog_parent_class)->dispose (object);
}

static void
weir_add_dialog_class_init (WeirAddDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_add_dialog_dispose;
  gtk_widget_class_install_action (widget_class, "urls.add", NULL, add_action);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-add-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirAddDialog, header);
  gtk_widget_class_bind_template_child (widget_class, WeirAddDialog, add_button);
  gtk_widget_class_bind_template_child (widget_class, WeirAddDialog, text_view);
  gtk_widget_class_bind_template_child (widget_class, WeirAddDialog, placeholder);
  gtk_widget_class_bind_template_child (widget_class, WeirAddDialog, buffer);
  gtk_widget_class_bind_template_callback (widget_class, close_dialog);
  gtk_widget_class_bind_template_callback (widget_class, on_add_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_insert_text);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
}

static void
weir_add_dialog_init (WeirAddDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* URLs read from left to right in every language. */
  gtk_widget_set_direction (self->text_view, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (self->placeholder, GTK_TEXT_DIR_LTR);
}

void
weir_add_dialog_present (GtkWidget *window)
{
  WeirAddDialog *self = g_object_new (WEIR_TYPE_ADD_DIALOG, NULL);

  self->window = window;
  self->dialog = weir_compat_dialog_new (_ ("Add URLs"), self->header, GTK_WIDGET (self), 560, 360);
  g_object_set (self->dialog, "focus-widget", self->text_view, NULL);
  weir_compat_dialog_present (self->dialog, window);
}
