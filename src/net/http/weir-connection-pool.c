#include "config.h"

#include "weir-connection-pool.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-http-failure.h"
#include "weir-proxy.h"

/* The pool keeps two connections for each request at once, because a host may redirect every
 * request to another. It keeps this many more for further hosts. */
#define SPARE_CONNECTIONS 32
#define MAX_IDLE_TIME (60 * G_TIME_SPAN_SECOND)
#define MAX_INTERIM_REPLIES 100

/* The pool is reference-counted, and each connection holds a reference. */
struct _WeirConnectionPool
{
  GProxyResolver *proxies; /* (owned) (nullable) */
  /* (owned) (nullable) The certificates are loaded when https is first needed. */
  WeirCaCertificates *certificates;
  /* (owned) Each element is a WeirConnection, and the most recently used comes first. */
  GQueue idle;
  guint n_out;
  guint most_out;
  guint generation; /* Connections from an earlier generation are not kept. */
};

struct _WeirConnection
{
  GList node;               /* This node links the connection into the pool's idle queue. */
  WeirConnectionPool *pool; /* (owned) */
  SoupSession *session;     /* (owned) */
  char *origin;             /* (owned) */
  gboolean direct;
  gboolean connected;
  guint generation;
  gint64 idle_since;
  GTlsConnection *tls; /* (unowned) (nullable) This is a weak pointer. */
  GSocket *socket;     /* (unowned) (nullable) This is a weak pointer. */

  /* The remaining members belong to the request that is on its way. */
  /* (owned) This cancellable follows the caller's, and also stops a reply that libsoup would read
   * without end. */
  GCancellable *cancellable;
  GCancellable *callers; /* (unowned) */
  gulong handler;
  guint interim_replies;
  GError *error; /* (owned) (nullable) The error says why the request was stopped. */
};

static void
pool_finalize (gpointer data)
{
  WeirConnectionPool *pool = data;

  g_clear_object (&pool->proxies);
  g_clear_pointer (&pool->certificates, weir_ca_certificates_free);
}

static void
connection_free (WeirConnection *connection)
{
  g_clear_weak_pointer (&connection->tls);
  g_clear_weak_pointer (&connection->socket);
  g_object_unref (connection->cancellable);
  g_object_unref (connection->session);
  g_rc_box_release_full (connection->pool, pool_finalize);
  g_free (connection->origin);
  g_free (connection);
}

static void
stop_request (WeirConnection *connection, GError *error)
{
  g_clear_error (&connection->error);
  connection->error = error;
  g_cancellable_cancel (connection->cancellable);
}

/* libsoup does not return to the main loop for as long as interim replies keep coming. */
static void
on_interim_reply (WeirConnection *connection)
{
  if (++connection->interim_replies == MAX_INTERIM_REPLIES)
    stop_request (connection, g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                                   _ ("the server keeps sending interim replies")));
}

static void
on_headers (WeirConnection *connection, SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  guint status = soup_message_get_status (message);

  /* libsoup would gather the whole body of a 421 in memory. */
  if (status == SOUP_STATUS_MISDIRECTED_REQUEST)
    stop_request (connection, weir_http_failure_for_status (status));

  /* A 204 or 304 needs no length, but libsoup closes the connection after any reply without a
   * length. */
  if ((status == SOUP_STATUS_NOT_MODIFIED || status == SOUP_STATUS_NO_CONTENT) &&
      soup_message_headers_get_encoding (headers) == SOUP_ENCODING_EOF)
    soup_message_headers_set_encoding (headers, SOUP_ENCODING_NONE);
}

/* A proxy may fold two equal lengths into "3, 3", which libsoup would refuse just after this
 * handler. */
static void
on_status (SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);
  const char *given = soup_message_headers_get_list (headers, "Content-Length");
  g_auto (GStrv) lengths =
      given != NULL && strchr (given, ',') != NULL ? g_strsplit (given, ",", -1) : NULL;

  for (gsize i = 0; lengths != NULL && lengths[i] != NULL; i++)
    if (!g_str_equal (g_strstrip (lengths[i]), lengths[0]))
      return;
  if (lengths != NULL)
    soup_message_headers_replace (headers, "Content-Length", lengths[0]);
}

