#include "weir-chunk-decoder.h"

#include <string.h>

/* Without a bound, endless trailers would keep a reader busy with nothing to show for it. */
#define MAX_OVERHEAD (64 * 1024)

static WeirChunkDecoderState
after_size_line (const WeirChunkDecoder *chunks)
{
  return chunks->left > 0 ? WEIR_CHUNKS_DATA : WEIR_CHUNKS_TRAILER_START;
}

static WeirChunkDecoderState
after_size (const WeirChunkDecoder *chunks, char c)
{
  if (c == '\n')
    return after_size_line (chunks);
  if (c == ';')
    return WEIR_CHUNKS_EXTENSION;
  return g_ascii_isspace (c) ? WEIR_CHUNKS_SIZE_END : WEIR_CHUNKS_BROKEN;
}

static WeirChunkDecoderState
add_digit (WeirChunkDecoder *chunks, char c)
{
  if (!g_ascii_isxdigit (c) || chunks->left > G_MAXINT64 / 16)
    return WEIR_CHUNKS_BROKEN;
  chunks->left = chunks->left * 16 + g_ascii_xdigit_value (c);
  return WEIR_CHUNKS_SIZE;
}

/* Returns the state after a byte that is not data. */
static WeirChunkDecoderState
step (WeirChunkDecoder *chunks, char c)
{
  if (++chunks->overhead > MAX_OVERHEAD)
    return WEIR_CHUNKS_BROKEN;

  switch (chunks->state)
    {
    case WEIR_CHUNKS_SIZE_START:
      return add_digit (chunks, c);
    case WEIR_CHUNKS_SIZE:
      return g_ascii_isxdigit (c) ? add_digit (chunks, c) : after_size (chunks, c);
    case WEIR_CHUNKS_SIZE_END:
      return after_size (chunks, c);
    case WEIR_CHUNKS_EXTENSION:
      return c == '\n' ? after_size_line (chunks) : WEIR_CHUNKS_EXTENSION;
    case WEIR_CHUNKS_DATA_END:
      if (c == '\r')
        return WEIR_CHUNKS_DATA_END;
      return c == '\n' ? WEIR_CHUNKS_SIZE_START : WEIR_CHUNKS_BROKEN;
    case WEIR_CHUNKS_TRAILER_START:
      if (c == '\r')
        return WEIR_CHUNKS_TRAILER_START;
      return c == '\n' ? WEIR_CHUNKS_ENDED : WEIR_CHUNKS_TRAILER;
    case WEIR_CHUNKS_TRAILER:
      return c == '\n' ? WEIR_CHUNKS_TRAILER_START : WEIR_CHUNKS_TRAILER;
    default:
      g_assert_not_reached ();
    }
}

gsize
weir_chunk_decoder_decode (WeirChunkDecoder *chunks, guint8 *buffer, gsize size)
{
  gsize in = 0;
  gsize out = 0;

  while (in < size && chunks->state < WEIR_CHUNKS_ENDED)
    {
      gsize count = MIN (size - in, chunks->left);

      if (chunks->state != WEIR_CHUNKS_DATA)
        {
          chunks->state = step (chunks, (char) buffer[in++]);
          continue;
        }

      memmove (buffer + out, buffer + in, count);
      in += count;
      out += count;
      chunks->overhead = 0;
      chunks->left -= count;
      if (chunks->left == 0)
        chunks->state = WEIR_CHUNKS_DATA_END;
    }
  return out;
}

gboolean
weir_chunk_decoder_is_whole (const WeirChunkDecoder *chunks)
{
  return chunks->state >= WEIR_CHUNKS_TRAILER_START && chunks->state <= WEIR_CHUNKS_ENDED;
}
