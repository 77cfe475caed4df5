#include "config.h"

#include "weir-proxy.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-auth-challenge.h"
#include "weir-error.h"

/* No proxy speaks this protocol. */
#define UNUSABLE_PROXY "unusable://localhost:1"

/* The lower-case spelling wins, and an empty value counts as none. */
static const char *
get_variable (GStrv environment, const char *name)
{
  g_autofree char *upper = g_ascii_strup (name, -1);
  const char *value = g_environ_getenv (environment, name);

  if (value == NULL)
    value = g_environ_getenv (environment, upper);
  return value != NULL && value[0] != '\0' ? value : NULL;
}

static char *
dup_proxy_uri (const char *value)
{
  if (weir_url_scheme_length (value) == 0)
    return g_strconcat ("http://", value, NULL);
  /* "socks5h" is curl's way to have the proxy look up names, which GIO does anyway. */
  if (g_str_has_prefix (value, "socks5h:"))
    return g_strconcat ("socks5:", strchr (value, ':') + 1, NULL);
  return g_strdup (value);
}

/* Adds curl's default port to a @uri that has no port. */
static char *
dup_with_port (const char *uri)
{
  gsize start = weir_url_scheme_length (uri) + strlen ("://");
  int end = (int) (start + strcspn (uri + start, "/"));
  int port = 0;

  if (!g_uri_split (uri, G_URI_FLAGS_NONE, NULL, NULL, NULL, &port, NULL, NULL, NULL, NULL) ||
      port >= 0 || strchr (uri + end, '@') != NULL)
    return g_strdup (uri);
  return g_strdup_printf ("%.*s:%d", end, uri, g_str_has_prefix (uri, "https:") ? 443 : 1080);
}

static gboolean
set_proxy (GSimpleProxyResolver *proxies, GStrv environment, const char *scheme, GError **error)
{
  g_autofree char *own_name = g_strconcat (scheme, "_proxy", NULL);
  const char *name = get_variable (environment, own_name) != NULL ? own_name : "all_proxy";
  const char *value = get_variable (environment, name);
  g_autofree char *given = NULL;
  g_autofree char *uri = NULL;
  gboolean usable;

  if (value == NULL)
    return FALSE;

  given = dup_proxy_uri (value);
  uri = dup_with_port (given);
  usable = g_uri_split_network (uri, G_URI_FLAGS_HAS_PASSWORD, NULL, NULL, NULL, NULL);
  g_simple_proxy_resolver_set_uri_proxy (proxies, scheme, usable ? uri : UNUSABLE_PROXY);
  if (!usable && error != NULL && *error == NULL)
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("The variable %s must look like http://host:port or "
           "http://user:password@host:port, with any symbols in the login percent-encoded"),
        name);
  return TRUE;
}

static GStrv
split_hosts (const char *list)
{
  g_autoptr (GStrvBuilder) hosts = g_strv_builder_new ();
  g_auto (GStrv) words = g_strsplit_set (list != NULL ? list : "", ",; \t", -1);

  for (GStrv word = words; *word != NULL; word++)
    if (**word != '\0')
      g_strv_builder_add (hosts, *word);
  return g_strv_builder_end (hosts);
}

GProxyResolver *
weir_proxy_new_from_environment (GStrv environment, GError **error)
{
  g_auto (GStrv) exempt = split_hosts (get_variable (environment, "no_proxy"));
  g_autoptr (GProxyResolver) proxies = NULL;
  gboolean http;
  gboolean https;

  if (g_strv_contains ((const char *const *) exempt, "*"))
    return g_simple_proxy_resolver_new (NULL, NULL);

  proxies = g_simple_proxy_resolver_new (NULL, exempt);
  http = set_proxy (G_SIMPLE_PROXY_RESOLVER (proxies), environment, "http", error);
  https = set_proxy (G_SIMPLE_PROXY_RESOLVER (proxies), environment, "https", error);
  return http || https ? g_steal_pointer (&proxies) : NULL;
}

gboolean
weir_proxy_is_used (GProxyResolver *proxies, const char *origin)
{
  g_auto (GStrv) routes = g_proxy_resolver_lookup (proxies, origin, NULL, NULL);

  return routes != NULL && !g_str_equal (routes[0], "direct://");
}

static void
on_starting (SoupMessage *message, gpointer user_data)
{
  GSocketAddress *peer = soup_message_get_remote_address (message);
  GProxyAddress *proxy = G_IS_PROXY_ADDRESS (peer) ? G_PROXY_ADDRESS (peer) : NULL;
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);
  g_autofree char *value = NULL;

  /* Any proxy other than an HTTP proxy would pass the header on to the server. */
  if (proxy == NULL || !g_str_equal (g_proxy_address_get_protocol (proxy), "http") ||
      g_proxy_address_get_username (proxy) == NULL)
    return;

  value = weir_auth_challenge_answer_basic (g_proxy_address_get_username (proxy),
                                            g_proxy_address_get_password (proxy));
  soup_message_headers_replace (headers, "Proxy-Authorization", value);
}

static void
on_request_queued (SoupSession *session, SoupMessage *message, gpointer user_data)
{
  /* The proxy sees the request for a tunnel, but not the requests inside the tunnel. */
  if (soup_message_get_method (message) == SOUP_METHOD_CONNECT ||
      g_str_equal (g_uri_get_scheme (soup_message_get_uri (message)), "http"))
    g_signal_connect (message, "starting", G_CALLBACK (on_starting), NULL);
}

void
weir_proxy_sign_in (SoupSession *session)
{
  /* libsoup would try a wrong password twenty times for each tunnel. */
  soup_session_remove_feature_by_type (session, SOUP_TYPE_AUTH_BASIC);
  soup_session_remove_feature_by_type (session, SOUP_TYPE_AUTH_DIGEST);
  g_signal_connect (session, "request-queued", G_CALLBACK (on_request_queued), NULL);
}
