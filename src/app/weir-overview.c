#include "config.h"

#include "weir-overview.h"

#include <glib/gi18n-lib.h>

#include "weir-speed-chart.h"

struct _WeirOverview
{
  GtkBox parent_instance;

  GtkLabel *state;
  GtkLabel *summary;
  GtkWidget *retry_button;
  GtkProgressBar *bar;
  WeirSpeedChart *chart;

  gboolean narrow;
  WeirRunState run;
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

/* The speed and the time left need the room, and say as much as the word. */
static void
update_state_visibility (WeirOverview *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->state), !self->narrow || self->run != WEIR_RUN_RUNNING);
}

static void
on_progress (WeirOverview *self, const WeirProgress *progress)
{
  g_autofree char *summary = weir_progress_describe (progress);
  gboolean left_failures = progress->failed > 0 && progress->state == WEIR_RUN_IDLE;

  gtk_label_set_label (self->state, describe_state (progress));
  self->run = progress->state;
  update_state_visibility (self);
  gtk_label_set_label (self->summary, summary);
  gtk_progress_bar_set_fraction (self->bar, weir_progress_get_fraction (progress));
  gtk_widget_set_visible (self->retry_button, left_failures);
  if (left_failures)
    gtk_widget_add_css_class (GTK_WIDGET (self->bar), "failures");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->bar), "failures");
  weir_speed_chart_update (self->chart, progress);
  if (progress->state == WEIR_RUN_RUNNING || progress->total == 0)
    gtk_widget_set_visible (GTK_WIDGET (self->chart), progress->total > 0);
  gtk_widget_set_visible (GTK_WIDGET (self), progress->total > 0);
}

static void
weir_overview_class_init (WeirOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEIR_TYPE_SPEED_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-overview.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, state);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, summary);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, retry_button);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, bar);
  gtk_widget_class_bind_template_child (widget_class, WeirOverview, chart);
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
}

void
weir_overview_set_narrow (WeirOverview *self, gboolean narrow)
{
  self->narrow = narrow;
  update_state_visibility (self);
}
