#pragma once

#include <glib.h>
#include <stdio.h>

G_BEGIN_DECLS

/* An export is written to a temporary file and renamed, so that either the old or the new file
 * is there whole. A pipe or a device, such as /dev/stdout, is appended to. Writing blocks. */
typedef gboolean (*WeirOutputFunc) (FILE *stream, gpointer user_data, GError **error);

gboolean
weir_export_file_write (const char *path, WeirOutputFunc func, gpointer user_data, GError **error);

G_END_DECLS
