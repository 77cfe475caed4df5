#include "config.h"

#include "weir-import-report-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-text.h"
#include "weir-url.h"

struct _WeirImportReportDialog
{
  GtkBox parent_instance;

  GtkTextBuffer *buffer;   /* (unowned) */
  GtkWidget *base_box;     /* (unowned) */
  GtkEditable *base_entry; /* (unowned) */
  GtkWidget *again_button; /* (unowned) */

  GtkWidget *dialog; /* (unowned) The dialog owns this widget. */
  GtkWidget *parent; /* (owned) */
  GPtrArray *jobs;   /* (owned) */
  WeirImportFunc func;
};

G_DEFINE_FINAL_TYPE (WeirImportReportDialog, weir_import_report_dialog, GTK_TYPE_BOX)

static void
append_line (WeirImportReportDialog *self, const char *text, const char *tag)
{
  g_autofree char *printable = weir_text_printable (text);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, printable, -1, tag, NULL);
  gtk_text_buffer_insert (self->buffer, &end, "\n", 1);
}

static void
append_note (WeirImportReportDialog *self, const WeirNote *note)
{
  g_autofree char *line = weir_text_count (note->line);
  /* Translators: a line's number, and why that line of a list was left out. */
  g_autofree char *text = g_strdup_printf (_ ("Line %s: %s"), line, note->reason);

  append_line (self, note->line > 0 ? text : note->reason, "note");
  append_line (self, note->excerpt, "excerpt");
}

static void
append_job (WeirImportReportDialog *self, const WeirImportJob *job)
{
  const WeirImportReport *report = job->report;
  guint unlisted = weir_import_report_count_notes (report) - report->notes->len;
  g_autofree char *title = weir_import_job_dup_title (job);
  g_autofree char *counts = weir_import_report_describe (report);
  g_autofree char *rest =
      g_strdup_printf (ngettext ("And %'u more", "And %'u more", unlisted), unlisted);

  append_line (self, title, "title");
  append_line (self, counts, NULL);
  if (report->error != NULL)
    append_line (self, report->error->message, "note");
  for (guint i = 0; i < report->notes->len; i++)
    append_note (self, &g_array_index (report->notes, WeirNote, i));
  if (unlisted > 0)
    append_line (self, rest, "note");
  if (report->skipped > 0 && job->import->urls == NULL)
    gtk_widget_set_visible (self->base_box, TRUE);
}

static void
on_base_changed (WeirImportReportDialog *self)
{
  g_autoptr (WeirUrl) url = weir_url_parse (gtk_editable_get_text (self->base_entry), NULL);

  gtk_widget_set_sensitive (self->again_button, url != NULL);
}

static void
read_again (WeirImportReportDialog *self)
{
  if (!gtk_widget_get_sensitive (self->again_button))
    return;
  for (guint i = 0; i < self->jobs->len; i++)
    {
      const WeirImportJob *job = g_ptr_array_index (self->jobs, i);
      WeirImport import = *job->import;

      import.base = gtk_editable_get_text (self->base_entry);
      if (job->report->skipped > 0)
        self->func (self->parent, &import);
    }
  weir_compat_dialog_close (self->dialog);
}

static void
weir_import_report_dialog_finalize (GObject *object)
{
  WeirImportReportDialog *self = WEIR_IMPORT_REPORT_DIALOG (object);

  g_object_unref (self->parent);
  g_ptr_array_unref (self->jobs);
  G_OBJECT_CLASS (weir_import_report_dialog_parent_class)->finalize (object);
}

static void
weir_import_report_dialog_class_init (WeirImportReportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_import_report_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-import-report-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirImportReportDialog, buffer);
  gtk_widget_class_bind_template_child (widget_class, WeirImportReportDialog, base_box);
  gtk_widget_class_bind_template_child (widget_class, WeirImportReportDialog, base_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirImportReportDialog, again_button);
  gtk_widget_class_bind_template_callback (widget_class, on_base_changed);
  gtk_widget_class_bind_template_callback (widget_class, read_again);
}

static void
weir_import_report_dialog_init (WeirImportReportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_import_report_dialog_present (GtkWidget *parent, GPtrArray *jobs, WeirImportFunc func)
{
  WeirImportReportDialog *self = g_object_new (WEIR_TYPE_IMPORT_REPORT_DIALOG, NULL);
  GtkTextIter start;

  self->parent = g_object_ref (parent);
  self->jobs = g_ptr_array_ref (jobs);
  self->func = func;
  for (guint i = 0; i < jobs->len; i++)
    append_job (self, g_ptr_array_index (jobs, i));
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  gtk_text_buffer_place_cursor (self->buffer, &start);
  self->dialog = weir_compat_dialog_new (_ ("What Was Read"), NULL, GTK_WIDGET (self), 600, 480);
  weir_compat_dialog_present (self->dialog, parent);
}
