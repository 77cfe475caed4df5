#include "config.h"

#include "weir-pieces-private.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-freshness.h"
#include "weir-gaps.h"

/* Fetching this much twice is cheaper than another request. */
#define MOST_OVERLAP (1 << 20)

/* If a piece fails before it has brought this much, the file is taken to have had too many
 * connections. */
#define WORTHWHILE (1 << 20)

static gsize
count_unwritten (const WeirPiece *piece)
{
  gsize size = 0;

  if (piece->fetch != NULL)
    weir_fetch_peek (piece->fetch, &size);
  return size;
}

void
weir_pieces_wake_soon (WeirPieces *self)
{
  if (self->wake == NULL)
    self->wake = weir_alarm_new (self->setup.tools->clock, self->setup.func, self->setup.user_data);
  weir_alarm_set (self->wake, now (self));
}

/* ---- A piece's end ---- */

static void
free_piece (WeirPiece *piece)
{
  g_clear_pointer (&piece->fetch, weir_fetch_free);
  g_free (piece->target);
  g_free (piece);
}

static void
retire (WeirPiece *piece)
{
  if (piece->state == OVER)
    return;

  if (piece->state == ASKING)
    g_clear_pointer (&piece->fetch, weir_fetch_free);
  else
    weir_fetch_hang_up (piece->fetch);
  piece->state = OVER;
  weir_gaps_add (&piece->owner->gaps, piece->duty);
  piece->duty = (WeirGap){ 0 };
}

static GError *
new_incomplete_error (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("the server sent only part of the file"));
}

void
weir_pieces_fail_piece (WeirPiece *piece, WeirBodyState outcome, GError *error)
{
  WeirPieces *self = piece->owner;

  retire (piece);
  if (piece->helper.mirror != 0)
    self->failed_mirrors |= G_GUINT64_CONSTANT (1) << piece->helper.mirror;
  else if (piece->received < WORTHWHILE)
    weir_split_cap_lower (&self->cap, count_connections (self), now (self));

  if (self->error == NULL && (outcome == WEIR_BODY_OVERRUN ||
                              (piece->helper.in_own_slot && count_connections (self) == 0)))
    {
      self->outcome = outcome;
      self->error = error != NULL ? g_steal_pointer (&error) : new_incomplete_error ();
    }
  g_clear_error (&error);
}

/* A piece gives its slot back only when its bytes have been taken, so that a slow disk cannot
 * make buffers pile up. */
static WeirPiece *
remove_piece (WeirPieces *self, WeirPiece *piece)
{
  g_ptr_array_remove (self->pieces, piece);
  if (piece->helper.ended != NULL)
    piece->helper.ended (&piece->end, piece->helper.user_data);
  return piece;
}

static void
remove_spent (WeirPieces *self)
{
  for (guint i = self->pieces->len; i > 0; i--)
    {
      WeirPiece *piece = self->pieces->pdata[i - 1];

      /* The disk may still be writing from the piece's other buffer. Such a piece is freed
       * later, by end_writing(). */
      if (piece->state != OVER || count_unwritten (piece) > 0)
        continue;
      remove_piece (self, piece);
      if (piece != self->writing)
        free_piece (piece);
      else
        piece->owner = NULL;
    }
}

/* ---- Duties ---- */

/* Returns the piece that would otherwise bring what @newcomer has asked for, or NULL. */
static WeirPiece *
find_predecessor (const WeirPieces *self, const WeirPiece *newcomer)
{
  EACH_PIECE (piece, self)
    if (piece->state == READING && piece->start <= newcomer->start &&
        newcomer->start < piece->duty.end &&
        piece->duty.start < MIN (newcomer->bound, newcomer->start + MOST_OVERLAP))
      return piece;
  return NULL;
}

static WeirGap
find_duty (const WeirPiece *piece, gint64 position)
{
  WeirGap duty = weir_gaps_find (piece->owner->gaps, (WeirGap){ position, piece->bound });

  return duty.start - position <= MOST_OVERLAP ? duty : (WeirGap){ 0 };
}

