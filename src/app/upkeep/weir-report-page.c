#include "config.h"

#include "weir-report-page.h"

#include <glib/gi18n-lib.h>

#include "weir-row-feed.h"
#include "weir-widgets.h"

#define LEAST_REST_MS 500

struct _WeirReportPage
{
  AdwBin parent_instance;

  GtkListBox *list; /* (unowned) */

  const WeirReportKind *kind; /* (unowned) */
  WeirWorkspace *workspace;   /* (owned) (nullable) NULL once the workspace has closed. */
  WeirProgress *progress;     /* (owned) The last change that was noticed led to this progress. */
  int n_rows;                 /* The answer that is being shown has had this many rows so far. */
  gint64 started;             /* The pending query began at this time, or 0 if there is none. */
  gboolean is_stale;
  guint rest_source;
  guint poll_source;
};

G_DEFINE_FINAL_TYPE (WeirReportPage, weir_report_page, ADW_TYPE_BIN)

/* ---- Rows ---- */

static GtkWidget *
new_row (const WeirReportRow *given)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-report-row.ui");
  static const char *const parts[] = { "icon", "title", "subtitle", "menu_button" };
  GObject *row = gtk_builder_get_object (builder, "row");

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_object_set_data (row, parts[i], gtk_builder_get_object (builder, parts[i]));
  g_object_set_data_full (row, "key", g_strdup (given->key), g_free);
  g_object_set (g_object_get_data (row, "menu_button"), "menu-model", given->menu, "visible",
                given->menu != NULL, NULL);
  return GTK_WIDGET (g_object_ref (row));
}

/* Rows are kept where they can be, so that they keep the focus and any open menu. */
void
weir_report_page_add_row (WeirReportPage *self, const WeirReportRow *given)
{
  GObject *row = G_OBJECT (gtk_list_box_get_row_at_index (self->list, self->n_rows));
  g_autofree char *spoken = g_strjoin (", ", given->title, given->subtitle, NULL);
  /* Translators: %s is the address of a source. */
  g_autofree char *actions = g_strdup_printf (_ ("Actions for %s"), given->title);

  if (row == NULL || g_strcmp0 (g_object_get_data (row, "key"), given->key) != 0)
    {
      g_autoptr (GtkWidget) made = new_row (given);

      if (row != NULL)
        gtk_list_box_remove (self->list, GTK_WIDGET (row));
      gtk_list_box_insert (self->list, made, self->n_rows);
      row = G_OBJECT (made);
    }
  self->n_rows++;

  g_object_set (g_object_get_data (row, "icon"), "icon-name", given->icon_name, "css-classes",
                (const char *[]){ given->tone, NULL }, NULL);
  gtk_label_set_label (g_object_get_data (row, "title"), given->title);
  gtk_label_set_label (g_object_get_data (row, "subtitle"), given->subtitle);
  weir_widget_set_accessible_name (row, spoken);
  if (given->menu != NULL)
    {
      gtk_widget_set_tooltip_text (g_object_get_data (row, "menu_button"), actions);
      weir_widget_set_accessible_name (g_object_get_data (row, "menu_button"), actions);
    }
}

static void
show (WeirReportPage *self, gpointer result)
{
  GtkListBoxRow *row;

  self->n_rows = 0;
  self->kind->show (self, result);
  while ((row = gtk_list_box_get_row_at_index (self->list, self->n_rows)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self), self->n_rows > 0);
}

/* ---- Asking ---- */

static void ask_if_due (WeirReportPage *self);

static void
on_rested (gpointer data)
{
  WeirReportPage *self = data;

  self->rest_source = 0;
  ask_if_due (self);
}

static void
on_answered (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirReportPage) self = user_data;
  gpointer answer = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (self->workspace != NULL)
    self->rest_source = g_timeout_add_once (
        MAX (weir_row_feed_choose_rest (self->started), LEAST_REST_MS), on_rested, self);
  self->started = 0;
  if (answer == NULL)
    return;
  if (self->workspace != NULL)
    show (self, answer);
  self->kind->free_result (answer);
}

static void
ask (WeirEngine *engine, gpointer data)
{
  WeirReportPage *self = data;

  self->kind->query (engine, on_answered, g_object_ref (self));
}

/* A page that has its tab and is out of view waits until it is looked at. */
static void
ask_if_due (WeirReportPage *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (self->workspace == NULL || !self->is_stale || self->started != 0 || self->rest_source != 0 ||
      (gtk_widget_get_visible (widget) && !gtk_widget_get_mapped (widget)))
    return;
  self->is_stale = FALSE;
  self->started = g_get_monotonic_time ();
  weir_workspace_request (self->workspace, ask, g_object_ref (self), g_object_unref);
}

