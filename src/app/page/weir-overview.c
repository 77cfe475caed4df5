#include "config.h"

#include "weir-overview.h"

#include <glib/gi18n-lib.h>

#include "weir-controls.h"
#include "weir-row-sign-in.h"
#include "weir-schedule-keys.h"
#include "weir-standing.h"
#include "weir-text.h"
#include "weir-widgets.h"

typedef struct
{
  const char *label;  /* (unowned) */
  const char *icon;   /* (unowned) */
  const char *action; /* (unowned) */
} Offer;

struct _WeirOverview
{
  GtkGrid parent_instance;

  GtkLabel *state;        /* (unowned) */
  GtkLabel *summary;      /* (unowned) */
  GtkButton *button;      /* (unowned) */
  WeirControls *controls; /* (unowned) */
  GtkProgressBar *bar;    /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
  gboolean narrow;
  const Offer *offer; /* (unowned) (nullable) The button makes this offer. */
  /* Describes the last run, until the rows change. */
  char *outcome;          /* (owned) (nullable) */
  const char *verdict;    /* (unowned) (nullable) The verdict replaces the standing's title. */
  WeirProgress *progress; /* (owned) */
  guint conflicts;        /* This many of the failed rows were last found to be in conflict. */
  gboolean needs_sign_in; /* Some of the failed rows were last found to need a login. */
  gboolean has_unchecked; /* The last update left files unchecked, which only another can mend. */
};

G_DEFINE_FINAL_TYPE (WeirOverview, weir_overview, GTK_TYPE_GRID)

/* The line has one button, for what the user is likeliest to want besides Start. */
static const Offer *
choose_offer (WeirOverview *self)
{
  static const Offer cancel = { N_ ("Cancel"), "media-playback-stop-symbolic", "app.cancel" };
  static const Offer retry = { N_ ("Retry Failed"), "view-refresh-symbolic", "rows.retry-failed" };
  static const Offer settle = { N_ ("Settle…"), "document-edit-symbolic", "window.settle" };
  static const Offer sign_in = { N_ ("Sign In…"), "dialog-password-symbolic", "overview.sign-in" };
  static const Offer open = { N_ ("Open Folder"), "folder-open-symbolic", "window.open-folder" };
  static const Offer choose = { N_ ("Save To…"), "folder-symbolic", "window.choose-folder" };
  const WeirProgress *progress = self->progress;

  /* A narrow header bar has no room for Cancel. */
  if (progress->state != WEIR_RUN_IDLE)
    return self->narrow ? &cancel : NULL;
  if (weir_standing_count_failures (progress) > 0)
    return self->needs_sign_in ? &sign_in : self->conflicts > 0 ? &settle : &retry;
  if (progress->done > 0)
    return &open;
  return progress->interrupted == 0 ? &choose : NULL;
}

static void
update_button (WeirOverview *self)
{
  const Offer *offer = choose_offer (self);

  if (offer != NULL && offer != self->offer)
    {
      weir_button_dress (self->button, _ (offer->label), self->narrow ? offer->icon : NULL);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), offer->action);
    }
  self->offer = offer;
  gtk_widget_set_visible (GTK_WIDGET (self->button), offer != NULL);
}

static char *
describe (WeirOverview *self, WeirStanding standing, gint64 up_to_date_at)
{
  g_autofree char *figures = weir_standing_describe (self->progress, self->narrow);
  g_autofree char *time = NULL;

  if (standing == WEIR_STANDING_FAILED && self->conflicts > 0)
    return weir_standing_describe_conflicts (self->progress, self->conflicts);
  if (self->outcome != NULL)
    return g_strdup (self->outcome);
  if (standing != WEIR_STANDING_UP_TO_DATE)
    return g_steal_pointer (&figures);
  time = weir_standing_format_time (up_to_date_at);
  /* Translators: a text like "1,095 files · 96 GB", and a date with a time. */
  return g_strdup_printf (_ ("%s · checked %s"), figures, time);
}

