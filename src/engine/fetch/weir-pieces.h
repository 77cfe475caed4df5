#pragma once

#include "weir-clock.h"
#include "weir-fetch.h"
#include "weir-split-policy.h"

G_BEGIN_DECLS

/* The bytes that an attempt lacks, and the connections that fetch them. The first request's body is
 * the first piece, and mostly the only one. A piece gives bytes up to another only once that one's
 * reply has proved right, so a request that comes to nothing costs nothing. */
typedef struct _WeirPieces WeirPieces;
typedef struct _WeirPiece WeirPiece;

typedef struct
{
  const WeirListTools *tools;
  WeirCall func; /* There may be more to read. */
  gpointer user_data;
  gint64 time; /* As WeirReplyFacts.time, of the first reply. */
} WeirPiecesSetup;

/* ---- For the transfer ---- */

/* Takes over @fetch, which was opened at the time @asked and whose body starts at @offset in a file
 * of @length bytes or -1. What the nullable @ranges hold is not wanted. */
WeirPieces *weir_pieces_new (const WeirPiecesSetup *setup,
                             WeirFetch *fetch,
                             gint64 asked,
                             gint64 offset,
                             gint64 length,
                             const GArray *ranges,
                             guint n_readers);
void weir_pieces_free (WeirPieces *self);

/* As their namesakes in weir-fetch.h, for all pieces together. Reading counts only the bytes
 * of the attempt's own slot, and fails only when no piece is left to go on. */
gsize weir_pieces_read (WeirPieces *self, GError **error);
gboolean weir_pieces_wait (WeirPieces *self);
void weir_pieces_hang_up (WeirPieces *self);
WeirBodyState weir_pieces_get_state (const WeirPieces *self);
const guint8 *weir_pieces_peek (const WeirPieces *self, gsize *size);

/* How many of the file's bytes it has, with those that were there. */
gint64 weir_pieces_get_position (const WeirPieces *self);

/* Whether more than one reply has brought bytes. */
gboolean weir_pieces_was_split (const WeirPieces *self);
/* How many other slots have brought. */
gint64 weir_pieces_count_helped (const WeirPieces *self);

typedef struct
{
  gint64 offset;
  const guint8 *data; /* Valid until the next is taken. */
  gsize size;
  gint64 since; /* When its first byte came. */
} WeirChunk;

/* Since when the bytes that are first in line have waited: 0 if no more can join them, and
 * WEIR_NEVER if there are none. */
gint64 weir_pieces_get_oldest (const WeirPieces *self);
WeirChunk weir_pieces_take (WeirPieces *self);

/* Call about every 100 ms while it reads, and after a pause with @afresh. */
void weir_pieces_measure (WeirPieces *self, gboolean afresh);

/* How many connections it has; and with several, a bit for each 64th of the file that is there. */
guint weir_pieces_describe (const WeirPieces *self, guint64 *map);

/* ---- For the splitter ---- */

typedef struct
{
  gboolean answered;
  gboolean refused; /* The server wants fewer requests. */
  gint64 retry_after;
  WeirAllowance allowance;
  gboolean has_changed; /* The file was rewritten on the server. */
} WeirPieceEnd;

/* Who fetches a further piece. Neither function may call back into the pieces. */
typedef struct
{
  gboolean in_own_slot; /* The attempt's, whose last piece is over. */
  guint mirror;         /* 0 for the attempt's link; else below 64, and the same for the same. */
  guint n_readers;
  void (*received) (gsize bytes, gpointer user_data); /* Not in the attempt's own slot. */
  void (*ended) (const WeirPieceEnd *end, gpointer user_data);
  gpointer user_data;
} WeirHelper;

/* Whether @helper is of use, with at most @most connections and so many slots free. If so it gives
 * the bytes to ask for, and the seconds that the file would take without. */
gboolean weir_pieces_plan (const WeirPieces *self,
                           const WeirHelper *helper,
                           guint most,
                           guint n_free,
                           WeirStretch *plan,
                           double *time_left);

/* The piece is valid until the helper hears that it has ended. */
WeirPiece *weir_pieces_add (WeirPieces *self, const WeirHelper *helper, const WeirRequest *request);

/* Its slot is needed. What it has not fetched is left to others. */
void weir_piece_dismiss (WeirPiece *piece);

/* No request can be made for now. If no piece is under way either, reading fails. */
void weir_pieces_note_closed (WeirPieces *self);

G_END_DECLS
