#include "config.h"

#include "weir-upkeep-bar.h"

#include <glib/gi18n-lib.h>

#include "weir-banner.h"
#include "weir-compat.h"
#include "weir-file-actions.h"
#include "weir-move-bar.h"
#include "weir-row-actions.h"
#include "weir-row-set.h"
#include "weir-standing.h"
#include "weir-update-dialog.h"
#include "weir-widgets.h"

struct _WeirUpkeepBar
{
  GtkBox parent_instance;

  WeirBanner *free_space;      /* (unowned) */
  WeirBanner *reading;         /* (unowned) */
  GtkProgressBar *reading_bar; /* (unowned) */
  WeirBanner *result;          /* (unowned) */
  GtkWidget *groups;           /* (unowned) */
  GtkButton *review_button;    /* (unowned) */
  GtkWidget *failures_button;  /* (unowned) */
  WeirBanner *gone;            /* (unowned) */
  WeirMoveBar *move_bar;       /* (unowned) */

  /* NULL once the workspace has closed. */
  WeirWorkspace *workspace;  /* (owned) (nullable) */
  GCancellable *cancellable; /* (owned) */
  /* These rows have gone, according to the update whose result is shown. */
  GtkBitset *gone_rows;       /* (owned) (nullable) */
  gboolean is_reviewing;      /* The engine has been asked what the dialog should show. */
  gboolean tells_of_failures; /* The result no longer applies once no row has failed. */
};

typedef struct
{
  WeirUpkeepBar *bar; /* (owned) */
  char *path;         /* (owned) (nullable) */
  GArray *rows;       /* (owned) (nullable) */
  /* The number of done rows in the list, or 0 if @rows includes them all. */
  guint n_done;
} Request;

G_DEFINE_FINAL_TYPE (WeirUpkeepBar, weir_upkeep_bar, GTK_TYPE_BOX)

static void
clear_request (gpointer data)
{
  Request *request = data;

  g_object_unref (request->bar);
  g_free (request->path);
  g_clear_pointer (&request->rows, g_array_unref);
}

static void
release_request (gpointer request)
{
  g_rc_box_release_full (request, clear_request);
}

/* The offer to trash gone files then comes into view. */
static void
dismiss_result (WeirUpkeepBar *self)
{
  self->tells_of_failures = FALSE;
  weir_banner_set_message (self->result, NULL);
}

static void
dismiss (WeirUpkeepBar *self)
{
  dismiss_result (self);
  weir_banner_set_message (self->gone, NULL);
  g_clear_pointer (&self->gone_rows, gtk_bitset_unref);
}

static void
show_result (WeirUpkeepBar *self, const char *message, gboolean has_groups, gboolean is_trouble)
{
  dismiss (self);
  gtk_widget_set_visible (self->groups, has_groups);
  gtk_widget_set_visible (GTK_WIDGET (self->review_button), FALSE);
  gtk_widget_set_visible (self->failures_button, FALSE);
  weir_widget_set_css_class (self->result, "trouble", is_trouble);
  weir_widget_set_css_class (self->gone, "trouble", is_trouble);
  weir_banner_set_message (self->result, message);
}

static char *
describe (const Request *request, const WeirFindings *findings)
{
  guint n_good = findings->audit.intact + findings->audit.unknown;
  guint n_bad = findings->audit.damaged + findings->audit.missing;
  g_autofree char *counts = weir_audit_describe (&findings->audit);

  if (n_good + n_bad == 0)
    return g_strdup (_ ("Nothing was checked, because the list has no saved files."));
  if (n_bad == 0 && request->path == NULL)
    return g_steal_pointer (&counts);
  if (n_bad == 0 && n_good < request->n_done)
    return g_strdup_printf (
        _ ("Checksums of %'u of %'u saved files exported. The filter or the search hides the rest."),
        n_good, request->n_done);
  if (n_bad == 0)
    return weir_file_actions_describe_export (n_good);
  return g_strdup_printf (request->path == NULL
                              ? _ ("%s. Press Start to mend them.")
                              : _ ("%s. Damaged and missing files are left out of the checksums."),
                          counts);
}

