#include "config.h"

#include "weir-overview.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"
#include "weir-widgets.h"

struct _WeirOverview
{
  GtkBox parent_instance;

  GtkLabel *state;          /* (unowned) */
  GtkLabel *summary;        /* (unowned) */
  GtkOrientable *line;      /* (unowned) */
  GtkWidget *retry_button;  /* (unowned) */
  GtkWidget *folder_button; /* (unowned) */
  GtkProgressBar *bar;      /* (unowned) */

  gboolean narrow;
  /* Describes the last run, until the rows change. */
  char *outcome;          /* (owned) (nullable) */
  const char *verdict;    /* (unowned) (nullable) Only an update has a verdict. */
  WeirProgress *progress; /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirOverview, weir_overview, GTK_TYPE_BOX)

static const char *
describe_state (const WeirProgress *progress)
{
  switch (progress->state)
    {
    case WEIR_RUN_RUNNING:
      if (progress->purpose == WEIR_PURPOSE_MEASURE)
        return _ ("Measuring");
      return progress->running == 0 && progress->waits->len > 0 ? _ ("Waiting") : _ ("Downloading");
    case WEIR_RUN_PAUSED:
      return _ ("Paused");
    case WEIR_RUN_STOPPING:
      return _ ("Stopping…");
    case WEIR_RUN_IDLE:
    default:
      return progress->waiting + progress->interrupted > 0 ? _ ("Ready to start") : _ ("Finished");
    }
}

static void
update_layout (WeirOverview *self)
{
  WeirRunState state = self->progress != NULL ? self->progress->state : WEIR_RUN_IDLE;
  gboolean has_button_line = self->narrow && state == WEIR_RUN_IDLE;

  gtk_orientable_set_orientation (self->line, has_button_line ? GTK_ORIENTATION_VERTICAL
                                                              : GTK_ORIENTATION_HORIZONTAL);
  gtk_widget_set_halign (gtk_widget_get_parent (self->retry_button),
                         has_button_line ? GTK_ALIGN_START : GTK_ALIGN_END);
  /* A narrow window hides the word "Downloading", because the speed and the time left need its
   * width. */
  gtk_widget_set_visible (GTK_WIDGET (self->state), !self->narrow || state != WEIR_RUN_RUNNING);
}

static gboolean
has_same_rows (const WeirProgress *one, const WeirProgress *other)
{
  return other != NULL && one->state == other->state && one->total == other->total &&
         one->done == other->done && one->failed == other->failed;
}

static void
on_progress (WeirOverview *self, WeirProgress *progress)
{
  g_autoptr (WeirProgress) before = self->progress;
  g_autofree char *summary = weir_progress_describe (progress);
  gboolean is_idle = progress->state == WEIR_RUN_IDLE;
  gboolean left_failures = progress->failed > 0 && is_idle;

  self->progress = weir_progress_ref (progress);
  if (!has_same_rows (progress, before))
    {
      g_clear_pointer (&self->outcome, g_free);
      self->verdict = NULL;
    }

  gtk_label_set_label (self->state,
                       self->verdict != NULL ? self->verdict : describe_state (progress));
  gtk_label_set_label (self->summary, self->outcome != NULL ? self->outcome : summary);
  gtk_progress_bar_set_fraction (self->bar, weir_progress_get_fraction (progress));
  gtk_widget_set_visible (self->retry_button, left_failures);
  gtk_widget_set_visible (self->folder_button, is_idle && progress->done > 0);
  weir_widget_set_css_class (self->bar, "failures", left_failures);

  update_layout (self);
  gtk_widget_set_visible (GTK_WIDGET (self), progress->total > 0);
}

/* Returns a text such as "997 completed, 3 failed · 96 GB in 38 min · 997 checked by checksum". */
static char *
describe_outcome (const WeirSummary *summary, guint total)
{
  g_autofree char *counts = weir_summary_describe (summary);
  g_autofree char *size = g_format_size (summary->bytes);
  g_autofree char *duration = weir_text_duration (MAX (summary->elapsed / G_USEC_PER_SEC, 1));
  g_autoptr (GString) text = g_string_new (counts);

  /* Translators: a size and a length of time. */
  g_string_append_printf (g_string_append (text, " · "), _ ("%s in %s"), size, duration);
  if (summary->completed > 0)
    g_string_append_printf (
        g_string_append (text, " · "),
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
  if (!weir_purpose_saves (summary->purpose) || self->progress->state != WEIR_RUN_IDLE ||
      self->progress->waiting + self->progress->interrupted > 0)
    return;
  g_free (self->outcome);
  self->outcome = describe_outcome (summary, self->progress->total);
  gtk_label_set_label (self->summary, self->outcome);
  if (summary->purpose != WEIR_PURPOSE_UPDATE)
    return;
  self->verdict = summary->is_complete ? _ ("Up to date") : _ ("Not up to date");
  gtk_label_set_label (self->state, self->verdict);
}

static void
weir_overview_finalize (GObject *object)
{
  WeirOverview *self = WEIR_OVERVIEW (object);

  g_free (self->outcome);
  g_clear_pointer (&self->progress, weir_progress_unref);
  G_OBJECT_CLASS (weir_overview_parent_class)->finalize (object);
}

static void
weir_overview_class_init (WeirOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_overview_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-overview.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, state);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, summary);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, retry_button);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, line);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, folder_button);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, bar);
}

static void
weir_overview_init (WeirOverview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_overview_attach (WeirOverview *self, WeirWorkspace *workspace)
{
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
}

void
weir_overview_set_narrow (WeirOverview *self, gboolean narrow)
{
  self->narrow = narrow;
  update_layout (self);
}
