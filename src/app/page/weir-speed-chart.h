#pragma once

#include <gtk/gtk.h>

#include "weir-progress.h"

G_BEGIN_DECLS

/* The chart shows the recent speed of a run, with the number of downloads at once drawn over it.
 * The chart has no timer of its own. */
#define WEIR_TYPE_SPEED_CHART (weir_speed_chart_get_type ())
G_DECLARE_FINAL_TYPE (WeirSpeedChart, weir_speed_chart, WEIR, SPEED_CHART, GtkWidget)

/* Call this function with every progress, even while the chart is hidden. The chart moves only
 * during a run, and starts afresh with the next run. */
void weir_speed_chart_update (WeirSpeedChart *self, const WeirProgress *progress);

G_END_DECLS