static void
on_done (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Request *request = user_data;
  WeirUpkeepBar *self = request->bar;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);
  g_autofree char *message = report->error != NULL ? g_strdup (report->error->message)
                                                   : describe (request, &report->findings);

  if (self->workspace != NULL && !g_error_matches (report->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_result (self, message, FALSE, FALSE);
  release_request (request);
}

static void
verify (WeirEngine *engine, gpointer data)
{
  Request *request = data;

  weir_engine_verify_async (engine, request->path, request->rows, request->bar->cancellable,
                            on_done, g_rc_box_acquire (request));
}

void
weir_upkeep_bar_verify (WeirUpkeepBar *self, const char *manifest)
{
  Request request;
  WeirRowModel *model;

  if (self->workspace == NULL)
    return;
  request = (Request){ .bar = g_object_ref (self), .path = g_strdup (manifest) };
  model = weir_workspace_get_model (self->workspace);

  if (manifest != NULL)
    {
      const GtkBitset *done = weir_row_model_get_rows (model, WEIR_FILTER_DONE);
      g_autoptr (GtkBitset) hidden = gtk_bitset_copy (done);

      gtk_bitset_subtract (hidden, weir_row_model_get_shown (model));
      request.rows = weir_row_set_to_spans (weir_row_model_get_shown (model));
      request.n_done = gtk_bitset_is_empty (hidden) ? 0 : gtk_bitset_get_size (done);
    }

  dismiss (self);
  weir_workspace_request (self->workspace, verify, g_rc_box_dup (sizeof request, &request),
                          release_request);
}

/* The offer shrinks as its rows leave the list, so it stays if a file cannot be moved. */
static void
offer_trash (WeirUpkeepBar *self, WeirRowModel *model)
{
  g_autofree char *message = NULL;
  guint count;

  if (self->gone_rows == NULL)
    return;
  gtk_bitset_intersect (self->gone_rows, weir_row_model_get_rows (model, WEIR_FILTER_DONE));
  count = gtk_bitset_get_size (self->gone_rows);
  message = g_strdup_printf (
      ngettext ("%'u file has gone from the server, and is still in the folder.",
                "%'u files have gone from the server, and are still in the folder.", count),
      count);
  weir_banner_set_message (self->gone, count > 0 ? message : NULL);
}

static void
on_gone_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirUpkeepBar) self = user_data;
  g_autoptr (GArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  /* The result may have been dismissed meanwhile. */
  if (rows == NULL || self->workspace == NULL || self->gone_rows == NULL)
    return;
  gtk_bitset_unref (self->gone_rows);
  self->gone_rows = weir_row_set_from_spans (rows);
  offer_trash (self, weir_workspace_get_model (self->workspace));
}

static void
find_gone (WeirEngine *engine, gpointer self)
{
  weir_engine_search_async (engine, "is:gone", NULL, on_gone_found, g_object_ref (self));
}

static void
trash_gone (WeirUpkeepBar *self)
{
  if (self->workspace != NULL && self->gone_rows != NULL)
    weir_row_actions_change (self->workspace, WEIR_ROWS_TRASH_GONE, self->gone_rows);
}

/* The result's counts are out of date once the user has agreed. */
static void
on_agreed (GtkWidget *self)
{
  dismiss_result (WEIR_UPKEEP_BAR (self));
}

static void
on_previewed (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirUpkeepBar) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirUpdatePreview) preview =
      weir_engine_query_finish (WEIR_ENGINE (engine), result, &error);

  self->is_reviewing = FALSE;
  if (self->workspace == NULL)
    return;
  if (preview == NULL)
    weir_workspace_report_problem (self->workspace, error->message);
  else if (preview->sizes.files + preview->of[WEIR_FILE_OUTCOME_CONFLICT].count == 0)
    dismiss_result (self);
  else if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    weir_update_dialog_present (GTK_WIDGET (self), self->workspace, preview, on_agreed);
}

