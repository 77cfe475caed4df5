#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* @name has no leading "./" or slash. */
typedef gboolean (*WeirSumFunc) (const char *name,
                                 const char *checksum,
                                 gpointer user_data,
                                 GError **error);

/* Reads a file as md5sum and its kin write it, blocking. Fails with WEIR_ERROR_LIST if it holds
 * no checksum or a damaged one. */
gboolean weir_checksum_file_read (const char *path,
                                  WeirSumFunc func,
                                  gpointer user_data,
                                  GCancellable *cancellable,
                                  GError **error);

/* The same, but it reads on past a damaged line. */
gboolean weir_checksum_file_read_text (const GString *text,
                                       WeirSumFunc func,
                                       gpointer user_data,
                                       GError **error);

G_END_DECLS
