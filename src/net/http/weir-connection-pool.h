#pragma once

#include <libsoup/soup.h>

#include "weir-ca-certificates.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* A WeirConnectionPool keeps connections for reuse.
 *
 * Each connection has a SoupSession to itself. A shared session would probe all its idle
 * connections on every pass over its queue, and keep a timer for every host it has seen. */
typedef struct _WeirConnectionPool WeirConnectionPool;
/* A WeirConnection leads to one origin, and serves one request at a time. */
typedef struct _WeirConnection WeirConnection;

WeirConnectionPool *weir_connection_pool_new (void);
/* Frees the pool. Connections that are in use stay usable. */
void weir_connection_pool_free (WeirConnectionPool *pool);
/* Closes the idle connections now, and the connections in use when they come back. */
void weir_connection_pool_clear (WeirConnectionPool *pool);
/* Takes over @certificates, which become the only ones that new connections trust. NULL means the
 * system's certificates. */
void weir_connection_pool_set_certificates (WeirConnectionPool *pool,
                                            WeirCaCertificates *certificates);
/* Makes new connections go where @proxies say. If @proxies is NULL, the desktop's settings
 * decide. */
void weir_connection_pool_set_proxies (WeirConnectionPool *pool, GProxyResolver *proxies);

/* Returns the idle connection to @origin that was used last, and prefers one that is still
 * connected. If there is none, returns a new connection. */
WeirConnection *weir_connection_pool_take (WeirConnectionPool *pool,
                                           const WeirUrl *url,
                                           const char *origin,
                                           GError **error);

void weir_connection_send (WeirConnection *connection,
                           SoupMessage *message,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
/* Finishes a send. It also fails, with a WEIR_ERROR, on a reply that libsoup would read without
 * end. */
GInputStream *
weir_connection_send_finish (WeirConnection *connection, GAsyncResult *result, GError **error);

/* Returns whether a new connection may accept the certificate that @connection refused for
 * @message. */
gboolean weir_connection_may_learn_to_trust (WeirConnection *connection, SoupMessage *message);

/* From now on, a TLS connection that is closed without notice fails with G_TLS_ERROR_EOF. */
void weir_connection_require_close_notify (WeirConnection *connection);

/* Returns whether the server has neither closed @connection nor sent anything more. */
gboolean weir_connection_is_open (WeirConnection *connection);

/* Returns whether the environment names a proxy for @connection. */
gboolean weir_connection_is_proxied (WeirConnection *connection);
/* Gives back a connection whose last reply was read to its end. Even if it is no longer @connected,
 * keeping it saves looking the host up again. */
void weir_connection_keep (WeirConnection *connection, gboolean connected);
/* Gives back a connection that cannot be reused. The next connection looks the host up afresh. */
void weir_connection_drop (WeirConnection *connection);

G_END_DECLS
