#include "config.h"

#include "weir-move-bar.h"

#include <glib/gi18n-lib.h>

#include "weir-banner.h"
#include "weir-compat.h"
#include "weir-widgets.h"

struct _WeirMoveBar
{
  GtkBox parent_instance;

  WeirBanner *gone;           /* (unowned) */
  WeirBanner *offer;          /* (unowned) */
  GtkButton *move_button;     /* (unowned) */
  WeirBanner *moving;         /* (unowned) */
  GtkProgressBar *moving_bar; /* (unowned) */

  WeirWorkspace *workspace;  /* (owned) (nullable) NULL once the workspace has closed. */
  GCancellable *cancellable; /* (owned) (nullable) Set during a move. */
  char *folder;              /* (owned) (nullable) The list had this folder when last looked at. */
  char *obstacle; /* (owned) (nullable) The engine cannot update the list, for this reason. */
  gboolean has_offer;
  gboolean is_covered;   /* The list's Properties are open. */
  gboolean counts_later; /* A count is due when they close. */
};

G_DEFINE_FINAL_TYPE (WeirMoveBar, weir_move_bar, GTK_TYPE_BOX)

static void
request (WeirMoveBar *self, WeirEngineFunc func)
{
  if (self->workspace != NULL)
    weir_workspace_request (self->workspace, func, g_object_ref (self), g_object_unref);
}

/* ---- The offer ---- */

/* A NULL @message withdraws the offer. */
static void
show_offer (WeirMoveBar *self, const char *message, gboolean is_trouble)
{
  self->has_offer = message != NULL;
  gtk_button_set_label (self->move_button, is_trouble ? _ ("_Try Again") : _ ("_Move Files"));
  weir_compat_mend_names (GTK_WIDGET (self->move_button));
  weir_widget_set_css_class (self->offer, "trouble", is_trouble);
  /* An offer that holds up an update goes before the message which says so. */
  g_object_set (self->offer, "rank", self->obstacle != NULL ? 2 : 0, NULL);
  weir_banner_set_message (self->offer, NULL);
  weir_banner_set_message (self->offer, message);
}

static void
on_counted (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirMoveBar) self = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);
  const WeirMove *move = &report->findings.move;
  g_autofree char *size = g_format_size (move->bytes);
  /* Translators: %s is a size. */
  g_autofree char *message =
      g_strdup_printf (ngettext ("%'u file (%s) is still in the previous folder.",
                                 "%'u files (%s) are still in the previous folder.", move->files),
                       move->files, size);

  self->counts_later = self->is_covered;
  if (self->workspace == NULL || self->cancellable != NULL)
    return;
  weir_banner_set_message (self->gone, move->files == 0 ? self->obstacle : NULL);
  show_offer (self, move->files > 0 && !self->is_covered ? message : NULL, FALSE);
}

static void
count (WeirEngine *engine, gpointer self)
{
  weir_engine_count_move_async (engine, on_counted, g_object_ref (self));
}

static void
on_covered (WeirMoveBar *self, gboolean is_covered)
{
  self->is_covered = is_covered;
  if (!is_covered && self->counts_later)
    request (self, count);
}

static void
on_accepted (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirMoveBar) self = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);

  if (self->workspace != NULL && report->error != NULL)
    weir_workspace_notify (self->workspace, report->error->message);
}

static void
accept_folder (WeirEngine *engine, gpointer self)
{
  weir_engine_accept_folder_async (engine, on_accepted, g_object_ref (self));
}

static char *
dup_folder (WeirWorkspace *workspace)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));

  return g_steal_pointer (&options->folder);
}

static void
on_options_changed (WeirMoveBar *self)
{
  g_autofree char *before = g_steal_pointer (&self->folder);

  if (self->workspace == NULL)
    return;
  self->folder = dup_folder (self->workspace);
  if (g_strcmp0 (before, self->folder) != 0)
    request (self, count);
}

/* An update fetches into the new folder what the list had in the old one. */
static void
on_finished (WeirMoveBar *self)
{
  if (self->has_offer)
    request (self, count);
}

static void
on_unfinished_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirMoveBar) self = user_data;

  if (weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL) != NULL)
    request (self, count);
}

static void
find_unfinished (WeirEngine *engine, gpointer self)
{
  weir_engine_find_unfinished_move_async (engine, on_unfinished_found, g_object_ref (self));
}

/* ---- A folder that is gone ---- */

static void
update (WeirEngine *engine, gpointer unused)
{
  weir_engine_start_for (engine, WEIR_PURPOSE_UPDATE);
}

static void
on_answered (WeirMoveBar *self, const char *response)
{
  if (g_str_equal (response, "choose"))
    gtk_widget_activate_action (GTK_WIDGET (self), "window.choose-folder", NULL);
  else if (g_str_equal (response, "afresh"))
    {
      request (self, accept_folder);
      request (self, update);
    }
  else
    request (self, count);
}

