#pragma once

#include <libsoup/soup.h>

#include "weir-ca-certificates.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* Keeps connections for reuse. Each has a SoupSession to itself, because a session probes all its
 * idle connections on every pass over its queue, and keeps a timer for every host it has seen. */
typedef struct _WeirConnectionPool WeirConnectionPool;
/* One such session: a way to one origin, for one request at a time. */
typedef struct _WeirConnection WeirConnection;

WeirConnectionPool *weir_connection_pool_new (void);
/* Connections that are still out stay usable. */
void weir_connection_pool_free (WeirConnectionPool *pool);
/* Closes the idle connections, and those in use once they come back. */
void weir_connection_pool_clear (WeirConnectionPool *pool);
/* Takes @certificates, which new connections trust alone. NULL means the system's. */
void weir_connection_pool_set_certificates (WeirConnectionPool *pool,
                                            WeirCaCertificates *certificates);
/* New connections go where @proxies say; NULL leaves it to the desktop. */
void weir_connection_pool_set_proxies (WeirConnectionPool *pool, GProxyResolver *proxies);

/* The connection to @origin that was used last, a connected one if possible, else a new one. */
WeirConnection *weir_connection_pool_take (WeirConnectionPool *pool,
                                           const WeirUrl *url,
                                           const char *origin,
                                           GError **error);

void weir_connection_send (WeirConnection *connection,
                           SoupMessage *message,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
/* Also fails, with a WEIR_ERROR, on a reply that libsoup would read without end. */
GInputStream *
weir_connection_send_finish (WeirConnection *connection, GAsyncResult *result, GError **error);

/* Whether a new connection may accept the certificate that this one refused for @message. */
gboolean weir_connection_may_learn_to_trust (WeirConnection *connection, SoupMessage *message);

/* From now on, a TLS connection that is closed without notice fails with G_TLS_ERROR_EOF. */
void weir_connection_require_close_notify (WeirConnection *connection);

/* Whether the server has neither closed it nor sent anything more. */
gboolean weir_connection_is_open (WeirConnection *connection);

/* Whether the environment names a proxy for it. */
gboolean weir_connection_is_proxied (WeirConnection *connection);
/* Gives back a connection whose last reply was read to its end. Even one that is no longer
 * @connected saves looking the host up again. */
void weir_connection_keep (WeirConnection *connection, gboolean connected);
/* Gives back any other. The next one looks the host up afresh. */
void weir_connection_drop (WeirConnection *connection);

G_END_DECLS
