#include "weir-speed-average.h"

#include <math.h>

double
weir_speed_average_update (WeirSpeedAverage *rate, gint64 now, double memory)
{
  double seconds = (double) (now - rate->since) / G_USEC_PER_SEC;

  if (seconds > 0)
    {
      double kept = exp (-seconds / memory);

      rate->sum = rate->sum * kept + rate->bytes / seconds * (1 - kept);
      rate->weight = rate->weight * kept + (1 - kept);
      rate->bytes = 0;
      rate->since = now;
    }
  /* Dividing by the weight makes the first readings right instead of low. */
  return rate->weight > 0 ? rate->sum / rate->weight : 0;
}
