#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A wildcard is the last part of an FTP address, if that part has "*", "?" or "[". Escaped, as in
 * "%2A", these characters stand for themselves. */

/* Returns where the wildcard of @address starts, or NULL if it has none. */
const char *weir_ftp_wildcard_find (const char *address);

gboolean weir_ftp_wildcard_matches (const char *wildcard, const char *name);

G_END_DECLS
