#pragma once

#include "weir-tuner.h"

/* One list against one simulated server, in simulated time, with a client that behaves as the
 * engine does. Times are in seconds. A field that is 0 sets no limit. */
typedef struct
{
  double latency;      /* Of an unloaded request, up to its first byte. */
  double jitter;       /* The spread of its logarithm. */
  double stragglers;   /* The share that takes 1.5 to 4 s more, whatever the load. */
  double wobble;       /* How much the whole server's speed varies from moment to moment. */
  double handshake;    /* Added for a new connection. */
  double workers;      /* More requests than this share the server, */
  gboolean queued;     /* or wait their turn. */
  double thrashing;    /* Sharing slows each by the overload to the power of 1 and this. */
  double size;         /* The median, in seconds at the speed of one connection. */
  double size_spread;  /* Of its logarithm. */
  double link;         /* In connections at full speed. */
  double most;         /* More at once are refused, */
  gboolean hangs;      /* or never answered. */
  double rate;         /* More a second are refused, after a burst */
  double burst;        /* of this many. */
  double flakiness;    /* The share that is refused by chance. */
  double down_until;   /* Everything is refused before this. */
  double refusal_time; /* How long a refusal takes to arrive. */
  double change_time;  /* From then on @workers, @link and @most */
  double change;       /* are multiplied by this. */
} Server;

typedef struct
{
  double seconds;
  double refused_share;
  guint rests;
  guint changes;
  guint settled; /* The median limit over the last third. */
  guint highest;
  guint reasons; /* A mask of WeirTunerChange. */
} Result;

/* With a NULL @tuner the limit is @fixed. Gives up after @patience. */
Result simulate (
    const Server *server, guint files, WeirTuner *tuner, guint fixed, double patience, guint seed);
