#include "config.h"

#include "weir-sidebar-row.h"

#include <glib/gi18n-lib.h>

#include "weir-failure-words.h"
#include "weir-standing.h"
#include "weir-widgets.h"

struct _WeirSidebarRow
{
  GtkListBoxRow parent_instance;

  GtkLabel *name;      /* (unowned) */
  GtkImage *icon;      /* (unowned) */
  GtkProgressBar *bar; /* (unowned) */
  GtkLabel *status;    /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
  guint n_grouped;          /* The cause was last asked for when this many rows had failed. */
  /* If all failures have one cause, this is a text such as "2 conflicts". */
  char *cause; /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirSidebarRow, weir_sidebar_row, GTK_TYPE_LIST_BOX_ROW)

static void update (WeirSidebarRow *self);

static void
on_grouped (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirSidebarRow) self = user_data;
  g_autoptr (GPtrArray) groups = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);
  const WeirFailureGroup *largest = groups != NULL && groups->len > 0 ? groups->pdata[0] : NULL;

  if (largest == NULL || largest->count != self->n_grouped || self->workspace == NULL)
    return;
  g_free (self->cause);
  self->cause = weir_failure_words_count (largest->cause, largest->count);
  update (self);
}

static void
group_failures (WeirEngine *engine, gpointer self)
{
  weir_engine_group_failures_async (engine, on_grouped, g_object_ref (self));
}

static void
find_cause (WeirSidebarRow *self, const WeirProgress *progress, WeirStanding standing)
{
  guint count =
      standing == WEIR_STANDING_FAILED && progress->total <= WEIR_STANDING_MAX_ROWS_TO_GROUP
          ? progress->failed
          : 0;

  if (count == self->n_grouped)
    return;
  self->n_grouped = count;
  g_clear_pointer (&self->cause, g_free);
  if (count > 0)
    weir_workspace_request (self->workspace, group_failures, g_object_ref (self), g_object_unref);
}

static char *
describe (WeirSidebarRow *self, const WeirProgress *progress, WeirStanding standing)
{
  const char *title = weir_standing_get_title (standing);
  g_autofree char *detail = NULL;

  if (progress->trouble != NULL)
    return g_strdup (_ ("Needs attention"));
  if (standing == WEIR_STANDING_FAILED)
    return self->cause != NULL
               ? g_strdup (self->cause)
               : g_strdup_printf (ngettext ("%'u failed", "%'u failed", progress->failed),
                                  progress->failed);
  if (standing == WEIR_STANDING_UP_TO_DATE)
    detail = weir_standing_format_time (weir_workspace_get_up_to_date_at (self->workspace));
  else if (progress->done > 0 && standing != WEIR_STANDING_FINISHED &&
           weir_standing_knows_total (progress))
    detail = g_strdup_printf (_ ("%'u of %'u"), progress->done, progress->total);
  return g_strjoin (" · ", title, detail, NULL);
}

static void
update (WeirSidebarRow *self)
{
  const WeirProgress *progress = weir_workspace_get_progress (self->workspace);
  WeirStanding standing =
      weir_standing_judge (progress, weir_workspace_get_up_to_date_at (self->workspace));
  gboolean needs_user = standing == WEIR_STANDING_FAILED || progress->trouble != NULL;
  gboolean is_right = standing == WEIR_STANDING_UP_TO_DATE || standing == WEIR_STANDING_FINISHED;
  gboolean has_bar = standing == WEIR_STANDING_DOWNLOADING;
  double fraction = weir_progress_get_fraction (progress);
  g_autofree char *name = weir_settings_dup_name (weir_workspace_get_settings (self->workspace));
  /* Translators: a percentage. */
  g_autofree char *percent = g_strdup_printf (_ ("%d%%"), (int) (fraction * 100));
  g_autofree char *status = NULL;
  g_autofree char *spoken = NULL;

  find_cause (self, progress, standing);
  status = describe (self, progress, standing);
  spoken = g_strjoin (", ", name, status, NULL);

  gtk_label_set_label (self->name, name);
  gtk_label_set_label (self->status, has_bar ? percent : status);
  gtk_widget_set_hexpand (GTK_WIDGET (self->status), !has_bar);
  gtk_label_set_ellipsize (self->status, has_bar ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
  gtk_progress_bar_set_fraction (self->bar, fraction);
  gtk_widget_set_visible (GTK_WIDGET (self->bar), has_bar);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), needs_user || is_right);
  if (needs_user || is_right)
    g_object_set (self->icon, "icon-name",
                  needs_user ? "dialog-warning-symbolic" : "object-select-symbolic", "css-classes",
                  (const char *[]){ needs_user ? "warning" : "success", NULL }, NULL);
  weir_widget_set_accessible_name (self, spoken);
}

static void
weir_sidebar_row_dispose (GObject *object)
{
  WeirSidebarRow *self = WEIR_SIDEBAR_ROW (object);

  g_clear_object (&self->workspace);
  g_clear_pointer (&self->cause, g_free);
  G_OBJECT_CLASS (weir_sidebar_row_parent_class)->dispose (object);
}

static void
weir_sidebar_row_class_init (WeirSidebarRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_sidebar_row_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-sidebar-row.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSidebarRow, name);
  gtk_widget_class_bind_template_child (widget_class, WeirSidebarRow, icon);
  gtk_widget_class_bind_template_child (widget_class, WeirSidebarRow, bar);
  gtk_widget_class_bind_template_child (widget_class, WeirSidebarRow, status);
}

static void
weir_sidebar_row_init (WeirSidebarRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
update_if_mapped (WeirSidebarRow *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    update (self);
  else
    self->n_grouped = G_MAXUINT;
}

GtkWidget *
weir_sidebar_row_new (WeirWorkspace *workspace)
{
  WeirSidebarRow *self = g_object_new (WEIR_TYPE_SIDEBAR_ROW, NULL);

  self->workspace = g_object_ref (workspace);
  g_signal_connect (self, "map", G_CALLBACK (update), NULL);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (update_if_mapped), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (update_if_mapped), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

WeirWorkspace *
weir_sidebar_row_get_workspace (WeirSidebarRow *self)
{
  return self->workspace;
}
