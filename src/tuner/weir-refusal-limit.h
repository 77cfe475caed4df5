#pragma once

#include "weir-tuner-types.h"

G_BEGIN_DECLS

/* A WeirRefusalLimit learns from refusals how many requests a server takes at once.
 *
 * The refusals of requests that were under way together make one episode. A cycle runs from the
 * start of one episode to the start of the next. An episode lowers the limit, and later a probe
 * raises it a little, to find out whether the server has changed. */

typedef struct
{
  gint64 began;
  gint64 counted_to;
  double running_time;
  guint served;
  guint peak; /* At most this many requests ran at once. */
  gint64 peak_time;
  guint served_since_peak;
} WeirCycle;

typedef struct
{
  gint64 began;
  guint at_once; /* This many requests were running when the first refusal came. */
  guint refused;
  guint excused; /* This many refusals are put down to chance. */
  /* Unless it is 0, the limit goes at least this low, however few requests are refused. */
  guint allowance;
  gboolean counted;
} WeirEpisode;

typedef struct
{
  WeirCycle cycle;
  WeirEpisode episode;
  guint most;    /* This is the limit. It is G_MAXUINT until the server has refused a request. */
  guint repeats; /* This many episodes have come since the last probe. */
  guint stride;  /* The last probe added this much. The stride is 0 if that probe was refused. */
  guint served;  /* This many requests have been served since @most last changed. */
  gint64 changed;
  gint64 rest_ends;
  GTimeSpan interval; /* This much time passes between a refusal and the next probe. */
  gboolean outage;
  double sustained; /* At best, this many requests ran on average from one episode to the next. */
  double recent_served;
  double recent_refused;
  double background; /* This share of requests is refused however few are running. */
} WeirRefusalLimit;

void weir_refusal_limit_init (WeirRefusalLimit *refusals, gint64 now);
/* Call this before the number of running requests changes, with the number before the change. */
void weir_refusal_limit_count_time (WeirRefusalLimit *refusals, guint running, gint64 now);
void weir_refusal_limit_start (WeirRefusalLimit *refusals, WeirTunerTicket ticket);
void weir_refusal_limit_serve (WeirRefusalLimit *refusals);
/* Counts a refusal. @running includes the request that was refused. */
void weir_refusal_limit_refuse (WeirRefusalLimit *refusals,
                                WeirTunerTicket ticket,
                                guint running,
                                gint64 now);
/* Returns whether the request of @ticket is among those that lowered the limit, or is the first to
 * test the limit since. */
gboolean weir_refusal_limit_is_in_doubt (const WeirRefusalLimit *refusals, WeirTunerTicket ticket);
/* Raises the limit a little if a probe is due. */
void weir_refusal_limit_probe (WeirRefusalLimit *refusals, gint64 now);
/* Returns whether to wait for more refusals that may be on their way. There is time to wait only
 * while the host rests. */
gboolean weir_refusal_limit_is_settling (const WeirRefusalLimit *refusals, gint64 now);

G_END_DECLS
