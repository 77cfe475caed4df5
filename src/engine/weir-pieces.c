#include "config.h"

#include "weir-pieces.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-gaps.h"

/* Fetching this much twice is cheaper than another request. */
#define MOST_OVERLAP (1 << 20)

/* A piece that fails before it has brought this much was one too many. */
#define WORTHWHILE (1 << 20)

/* A server that leaves a request waiting for longer serves its connections in turn. */
#define SHORTEST_PATIENCE (2 * G_TIME_SPAN_SECOND)
#define LATENCIES_OF_PATIENCE 4

/* Speeds are taken over one or two of these, since some servers send in bursts a second apart. */
#define SPEED_WINDOW (2 * G_TIME_SPAN_SECOND)
#define SHORTEST_MEASURE (90 * G_TIME_SPAN_MILLISECOND)

typedef enum
{
  ASKING,
  READING,
  OVER, /* It stays until its bytes have been taken. */
} State;

struct _WeirPiece
{
  WeirPieces *owner; /* NULL if that has let go of it while it asked. */
  WeirHelper helper;
  State state;
  gint64 start; /* What was asked for. */
  gint64 bound;
  WeirGap duty; /* What it has yet to bring, while it reads. */

  GCancellable *cancellable; /* Owned until the request has returned. */
  WeirBodyReader *reader;    /* Owned; NULL before that. */
  gint64 asked;
  gint64 unwritten_since;
  gint64 received;
  WeirSplitMark marks[2]; /* The older first. */
  WeirPieceEnd end;
};

struct _WeirPieces
{
  WeirPiecesSetup setup;
  gint64 total;      /* G_MAXINT64 if the length is not known. */
  GPtrArray *pieces; /* Owned, with them. */
  GArray *gaps;      /* Owned; nullable: what is nobody's duty. */
  WeirPiece
      *writing;    /* Owned; nullable: one that is over, and whose last bytes are being written. */
  WeirAlarm *wake; /* Owned; nullable. */

  WeirBodyState outcome; /* Once there is no more to do. */
  GError *error;         /* Owned: what reading is to report. */
  gboolean hung_up;

  gint64 latency;
  gint64 received;
  gint64 helped;
  gint64 reading_time; /* Of all connections together. */
  gint64 measured;
  WeirSplitTrial trial;
  WeirSplitCap cap;
  guint64 failed_mirrors;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare. */
#define EACH_PIECE(piece, self)                                                                    \
  for (WeirPiece **at = (WeirPiece **) (self)->pieces->pdata, *piece;                              \
       at != (WeirPiece **) (self)->pieces->pdata + (self)->pieces->len && (piece = *at); at++)
/* NOLINTEND(bugprone-macro-parentheses) */

static gint64
now (const WeirPieces *self)
{
  return weir_clock_get_time (self->setup.clock);
}

static guint
count_in (const WeirPieces *self, State state)
{
  guint count = 0;

  EACH_PIECE (piece, self)
    count += piece->state == state;
  return count;
}

static guint
count_connections (const WeirPieces *self)
{
  return self->pieces->len - count_in (self, OVER);
}

static gsize
count_unwritten (const WeirPiece *piece)
{
  gsize size = 0;

  if (piece->reader != NULL)
    weir_body_reader_peek (piece->reader, &size);
  return size;
}

static void
wake_soon (WeirPieces *self)
{
  if (self->wake == NULL)
    self->wake = weir_alarm_new (self->setup.clock, self->setup.func, self->setup.user_data);
  weir_alarm_set (self->wake, now (self));
}

/* ---- A piece's end ---- */

static void
free_piece (WeirPiece *piece)
{
  piece->owner = NULL;
  g_clear_pointer (&piece->reader, weir_body_reader_free);
  if (piece->cancellable == NULL)
    g_free (piece);
}

static void
retire (WeirPiece *piece)
{
  if (piece->state == OVER)
    return;

  piece->state = OVER;
  weir_gaps_add (&piece->owner->gaps, piece->duty);
  piece->duty = (WeirGap){ 0 };
  g_cancellable_cancel (piece->cancellable);
  if (piece->reader != NULL)
    weir_body_reader_hang_up (piece->reader);
}

static GError *
new_incomplete_error (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("the server sent only part of the file"));
}

/* Takes the nullable @error. */
static void
fail (WeirPiece *piece, WeirBodyState outcome, GError *error)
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

/* A slot is given back only now, so that a slow disk cannot make buffers pile up. */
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

      /* One that has been read from may have lent its other buffer to the disk. */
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

/* The piece that would otherwise bring what @newcomer has asked for, or NULL. */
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
begin_reading (WeirPiece *piece, WeirBody *body, gint64 length)
{
  const WeirPiecesSetup *setup = &piece->owner->setup;

  piece->state = READING;
  piece->end.answered = TRUE;
  piece->marks[0] = piece->marks[1] = (WeirSplitMark){ now (piece->owner) };
  piece->owner->latency = piece->marks[0].time - piece->asked;
  piece->reader = weir_body_reader_new (body, piece->start, length, piece->helper.n_readers,
                                        setup->limiter, setup->func, setup->user_data);
}

static void
take_over (WeirPiece *piece, WeirBody *body)
{
  WeirPiece *before = find_predecessor (piece->owner, piece);

  if (before != NULL)
    {
      gint64 cut = MAX (piece->start, before->duty.start);

      weir_gaps_add (&piece->owner->gaps, (WeirGap){ cut, before->duty.end });
      before->duty.end = cut;
    }
  begin_reading (piece, body, piece->bound);
  if (!take_duty (piece, piece->start))
    retire (piece);

  /* It has stood still since its whole duty was asked for again. */
  if (before != NULL && before->duty.start == piece->start)
    fail (before, WEIR_BODY_BROKEN, NULL);
}

