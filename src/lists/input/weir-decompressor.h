#pragma once
#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* Unpacks gzip, xz, zstd and bzip2, by libarchive. */
typedef struct _WeirDecompressor WeirDecompressor;

/* NULL unless @start is that of one of them. @func gives all the bytes, those too. */
WeirDecompressor *
weir_decompressor_new (const guint8 *start, gsize size, WeirReadFunc func, gpointer data);
void weir_decompressor_free (WeirDecompressor *self);

/* Returns 0 at the end and -1 on an error. */
gssize weir_decompressor_read (WeirDecompressor *self, char *buffer, gsize size, GError **error);

G_END_DECLS