/* Returns NULL if the list has no schedule, or is busy. */
static char *
describe_next_update (WeirOverview *self)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  g_autoptr (GDateTime) time = NULL;
  gint64 due;

  if (self->progress->state != WEIR_RUN_IDLE || self->progress->total == 0)
    return NULL;
  due = weir_schedule_decide_for (weir_workspace_get_settings (self->workspace), WEIR_DOING_NOTHING,
                                  now)
            .due;
  if (due == WEIR_SCHEDULE_NO_TIME)
    return NULL;
  if (due <= now)
    return g_strdup (_ ("an update is due"));
  time = g_date_time_new_from_unix_local (due);
  /* Translators: a text for g_date_time_format(), such as "next update 31 Dec, 02:00". */
  return time != NULL ? g_date_time_format (time, _ ("next update %-d %b, %H:%M")) : NULL;
}

static const char *
choose_title (WeirOverview *self, WeirStanding standing)
{
  if ((standing == WEIR_STANDING_FAILED && self->conflicts > 0) ||
      (self->has_unchecked &&
       (standing == WEIR_STANDING_FAILED || standing == WEIR_STANDING_FINISHED)))
    return _ ("Not up to date");
  if (self->verdict != NULL)
    return self->verdict;
  return standing != WEIR_STANDING_EMPTY ? weir_standing_get_title (standing) : "";
}

static void
update (WeirOverview *self)
{
  const WeirProgress *progress = self->progress;
  gint64 up_to_date_at = weir_workspace_get_up_to_date_at (self->workspace);
  WeirStanding standing = weir_standing_judge (progress, up_to_date_at);
  g_autofree char *figures = describe (self, standing, up_to_date_at);
  g_autofree char *next_update = describe_next_update (self);
  g_autofree char *summary = g_strjoin (" · ", figures, next_update, NULL);
  gboolean has_rows = standing != WEIR_STANDING_EMPTY;

  gtk_label_set_label (self->state, choose_title (self, standing));
  gtk_label_set_label (self->summary, summary);
  gtk_progress_bar_set_fraction (
      self->bar, weir_standing_knows_total (progress) ? weir_progress_get_fraction (progress) : 0);
  /* The bar keeps its place while it is hidden. */
  gtk_widget_set_child_visible (GTK_WIDGET (self->bar), has_rows);
  weir_widget_set_css_class (self->bar, "failures", standing == WEIR_STANDING_FAILED);
  update_button (self);
}

static void
on_grouped (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirOverview) self = user_data;
  g_autoptr (GPtrArray) groups = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (groups == NULL || gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  self->conflicts = 0;
  self->needs_sign_in = FALSE;
  for (guint i = 0; i < groups->len; i++)
    {
      const WeirFailureGroup *group = groups->pdata[i];

      if (group->cause == WEIR_CAUSE_CONFLICT && !group->is_part)
        self->conflicts += group->count;
      self->needs_sign_in |= group->cause == WEIR_CAUSE_SIGN_IN;
    }
  update (self);
}

static void
group_failures (WeirEngine *engine, gpointer self)
{
  weir_engine_group_failures_async (engine, on_grouped, g_object_ref (self));
}

/* A long list is read only while a run has shown that it has conflicts. */
static void
count_conflicts (WeirOverview *self)
{
  if (self->progress->state != WEIR_RUN_IDLE)
    return;
  self->needs_sign_in = FALSE;
  self->has_unchecked &= self->progress->total > 0;
  if (weir_standing_count_failures (self->progress) == 0)
    self->conflicts = 0;
  else if (self->conflicts > 0 || self->progress->total <= WEIR_STANDING_MAX_ROWS_TO_GROUP)
    weir_workspace_request (self->workspace, group_failures, g_object_ref (self), g_object_unref);
}

static gboolean
has_same_rows (const WeirProgress *one, const WeirProgress *other)
{
  return one->state == other->state && one->total == other->total && one->done == other->done &&
         one->failed == other->failed;
}

static void
on_progress (WeirOverview *self, WeirProgress *progress)
{
  g_autoptr (WeirProgress) before = self->progress;

  self->progress = weir_progress_ref (progress);
  if (!has_same_rows (progress, before))
    {
      g_clear_pointer (&self->outcome, g_free);
      self->verdict = NULL;
      count_conflicts (self);
    }
  update (self);
}