static void
on_reply (GObject *transport, GAsyncResult *answer, gpointer user_data)
{
  WeirPiece *piece = user_data;
  WeirPieces *self = piece->owner;
  g_auto (WeirReplyFacts) facts = WEIR_REPLY_FACTS_INIT;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirBody) body =
      weir_transport_open_finish (WEIR_TRANSPORT (transport), answer, &facts, &error);

  g_clear_object (&piece->cancellable);
  if (self == NULL)
    g_free (piece);
  if (self == NULL || piece->state != ASKING)
    return;

  piece->end = (WeirPieceEnd){ FALSE,
                               body == NULL ||
                                   g_error_matches (facts.failure, WEIR_ERROR, WEIR_ERROR_REFUSED),
                               facts.retry_after, facts.allowance };
  if (body != NULL && facts.failure == NULL && facts.fit == WEIR_FIT_CONTINUES)
    take_over (piece, g_steal_pointer (&body));
  else
    fail (piece, WEIR_BODY_BROKEN, NULL);
  wake_soon (self);
}

/* ---- Reading ---- */

static gsize
read_piece (WeirPiece *piece)
{
  WeirPieces *self = piece->owner;
  gboolean was_empty = count_unwritten (piece) == 0;
  GError *error = NULL;
  gsize bytes = weir_body_reader_read (
      piece->reader, piece->duty.end < piece->bound ? piece->duty.end : G_MAXINT64, &error);
  gint64 position = weir_body_reader_get_position (piece->reader);
  WeirBodyState state = weir_body_reader_get_state (piece->reader);

  if (was_empty && bytes > 0)
    piece->unwritten_since = now (self);
  piece->received += bytes;
  piece->duty.start = CLAMP (position, piece->duty.start, piece->duty.end);
  self->received += bytes;

  if (error != NULL)
    fail (piece, state, error);
  else if (state != WEIR_BODY_COMING)
    {
      /* Only now is the length known, if it was not. */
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
    listening |= piece->state == ASKING ||
                 (piece->state == READING && weir_body_reader_wait (piece->reader));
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
             ? weir_body_reader_peek (((WeirPiece *) self->pieces->pdata[0])->reader, size)
             : NULL;
}

static gboolean
is_ripe (const WeirPiece *piece)
{
  return piece->state == OVER || weir_body_reader_is_full (piece->reader);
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

  chunk.data = weir_body_reader_take (self->writing->reader, &chunk.size);
  chunk.offset = weir_body_reader_get_position (self->writing->reader) - (gint64) chunk.size;
  chunk.since = self->writing->unwritten_since;
  remove_spent (self);
  return chunk;
}

/* ---- Planning ---- */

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

      /* The last one is left to the attempt's deadline. */
      if (piece->state == ASKING && time - piece->asked > patience &&
          (!piece->helper.in_own_slot || count_connections (self) > 1))
        {
          fail (piece, WEIR_BODY_BROKEN, NULL);
          wake_soon (self);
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

  if (piece->state != READING || span < MAX (SHORTEST_MEASURE, piece->owner->latency))
    return assumed;
  return (double) (piece->received - piece->marks[0].bytes) * G_USEC_PER_SEC / span;
}

/* What has been asked for again is left out. */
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
  WeirNewcomer newcomer = { (double) self->received * G_USEC_PER_SEC /
                                MAX (self->reading_time, SHORTEST_MEASURE),
                            self->latency };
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

WeirPiece *
weir_pieces_add (WeirPieces *self, const WeirHelper *helper, const WeirLinkRequest *request)
{
  WeirPiece *piece = g_new (WeirPiece, 1);

  *piece = (WeirPiece){ self,
                        *helper,
                        ASKING,
                        request->offset,
                        request->end,
                        .cancellable = g_cancellable_new (),
                        .asked = now (self),
                        .end.retry_after = -1 };
  g_ptr_array_add (self->pieces, piece);
  weir_transport_open_async (self->setup.transport, request, piece->cancellable, on_reply, piece);
  wake_soon (self);
  return piece;
}

void
weir_piece_dismiss (WeirPiece *piece)
{
  retire (piece);
  wake_soon (piece->owner);
}

void
weir_pieces_note_closed (WeirPieces *self)
{
  if (self->pieces->len > 0 || weir_pieces_get_state (self) != WEIR_BODY_COMING)
    return;

  self->outcome = WEIR_BODY_BROKEN;
  self->error = new_incomplete_error ();
  wake_soon (self);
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

/* ---- Life cycle ---- */

WeirPieces *
weir_pieces_new (const WeirPiecesSetup *setup,
                 WeirBody *body,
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

  *self = (WeirPieces){ *setup, total, g_ptr_array_new (), .outcome = WEIR_BODY_WHOLE };
  *first = (WeirPiece){ self,  { TRUE, .n_readers = n_readers }, .start = offset,
                        total, { offset, MIN (gap.end, total) }, .asked = asked };
  g_ptr_array_add (self->pieces, first);
  begin_reading (first, body, length);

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
  g_clear_pointer (&self->gaps, g_array_unref);
  g_clear_pointer (&self->wake, weir_alarm_free);
  g_clear_error (&self->error);
  g_free (self);
}
