#pragma once

#include "weir-connection-pool.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* The body of the reply to @message, whose true end can be told from a cut. Takes @connection, even
 * if it fails, and keeps it for reuse if the body is read to its end or little is left of it. */
WeirBody *weir_http_body_new (SoupMessage *message,
                              GInputStream *stream,
                              WeirConnection *connection,
                              GError **error);

/* Or -1. */
gint64 weir_http_body_get_length (WeirBody *body);

/* Whether only the close of the connection marks the end. */
gboolean weir_http_body_is_unframed (WeirBody *body);

/* Returns an error if the headers of the reply to @message lack the empty line that ends them. */
GError *weir_http_body_check_headers (SoupMessage *message);

G_END_DECLS
