#pragma once

#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* The failure in @reply to @url, with the server's own reason as plain text, and what the user can
 * do. Its code may differ: an expired link is not like other refusals. */
GError *weir_server_reason_explain (const WeirReplyFacts *reply, const char *url);

/* Such a @message without the server's words, which could repeat a secret. */
char *weir_server_reason_strip (const char *message);

G_END_DECLS