static void
on_network_event (WeirConnection *connection, GSocketClientEvent event, GIOStream *stream)
{
  if (G_IS_TLS_CONNECTION (stream))
    g_set_weak_pointer (&connection->tls, G_TLS_CONNECTION (stream));
  else if (G_IS_SOCKET_CONNECTION (stream))
    g_set_weak_pointer (&connection->socket,
                        g_socket_connection_get_socket (G_SOCKET_CONNECTION (stream)));
}

/* This handler is also called for the request that opens a proxy's tunnel. */
static void
on_request_queued (WeirConnection *connection, SoupMessage *message)
{
  g_signal_connect_swapped (message, "got-informational", G_CALLBACK (on_interim_reply),
                            connection);
  g_signal_connect (message, "notify::status-code", G_CALLBACK (on_status), NULL);
  g_signal_connect_swapped (message, "got-headers", G_CALLBACK (on_headers), connection);
  g_signal_connect_swapped (message, "network-event", G_CALLBACK (on_network_event), connection);
}

static WeirConnection *
connection_new (WeirConnectionPool *pool, const WeirUrl *url, const char *origin)
{
  WeirConnection *connection = g_new0 (WeirConnection, 1);

  connection->node.data = connection;
  connection->pool = g_rc_box_acquire (pool);
  connection->origin = g_strdup (origin);
  connection->generation = pool->generation;
  connection->direct = pool->proxies != NULL ? !weir_proxy_is_used (pool->proxies, origin)
                                             : weir_url_is_loopback (url);

  connection->session = soup_session_new_with_options ("timeout", 0, "idle-timeout", 0, NULL);
  connection->cancellable = g_cancellable_new ();
  g_signal_connect_swapped (connection->session, "request-queued", G_CALLBACK (on_request_queued),
                            connection);
  /* libsoup's content decoder would unpack a .tar.gz that is labelled gzip, and accept a truncated
   * file. */
  soup_session_remove_feature_by_type (connection->session, SOUP_TYPE_CONTENT_DECODER);
  if (connection->direct || pool->proxies != NULL)
    soup_session_set_proxy_resolver (connection->session,
                                     connection->direct ? NULL : pool->proxies);
  if (!connection->direct)
    weir_proxy_sign_in (connection->session);
  if (url->https)
    soup_session_set_tls_database (connection->session,
                                   weir_ca_certificates_get_database (pool->certificates));
  return connection;
}

static void
close_oldest (WeirConnectionPool *pool)
{
  connection_free (g_queue_pop_tail_link (&pool->idle)->data);
}

static WeirConnection *
take_idle (WeirConnectionPool *pool, const char *origin)
{
  gint64 cutoff = g_get_monotonic_time () - MAX_IDLE_TIME;
  WeirConnection *best = NULL;

  /* Routers silently forget idle connections, so an old connection is not worth trying. */
  while (pool->idle.tail != NULL && ((WeirConnection *) pool->idle.tail->data)->idle_since < cutoff)
    close_oldest (pool);
  for (GList *node = pool->idle.head; node != NULL; node = node->next)
    {
      WeirConnection *connection = node->data;

      if ((best == NULL || connection->connected) && g_str_equal (connection->origin, origin))
        best = connection;
      if (best != NULL && best->connected)
        break;
    }
  if (best != NULL)
    g_queue_unlink (&pool->idle, &best->node);
  return best;
}

WeirConnectionPool *
weir_connection_pool_new (void)
{
  return g_rc_box_new0 (WeirConnectionPool);
}

void
weir_connection_pool_free (WeirConnectionPool *pool)
{
  weir_connection_pool_clear (pool);
  g_rc_box_release_full (pool, pool_finalize);
}

