#pragma once

#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* Returns the failure in @reply to @url, with the server's own reason as plain text and with
 * advice for the user. The error code may change, as it does for an expired link. */
GError *weir_server_reason_explain (const WeirReplyFacts *reply, const char *url);

/* Returns a @message from weir_server_reason_explain() without the server's words, which could
 * repeat a secret. */
char *weir_server_reason_strip (const char *message);

G_END_DECLS
