#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A signed link has query parameters that grant access for a while. They change from one link to
 * the next, although the file is the same. These functions tell those parameters from the ones
 * that name the file. */

/* Returns the @given URL without its login, signature, expiry and fragment. This identity is the
 * same for every link to one file. */
char *weir_signed_link_dup_identity (const char *given);
/* Returns the identity of @url with a hash in place of its query, so that no secret is left in it.
 * A public form is its own public form. Queues and folders' records depend on this form, so a
 * change to it needs a migration. */
char *weir_signed_link_dup_public (const char *url);
/* Returns whether @url is a public form that has lost its query, and so cannot be fetched. */
gboolean weir_signed_link_is_hidden (const char *url);

/* A public form ends with this mark and a hash, if the identity has a query. */
#define WEIR_HIDDEN_QUERY "?weir-query="

gboolean weir_signed_link_is_same_file (const char *url, const char *other);

/* Returns the time in Unix seconds at which @url says that it expires, or -1. */
gint64 weir_signed_link_get_expiry (const char *url);

G_END_DECLS
