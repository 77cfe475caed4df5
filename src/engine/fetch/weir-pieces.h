#pragma once

#include "weir-clock.h"
#include "weir-fetch.h"
#include "weir-split-policy.h"

G_BEGIN_DECLS

/* This module keeps track of the bytes that a download still lacks, and of the connections that
 * fetch them. A piece is one request for a range of the file. The body of the first request is
 * the first piece, and most files have no other.
 *
 * Every missing byte is either in the duty of exactly one piece or in a gap. A duty is the range
 * that a reading piece still has to bring. A gap is a range that no piece is fetching. When a
 * piece ends early, the rest of its duty becomes a gap.
 *
 * When a slot is free, the splitter calls weir_pieces_plan(), which picks a gap or the later
 * part of a slow piece's duty. The splitter then adds a piece for that range. The new piece has
 * no duty until its reply proves to continue the same file. Only then is the old piece's duty
 * cut short, so a request that is refused or answered wrongly loses nothing. A piece that
 * reaches the end of its duty goes on into a gap that follows closely, or else hangs up.
 *
 * Each piece collects its bytes in a buffer. The transfer takes one buffer at a time and writes
 * it at its offset in the part file. A piece keeps its slot until its last bytes have been
 * taken. */
typedef struct _WeirPieces WeirPieces;
typedef struct _WeirPiece WeirPiece;

typedef struct
{
  const WeirListTools *tools; /* (unowned) */
  WeirCall func;              /* Called when there may be more to read. */
  gpointer user_data;         /* (unowned) */
  /* (unowned) This is the first reply. It is read only while the pieces are being made. */
  const WeirReplyFacts *reply;
} WeirPiecesSetup;

/* ---- For the transfer ---- */

/* Takes over @fetch, which was opened at the time @asked. Its body starts at @offset in a file
 * of @length bytes, or -1 if the length is unknown. The nullable @ranges hold the bytes that the
 * part file already has. */
WeirPieces *weir_pieces_new (const WeirPiecesSetup *setup,
                             WeirFetch *fetch,
                             gint64 asked,
                             gint64 offset,
                             gint64 length,
                             const GArray *ranges,
                             guint n_readers);
void weir_pieces_free (WeirPieces *self);

/* These functions work like those of the same name in weir-fetch.h, for all pieces together.
 * Reading counts only the bytes of the attempt's own slot, and fails only when no piece is left
 * to go on. */
gsize weir_pieces_read (WeirPieces *self, GError **error);
gboolean weir_pieces_wait (WeirPieces *self);
void weir_pieces_hang_up (WeirPieces *self);
WeirBodyState weir_pieces_get_state (const WeirPieces *self);
const guint8 *weir_pieces_peek (const WeirPieces *self, gsize *size);

/* Returns how many of the file's bytes have come, including those that the part file already
 * had. */
gint64 weir_pieces_get_position (const WeirPieces *self);

/* Returns whether more than one reply has brought bytes. */
gboolean weir_pieces_was_split (const WeirPieces *self);
/* Returns how many bytes have come in piece slots. */
gint64 weir_pieces_count_helped (const WeirPieces *self);

typedef struct
{
  gint64 offset;
  const guint8 *data; /* (unowned) Valid until the next chunk is taken. */
  gsize size;
  gint64 since; /* When the chunk's first byte came. */
} WeirChunk;

/* Returns since when the next chunk has waited. The result is 0 if that chunk cannot grow any
 * more, and WEIR_NEVER if there is no chunk. */
gint64 weir_pieces_get_oldest (const WeirPieces *self);
WeirChunk weir_pieces_take (WeirPieces *self);

/* Call this about every 100 ms while the pieces are read. After a pause, call it with @afresh. */
void weir_pieces_measure (WeirPieces *self, gboolean afresh);

/* Returns how many connections are reading. If the file is split, @map gets a bit for each 64th
 * of the file that has come. Otherwise @map is 0. */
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

/* A helper describes the slot and the link that fetch a further piece. Neither of its functions
 * may call back into the pieces. */
typedef struct
{
  gboolean in_own_slot; /* The piece uses the attempt's own slot, whose earlier piece is over. */
  guint mirror;         /* 0 for the attempt's link. Each other link has a fixed number below 64. */
  guint n_readers;
  /* This function is not called for the attempt's own slot. */
  void (*received) (gsize bytes, gpointer user_data);
  void (*ended) (const WeirPieceEnd *end, gpointer user_data);
  gpointer user_data; /* (unowned) */
} WeirHelper;

/* Returns whether @helper is of use, given at most @most connections and @n_free free slots. If
 * so, @plan gets the range to ask for, and @time_left gets the seconds that the file would take
 * without the helper. */
gboolean weir_pieces_plan (const WeirPieces *self,
                           const WeirHelper *helper,
                           guint most,
                           guint n_free,
                           WeirStretch *plan,
                           double *time_left);

/* The piece is valid until the helper hears that it has ended. */
WeirPiece *weir_pieces_add (WeirPieces *self, const WeirHelper *helper, const WeirRequest *request);

/* Ends the piece because its slot is needed. The bytes that it has not fetched are left to other
 * pieces. */
void weir_piece_dismiss (WeirPiece *piece);

/* Call this when the host takes no request for now. If no piece is under way either, reading
 * fails. */
void weir_pieces_note_closed (WeirPieces *self);

G_END_DECLS
