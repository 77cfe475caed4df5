#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Whether a file gains by another connection, and which bytes that should fetch. Speeds are in
 * bytes a second. */

#define WEIR_NOT_BEING_FETCHED (-1.0)

/* Bytes that a file lacks. */
typedef struct
{
  gint64 start;
  gint64 end;
  double speed; /* Of the connection that is working through them. */
} WeirStretch;

/* What is expected of another connection. */
typedef struct
{
  double speed;
  gint64 latency;
  gint64 share; /* The most that it should take, since others will follow. */
} WeirNewcomer;

gboolean weir_split_choose (const WeirStretch *stretches,
                            guint n_stretches,
                            const WeirNewcomer *newcomer,
                            WeirStretch *piece);

typedef enum
{
  WEIR_TRIAL_WATCHING, /* It measures the speed to be beaten. */
  WEIR_TRIAL_READY,
  WEIR_TRIAL_TRYING,
  WEIR_TRIAL_PAYS,
} WeirTrialPhase;

/* How many bytes had come by some time. */
typedef struct
{
  gint64 time;
  gint64 bytes;
} WeirSplitMark;

/* Finds out, with a few connections, whether more are faster. It starts as zeros. */
typedef struct
{
  WeirTrialPhase phase;
  guint n_connections;
  WeirSplitMark since;
  WeirSplitMark last;
  double before;
  double gain;
  gint64 not_before;
  gint64 hold;
} WeirSplitTrial;

/* Call about every 100 ms with the connections that are receiving, and all the bytes so far. */
void
weir_split_trial_update (WeirSplitTrial *trial, guint n_connections, gint64 received, gint64 now);

/* How many connections are worth having for so many @missing bytes. */
guint weir_split_trial_get_most (const WeirSplitTrial *trial, gint64 missing);

/* A piece must not outlast the trial by much, in case that shows no gain. */
gint64 weir_split_trial_get_largest_piece (const WeirSplitTrial *trial);

/* A number of connections that is not exceeded for a while, since one more came to nothing. It
 * starts as zeros. */
typedef struct
{
  guint most;
  gint64 until;
  gint64 hold;
} WeirSplitCap;

void weir_split_cap_lower (WeirSplitCap *cap, guint most, gint64 now);
guint weir_split_cap_get (const WeirSplitCap *cap, gint64 now);

G_END_DECLS
