#pragma once

#include "weir-gaps.h"
#include "weir-pieces.h"
#include "weir-redirect-target.h"

G_BEGIN_DECLS

typedef enum
{
  ASKING,
  READING,
  OVER, /* The piece stays in the array until its bytes have been taken. */
} State;

struct _WeirPiece
{
  /* (unowned) (nullable) NULL once the piece has left the array and only the disk uses it. */
  WeirPieces *owner; /* (unowned) */
  WeirHelper helper;
  State state;
  gint64 start; /* The piece has asked for the bytes from start up to bound. */
  gint64 bound;
  gboolean has_validator;
  char *target; /* (owned) (nullable) The piece was first asked for at this target. */
  WeirGap duty; /* The range that the piece has yet to bring, while it reads. */

  WeirFetch *fetch; /* (owned) (nullable) NULL if the piece ended before its body began. */
  gint64 asked;
  gint64 unwritten_since;
  gint64 received;
  WeirSplitMark marks[2]; /* The older mark comes first. */
  WeirPieceEnd end;
};

struct _WeirPieces
{
  WeirPiecesSetup setup;
  gint64 time; /* The file was last changed at this time, by the first reply. */
  WeirRedirectTarget target;

  gint64 total;      /* G_MAXINT64 if the length is not known. */
  GPtrArray *pieces; /* (owned) The array owns its WeirPieces. */
  GArray *gaps;      /* (owned) (nullable) The ranges that are no piece's duty. */
  /* (nullable) The piece whose bytes the disk is writing. It is (owned) once it has left the
   * array. */
  WeirPiece *writing; /* (unowned) */
  WeirAlarm *wake;    /* (owned) (nullable) */

  WeirBodyState outcome; /* The state to report once there is no more to do. */
  GError *error;         /* (owned) (nullable) The error that reading is to report. */
  gboolean hung_up;
  gboolean was_split;

  gint64 began;
  gint64 latency;
  gint64 received;
  gint64 helped;
  gint64 reading_time; /* The time that all connections together have spent reading. */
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

/* The function takes over the nullable @error. */
void weir_pieces_fail_piece (WeirPiece *piece, WeirBodyState outcome, GError *error);

G_END_DECLS
