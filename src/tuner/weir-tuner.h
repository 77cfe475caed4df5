#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Finds how many requests one server should get at once. It does no I/O and reads no clock. */
typedef struct _WeirTuner WeirTuner;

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
} WeirTunerChange;

/* What the tuner wants to be reminded of when a request ends. */
typedef struct
{
  gint64 started;
  guint running;
  gboolean cold; /* It probably has to open a connection. */
  gboolean answered;
} WeirTunerTicket;

WeirTuner *weir_tuner_new (WeirTunerMode mode, guint ceiling, gint64 now);
void weir_tuner_free (WeirTuner *tuner);
/* Keeps what it has learnt about refusals. */
void weir_tuner_configure (WeirTuner *tuner, WeirTunerMode mode, guint ceiling, gint64 now);
guint weir_tuner_get_limit (const WeirTuner *tuner);

WeirTunerTicket weir_tuner_start (WeirTuner *tuner, gint64 now);
/* The body has begun. Before that a request waits for the server, and after it for the link. Only
 * the first call counts. */
void weir_tuner_answer (WeirTuner *tuner, WeirTunerTicket *ticket, gint64 now);
void weir_tuner_receive (WeirTuner *tuner, gsize bytes, gint64 now);
void weir_tuner_end (WeirTuner *tuner, WeirTunerTicket ticket, WeirTunerEnding ending, gint64 now);
/* Nothing will start before @until, so that time says nothing about the server. */
void weir_tuner_rest (WeirTuner *tuner, gint64 until, gint64 now);
/* Call after each ending and about every 100 ms. Says why the limit changed, if it did. */
WeirTunerChange weir_tuner_update (WeirTuner *tuner, gint64 now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirTuner, weir_tuner_free)

G_END_DECLS