static gboolean
take_duty (WeirPiece *piece, gint64 position)
{
  piece->duty = find_duty (piece, position);
  weir_gaps_remove (piece->owner->gaps, piece->duty);
  return piece->duty.start < piece->duty.end;
}

static gboolean
is_wanted (const WeirPiece *piece)
{
  return find_predecessor (piece->owner, piece) != NULL || find_duty (piece, piece->start).end > 0;
}

static void
begin_reading (WeirPiece *piece, gint64 length)
{
  const WeirPiecesSetup *setup = &piece->owner->setup;

  piece->state = READING;
  piece->end.answered = TRUE;
  piece->marks[0] = piece->marks[1] = (WeirSplitMark){ .time = now (piece->owner) };
  piece->owner->latency = piece->marks[0].time - piece->asked;
  weir_fetch_begin_body (piece->fetch, piece->start, length, piece->helper.n_readers, setup->func,
                         setup->user_data);
}

static void
take_over (WeirPiece *piece)
{
  WeirPiece *before = find_predecessor (piece->owner, piece);

  if (before != NULL)
    {
      gint64 cut = MAX (piece->start, before->duty.start);

      weir_gaps_add (&piece->owner->gaps, (WeirGap){ cut, before->duty.end });
      before->duty.end = cut;
    }
  piece->owner->was_split = TRUE;
  begin_reading (piece, piece->bound);
  if (!take_duty (piece, piece->start))
    retire (piece);

  /* The predecessor has made no progress since its whole duty was asked for again, so it has
   * stalled. */
  if (before != NULL && before->duty.start == piece->start)
    weir_pieces_fail_piece (before, WEIR_BODY_BROKEN, NULL);
}

static gboolean
shows_rewriting (const WeirPiece *piece, const WeirReplyFacts *facts)
{
  const WeirPieces *self = piece->owner;
  gint64 seconds = (now (self) - self->began) / G_USEC_PER_SEC;

  return piece->helper.mirror == 0 && piece->has_validator &&
         weir_freshness_shows_rewriting (facts, self->time, self->total, seconds);
}

static void
on_reply (WeirReplyFacts *reply, GError *error, gpointer user_data)
{
  WeirPiece *piece = user_data;
  WeirPieces *self = piece->owner;
  gboolean has_failed = error != NULL;

  g_clear_error (&error);
  piece->end.refused =
      has_failed && (reply->failure == NULL || reply->failure->code == WEIR_ERROR_REFUSED);
  piece->end.retry_after = reply->retry_after;
  piece->end.allowance = reply->allowance;
  if (!has_failed && reply->fit == WEIR_FIT_CONTINUES)
    {
      if (piece->target != NULL)
        weir_redirect_target_review (&piece->owner->target, piece->target, reply);
      take_over (piece);
    }
  else if (!has_failed && shows_rewriting (piece, reply))
    {
      /* The file was rewritten, so none of the bytes that have come can be trusted, as after an
       * overrun. */
      piece->end.has_changed = TRUE;
      weir_pieces_fail_piece (
          piece, WEIR_BODY_OVERRUN,
          g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                               _ ("the file changed on the server while it was fetched")));
    }
  else
    weir_pieces_fail_piece (piece, WEIR_BODY_BROKEN, NULL);
  weir_pieces_wake_soon (self);
}

/* ---- Reading ---- */