static void
ask_where (WeirMoveBar *self)
{
  GtkWidget *alert = weir_compat_alert_new (
      _ ("Where Are the Files?"),
      _ ("If the folder was moved or renamed, choose it. If it is on a disk, plug that in and look again. Starting afresh fetches every file again."));

  weir_compat_alert_add_response (alert, "look", _ ("_Look Again"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "afresh", _ ("_Start Afresh"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "choose", _ ("C_hoose Folder…"), ADW_RESPONSE_SUGGESTED);
  g_object_set (alert, "default-response", "choose", "close-response", "look", NULL);
  g_signal_connect_object (alert, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  weir_compat_dialog_present (alert, GTK_WIDGET (self));
}

/* A run that pauses has trouble of its own, which hides the obstacle. */
static void
follow_obstacle (WeirMoveBar *self, const WeirProgress *progress)
{
  if (g_strcmp0 (progress->trouble, self->obstacle) == 0 ||
      (progress->trouble != NULL && progress->state != WEIR_RUN_IDLE))
    return;
  g_free (self->obstacle);
  self->obstacle = g_strdup (progress->trouble);
  weir_banner_set_message (self->gone, NULL);
  if (self->obstacle != NULL)
    request (self, count);
}

/* ---- Moving ---- */

static void
show_result (WeirMoveBar *self, const WeirImportReport *report)
{
  const WeirMove *move = &report->findings.move;
  g_autofree char *moved =
      g_strdup_printf (ngettext ("%'u file moved", "%'u files moved", move->files), move->files);
  g_autofree char *left = g_strdup_printf (
      ngettext (
          "%'u file could not be moved, and is still in the previous folder. The log says why.",
          "%'u files could not be moved, and are still in the previous folder. The log says why.",
          move->left),
      move->left);

  if (g_error_matches (report->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    request (self, count);
  else if (report->error != NULL || move->left > 0)
    show_offer (self, report->error != NULL ? report->error->message : left, TRUE);
  if (move->files > 0)
    weir_workspace_notify (self->workspace, moved);
}

static void
on_moved (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirMoveBar) self = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);

  g_clear_object (&self->cancellable);
  if (self->workspace == NULL)
    return;
  weir_banner_set_message (self->moving, NULL);
  show_result (self, report);
}

static void
move (WeirEngine *engine, gpointer data)
{
  WeirMoveBar *self = data;

  weir_engine_move_async (engine, self->cancellable, on_moved, g_object_ref (self));
}

static void
on_progress (WeirMoveBar *self, const WeirProgress *progress)
{
  follow_obstacle (self, progress);
  if (progress->is_moving)
    gtk_progress_bar_set_fraction (self->moving_bar, MAX (progress->import_fraction, 0));
}

static void
cancel (WeirMoveBar *self)
{
  g_cancellable_cancel (self->cancellable);
}

gboolean
weir_move_bar_has_offer (WeirMoveBar *self)
{
  return self->has_offer;
}

void
weir_move_bar_accept (WeirMoveBar *self)
{
  if (self->cancellable != NULL)
    return;
  self->cancellable = g_cancellable_new ();
  show_offer (self, NULL, FALSE);
  gtk_progress_bar_set_fraction (self->moving_bar, 0);
  weir_banner_set_message (self->moving, _ ("Moving files…"));
  request (self, move);
}

void
weir_move_bar_decline (WeirMoveBar *self)
{
  request (self, accept_folder);
  show_offer (self, NULL, FALSE);
}

/* ---- Life cycle ---- */

static void
detach (WeirMoveBar *self)
{
  g_clear_object (&self->workspace);
}

static void
weir_move_bar_finalize (GObject *object)
{
  WeirMoveBar *self = WEIR_MOVE_BAR (object);

  g_clear_object (&self->workspace);
  g_clear_object (&self->cancellable);
  g_free (self->folder);
  g_free (self->obstacle);
  G_OBJECT_CLASS (weir_move_bar_parent_class)->finalize (object);
}

static void
weir_move_bar_class_init (WeirMoveBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_move_bar_finalize;
  g_type_ensure (WEIR_TYPE_BANNER);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-move-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirMoveBar, gone);
  gtk_widget_class_bind_template_child (widget_class, WeirMoveBar, offer);
  gtk_widget_class_bind_template_child (widget_class, WeirMoveBar, move_button);
  gtk_widget_class_bind_template_child (widget_class, WeirMoveBar, moving);
  gtk_widget_class_bind_template_child (widget_class, WeirMoveBar, moving_bar);
  gtk_widget_class_bind_template_callback (widget_class, weir_move_bar_accept);
  gtk_widget_class_bind_template_callback (widget_class, weir_move_bar_decline);
  gtk_widget_class_bind_template_callback (widget_class, ask_where);
  gtk_widget_class_bind_template_callback (widget_class, cancel);
}

static void
weir_move_bar_init (WeirMoveBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_move_bar_attach (WeirMoveBar *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  self->folder = dup_folder (workspace);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (on_options_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (detach), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "covered", G_CALLBACK (on_covered), self, G_CONNECT_SWAPPED);
  follow_obstacle (self, weir_workspace_get_progress (workspace));
  request (self, find_unfinished);
}
