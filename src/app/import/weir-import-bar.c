#include "config.h"

#include "weir-import-bar.h"

#include <glib/gi18n-lib.h>

#include "weir-banner.h"
#include "weir-column-dialog.h"
#include "weir-error.h"
#include "weir-import-report-dialog.h"
#include "weir-sign-in-store.h"
#include "weir-undo.h"

/* The progress banner waits this long, because nobody could read it during a quicker import. */
#define QUIET_TIME (300 * G_TIME_SPAN_MILLISECOND)
#define MAX_DESCRIBED 4

struct _WeirImportBar
{
  GtkBox parent_instance;

  WeirBanner *progress_banner;  /* (unowned) */
  GtkProgressBar *progress_bar; /* (unowned) */
  WeirBanner *result_banner;    /* (unowned) */
  GtkWidget *details_button;    /* (unowned) */
  GtkWidget *undo_button;       /* (unowned) */

  /* Imports that overlap, such as files dropped together, form one round and get one report. */
  WeirWorkspace *workspace;  /* (owned) (nullable) */
  GCancellable *cancellable; /* (owned) */
  guint n_running;
  gboolean had_rows;
  gint64 round_started;
  GPtrArray *round; /* (owned) Each WeirImportJob of this round that has run. */
  /* The round that the result banner describes. */
  GPtrArray *shown_round; /* (owned) (nullable) */
};

typedef struct
{
  WeirImportBar *bar; /* (owned) */
  WeirImportJob *job; /* (owned) (nullable) The job is handed on when it starts. */
} Call;

G_DEFINE_FINAL_TYPE (WeirImportBar, weir_import_bar, GTK_TYPE_BOX)

static GPtrArray *
new_round (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) weir_import_job_free);
}

static WeirImportReport *
add_up (GPtrArray *round)
{
  WeirImportReport *sum = weir_import_report_new ();

  for (guint i = 0; i < round->len; i++)
    {
      const WeirImportReport *report = ((WeirImportJob *) g_ptr_array_index (round, i))->report;

      sum->added += report->added;
      sum->sources += report->sources;
      sum->renewed += report->renewed;
      sum->unfetchable += report->unfetchable;
      sum->unchecked += report->unchecked;
      sum->warnings += report->warnings;
      sum->repeats += report->repeats;
      sum->skipped += report->skipped;
      sum->refused += report->refused;
      sum->wants_base |= report->wants_base;
      g_array_append_vals (sum->rows, report->rows->data, report->rows->len);
      if (sum->error == NULL && report->error != NULL)
        sum->error = g_error_copy (report->error);
    }
  return sum;
}

