#include "weir-tuner.h"

#include <math.h>

#include "weir-limit-search.h"
#include "weir-refusal-limit.h"

#define FIRST_LIMIT 3
#define HALF_LIFE (7 * G_TIME_SPAN_DAY)

/* Until the first answer comes there is nothing to measure, and a short list would be over before a
 * search had ended. So the limit is doubled twice on trust, and once more if an answer then comes.
 * The limit goes back if the silence lasts. */
#define FIRST_DOUBLING (1200 * G_TIME_SPAN_MILLISECOND)
#define SECOND_DOUBLING (1300 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_TRUST (3 * G_TIME_SPAN_SECOND)

#define KEPT_AFTER_TIME_OUT 0.75

typedef enum
{
  UNASKED,
  SILENT,
  JUST_ANSWERED,
  KNOWN,
} Acquaintance;

struct _WeirTuner
{
  WeirTunerMode mode;
  guint ceiling;
  guint most; /* This is the lower of the ceiling and the refusal limit, as last acted on. */
  guint limit;
  gint64 last_cut; /* Requests that started before this time cannot cause another cut. */
  gint64 first_start;
  Acquaintance acquaintance;
  gboolean timed_out;
  WeirThroughputSampler sampler;
  WeirLimitSearch search;
  WeirRefusalLimit refusals;
};

static void
set_limit (WeirTuner *tuner, guint limit, gint64 now)
{
  tuner->limit = limit;
  weir_throughput_sampler_restart (&tuner->sampler, limit, MAX (now, tuner->refusals.rest_ends));
}

WeirTuner *
weir_tuner_new (WeirTunerMode mode, guint ceiling, gint64 now)
{
  WeirTuner *tuner = g_new0 (WeirTuner, 1);

  weir_refusal_limit_init (&tuner->refusals, now);
  weir_tuner_configure (tuner, mode, ceiling, now);
  return tuner;
}

void
weir_tuner_free (WeirTuner *tuner)
{
  g_free (tuner);
}

void
weir_tuner_configure (WeirTuner *tuner, WeirTunerMode mode, guint ceiling, gint64 now)
{
  guint wanted = tuner->limit > 0 ? tuner->limit : FIRST_LIMIT;

  g_return_if_fail (ceiling > 0);

  if (mode == tuner->mode && ceiling == tuner->ceiling)
    return;

  if (tuner->acquaintance != UNASKED)
    tuner->acquaintance = KNOWN;
  tuner->mode = mode;
  tuner->ceiling = ceiling;
  tuner->most = MIN (ceiling, tuner->refusals.most);
  set_limit (tuner, mode == WEIR_TUNER_SEEK ? MIN (wanted, tuner->most) : tuner->most, now);
  weir_limit_search_climb_from (&tuner->search, tuner->limit);
}

gboolean
weir_tuner_get_finding (const WeirTuner *tuner, WeirFinding *finding)
{
  *finding = (WeirFinding){ tuner->search.home, !tuner->search.climbing };
  return tuner->mode == WEIR_TUNER_SEEK &&
         (tuner->search.baseline.rounds > 0 || finding->is_settled);
}

/* The server may have changed, so the older a finding is, the nearer the search starts to the usual
 * first limit. */
void
weir_tuner_start_from (WeirTuner *tuner, WeirFinding finding, GTimeSpan age, gint64 now)
{
  double weight = exp2 (-(double) MAX (age, 0) / HALF_LIFE);
  guint limit = (guint) round (FIRST_LIMIT * pow ((double) finding.limit / FIRST_LIMIT, weight));

  if (tuner->mode != WEIR_TUNER_SEEK)
    return;

  tuner->acquaintance = KNOWN;
  set_limit (tuner, CLAMP (limit, 1, tuner->most), now);
  weir_limit_search_climb_from (&tuner->search, tuner->limit);
  if (finding.is_settled && limit == finding.limit)
    weir_limit_search_retreat_to (&tuner->search, tuner->limit, now);
}

guint
weir_tuner_get_limit (const WeirTuner *tuner)
{
  return tuner->limit;
}

WeirTunerTicket
weir_tuner_start (WeirTuner *tuner, gint64 now)
{
  WeirTunerTicket ticket = weir_throughput_sampler_start (&tuner->sampler, now);

  weir_refusal_limit_count_time (&tuner->refusals, ticket.running - 1, now);
  if (tuner->acquaintance == UNASKED)
    {
      tuner->first_start = now;
      tuner->acquaintance = SILENT;
    }
  weir_refusal_limit_start (&tuner->refusals, ticket);
  return ticket;
}

void
weir_tuner_answer (WeirTuner *tuner, WeirTunerTicket *ticket, gint64 now)
{
  if (tuner->acquaintance == SILENT)
    tuner->acquaintance = JUST_ANSWERED;
  weir_throughput_sampler_answer (&tuner->sampler, ticket, now);
}