static void
preview_update (WeirEngine *engine, gpointer self)
{
  weir_engine_preview_update_async (engine, on_previewed, g_object_ref (self));
}

void
weir_upkeep_bar_review (WeirUpkeepBar *self)
{
  if (self->workspace == NULL || self->is_reviewing)
    return;
  self->is_reviewing = TRUE;
  weir_workspace_request (self->workspace, preview_update, g_object_ref (self), g_object_unref);
}

static void
show_check (WeirUpkeepBar *self, const WeirSummary *summary)
{
  g_autofree char *changes = weir_standing_describe_changes (&summary->findings.changes);
  /* Translators: %s is like "31 new, 5 changed, 2 gone, 1,088 unchanged". */
  g_autofree char *message = g_strdup_printf (_ ("Updates found: %s"), changes);

  if (!summary->has_findings)
    {
      show_result (self, _ ("The check stopped before it had come to every file."), FALSE, TRUE);
      return;
    }
  show_result (self, message, FALSE, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->review_button), TRUE);
  weir_upkeep_bar_review (self);
}

static char *
describe_update (const WeirSummary *summary)
{
  g_autofree char *changes = weir_standing_describe_changes (&summary->findings.changes);

  if (!summary->has_findings)
    return g_strdup (_ ("The update stopped before it had checked every file."));
  if (summary->is_complete)
    return g_steal_pointer (&changes);
  /* Translators: %s is like "31 new, 5 changed, 2 gone, 1,088 unchanged, 1 conflict". */
  return g_strdup_printf (_ ("The update is incomplete: %s"), changes);
}

static void
on_finished (WeirUpkeepBar *self, const WeirSummary *summary)
{
  gboolean has_failures = summary->failed > summary->conflicts;
  g_autofree char *message = NULL;

  /* After a download, the last result's advice has been taken or its counts are out of date. */
  if (summary->purpose == WEIR_PURPOSE_DOWNLOAD)
    dismiss (self);
  if (summary->purpose == WEIR_PURPOSE_COMPARE)
    show_check (self, summary);
  if (summary->purpose != WEIR_PURPOSE_UPDATE)
    return;
  message = describe_update (summary);
  /* A narrow window has room for only one button. */
  show_result (self, message, summary->has_findings && !has_failures, !summary->is_complete);
  gtk_widget_set_visible (self->failures_button, has_failures);
  self->tells_of_failures = summary->failed > 0;
  if (summary->has_findings && summary->findings.changes.of[WEIR_FILE_OUTCOME_GONE] > 0)
    {
      self->gone_rows = gtk_bitset_new_empty ();
      weir_workspace_request (self->workspace, find_gone, g_object_ref (self), g_object_unref);
    }
}

static void
on_progress (WeirUpkeepBar *self, const WeirProgress *progress)
{
  gboolean reads = progress->is_verifying;
  g_autofree char *read =
      reads ? g_strdup_printf (_ ("Files read: %'u"), progress->imported) : NULL;
  g_autofree char *sizes = weir_sizes_fit (&progress->sizes) || progress->waiting == 0
                               ? NULL
                               : weir_sizes_describe (&progress->sizes);

  /* A run changes the rows that the user was asked to review. */
  if (progress->state == WEIR_RUN_RUNNING &&
      gtk_widget_get_visible (GTK_WIDGET (self->review_button)))
    dismiss_result (self);
  if (self->tells_of_failures && progress->failed == 0)
    dismiss_result (self);
  weir_banner_set_message (self->free_space, sizes);
  weir_banner_set_message (self->reading, read);
  if (reads)
    gtk_progress_bar_set_fraction (self->reading_bar, MAX (progress->import_fraction, 0));
}

