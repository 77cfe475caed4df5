#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A decoder undoes a Content-Encoding, and notices when the stream stops short. */
typedef struct _WeirContentDecoder WeirContentDecoder;

typedef gboolean (*WeirUnpackedFunc) (const guint8 *data,
                                      gsize size,
                                      gpointer user_data,
                                      GError **error);

WeirContentDecoder *weir_content_decoder_new (GZlibCompressorFormat format);
void weir_content_decoder_free (WeirContentDecoder *decoder);
gboolean weir_content_decoder_feed (WeirContentDecoder *decoder,
                                    const guint8 *data,
                                    gsize size,
                                    WeirUnpackedFunc func,
                                    gpointer user_data,
                                    GError **error);
gboolean weir_content_decoder_finish (WeirContentDecoder *decoder, GError **error);

G_END_DECLS