static gsize
read_piece (WeirPiece *piece)
{
  WeirPieces *self = piece->owner;
  gboolean was_empty = count_unwritten (piece) == 0;
  GError *error = NULL;
  gsize bytes = weir_fetch_read (
      piece->fetch, piece->duty.end < piece->bound ? piece->duty.end : G_MAXINT64, &error);
  gint64 position = weir_fetch_get_position (piece->fetch);
  WeirBodyState state = weir_fetch_get_state (piece->fetch);

  if (was_empty && bytes > 0)
    piece->unwritten_since = now (self);
  piece->received += bytes;
  piece->duty.start = CLAMP (position, piece->duty.start, piece->duty.end);
  self->received += bytes;

  if (error != NULL)
    weir_pieces_fail_piece (piece, state, error);
  else if (state != WEIR_BODY_COMING)
    {
      /* If the server announced no length, the end of the body gives it. */
      if (self->total == G_MAXINT64)
        self->total = piece->duty.end = position;
      self->outcome = state;
      retire (piece);
    }
  else if (position >= piece->duty.end && position < piece->bound && !take_duty (piece, position))
    retire (piece);

  if (piece->helper.in_own_slot || bytes == 0)
    return bytes;
  self->helped += bytes;
  piece->helper.received (bytes, piece->helper.user_data);
  return 0;
}

gsize
weir_pieces_read (WeirPieces *self, GError **error)
{
  gsize bytes = 0;

  EACH_PIECE (piece, self)
    if (piece->state == READING && self->error == NULL)
      bytes += read_piece (piece);
  EACH_PIECE (piece, self)
    if (piece->state == ASKING && !is_wanted (piece))
      retire (piece);

  remove_spent (self);
  if (self->error != NULL && !self->hung_up)
    {
      weir_pieces_hang_up (self);
      g_propagate_error (error, g_error_copy (self->error));
    }
  return bytes;
}

gboolean
weir_pieces_wait (WeirPieces *self)
{
  gboolean listening = FALSE;

  EACH_PIECE (piece, self)
    listening |=
        piece->state == ASKING || (piece->state == READING && weir_fetch_wait (piece->fetch));
  return listening;
}

void
weir_pieces_hang_up (WeirPieces *self)
{
  self->hung_up = TRUE;
  EACH_PIECE (piece, self)
    retire (piece);
  remove_spent (self);
}

gint64
weir_pieces_get_position (const WeirPieces *self)
{
  gint64 position = self->total - weir_gaps_count_bytes (self->gaps);

  EACH_PIECE (piece, self)
    position -= piece->duty.end - piece->duty.start;
  return position;
}

WeirBodyState
weir_pieces_get_state (const WeirPieces *self)
{
  if (self->error != NULL)
    return self->outcome;
  return count_connections (self) > 0 || weir_gaps_count_bytes (self->gaps) > 0 ? WEIR_BODY_COMING
                                                                                : self->outcome;
}

gboolean
weir_pieces_was_split (const WeirPieces *self)
{
  return self->was_split;
}

gint64
weir_pieces_count_helped (const WeirPieces *self)
{
  return self->helped;
}

/* ---- Handing bytes to the disk ---- */

const guint8 *
weir_pieces_peek (const WeirPieces *self, gsize *size)
{
  *size = 0;
  return self->pieces->len > 0
             ? weir_fetch_peek (((WeirPiece *) self->pieces->pdata[0])->fetch, size)
             : NULL;
}

static gboolean
is_ripe (const WeirPiece *piece)
{
  return piece->state == OVER || weir_fetch_is_full (piece->fetch);
}

static WeirPiece *
find_first_in_line (const WeirPieces *self)
{
  WeirPiece *oldest = NULL;
  WeirPiece *ripe = NULL;

  EACH_PIECE (piece, self)
    {
      WeirPiece **first = count_unwritten (piece) == 0 ? NULL : is_ripe (piece) ? &ripe : &oldest;

      if (first != NULL && (*first == NULL || piece->unwritten_since < (*first)->unwritten_since))
        *first = piece;
    }
  return ripe != NULL ? ripe : oldest;
}

gint64
weir_pieces_get_oldest (const WeirPieces *self)
{
  const WeirPiece *piece = find_first_in_line (self);

  return piece == NULL ? WEIR_NEVER : is_ripe (piece) ? 0 : piece->unwritten_since;
}

static void
end_writing (WeirPieces *self)
{
  if (self->writing != NULL && self->writing->owner == NULL)
    free_piece (self->writing);
  self->writing = NULL;
}

