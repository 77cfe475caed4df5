#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These rules decide whether a file gains by another connection, and which bytes that connection
 * should fetch. Speeds are in bytes a second. */

#define WEIR_NOT_BEING_FETCHED (-1.0)

/* A stretch is a run of bytes that a file lacks. */
typedef struct
{
  gint64 start;
  gint64 end;
  double speed; /* The connection that is fetching the stretch has this speed. */
} WeirStretch;

/* A newcomer describes what is expected of another connection. */
typedef struct
{
  double speed;
  gint64 latency;
  gint64 share; /* The connection should take at most this many bytes, since others will follow. */
} WeirNewcomer;

gboolean weir_split_choose (const WeirStretch *stretches,
                            guint n_stretches,
                            const WeirNewcomer *newcomer,
                            WeirStretch *piece);

typedef enum
{
  WEIR_TRIAL_WATCHING, /* The trial is measuring the speed to be beaten. */
  WEIR_TRIAL_READY,
  WEIR_TRIAL_TRYING,
  WEIR_TRIAL_PAYS,
} WeirTrialPhase;

/* A mark records how many bytes had come by some time. */
typedef struct
{
  gint64 time;
  gint64 bytes;
} WeirSplitMark;

/* A trial finds out, with a few connections, whether more connections are faster. It starts as
 * all zeroes. */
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

/* Returns how many connections are worth having for so many @missing bytes. */
guint weir_split_trial_get_most (const WeirSplitTrial *trial, gint64 missing);

/* A piece must not outlast the trial by much, in case the trial shows no gain. */
gint64 weir_split_trial_get_largest_piece (const WeirSplitTrial *trial);

/* A cap limits the number of connections for a while, after one more connection gained nothing.
 * It starts as all zeroes. */
typedef struct
{
  guint most;
  gint64 until;
  gint64 hold;
} WeirSplitCap;

void weir_split_cap_lower (WeirSplitCap *cap, guint most, gint64 now);
guint weir_split_cap_get (const WeirSplitCap *cap, gint64 now);

G_END_DECLS