static void
cancel (WeirUpkeepBar *self)
{
  g_autoptr (GCancellable) cancellable = self->cancellable;

  self->cancellable = g_cancellable_new ();
  g_cancellable_cancel (cancellable);
}

static void
detach (WeirUpkeepBar *self)
{
  g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_object (&self->workspace);
}

static void
weir_upkeep_bar_finalize (GObject *object)
{
  WeirUpkeepBar *self = WEIR_UPKEEP_BAR (object);

  g_clear_object (&self->workspace);
  g_object_unref (self->cancellable);
  g_clear_pointer (&self->gone_rows, gtk_bitset_unref);
  G_OBJECT_CLASS (weir_upkeep_bar_parent_class)->finalize (object);
}

static void
weir_upkeep_bar_class_init (WeirUpkeepBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_upkeep_bar_finalize;
  g_type_ensure (WEIR_TYPE_BANNER);
  g_type_ensure (WEIR_TYPE_MOVE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-upkeep-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, free_space);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, reading);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, reading_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, result);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, groups);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, gone);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, review_button);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, move_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirUpkeepBar, failures_button);
  gtk_widget_class_bind_template_callback (widget_class, weir_upkeep_bar_review);
  gtk_widget_class_bind_template_callback (widget_class, trash_gone);
  gtk_widget_class_bind_template_callback (widget_class, cancel);
  gtk_widget_class_bind_template_callback (widget_class, dismiss);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_result);
}

static void
weir_upkeep_bar_init (WeirUpkeepBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->cancellable = g_cancellable_new ();
}

void
weir_upkeep_bar_attach (WeirUpkeepBar *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  weir_move_bar_attach (self->move_bar, workspace);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_model (workspace), "changed",
                           G_CALLBACK (offer_trash), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (detach), self, G_CONNECT_SWAPPED);
}

static void
update (WeirEngine *engine, gpointer unused)
{
  weir_engine_start_for (engine, WEIR_PURPOSE_UPDATE);
}

void
weir_upkeep_bar_update (WeirUpkeepBar *self)
{
  dismiss (self);
  weir_workspace_settle (self->workspace);
  weir_workspace_request (self->workspace, update, NULL, NULL);
}

static void
compare (WeirEngine *engine, gpointer unused)
{
  weir_engine_start_for (engine, WEIR_PURPOSE_COMPARE);
}

static void
check (WeirUpkeepBar *self)
{
  if (self->workspace == NULL)
    return;
  dismiss (self);
  weir_workspace_settle (self->workspace);
  weir_workspace_request (self->workspace, compare, NULL, NULL);
}

/* No check follows a move by itself, because the move may leave some files behind. */
static void
on_move_answered (WeirUpkeepBar *self, const char *response)
{
  if (g_str_equal (response, "move"))
    weir_move_bar_accept (self->move_bar);
  else if (g_str_equal (response, "leave"))
    {
      weir_move_bar_decline (self->move_bar);
      check (self);
    }
}

void
weir_upkeep_bar_check (WeirUpkeepBar *self)
{
  GtkWidget *alert;

  if (!weir_move_bar_has_offer (self->move_bar))
    {
      check (self);
      return;
    }
  alert = weir_compat_alert_new (
      _ ("Move the Files First?"),
      _ ("Files that stay in the previous folder count as new, and are fetched again."));
  weir_compat_alert_add_response (alert, "cancel", _ ("_Cancel"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "leave", _ ("_Leave Them"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "move", _ ("_Move Files"), ADW_RESPONSE_SUGGESTED);
  g_object_set (alert, "default-response", "move", "close-response", "cancel", NULL);
  g_signal_connect_object (alert, "response", G_CALLBACK (on_move_answered), self,
                           G_CONNECT_SWAPPED);
  weir_compat_dialog_present (alert, GTK_WIDGET (self));
}
