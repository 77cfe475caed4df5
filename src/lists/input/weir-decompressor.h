#pragma once
#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* A WeirDecompressor unpacks gzip, xz, zstd and bzip2, with libarchive. */
typedef struct _WeirDecompressor WeirDecompressor;

/* Returns NULL unless @start is the beginning of a file in one of these formats. @func must give
 * the whole file, including the bytes in @start. */
WeirDecompressor *
weir_decompressor_new (const guint8 *start, gsize size, WeirReadFunc func, gpointer data);
void weir_decompressor_free (WeirDecompressor *self);

/* Returns 0 at the end and -1 on an error. */
gssize weir_decompressor_read (WeirDecompressor *self, char *buffer, gsize size, GError **error);

G_END_DECLS
