#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* The checksums that servers volunteer. Each function leaves the strongest that covers the whole
 * file in @digest, which is owned and nullable. docs/downloads.md lists the headers. */

void weir_http_digests_read (char **digest, SoupMessageHeaders *headers, gboolean is_part);

/* Hugging Face gives it on the way to its content network. */
void weir_http_digests_read_redirect (char **digest, SoupMessageHeaders *headers);

G_END_DECLS