static char *
describe (const WeirImportReport *sum)
{
  g_autofree char *counts = weir_import_report_describe (sum);

  if (g_error_matches (sum->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    /* Translators: %s is like "9,998 added". */
    return g_strdup_printf (_ ("Reading was cancelled: %s"), counts);
  if (sum->error != NULL)
    return g_strjoin ("\n", sum->error->message, sum->added > 0 ? counts : NULL, NULL);
  if (sum->added + sum->repeats == 0 && sum->wants_base)
    return g_strdup (_ ("The links are relative. Give their address under Details."));
  if (sum->added + sum->sources + sum->renewed + sum->repeats + sum->refused == 0)
    return g_strdup (_ ("No URLs were found. Each must start with http:// or https://."));
  return g_steal_pointer (&counts);
}

/* Adds a line to @message for each imported file that holds more than bare URLs, and sets
 * @any if there is such a file. */
static void
add_contents (GString *message, GPtrArray *round, gboolean *any)
{
  for (guint i = MIN (round->len, MAX_DESCRIBED); i-- > 0;)
    {
      const WeirImportJob *job = round->pdata[i];
      const WeirImportReport *report = job->report;
      g_autofree char *contents =
          report->error == NULL ? weir_import_report_describe_contents (report) : NULL;

      if (contents != NULL)
        g_string_prepend (g_string_prepend_c (message, '\n'), contents);
      if (job->taken != NULL)
        g_string_append_printf (message, "\n%s", job->taken);
      *any |= contents != NULL || job->taken != NULL;
    }
}

static void
dismiss (WeirImportBar *self)
{
  weir_banner_set_message (self->result_banner, NULL);
  g_clear_pointer (&self->shown_round, g_ptr_array_unref);
}

/* A result without remarks is shown as a toast. Any other result stays in a banner until it is
 * dismissed. */
static void
end_round (WeirImportBar *self)
{
  g_autoptr (GPtrArray) round = g_steal_pointer (&self->round);
  g_autoptr (WeirImportReport) sum = add_up (round);
  g_autofree char *counts = describe (sum);
  g_autoptr (GString) message = g_string_new (counts);
  gboolean stays = sum->error != NULL || weir_import_report_count_notes (sum) > 0;

  add_contents (message, round, &stays);
  self->round = new_round ();
  weir_banner_set_message (self->progress_banner, NULL);
  /* A bar that has pulsed keeps the frame clock running, even while hidden. */
  gtk_progress_bar_set_fraction (self->progress_bar, 0);
  if (round->len == 0)
    return;
  dismiss (self);
  if (!stays && sum->added > 0)
    {
      weir_undo_note_added_rows (self->workspace, sum->rows, counts);
      return;
    }
  /* The rows of a source that starts at once speak for themselves. */
  if (!stays && sum->sources > 0 && ((WeirImportJob *) round->pdata[0])->import->starts)
    return;
  if (!stays && sum->renewed + sum->sources > 0)
    {
      weir_workspace_notify (self->workspace, counts);
      return;
    }
  self->shown_round = g_steal_pointer (&round);
  gtk_widget_set_visible (self->details_button, sum->error != NULL ||
                                                    weir_import_report_count_notes (sum) > 0 ||
                                                    sum->added == 0);
  gtk_widget_set_visible (self->undo_button, sum->added > 0);
  weir_banner_set_message (self->result_banner, message->str);
}

static void
import_again (GtkWidget *self, const WeirImport *import)
{
  weir_import_bar_import (WEIR_IMPORT_BAR (self), import);
}

static void
measure_if_alone (WeirEngine *engine, gpointer workspace)
{
  const WeirProgress *progress = weir_workspace_get_progress (workspace);

  if (progress->state == WEIR_RUN_IDLE && progress->waiting == 1 && progress->interrupted == 0)
    weir_engine_start_for (engine, WEIR_PURPOSE_MEASURE);
}

/* A folder's rows are not offered for undoing, because the list goes on following the folder. */
static void
tell_of_folder (WeirImportBar *self, const WeirImportReport *report)
{
  g_autofree char *message =
      g_strdup_printf (ngettext ("%'u file added from the folder’s record",
                                 "%'u files added from the folder’s record", report->added),
                       report->added);

  if (report->error == NULL)
    weir_workspace_notify (self->workspace,
                           report->added > 0 ? message : _ ("This list follows the folder"));
  else if (!g_error_matches (report->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    weir_workspace_report_problem (self->workspace, report->error->message);
}

static void
on_imported (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autofree Call *call = user_data;
  g_autoptr (WeirImportBar) self = call->bar;
  g_autoptr (WeirImportJob) job = call->job;
  gboolean is_single;

  job->report = weir_engine_import_finish (WEIR_ENGINE (engine), result);
  if (self->workspace == NULL)
    return;
  job->taken = weir_sign_in_store_add_imported (job->report, GTK_WIDGET (self));
  is_single = job->import->is_typed && job->report->added == 1 && job->report->n_sized == 0;
  if (job->import->from_folder)
    tell_of_folder (self, job->report);
  else if (g_error_matches (job->report->error, WEIR_ERROR, WEIR_ERROR_COLUMN))
    weir_column_dialog_present (GTK_WIDGET (self), g_steal_pointer (&job), import_again);
  else
    g_ptr_array_add (self->round, g_steal_pointer (&job));
  if (--self->n_running == 0)
    end_round (self);
  if (is_single)
    weir_workspace_request (self->workspace, measure_if_alone, self->workspace, NULL);
}

static void
run_job (WeirEngine *engine, gpointer data)
{
  Call *request = data;
  WeirImportBar *self = request->bar;
  Call call = { g_object_ref (self), g_steal_pointer (&request->job) };

  if (self->n_running++ == 0)
    self->round_started = g_get_monotonic_time ();
  weir_engine_import_async (engine, call.job->import, self->cancellable, on_imported,
                            g_memdup2 (&call, sizeof call));
}

static void
request_free (gpointer data)
{
  g_autofree Call *request = data;

  g_object_unref (request->bar);
  g_clear_pointer (&request->job, weir_import_job_free);
}

/* Undoing the import after a run would also discard the results of its rows. After that run, the
 * result still matters only if something was left out. */
static void
on_finished (WeirImportBar *self, const WeirSummary *summary)
{
  g_autoptr (WeirImportReport) sum = self->shown_round != NULL ? add_up (self->shown_round) : NULL;

  if (sum == NULL || !weir_purpose_saves (summary->purpose))
    return;
  gtk_widget_set_visible (self->undo_button, FALSE);
  if (sum->error == NULL && sum->refused == 0 &&
      weir_import_report_count_notes (sum) == sum->repeats)
    dismiss (self);
}

static void
on_progress (WeirImportBar *self, const WeirProgress *progress)
{
  g_autofree char *message = NULL;

  /* The result banner is dismissed when the rows that it describes are gone. */
  if (progress->total == 0 && self->had_rows)
    dismiss (self);
  self->had_rows = progress->total > 0;

  if (self->n_running == 0 || g_get_monotonic_time () - self->round_started < QUIET_TIME)
    return;
  message = g_strdup_printf (
      ngettext ("Reading the list: %'u URL", "Reading the list: %'u URLs", progress->imported),
      progress->imported);
  weir_banner_set_message (self->progress_banner, message);
  if (progress->import_fraction < 0)
    gtk_progress_bar_pulse (self->progress_bar);
  else
    gtk_progress_bar_set_fraction (self->progress_bar, progress->import_fraction);
}

static void
cancel (WeirImportBar *self)
{
  g_autoptr (GCancellable) cancellable = self->cancellable;

  self->cancellable = g_cancellable_new ();
  g_cancellable_cancel (cancellable);
}

/* A button that is pressed by key acts a moment later, when its banner may be gone. */
static void
undo (WeirImportBar *self)
{
  g_autoptr (WeirImportReport) sum = self->shown_round != NULL ? add_up (self->shown_round) : NULL;

  if (sum != NULL && self->workspace != NULL)
    weir_workspace_discard_rows (self->workspace, sum->rows);
  dismiss (self);
}

static void
show_details (WeirImportBar *self)
{
  if (self->shown_round != NULL)
    weir_import_report_dialog_present (GTK_WIDGET (self), self->shown_round, import_again);
}

static void
detach (WeirImportBar *self)
{
  g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_object (&self->workspace);
}

static void
weir_import_bar_finalize (GObject *object)
{
  WeirImportBar *self = WEIR_IMPORT_BAR (object);

  g_clear_object (&self->workspace);
  g_object_unref (self->cancellable);
  g_ptr_array_unref (self->round);
  g_clear_pointer (&self->shown_round, g_ptr_array_unref);
  G_OBJECT_CLASS (weir_import_bar_parent_class)->finalize (object);
}

static void
weir_import_bar_class_init (WeirImportBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_import_bar_finalize;
  g_type_ensure (WEIR_TYPE_BANNER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-import-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirImportBar, progress_banner);
  gtk_widget_class_bind_template_child (widget_class, WeirImportBar, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirImportBar, result_banner);
  gtk_widget_class_bind_template_child (widget_class, WeirImportBar, details_button);
  gtk_widget_class_bind_template_child (widget_class, WeirImportBar, undo_button);
  gtk_widget_class_bind_template_callback (widget_class, cancel);
  gtk_widget_class_bind_template_callback (widget_class, dismiss);
  gtk_widget_class_bind_template_callback (widget_class, show_details);
  gtk_widget_class_bind_template_callback (widget_class, undo);
}

static void
weir_import_bar_init (WeirImportBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
  self->round = new_round ();
}

void
weir_import_bar_attach (WeirImportBar *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (detach), self, G_CONNECT_SWAPPED);
}

void
weir_import_bar_import (WeirImportBar *self, const WeirImport *import)
{
  Call request = { g_object_ref (self), weir_import_job_new (import) };

  /* Removed rows that could still be restored would make the same URLs count as repeats. */
  weir_workspace_settle (self->workspace);
  weir_workspace_request (self->workspace, run_job, g_memdup2 (&request, sizeof request),
                          request_free);
}

void
weir_import_bar_set_narrow (WeirImportBar *self, gboolean narrow)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->result_banner),
                                  narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
}
