#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* Learns from refusals how many requests a server takes at once.
 *
 * The refusals of requests that were under way together make one episode. A cycle runs from the
 * start of one episode to the start of the next. */

typedef struct
{
  gint64 began;
  gint64 counted_to;
  double running_time;
  guint served;
  guint peak; /* The most that ran at once. */
  gint64 peak_time;
  guint served_since_peak;
} WeirCycle;

typedef struct
{
  gint64 began;
  guint at_once; /* Running when the first refusal came. */
  guint refused;
  guint excused;   /* This many refusals are put down to chance. */
  guint allowance; /* If not 0, the highest limit to go to, however few are refused. */
  gboolean counted;
} WeirEpisode;

typedef struct
{
  WeirCycle cycle;
  WeirEpisode episode;
  guint most;    /* G_MAXUINT until it has been refused. */
  guint repeats; /* Episodes since the last probe. */
  guint stride;  /* What the last probe added, or 0 if it was refused. */
  guint served;  /* Since @most last changed. */
  gint64 changed;
  gint64 rest_ends;
  GTimeSpan interval; /* Between a refusal and the next probe. */
  gboolean outage;
  double recent_served;
  double recent_refused;
  double background; /* The share that is refused however few are running. */
} WeirRefusalLimit;

void weir_refusal_limit_init (WeirRefusalLimit *refusals, gint64 now);
/* Call before the number running changes, with that number. */
void weir_refusal_limit_count_time (WeirRefusalLimit *refusals, guint running, gint64 now);
void weir_refusal_limit_start (WeirRefusalLimit *refusals, WeirTunerTicket ticket);
void weir_refusal_limit_serve (WeirRefusalLimit *refusals);
/* @running includes the request that was refused. */
void weir_refusal_limit_refuse (WeirRefusalLimit *refusals,
                                WeirTunerTicket ticket,
                                guint running,
                                gint64 now);
/* Whether @ticket is among those that lowered the limit, or the first to test it since. */
gboolean weir_refusal_limit_is_in_doubt (const WeirRefusalLimit *refusals, WeirTunerTicket ticket);
/* Raises the limit a little if a probe is due. */
void weir_refusal_limit_probe (WeirRefusalLimit *refusals, gint64 now);
/* Whether more refusals may be on their way, while the host rests and there is no hurry. */
gboolean weir_refusal_limit_is_settling (const WeirRefusalLimit *refusals, gint64 now);

G_END_DECLS
