#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* This average of a speed forgets the past gradually. Start with a zeroed struct, and set
 * .since. */
typedef struct
{
  gint64 since;
  guint64 bytes; /* The owner adds bytes here as they arrive. */
  double sum;
  double weight;
} WeirSpeedAverage;

/* A speed that is shown to the user is averaged over this many seconds. */
#define WEIR_SPEED_MEMORY 1.0

/* Returns the bytes a second over about the last @memory seconds. */
double weir_speed_average_update (WeirSpeedAverage *rate, gint64 now, double memory);

G_END_DECLS
