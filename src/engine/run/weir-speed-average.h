#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A speed that forgets the past gradually. Start it zeroed, with .since set. */
typedef struct
{
  gint64 since;
  guint64 bytes; /* Add to this as they come. */
  double sum;
  double weight;
} WeirSpeedAverage;

/* Seconds, for a speed that is shown. */
#define WEIR_SPEED_MEMORY 1.0

/* Bytes a second over about the last @memory seconds. */
double weir_speed_average_update (WeirSpeedAverage *rate, gint64 now, double memory);

G_END_DECLS
