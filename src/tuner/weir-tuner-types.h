#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The values that the tuner, its parts and its caller share. */

/* While a host rests, the limit changes only this long after its last refusal, and so only once. */
#define WEIR_TUNER_SETTLING_TIME (250 * G_TIME_SPAN_MILLISECOND)

typedef enum
{
  WEIR_TUNER_SEEK, /* The smallest limit that gives nearly the best throughput. */
  WEIR_TUNER_OBEY, /* The ceiling, or less while the server refuses that many. */
} WeirTunerMode;

typedef enum
{
  WEIR_TUNER_SERVED,
  WEIR_TUNER_REFUSED,
  WEIR_TUNER_REFUSED_AGAIN, /* The same thing was refused before, so it may be the cause. */
  WEIR_TUNER_TIMED_OUT,
  WEIR_TUNER_OTHER, /* An ending that says nothing about load. */
} WeirTunerEnding;

typedef enum
{
  WEIR_TUNER_UNCHANGED,
  WEIR_TUNER_RISING,  /* More has been faster so far. */
  WEIR_TUNER_PROBING, /* Trying whether conditions have changed. */
  WEIR_TUNER_NO_GAIN, /* Fewer are as fast. */
  WEIR_TUNER_SLOWER,  /* Throughput fell. */
  WEIR_TUNER_REFUSALS,
  WEIR_TUNER_TIME_OUTS,
  WEIR_TUNER_FAR, /* The first answers take long. */
} WeirTunerChange;

/* What the tuner wants to be reminded of when a request ends. */
typedef struct
{
  gint64 started;
  guint running;
  gboolean cold; /* It probably has to open a connection. */
  gboolean answered;
} WeirTunerTicket;

G_END_DECLS
