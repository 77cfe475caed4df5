#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What a path really leads to. These block. */

/* Absolute and without links, as far as it exists. */
char *weir_path_resolve (const char *path);

/* Whether it is a pipe, a device, or a name for an open descriptor such as /dev/stdout. */
gboolean weir_path_is_stream (const char *path);

G_END_DECLS
