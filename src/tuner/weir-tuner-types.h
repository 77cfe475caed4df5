#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The tuner, its parts and its caller share these types. */

/* While a host rests, the limit changes only this long after the last refusal, so that it changes
 * only once. */
#define WEIR_TUNER_SETTLING_TIME (250 * G_TIME_SPAN_MILLISECOND)

typedef enum
{
  WEIR_TUNER_SEEK, /* The tuner seeks the smallest limit that gives nearly the best throughput. */
  WEIR_TUNER_OBEY, /* The limit is the ceiling, or less while the server refuses that many. */
} WeirTunerMode;

typedef enum
{
  WEIR_TUNER_SERVED,
  WEIR_TUNER_REFUSED,
  WEIR_TUNER_REFUSED_AGAIN, /* The same request was refused before, so load may not be the cause. */
  WEIR_TUNER_TIMED_OUT,
  WEIR_TUNER_OTHER, /* The ending says nothing about load. */
} WeirTunerEnding;

typedef enum
{
  WEIR_TUNER_UNCHANGED,
  WEIR_TUNER_RISING,  /* More requests at once have been faster so far. */
  WEIR_TUNER_PROBING, /* The tuner is testing whether conditions have changed. */
  WEIR_TUNER_NO_GAIN, /* Fewer requests at once are as fast. */
  WEIR_TUNER_SLOWER,  /* Throughput fell. */
  WEIR_TUNER_REFUSALS,
  WEIR_TUNER_TIME_OUTS,
  WEIR_TUNER_FAR, /* The first answers take long. */
} WeirTunerChange;

/* The caller keeps a WeirTunerTicket for each request, and hands it back when the request ends. */
typedef struct
{
  gint64 started;
  guint running;
  gboolean cold; /* The request probably has to open a connection. */
  gboolean answered;
} WeirTunerTicket;

G_END_DECLS
