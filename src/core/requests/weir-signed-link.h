#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What of a link names the file, and what only signs it. */

/* @url without its signature, expiry and fragment: the same for every link to one file. Queues
 * hold hashes of this, so a change to it needs a migration. */
char *weir_signed_link_dup_identity (const char *url);

gboolean weir_signed_link_is_same_file (const char *url, const char *other);

/* When it says that it expires, in Unix seconds; or -1. */
gint64 weir_signed_link_get_expiry (const char *url);

G_END_DECLS
