#pragma once

#include <glib.h>

#include "weir-progress.h"

G_BEGIN_DECLS

typedef struct
{
  double time; /* Seconds that the run has been under way, pauses not counted. */
  double speed;
  guint limit;
} WeirPoint;

/* What a chart's axes span. Both upright ones start at 0, and have a round middle. */
typedef struct
{
  double start;
  double end;
  double speed;
  guint limit;
} WeirScale;

/* The last two minutes of a run. */
typedef struct
{
  GArray *points; /* WeirPoint, oldest first. */
  WeirRunState state;
  gint64 updated;
  gint64 elapsed;
} WeirSpeedHistory;

WeirSpeedHistory *weir_speed_history_new (void);
void weir_speed_history_free (WeirSpeedHistory *history);
/* Returns whether that made a new point. @now is monotonic. */
gboolean
weir_speed_history_add (WeirSpeedHistory *history, const WeirProgress *progress, gint64 now);
WeirScale weir_speed_history_get_scale (const WeirSpeedHistory *history);
/* The chart in words. */
char *weir_speed_history_describe (const WeirSpeedHistory *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSpeedHistory, weir_speed_history_free)

G_END_DECLS
