#pragma once

#include "weir-netrc.h"

G_BEGIN_DECLS

/* The text of a .netrc or a cookies.txt, without a byte-order mark. */
char *weir_access_file_read (const char *path, GError **error);

/* The file at @path; or for NULL the usual one, if there is one. */
WeirNetrc *weir_access_file_load_netrc (const char *path, GError **error);

G_END_DECLS