void
weir_tuner_receive (WeirTuner *tuner, gsize bytes, gint64 now)
{
  weir_throughput_sampler_receive (&tuner->sampler, bytes, now);
}

void
weir_tuner_end (WeirTuner *tuner, WeirTunerTicket ticket, WeirTunerEnding ending, gint64 now)
{
  guint running = weir_throughput_sampler_get_running (&tuner->sampler);

  weir_refusal_limit_count_time (&tuner->refusals, running, now);
  if (ending == WEIR_TUNER_SERVED)
    {
      weir_tuner_answer (tuner, &ticket, now);
      weir_refusal_limit_serve (&tuner->refusals);
    }
  else if (ending == WEIR_TUNER_REFUSED ||
           (ending == WEIR_TUNER_REFUSED_AGAIN &&
            weir_refusal_limit_is_in_doubt (&tuner->refusals, ticket)))
    weir_refusal_limit_refuse (&tuner->refusals, ticket, running, now);
  else if (ending == WEIR_TUNER_TIMED_OUT && ticket.started >= tuner->last_cut && running > 1)
    tuner->timed_out = TRUE;
  if (tuner->acquaintance == SILENT)
    tuner->acquaintance = KNOWN;
  weir_throughput_sampler_end (&tuner->sampler, ticket, now);
}

void
weir_tuner_rest (WeirTuner *tuner, gint64 until, gint64 now)
{
  tuner->refusals.rest_ends = until;
  set_limit (tuner, tuner->limit, now);
}

/* Brings the search into line with a refusal limit that has moved. */
static WeirTunerChange
follow_refusal_limit (WeirTuner *tuner, guint most, gint64 now)
{
  gboolean pressing = tuner->search.limit == tuner->most;

  tuner->most = most;
  if (most < tuner->search.limit)
    {
      weir_limit_search_retreat_to (&tuner->search, most, now);
      return WEIR_TUNER_REFUSALS;
    }
  if (tuner->search.home > most || tuner->mode == WEIR_TUNER_OBEY)
    weir_limit_search_retreat_to (&tuner->search, most, now);
  else if (pressing)
    weir_limit_search_climb_from (&tuner->search, MIN (most, 2 * tuner->limit));
  return WEIR_TUNER_PROBING;
}

static WeirTunerChange
bear_silence (WeirTuner *tuner, gint64 silence)
{
  gboolean answered = tuner->acquaintance == JUST_ANSWERED;
  guint doublings = (silence >= FIRST_DOUBLING) + (silence >= SECOND_DOUBLING) * (1 + answered);
  guint limit = MIN ((guint) FIRST_LIMIT << (silence < LONGEST_TRUST ? doublings : 0), tuner->most);

  if (answered)
    tuner->acquaintance = KNOWN;
  if (limit < tuner->limit ||
      weir_throughput_sampler_get_running (&tuner->sampler) + answered >= tuner->limit)
    weir_limit_search_climb_from (&tuner->search, limit);
  return limit > tuner->limit ? WEIR_TUNER_FAR : WEIR_TUNER_SLOWER;
}

static WeirTunerChange
decide (WeirTuner *tuner, gint64 now)
{
  gboolean timed_out = tuner->timed_out;
  guint most;

  weir_refusal_limit_probe (&tuner->refusals, now);
  most = MIN (tuner->ceiling, tuner->refusals.most);
  if (most != tuner->most)
    return follow_refusal_limit (tuner, most, now);
  tuner->timed_out = FALSE;
  if (tuner->mode == WEIR_TUNER_OBEY)
    return WEIR_TUNER_UNCHANGED;
  if (tuner->acquaintance == SILENT || tuner->acquaintance == JUST_ANSWERED)
    return bear_silence (tuner, now - tuner->first_start);
  if (!timed_out)
    return weir_limit_search_update (&tuner->search, &tuner->sampler, most, now);

  tuner->last_cut = now;
  weir_limit_search_retreat_to (
      &tuner->search, MAX (1, MIN (tuner->search.home, KEPT_AFTER_TIME_OUT * tuner->limit)), now);
  return WEIR_TUNER_TIME_OUTS;
}

WeirTunerChange
weir_tuner_update (WeirTuner *tuner, gint64 now)
{
  WeirTunerChange change;

  if (weir_refusal_limit_is_settling (&tuner->refusals, now))
    return WEIR_TUNER_UNCHANGED;

  change = decide (tuner, now);
  if (tuner->search.limit == tuner->limit)
    return WEIR_TUNER_UNCHANGED;
  set_limit (tuner, tuner->search.limit, now);
  return change;
}
