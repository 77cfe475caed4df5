#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* Finds how many requests one server should get at once. It does no I/O and reads no clock. */
typedef struct _WeirTuner WeirTuner;

WeirTuner *weir_tuner_new (WeirTunerMode mode, guint ceiling, gint64 now);
void weir_tuner_free (WeirTuner *tuner);
/* Keeps what it has learnt about refusals. */
void weir_tuner_configure (WeirTuner *tuner, WeirTunerMode mode, guint ceiling, gint64 now);
guint weir_tuner_get_limit (const WeirTuner *tuner);

/* What a search has come to, for a later one to start from. */
typedef struct
{
  guint limit;
  gboolean is_settled; /* Else it was still climbing. */
} WeirFinding;

/* FALSE if it has measured nothing. */
gboolean weir_tuner_get_finding (const WeirTuner *tuner, WeirFinding *finding);
void weir_tuner_start_from (WeirTuner *tuner, WeirFinding finding, GTimeSpan age, gint64 now);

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
