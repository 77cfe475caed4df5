#include "config.h"

#include "weir-speed-history.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

/* The gap and the spans are in seconds. */
#define POINT_GAP 0.25
#define SHORTEST_SPAN 30
#define LONGEST_SPAN 120

#define LOWEST_TOP_SPEED 10000
#define HEADROOM 1.05

WeirSpeedHistory *
weir_speed_history_new (void)
{
  WeirSpeedHistory *history = g_new0 (WeirSpeedHistory, 1);

  history->points = g_array_new (FALSE, FALSE, sizeof (WeirPoint));
  return history;
}

void
weir_speed_history_free (WeirSpeedHistory *history)
{
  g_array_unref (history->points);
  g_free (history);
}

static const WeirPoint *
get_latest (const WeirSpeedHistory *history)
{
  GArray *points = history->points;

  return points->len > 0 ? &g_array_index (points, WeirPoint, points->len - 1) : NULL;
}

static void
advance (WeirSpeedHistory *history, gint64 now)
{
  if (history->state == WEIR_RUN_RUNNING)
    history->elapsed += now - history->updated;
  else if (history->state != WEIR_RUN_PAUSED)
    {
      history->elapsed = 0;
      g_array_set_size (history->points, 0);
    }
  history->updated = now;
}

gboolean
weir_speed_history_add (WeirSpeedHistory *history, const WeirProgress *progress, gint64 now)
{
  GArray *points = history->points;
  WeirPoint point = { 0, progress->speed, progress->limit };

  if (progress->state == WEIR_RUN_RUNNING)
    advance (history, now);
  history->state = progress->state;
  point.time = (double) history->elapsed / G_TIME_SPAN_SECOND;
  if (progress->state != WEIR_RUN_RUNNING ||
      (points->len > 0 && point.time < get_latest (history)->time + POINT_GAP))
    return FALSE;

  /* A run's first reading covers an instant, and can be high enough to flatten all others. */
  if (points->len == 0)
    point.speed = 0;
  g_array_append_val (points, point);
  /* One point stays beyond the edge, so that the lines reach it. */
  while (points->len > 1 && g_array_index (points, WeirPoint, 1).time <= point.time - LONGEST_SPAN)
    g_array_remove_index (points, 0);
  return TRUE;
}

/* Returns the first of 2, 4, 6, 8, 10, 20, 40 and so on that is at least @value. */
static guint64
round_up (double value)
{
  guint64 step = 2;
  guint64 top = 2;

  while ((double) top < value)
    {
      if (top == 5 * step)
        step *= 10;
      top = (top / step + 1) * step;
    }
  return top;
}

WeirScale
weir_speed_history_get_scale (const WeirSpeedHistory *history)
{
  double end = MAX (history->points->len > 0 ? get_latest (history)->time : 0, SHORTEST_SPAN);
  double speed = 0;
  guint limit = 0;

  for (guint i = 0; i < history->points->len; i++)
    {
      const WeirPoint *point = &g_array_index (history->points, WeirPoint, i);

      speed = MAX (speed, point->speed);
      limit = MAX (limit, point->limit);
    }
  return (WeirScale){
    .start = MAX (end - LONGEST_SPAN, 0),
    .end = end,
    .speed = (double) round_up (MAX (speed * HEADROOM, LOWEST_TOP_SPEED)),
    .limit = round_up (limit * HEADROOM),
  };
}

static char *
describe_point (const WeirPoint *point)
{
  g_autofree char *speed = weir_text_speed (point->speed);

  /* Translators: %s is a speed, and %u is the number of downloads at once. */
  return g_strdup_printf (ngettext ("%s with %u at once", "%s with %u at once", point->limit),
                          speed, point->limit);
}

char *
weir_speed_history_describe (const WeirSpeedHistory *history)
{
  const WeirPoint *fastest = get_latest (history);
  g_autofree char *latest = NULL;
  g_autofree char *highest = NULL;

  if (fastest == NULL)
    return g_strdup (_ ("Nothing has been downloaded yet."));

  for (guint i = 0; i < history->points->len; i++)
    if (g_array_index (history->points, WeirPoint, i).speed > fastest->speed)
      fastest = &g_array_index (history->points, WeirPoint, i);
  latest = describe_point (get_latest (history));
  highest = describe_point (fastest);
  /* Translators: each %s is such as "3.0 MB/s with 6 at once". */
  return g_strdup_printf (_ ("Latest: %s. Highest: %s."), latest, highest);
}
