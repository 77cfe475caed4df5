#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirChunkDecoder decodes HTTP's chunked coding. libsoup's own decoder mistakes a cut between
 * chunks, or a size that is not a number, for the end of the body. */

typedef enum
{
  WEIR_CHUNKS_SIZE_START,
  WEIR_CHUNKS_SIZE,
  WEIR_CHUNKS_SIZE_END,
  WEIR_CHUNKS_EXTENSION,
  WEIR_CHUNKS_DATA,
  WEIR_CHUNKS_DATA_END,
  WEIR_CHUNKS_TRAILER_START,
  WEIR_CHUNKS_TRAILER,
  WEIR_CHUNKS_ENDED,
  WEIR_CHUNKS_BROKEN,
} WeirChunkDecoderState;

/* A decoder starts as all zeroes. */
typedef struct
{
  WeirChunkDecoderState state;
  guint64 left;   /* This many bytes of the current chunk are still to come. */
  guint overhead; /* This many bytes of framing have come since the last data. */
} WeirChunkDecoder;

/* Moves the data in @buffer to its start, and returns how much data there is. Stops at the end of
 * the body, or where the framing is broken. */
gsize weir_chunk_decoder_decode (WeirChunkDecoder *chunks, guint8 *buffer, gsize size);
/* Returns whether the last chunk has come, even if the trailers after it have not. */
gboolean weir_chunk_decoder_is_whole (const WeirChunkDecoder *chunks);

G_END_DECLS
