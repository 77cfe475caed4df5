#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions find what a path really leads to. Both of them block. */

/* Returns @path made absolute, with links resolved as far as the path exists. */
char *weir_path_resolve (const char *path);

/* Returns whether @path is a pipe, a device, or a name for an open descriptor such as
 * /dev/stdout. */
gboolean weir_path_is_stream (const char *path);

G_END_DECLS
