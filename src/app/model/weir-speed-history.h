#pragma once

#include <glib.h>

#include "weir-progress.h"

G_BEGIN_DECLS

typedef struct
{
  double time; /* The seconds since the run began, without its pauses. */
  double speed;
  guint limit;
} WeirPoint;

/* A scale gives the ranges of a chart's axes. Both vertical axes start at 0, and have a round
 * number in the middle. */
typedef struct
{
  double start;
  double end;
  double speed;
  guint limit;
} WeirScale;

/* A history holds the speeds of the last two minutes of a run. */
typedef struct
{
  GArray *points; /* (owned) The array holds WeirPoint, oldest first. */
  WeirRunState state;
  gint64 updated;
  gint64 elapsed;
} WeirSpeedHistory;

WeirSpeedHistory *weir_speed_history_new (void);
void weir_speed_history_free (WeirSpeedHistory *history);
/* Records @progress at the monotonic time @now, and returns whether a point was added. */
gboolean
weir_speed_history_add (WeirSpeedHistory *history, const WeirProgress *progress, gint64 now);
WeirScale weir_speed_history_get_scale (const WeirSpeedHistory *history);
/* Returns a description of the chart in words. */
char *weir_speed_history_describe (const WeirSpeedHistory *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSpeedHistory, weir_speed_history_free)

G_END_DECLS
