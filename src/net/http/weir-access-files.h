#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The text of a .netrc or a cookies.txt, without a byte-order mark. */
char *weir_access_file_read (const char *path, GError **error);

G_END_DECLS