void
weir_connection_pool_clear (WeirConnectionPool *pool)
{
  pool->generation++;
  pool->most_out = pool->n_out;
  while (pool->idle.length > 0)
    close_oldest (pool);
}

void
weir_connection_pool_set_certificates (WeirConnectionPool *pool, WeirCaCertificates *certificates)
{
  g_clear_pointer (&pool->certificates, weir_ca_certificates_free);
  pool->certificates = certificates;
  weir_connection_pool_clear (pool);
}

void
weir_connection_pool_set_proxies (WeirConnectionPool *pool, GProxyResolver *proxies)
{
  g_set_object (&pool->proxies, proxies);
  weir_connection_pool_clear (pool);
}

WeirConnection *
weir_connection_pool_take (WeirConnectionPool *pool,
                           const WeirUrl *url,
                           const char *origin,
                           GError **error)
{
  WeirConnection *connection;

  if (url->https && pool->certificates == NULL)
    {
      pool->certificates = weir_ca_certificates_new (NULL, error);
      if (pool->certificates == NULL)
        return NULL;
    }

  pool->n_out++;
  pool->most_out = MAX (pool->most_out, pool->n_out);
  connection = take_idle (pool, origin);
  return connection != NULL ? connection : connection_new (pool, url, origin);
}

void
weir_connection_send (WeirConnection *connection,
                      SoupMessage *message,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  connection->interim_replies = 0;
  connection->callers = cancellable;
  connection->handler = g_signal_connect_swapped (
      cancellable, "cancelled", G_CALLBACK (g_cancellable_cancel), connection->cancellable);
  soup_session_send_async (connection->session, message, G_PRIORITY_DEFAULT,
                           connection->cancellable, callback, user_data);
}

GInputStream *
weir_connection_send_finish (WeirConnection *connection, GAsyncResult *result, GError **error)
{
  g_autoptr (GInputStream) stream = soup_session_send_finish (
      connection->session, result, connection->error == NULL ? error : NULL);

  g_clear_signal_handler (&connection->handler, connection->callers);
  if (connection->error == NULL)
    return g_steal_pointer (&stream);

  g_propagate_error (error, g_steal_pointer (&connection->error));
  return NULL;
}

gboolean
weir_connection_may_learn_to_trust (WeirConnection *connection, SoupMessage *message)
{
  GTlsCertificateFlags flaws = soup_message_get_tls_peer_certificate_errors (message);
  GTlsCertificate *chain = soup_message_get_tls_peer_certificate (message);
  WeirCaCertificates *certificates = connection->pool->certificates;

  return flaws != 0 && chain != NULL && certificates != NULL &&
         weir_ca_certificates_learn (
             certificates, soup_session_get_tls_database (connection->session), chain, flaws);
}

void
weir_connection_require_close_notify (WeirConnection *connection)
{
  if (connection->tls != NULL)
    g_tls_connection_set_require_close_notify (connection->tls, TRUE);
}

gboolean
weir_connection_is_open (WeirConnection *connection)
{
  return connection->socket != NULL && !g_socket_is_closed (connection->socket) &&
         g_socket_condition_check (connection->socket, G_IO_IN) == 0;
}

gboolean
weir_connection_is_proxied (WeirConnection *connection)
{
  return !connection->direct && connection->pool->proxies != NULL;
}

void
weir_connection_keep (WeirConnection *connection, gboolean connected)
{
  WeirConnectionPool *pool = connection->pool;

  if (connection->generation != pool->generation ||
      g_cancellable_is_cancelled (connection->cancellable))
    {
      weir_connection_drop (connection);
      return;
    }

  pool->n_out--;
  connection->connected = connected;
  connection->idle_since = g_get_monotonic_time ();
  g_queue_push_head_link (&pool->idle, &connection->node);
  if (pool->idle.length + pool->n_out > 2 * pool->most_out + SPARE_CONNECTIONS)
    close_oldest (pool);
}

void
weir_connection_drop (WeirConnection *connection)
{
  connection->pool->n_out--;
  connection_free (connection);
}