/* Returns a text such as "997 completed, 3 failed · 96 GB in 38 min · 997 checked by checksum". */
static char *
describe_outcome (const WeirSummary *summary, guint total)
{
  g_autofree char *counts = weir_summary_describe (summary);
  g_autofree char *size = g_format_size (summary->bytes);
  g_autofree char *duration = weir_text_duration (MAX (summary->elapsed / G_USEC_PER_SEC, 1));
  g_autoptr (GString) text = g_string_new (counts);

  if (summary->bytes > 0)
    /* Translators: a size and a length of time. */
    g_string_append_printf (g_string_append (text, " · "), _ ("%s in %s"), size, duration);
  weir_text_append_count (
      text, " · ",
      ngettext ("%'u checked by checksum", "%'u checked by checksum", summary->checked),
      summary->checked);
  if (summary->completed + summary->skipped + summary->failed == total)
    return g_strdup (text->str);
  /* Translators: %s is like "997 completed, 3 failed". */
  return g_strdup_printf (_ ("Last run: %s"), text->str);
}

/* The outcome of a run is shown only if no rows are left waiting. Otherwise the summary goes on
 * showing what remains to do. */
static void
on_finished (WeirOverview *self, const WeirSummary *summary)
{
  self->conflicts = MAX (self->conflicts, summary->conflicts);
  if (weir_purpose_seeks_changes (summary->purpose) && summary->has_findings)
    self->has_unchecked = summary->findings.changes.of[WEIR_FILE_OUTCOME_UNCHECKED] > 0;
  if (weir_purpose_saves (summary->purpose) && self->progress->state == WEIR_RUN_IDLE &&
      !weir_standing_can_start (self->progress))
    {
      g_free (self->outcome);
      self->outcome = describe_outcome (summary, self->progress->total);
      /* Only the standing says "Up to date", because a change of folder takes that back. */
      self->verdict = summary->purpose != WEIR_PURPOSE_UPDATE ? _ ("Finished")
                      : summary->is_complete                  ? NULL
                                                              : _ ("Not up to date");
    }
  update (self);
}

/* The line is never more than one line high, so its tooltip has what does not fit. */
static gboolean
on_query_tooltip (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_label (label));
  return pango_layout_is_ellipsized (gtk_label_get_layout (label));
}

static void
sign_in_for_row (GtkWidget *self, guint id)
{
  if (id != 0)
    weir_row_sign_in_begin (self, WEIR_OVERVIEW (self)->workspace, id);
}

static void
sign_in_action (GtkWidget *self, const char *name, GVariant *parameter)
{
  weir_row_sign_in_find (self, WEIR_OVERVIEW (self)->workspace, sign_in_for_row);
}

static void
weir_overview_finalize (GObject *object)
{
  WeirOverview *self = WEIR_OVERVIEW (object);

  g_free (self->outcome);
  weir_progress_unref (self->progress);
  g_clear_object (&self->workspace);
  G_OBJECT_CLASS (weir_overview_parent_class)->finalize (object);
}

static void
weir_overview_class_init (WeirOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_overview_finalize;
  gtk_widget_class_install_action (widget_class, "overview.sign-in", NULL, sign_in_action);
  g_type_ensure (WEIR_TYPE_CONTROLS);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-overview.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, state);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, summary);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, button);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, controls);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, bar);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
}

static void
weir_overview_init (WeirOverview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->progress = weir_progress_new ();
}

void
weir_overview_attach (WeirOverview *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  weir_controls_attach (self->controls, workspace);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
}

void
weir_overview_set_narrow (WeirOverview *self, gboolean narrow)
{
  GtkLayoutManager *grid = gtk_widget_get_layout_manager (GTK_WIDGET (self));

  /* In a narrow window, the controls have a line of their own under the bar. */
  g_object_set (gtk_layout_manager_get_layout_child (grid, GTK_WIDGET (self->controls)), "column",
                narrow ? 0 : 1, "row", narrow ? 2 : 0, NULL);
  g_object_set (gtk_layout_manager_get_layout_child (grid, GTK_WIDGET (self->bar)), "column-span",
                narrow ? 1 : 2, NULL);
  self->narrow = narrow;
  self->offer = NULL;
  update (self);
}
