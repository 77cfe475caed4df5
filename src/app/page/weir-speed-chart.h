#pragma once

#include <gtk/gtk.h>

#include "weir-progress.h"

G_BEGIN_DECLS

/* A run's recent speed, with the limit drawn over it. It has no timer of its own. */
#define WEIR_TYPE_SPEED_CHART (weir_speed_chart_get_type ())
G_DECLARE_FINAL_TYPE (WeirSpeedChart, weir_speed_chart, WEIR, SPEED_CHART, GtkWidget)

/* Pass every progress, also while hidden. The chart stands still unless the run is under way, and
 * starts afresh with the next run. */
void weir_speed_chart_update (WeirSpeedChart *self, const WeirProgress *progress);

G_END_DECLS
