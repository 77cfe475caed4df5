#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Undoes a Content-Encoding, and notices when the stream stops short. */
typedef struct _WeirUnpacker WeirUnpacker;

typedef gboolean (*WeirUnpackedFunc) (const guint8 *data,
                                      gsize size,
                                      gpointer user_data,
                                      GError **error);

WeirUnpacker *weir_unpacker_new (GZlibCompressorFormat format);
void weir_unpacker_free (WeirUnpacker *unpacker);
gboolean weir_unpacker_feed (WeirUnpacker *unpacker,
                             const guint8 *data,
                             gsize size,
                             WeirUnpackedFunc func,
                             gpointer user_data,
                             GError **error);
gboolean weir_unpacker_finish (WeirUnpacker *unpacker, GError **error);

G_END_DECLS
