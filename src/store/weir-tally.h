#pragma once

#include "weir-state.h"

G_BEGIN_DECLS

/* How many rows each group has and which rows have moved, so that nobody has to count in SQL. */
typedef struct _WeirTally WeirTally;

typedef struct
{
  guint of[WEIR_GROUP_GONE];
  guint interrupted; /* Among the failed, as is the next. */
  guint expired;
  guint passed_over; /* Among the waiting, as is the next. */
  guint paused;
} WeirCounts;

WeirTally *weir_tally_new (void);
void weir_tally_free (WeirTally *tally);

/* These three belong to whoever holds the transaction. */
void weir_tally_move (WeirTally *tally, guint id, WeirState before, WeirState after);
void weir_tally_commit (WeirTally *tally);
void weir_tally_roll_back (WeirTally *tally);

/* From any thread, without waiting for a transaction. */
WeirCounts weir_tally_get_counts (WeirTally *tally);
/* The moves (WeirSpan) committed since the last call, and the counts after them. */
GArray *weir_tally_take_moves (WeirTally *tally, WeirCounts *counts);

G_END_DECLS
