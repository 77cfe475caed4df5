#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* These functions read the checksums that servers volunteer. Each leaves the strongest checksum of
 * the whole file in @digest, which is owned and nullable. docs/downloads.md lists the headers. */

void weir_http_digests_read (char **digest, SoupMessageHeaders *headers, gboolean is_part);

/* Hugging Face gives the checksum in the redirect to its content network. */
void weir_http_digests_read_redirect (char **digest, SoupMessageHeaders *headers);

G_END_DECLS
