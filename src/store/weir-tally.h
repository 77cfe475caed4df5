#pragma once

#include "weir-state.h"

G_BEGIN_DECLS

/* The tally knows how many rows each group has and which rows have moved, so that nobody has to
 * count in SQL. */
typedef struct _WeirTally WeirTally;

typedef struct
{
  guint of[WEIR_GROUP_GONE];
  guint interrupted; /* Interrupted and expired rows are also counted as failed. */
  guint expired;
  guint passed_over; /* Passed-over and paused rows are also counted as waiting. */
  guint paused;
} WeirCounts;

WeirTally *weir_tally_new (void);
void weir_tally_free (WeirTally *tally);

/* Only the thread that holds the transaction may call these three functions. */
void weir_tally_move (WeirTally *tally, guint id, WeirState before, WeirState after);
void weir_tally_commit (WeirTally *tally);
void weir_tally_roll_back (WeirTally *tally);

/* Any thread may call this, and it does not wait for a transaction. */
WeirCounts weir_tally_get_counts (WeirTally *tally);
/* Returns the moves (WeirSpan) committed since the last call, and sets @counts to the counts
 * after those moves. */
GArray *weir_tally_take_moves (WeirTally *tally, WeirCounts *counts);

G_END_DECLS