void
weir_report_page_refresh (WeirReportPage *self)
{
  self->is_stale = TRUE;
  ask_if_due (self);
}

/* The record hears of a run's end just after the window does, so the page waits a moment. */
static void
refresh_soon (WeirReportPage *self)
{
  self->is_stale = TRUE;
  if (self->workspace != NULL && self->started == 0 && self->rest_source == 0)
    self->rest_source = g_timeout_add_once (LEAST_REST_MS, on_rested, self);
}

static void
on_progress (WeirReportPage *self, WeirProgress *progress)
{
  const WeirProgress *before = self->progress;
  /* Finished files change what a page says, but give no page its first row. */
  gboolean has_news = progress->done != before->done && gtk_widget_get_mapped (GTK_WIDGET (self));

  if (progress->state == before->state && progress->imports == before->imports &&
      progress->total == before->total && !has_news)
    return;
  weir_progress_unref (self->progress);
  self->progress = weir_progress_ref (progress);
  refresh_soon (self);
}

static gboolean
on_poll (gpointer self)
{
  weir_report_page_refresh (self);
  return G_SOURCE_CONTINUE;
}

static void
on_mapped (WeirReportPage *self)
{
  weir_report_page_refresh (self);
  if (self->workspace != NULL)
    self->poll_source = g_timeout_add_seconds (self->kind->poll_seconds, on_poll, self);
}

static void
stop_polling (WeirReportPage *self)
{
  g_clear_handle_id (&self->poll_source, g_source_remove);
}

/* ---- Life cycle ---- */

static void
detach (WeirReportPage *self)
{
  stop_polling (self);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_clear_object (&self->workspace);
}

static void
weir_report_page_dispose (GObject *object)
{
  detach (WEIR_REPORT_PAGE (object));
  g_clear_pointer (&WEIR_REPORT_PAGE (object)->progress, weir_progress_unref);
  G_OBJECT_CLASS (weir_report_page_parent_class)->dispose (object);
}

static void
weir_report_page_class_init (WeirReportPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weir_report_page_dispose;
}

static void
weir_report_page_init (WeirReportPage *self)
{
  GtkWidget *viewport;

  self->progress = weir_progress_new ();
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "report");
  viewport = g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", self->list, NULL);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                   GTK_POLICY_NEVER, "child", viewport, NULL));
}

GtkWidget *
weir_report_page_new (const WeirReportKind *kind, const char *name, WeirWorkspace *workspace)
{
  WeirReportPage *self = g_object_new (WEIR_TYPE_REPORT_PAGE, "visible", FALSE, NULL);

  self->kind = kind;
  self->workspace = g_object_ref (workspace);
  weir_widget_set_accessible_name (self->list, name);
  g_signal_connect_after (self, "map", G_CALLBACK (on_mapped), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (stop_polling), NULL);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (refresh_soon), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (refresh_soon), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (detach), self, G_CONNECT_SWAPPED);
  weir_report_page_refresh (self);
  return GTK_WIDGET (self);
}

WeirWorkspace *
weir_report_page_get_workspace (WeirReportPage *self)
{
  return self->workspace;
}

static gboolean
is_same_day (GDateTime *one, GDateTime *other)
{
  return g_date_time_get_year (one) == g_date_time_get_year (other) &&
         g_date_time_get_day_of_year (one) == g_date_time_get_day_of_year (other);
}

char *
weir_report_page_describe_time (gint64 time)
{
  g_autoptr (GDateTime) then = g_date_time_new_from_unix_local (time / G_USEC_PER_SEC);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autoptr (GDateTime) yesterday = g_date_time_add_days (now, -1);

  if (then == NULL)
    return g_strdup ("?");
  if (is_same_day (then, now))
    /* Translators: a format of g_date_time_format(), as in "Checked today at 14:03". */
    return g_date_time_format (then, _ ("today at %H:%M"));
  if (is_same_day (then, yesterday))
    /* Translators: a format of g_date_time_format(), as in "Checked yesterday at 14:03". */
    return g_date_time_format (then, _ ("yesterday at %H:%M"));
  /* Translators: a format of g_date_time_format(), as in "Checked on 3 Feb 2026 at 14:03". */
  /* xgettext:no-c-format */
  return g_date_time_format (then, _ ("on %-d %b %Y at %H:%M"));
}
