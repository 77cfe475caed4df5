#include "config.h"

#include "weir-content-decoder.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"

#define OUTPUT_SIZE (128 * 1024)

struct _WeirContentDecoder
{
  GConverter *converter; /* (owned) */
  gboolean at_end;       /* A gzip member has ended, and another may follow. */
};

WeirContentDecoder *
weir_content_decoder_new (GZlibCompressorFormat format)
{
  WeirContentDecoder *decoder = g_new0 (WeirContentDecoder, 1);

  decoder->converter = G_CONVERTER (g_zlib_decompressor_new (format));
  return decoder;
}

void
weir_content_decoder_free (WeirContentDecoder *decoder)
{
  g_object_unref (decoder->converter);
  g_free (decoder);
}

gboolean
weir_content_decoder_feed (WeirContentDecoder *decoder,
                           const guint8 *data,
                           gsize size,
                           WeirUnpackedFunc func,
                           gpointer user_data,
                           GError **error)
{
  g_autofree guint8 *output = g_malloc (OUTPUT_SIZE);
  gsize n_written = 0;

  /* A full output buffer may have left more inside zlib, even with no input to go. */
  while (size > 0 || (n_written == OUTPUT_SIZE && !decoder->at_end))
    {
      g_autoptr (GError) failure = NULL;
      GConverterResult result;
      gsize n_read = 0;

      /* Tape drives and some archivers pad the end with zeros. */
      for (; decoder->at_end && size > 0 && *data == 0; size--)
        data++;
      if (decoder->at_end && size == 0)
        break;
      if (decoder->at_end)
        g_converter_reset (decoder->converter);
      result = g_converter_convert (decoder->converter, data, size, output, OUTPUT_SIZE,
                                    G_CONVERTER_NO_FLAGS, &n_read, &n_written, &failure);
      if (size == 0 && g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        break;
      if (result == G_CONVERTER_ERROR)
        {
          g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                               _ ("the compressed data is damaged"));
          return FALSE;
        }
      if (!func (output, n_written, user_data, error))
        return FALSE;

      decoder->at_end = result == G_CONVERTER_FINISHED;
      data += n_read;
      size -= n_read;
    }
  return TRUE;
}

gboolean
weir_content_decoder_finish (WeirContentDecoder *decoder, GError **error)
{
  if (!decoder->at_end)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                         _ ("the compressed data was cut short"));
  return decoder->at_end;
}
