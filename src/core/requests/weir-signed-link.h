#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A signed link has query parameters that grant access for a while. They change from one link to
 * the next, although the file is the same. These functions tell those parameters from the ones
 * that name the file. */

/* Returns @url without its signature, expiry and fragment. This identity is the same for every
 * link to one file. Queues hold hashes of it, so a change to it needs a migration. */
char *weir_signed_link_dup_identity (const char *url);

gboolean weir_signed_link_is_same_file (const char *url, const char *other);

/* Returns the time in Unix seconds at which @url says that it expires, or -1. */
gint64 weir_signed_link_get_expiry (const char *url);

G_END_DECLS
