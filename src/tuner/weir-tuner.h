#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* A WeirTuner finds how many requests one server should get at once. It does no I/O and reads no
 * clock.
 *
 * The caller reports the start, the answer and the end of each request. Refusals set an upper
 * bound, as in weir-refusal-limit.h. Below that bound, weir-limit-search.h looks for the best
 * limit, using the measurements of weir-throughput-sampler.h. */
typedef struct _WeirTuner WeirTuner;

WeirTuner *weir_tuner_new (WeirTunerMode mode, guint ceiling, gint64 now);
void weir_tuner_free (WeirTuner *tuner);
/* Changes the mode and the ceiling. The tuner keeps what it has learnt about refusals. */
void weir_tuner_configure (WeirTuner *tuner, WeirTunerMode mode, guint ceiling, gint64 now);
guint weir_tuner_get_limit (const WeirTuner *tuner);

/* A WeirFinding is the result of a search, for a later search to start from. */
typedef struct
{
  guint limit;
  gboolean is_settled; /* The search had stopped climbing. */
} WeirFinding;

/* Fills @finding, and returns FALSE if the tuner has measured nothing. */
gboolean weir_tuner_get_finding (const WeirTuner *tuner, WeirFinding *finding);
void weir_tuner_start_from (WeirTuner *tuner, WeirFinding finding, GTimeSpan age, gint64 now);

WeirTunerTicket weir_tuner_start (WeirTuner *tuner, gint64 now);
/* Reports that the body has begun. A request waits for the server before this point, and for the
 * link after it. Only the first call for a ticket counts. */
void weir_tuner_answer (WeirTuner *tuner, WeirTunerTicket *ticket, gint64 now);
void weir_tuner_receive (WeirTuner *tuner, gsize bytes, gint64 now);
void weir_tuner_end (WeirTuner *tuner, WeirTunerTicket ticket, WeirTunerEnding ending, gint64 now);
/* Reports that no request will start before @until, so that the tuner does not measure that
 * time. */
void weir_tuner_rest (WeirTuner *tuner, gint64 until, gint64 now);
/* Call this after each ending and about every 100 ms. Returns why the limit changed, if it did. */
WeirTunerChange weir_tuner_update (WeirTuner *tuner, gint64 now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirTuner, weir_tuner_free)

G_END_DECLS