WeirChunk
weir_pieces_take (WeirPieces *self)
{
  WeirChunk chunk = { 0 };

  end_writing (self);
  self->writing = find_first_in_line (self);
  if (self->writing == NULL)
    return chunk;

  chunk.data = weir_fetch_take (self->writing->fetch, &chunk.size);
  chunk.offset = weir_fetch_get_position (self->writing->fetch) - (gint64) chunk.size;
  chunk.since = self->writing->unwritten_since;
  remove_spent (self);
  return chunk;
}

/* ---- Coming and going ---- */

WeirPiece *
weir_pieces_add (WeirPieces *self, const WeirHelper *helper, const WeirRequest *request)
{
  WeirPiece *piece = g_new (WeirPiece, 1);
  WeirRequest aimed = *request;

  if (helper->mirror == 0)
    weir_redirect_target_aim (&self->target, &aimed);

  *piece = (WeirPiece){ .owner = self,
                        .helper = *helper,
                        .state = ASKING,
                        .start = request->offset,
                        .bound = request->end,
                        .has_validator = request->validator != NULL,
                        .target = g_strdup (aimed.target),
                        .fetch = weir_fetch_open (self->setup.tools, &aimed, on_reply, piece),
                        .asked = now (self),
                        .end.retry_after = -1 };
  g_ptr_array_add (self->pieces, piece);
  weir_pieces_wake_soon (self);
  return piece;
}

void
weir_piece_dismiss (WeirPiece *piece)
{
  retire (piece);
  weir_pieces_wake_soon (piece->owner);
}

void
weir_pieces_note_closed (WeirPieces *self)
{
  if (self->pieces->len > 0 || weir_pieces_get_state (self) != WEIR_BODY_COMING)
    return;

  self->outcome = WEIR_BODY_BROKEN;
  self->error = new_incomplete_error ();
  weir_pieces_wake_soon (self);
}

/* ---- Life cycle ---- */

WeirPieces *
weir_pieces_new (const WeirPiecesSetup *setup,
                 WeirFetch *fetch,
                 gint64 asked,
                 gint64 offset,
                 gint64 length,
                 const GArray *ranges,
                 guint n_readers)
{
  WeirPieces *self = g_new (WeirPieces, 1);
  WeirPiece *first = g_new (WeirPiece, 1);
  gint64 total = length >= 0 ? length : G_MAXINT64;
  WeirRange gap = weir_ranges_find_gap (ranges, offset);

  *self = (WeirPieces){ .setup = *setup,
                        .time = setup->reply->time,
                        .total = total,
                        .pieces = g_ptr_array_new (),
                        .outcome = WEIR_BODY_WHOLE,
                        .began = asked };
  *first = (WeirPiece){ .owner = self,
                        .helper = { .in_own_slot = TRUE, .n_readers = n_readers },
                        .start = offset,
                        .bound = total,
                        .duty = { offset, MIN (gap.end, total) },
                        .fetch = fetch,
                        .asked = asked };
  weir_redirect_target_review (&self->target, NULL, g_steal_pointer (&self->setup.reply));
  g_ptr_array_add (self->pieces, first);
  begin_reading (first, length);

  while (gap.end < total)
    {
      gap = weir_ranges_find_gap (ranges, gap.end);
      weir_gaps_add (&self->gaps, (WeirGap){ gap.start, MIN (gap.end, total) });
    }
  return self;
}

void
weir_pieces_free (WeirPieces *self)
{
  weir_pieces_hang_up (self);
  end_writing (self);
  while (self->pieces->len > 0)
    free_piece (remove_piece (self, self->pieces->pdata[0]));

  g_ptr_array_unref (self->pieces);
  g_free (self->target.url);
  g_clear_pointer (&self->gaps, g_array_unref);
  g_clear_pointer (&self->wake, weir_alarm_free);
  g_clear_error (&self->error);
  g_free (self);
}
