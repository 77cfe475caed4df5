#pragma once

#include "weir-gaps.h"
#include "weir-pieces.h"

G_BEGIN_DECLS

typedef enum
{
  ASKING,
  READING,
  OVER, /* It stays until its bytes have been taken. */
} State;

struct _WeirPiece
{
  WeirPieces
      *owner; /* (unowned) NULL once the piece is out of the array and only the disk has it. */
  WeirHelper helper;
  State state;
  gint64 start; /* What was asked for. */
  gint64 bound;
  gboolean has_validator;
  WeirGap duty; /* What it has yet to bring, while it reads. */

  WeirFetch *fetch; /* (owned) NULL if the piece ended before its body began. */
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
  gboolean was_split;

  gint64 began;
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

static inline gint64
now (const WeirPieces *self)
{
  return weir_list_tools_now (self->setup.tools);
}

static inline guint
count_in (const WeirPieces *self, State state)
{
  guint count = 0;

  EACH_PIECE (piece, self)
    count += piece->state == state;
  return count;
}

static inline guint
count_connections (const WeirPieces *self)
{
  return self->pieces->len - count_in (self, OVER);
}

void weir_pieces_wake_soon (WeirPieces *self);

/* Takes the nullable @error. */
void weir_pieces_fail_piece (WeirPiece *piece, WeirBodyState outcome, GError *error);

G_END_DECLS
