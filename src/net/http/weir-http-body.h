#pragma once

#include "weir-connection-pool.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* Returns the body of the reply to @message. Unlike libsoup's stream, this body tells its true end
 * from a cut connection.
 *
 * Takes over @connection, even on failure. The connection is kept for reuse if the body is read to
 * its end, or if little of the body is left. */
WeirBody *weir_http_body_new (SoupMessage *message,
                              GInputStream *stream,
                              WeirConnection *connection,
                              GError **error);

/* Returns the length of the body, or -1 if it is not known. */
gint64 weir_http_body_get_length (WeirBody *body);

/* Returns whether only the close of the connection marks the end. */
gboolean weir_http_body_is_unframed (WeirBody *body);

/* Returns an error if the headers of the reply to @message lack the empty line that ends them. */
GError *weir_http_body_check_headers (SoupMessage *message);

G_END_DECLS
