#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Receives one checksum. @name has no leading "./" or slash. */
typedef gboolean (*WeirSumFunc) (const char *name,
                                 const char *checksum,
                                 gpointer user_data,
                                 GError **error);

/* Reads a file in the format of md5sum and similar programs, and blocks meanwhile. Fails with
 * WEIR_ERROR_LIST if the file holds no checksum, or a damaged checksum. */
gboolean weir_checksum_file_read (const char *path,
                                  WeirSumFunc func,
                                  gpointer user_data,
                                  GCancellable *cancellable,
                                  GError **error);

/* Reads @text as weir_checksum_file_read() reads a file, but goes on past a damaged line before it
 * fails. A checksum without a name is no damage, and gets an empty name. */
gboolean weir_checksum_file_read_text (const GString *text,
                                       WeirSumFunc func,
                                       gpointer user_data,
                                       GError **error);

G_END_DECLS
