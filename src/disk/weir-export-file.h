#pragma once

#include <glib.h>
#include <stdio.h>

G_BEGIN_DECLS

/* A file of results. It is written aside and renamed, so that the old one or the new one is there
 * whole. A pipe or a device, such as /dev/stdout, is appended to. These block. */
typedef gboolean (*WeirOutputFunc) (FILE *stream, gpointer user_data, GError **error);

gboolean
weir_export_file_write (const char *path, WeirOutputFunc func, gpointer user_data, GError **error);

G_END_DECLS
