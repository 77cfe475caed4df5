#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Servers quote the keys that they refuse, and Weir quotes servers in its log, its report and its
 * queue. So a transport collects the secrets that it sends, in a GPtrArray of strings that is NULL
 * while there are none, and messages are masked with them. */

/* Adds the nullable @secret as it is. */
void weir_secrets_add (GPtrArray **secrets, const char *secret);
/* Adds each secret in a header's @value, such as "Bearer TOKEN" or "a=COOKIE; b=COOKIE". */
void weir_secrets_add_header (GPtrArray **secrets, const char *value);
/* Adds the values in the nullable @query whose names suggest a key, a token or a signature. */
void weir_secrets_add_query (GPtrArray **secrets, const char *query);

/* Puts "***" in @message for each secret, and for each long part of one. @message may hold NULL. */
void weir_secrets_mask (const GPtrArray *secrets, char **message);

G_END_DECLS
