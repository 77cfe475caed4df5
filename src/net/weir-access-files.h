#pragma once

#include "weir-netrc.h"

G_BEGIN_DECLS

/* Returns the text of a .netrc or a cookies.txt, without a byte-order mark. */
char *weir_access_file_read (const char *path, GError **error);

/* Loads the file at @path. If @path is NULL, loads the usual .netrc, if there is one. */
WeirNetrc *weir_access_file_load_netrc (const char *path, GError **error);

G_END_DECLS
