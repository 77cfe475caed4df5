#include "weir-tally.h"

#include "weir-spans.h"

struct _WeirTally
{
  WeirCounts staged_counts;
  GArray *staged_moves; /* (owned) */

  GMutex lock;
  WeirCounts counts;
  GArray *moves; /* (owned) */
};

WeirTally *
weir_tally_new (void)
{
  WeirTally *tally = g_new0 (WeirTally, 1);

  g_mutex_init (&tally->lock);
  tally->staged_moves = weir_spans_new ();
  tally->moves = weir_spans_new ();
  return tally;
}

void
weir_tally_free (WeirTally *tally)
{
  g_mutex_clear (&tally->lock);
  g_array_unref (tally->staged_moves);
  g_array_unref (tally->moves);
  g_free (tally);
}

void
weir_tally_move (WeirTally *tally, guint id, WeirState before, WeirState after)
{
  WeirGroup from = weir_state_get_group (before);
  WeirGroup to = weir_state_get_group (after);

  tally->staged_counts.interrupted +=
      (after == WEIR_STATE_INTERRUPTED) - (before == WEIR_STATE_INTERRUPTED);
  tally->staged_counts.expired += (after == WEIR_STATE_EXPIRED) - (before == WEIR_STATE_EXPIRED);
  tally->staged_counts.passed_over +=
      (after == WEIR_STATE_PASSED_OVER) - (before == WEIR_STATE_PASSED_OVER);
  tally->staged_counts.paused += (after == WEIR_STATE_PAUSED) - (before == WEIR_STATE_PAUSED);
  if (from != WEIR_GROUP_GONE)
    tally->staged_counts.of[from]--;
  if (to != WEIR_GROUP_GONE)
    tally->staged_counts.of[to]++;
  if (from != WEIR_GROUP_GONE || to != WEIR_GROUP_GONE)
    weir_spans_add (tally->staged_moves, id, to);
}

void
weir_tally_commit (WeirTally *tally)
{
  g_mutex_lock (&tally->lock);
  tally->counts = tally->staged_counts;
  g_array_append_vals (tally->moves, tally->staged_moves->data, tally->staged_moves->len);
  g_mutex_unlock (&tally->lock);
  g_array_set_size (tally->staged_moves, 0);
}

void
weir_tally_roll_back (WeirTally *tally)
{
  tally->staged_counts = weir_tally_get_counts (tally);
  g_array_set_size (tally->staged_moves, 0);
}

WeirCounts
weir_tally_get_counts (WeirTally *tally)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&tally->lock);

  return tally->counts;
}

GArray *
weir_tally_take_moves (WeirTally *tally, WeirCounts *counts)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&tally->lock);
  GArray *moves = tally->moves;

  *counts = tally->counts;
  tally->moves = weir_spans_new ();
  return moves;
}
