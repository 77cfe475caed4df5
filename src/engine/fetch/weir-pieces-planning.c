/* This file measures the pieces, and finds what a further piece should fetch. */

#include "config.h"

#include "weir-pieces-private.h"

#include "weir-gaps.h"

#define SHORTEST_MEASURE (90 * G_TIME_SPAN_MILLISECOND)

/* A speed is measured over one or two of these windows, because some servers send in bursts a
 * second apart. */
#define SPEED_WINDOW (2 * G_TIME_SPAN_SECOND)

#define LATENCIES_OF_PATIENCE 4

/* A server that leaves a request waiting for longer than this serves its connections one after
 * another. */
#define SHORTEST_PATIENCE (2 * G_TIME_SPAN_SECOND)

/* A piece gets this long for its first byte, so that a slow piece is not mistaken for one that
 * the server does not serve. */
#define FIRST_BYTE_GRACE G_TIME_SPAN_SECOND

void
weir_pieces_measure (WeirPieces *self, gboolean afresh)
{
  gint64 time = now (self);
  gint64 patience = MAX (SHORTEST_PATIENCE, LATENCIES_OF_PATIENCE * self->latency);

  EACH_PIECE (piece, self)
    {
      WeirSplitMark mark = { time, piece->received };

      if (piece->state == READING && !afresh)
        self->reading_time += time - MAX (self->measured, piece->marks[1].time);
      if (afresh || time - piece->marks[1].time >= SPEED_WINDOW)
        {
          piece->marks[0] = afresh ? mark : piece->marks[1];
          piece->marks[1] = mark;
        }

      /* A piece whose reply is late fails. The file's last connection is left to the attempt's
       * deadline instead. */
      if (piece->state == ASKING && time - piece->asked > patience &&
          (!piece->helper.in_own_slot || count_connections (self) > 1))
        {
          weir_pieces_fail_piece (piece, WEIR_BODY_BROKEN, NULL);
          weir_pieces_wake_soon (self);
        }
    }

  self->measured = time;
  if (afresh && self->trial.phase != WEIR_TRIAL_PAYS)
    self->trial = (WeirSplitTrial){ 0 };
  weir_split_trial_update (&self->trial, count_in (self, READING), self->received, time);
}

static double
get_speed (const WeirPiece *piece, double assumed)
{
  gint64 span = now (piece->owner) - piece->marks[0].time;
  gint64 shortest = piece->received > 0 ? SHORTEST_MEASURE : FIRST_BYTE_GRACE;

  if (piece->state != READING || span < MAX (shortest, piece->owner->latency))
    return assumed;
  return (double) (piece->received - piece->marks[0].bytes) * G_USEC_PER_SEC / span;
}

/* Adds @gap to @stretches, without the ranges that unanswered pieces have asked for. */
static void
add_stretches (const WeirPieces *self, GArray *stretches, WeirGap gap, double speed)
{
  g_autoptr (GArray) rest = NULL;

  weir_gaps_add (&rest, gap);
  EACH_PIECE (piece, self)
    if (piece->state == ASKING)
      weir_gaps_remove (rest, (WeirGap){ piece->start, piece->bound });

  for (guint i = 0; rest != NULL && i < rest->len; i++)
    {
      WeirGap part = g_array_index (rest, WeirGap, i);
      WeirStretch stretch = { part.start, part.end, speed };

      g_array_append_val (stretches, stretch);
    }
}

static gboolean
is_own_slot_free (const WeirPieces *self)
{
  EACH_PIECE (piece, self)
    if (piece->helper.in_own_slot)
      return FALSE;
  return TRUE;
}

gboolean
weir_pieces_plan (const WeirPieces *self,
                  const WeirHelper *helper,
                  guint most,
                  guint n_free,
                  WeirStretch *plan,
                  double *time_left)
{
  gint64 missing = self->total - weir_pieces_get_position (self);
  guint count = count_connections (self);
  WeirNewcomer newcomer = { .speed = (double) self->received * G_USEC_PER_SEC /
                                     MAX (self->reading_time, SHORTEST_MEASURE),
                            .latency = self->latency };
  g_autoptr (GArray) stretches = NULL;
  double speed = 0;

  if (helper->mirror == 0)
    most = MIN (most, weir_split_cap_get (&self->cap, now (self)));
  if (self->hung_up || self->error != NULL || count >= most ||
      (self->failed_mirrors >> helper->mirror & 1) ||
      is_own_slot_free (self) != helper->in_own_slot ||
      (!helper->in_own_slot && count >= weir_split_trial_get_most (&self->trial, missing)))
    return FALSE;

  stretches = g_array_new (FALSE, FALSE, sizeof (WeirStretch));
  for (guint i = 0; self->gaps != NULL && i < self->gaps->len; i++)
    add_stretches (self, stretches, g_array_index (self->gaps, WeirGap, i), WEIR_NOT_BEING_FETCHED);
  EACH_PIECE (piece, self)
    {
      add_stretches (self, stretches, piece->duty, get_speed (piece, newcomer.speed));
      speed += piece->state != OVER ? get_speed (piece, newcomer.speed) : 0;
    }

  *time_left = missing / MAX (speed, 1);
  newcomer.share = missing / MIN (count + n_free, most);
  if (!helper->in_own_slot)
    newcomer.share = MIN (newcomer.share, weir_split_trial_get_largest_piece (&self->trial));
  return weir_split_choose ((WeirStretch *) stretches->data, stretches->len, &newcomer, plan);
}

guint
weir_pieces_describe (const WeirPieces *self, guint64 *map)
{
  *map = 0;
  if (self->pieces->len > 1 || (self->gaps != NULL && self->gaps->len > 0))
    {
      *map = G_MAXUINT64;
      for (guint i = 0; self->gaps != NULL && i < self->gaps->len; i++)
        *map &= ~weir_gap_get_map (g_array_index (self->gaps, WeirGap, i), self->total);
      EACH_PIECE (piece, self)
        *map &= ~weir_gap_get_map (piece->duty, self->total);
    }
  return count_in (self, READING);
}
