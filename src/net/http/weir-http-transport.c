#include "config.h"

#include "weir-http-transport.h"

#include <glib/gi18n-lib.h>

#include "weir-access-files.h"
#include "weir-cookies.h"
#include "weir-error.h"
#include "weir-http-exchange.h"
#include "weir-http-failure.h"
#include "weir-proxy.h"

struct _WeirHttpTransport
{
  GObject parent_instance;

  WeirHttpState state;
};

/* An Access holds what the options name. Each pointer counts only if its option has changed. */
typedef struct
{
  gboolean new_proxies;
  GProxyResolver *proxies; /* (owned) (nullable) */
  gboolean new_certificates;
  WeirCaCertificates *certificates; /* (owned) (nullable) */
  gboolean new_netrc;
  WeirNetrc *netrc; /* (owned) (nullable) */
  gboolean new_cookies;
  SoupCookieJar *cookies; /* (owned) (nullable) */
  WeirRequestHeaders headers;
  WeirAwsProfile *profile; /* (owned) (nullable) */
  gboolean requester_pays;
} Access;

static void transport_init (WeirTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirHttpTransport,
                               weir_http_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

static WeirHttpState *
get_state (gpointer transport)
{
  return &WEIR_HTTP_TRANSPORT (transport)->state;
}

static SoupCookieJar *
load_cookies (const char *path, GError **error)
{
  g_autofree char *text = weir_access_file_read (path, error);
  SoupCookieJar *jar = text != NULL ? weir_cookies_parse (text, error) : NULL;

  if (text != NULL && jar == NULL)
    g_prefix_error (error, _ ("Cannot use “%s”: "), path);
  return jar;
}

/* Returns the place for the next error, so that only the first error is kept. */
static GError **
if_first (GError **problem)
{
  return *problem == NULL ? problem : NULL;
}

static gpointer
load_access (WeirTransport *transport,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  Access *access = g_new0 (Access, 1);
  g_auto (GStrv) environment = g_get_environ ();
  GError *problem = NULL;

  access->new_proxies = before == NULL || before->no_proxy != options->no_proxy;
  access->new_certificates = before == NULL || g_strcmp0 (before->ca_file, options->ca_file) != 0;
  access->new_netrc = before == NULL || g_strcmp0 (before->netrc_file, options->netrc_file) != 0;
  access->new_cookies =
      before == NULL || g_strcmp0 (before->cookie_file, options->cookie_file) != 0;

  if (access->new_proxies)
    access->proxies = options->no_proxy ? g_simple_proxy_resolver_new (NULL, NULL)
                                        : weir_proxy_new_from_environment (environment, &problem);
  if (access->new_certificates && options->ca_file != NULL)
    access->certificates = weir_ca_certificates_new (options->ca_file, if_first (&problem));
  if (access->new_netrc)
    access->netrc = weir_access_file_load_netrc (options->netrc_file, if_first (&problem));
  if (access->new_cookies && options->cookie_file != NULL)
    access->cookies = load_cookies (options->cookie_file, if_first (&problem));
  weir_request_headers_configure (&access->headers, options, if_first (&problem));

  access->requester_pays = options->requester_pays;
  if (before == NULL || g_strcmp0 (before->aws_profile, options->aws_profile) != 0)
    access->profile = weir_aws_profile_load (options->aws_profile);
  /* A profile that nobody named must not stand in the way of downloads that need no keys. */
  if (options->aws_profile != NULL && access->profile != NULL && access->profile->problem != NULL)
    g_set_error (if_first (&problem), WEIR_ERROR, WEIR_ERROR_FAILED,
                 _ ("Cannot sign requests to S3: %s"), access->profile->problem);

  if (problem != NULL)
    g_propagate_error (error, problem);
  return access;
}

static void
set_access (WeirTransport *transport, gpointer data)
{
  WeirHttpState *state = get_state (transport);
  g_autofree Access *access = data;

  if (access->new_proxies)
    weir_connection_pool_set_proxies (state->pool, access->proxies);
  if (access->new_certificates)
    weir_connection_pool_set_certificates (state->pool, access->certificates);
  if (access->new_netrc)
    weir_logins_set_netrc (state->logins, access->netrc);
  if (access->new_cookies)
    g_set_object (&state->cookies, access->cookies);
  if (access->profile != NULL)
    weir_aws_access_set_profile (state->aws, access->profile);
  state->requester_pays = access->requester_pays;
  g_clear_object (&access->proxies);
  g_clear_object (&access->cookies);

  weir_request_headers_clear (&state->headers);
  state->headers = access->headers;
}

static void
set_login (WeirTransport *transport, const WeirSignIn *answer)
{
  WeirHttpState *state = get_state (transport);
  SoupMessageHeaders *session = g_hash_table_lookup (state->sessions, answer->origin);

  if (answer->kind == WEIR_SIGN_IN_SESSION)
    g_hash_table_insert (state->sessions, g_strdup (answer->origin),
                         weir_request_headers_new_session (answer->headers));
  else if (answer->kind == WEIR_SIGN_IN_KEYS)
    weir_aws_access_give (state->aws, answer);
  else if (answer->kind == WEIR_SIGN_IN_PASSWORD || answer->kind == WEIR_SIGN_IN_SECRET)
    {
      if (session != NULL)
        soup_message_headers_remove (session, "Authorization");
      weir_logins_give (state->logins, answer->origin,
                        answer->kind == WEIR_SIGN_IN_PASSWORD ? answer->user : NULL,
                        answer->password);
    }
}

static void
rest (WeirTransport *transport)
{
  weir_connection_pool_clear (get_state (transport)->pool);
  weir_logins_reset (get_state (transport)->logins);
  weir_logins_forget_secrets (get_state (transport)->logins);
  weir_aws_access_rest (get_state (transport)->aws);
}

static void
open_link (WeirTransport *transport, const WeirRequest *request, GTask *task)
{
  weir_http_exchange_start (get_state (transport), request, task);
}

static void
transport_init (WeirTransportInterface *iface)
{
  iface->load_access = load_access;
  iface->set_access = set_access;
  iface->set_login = set_login;
  iface->rest = rest;
  iface->open = open_link;
}

static void
weir_http_transport_finalize (GObject *object)
{
  WeirHttpState *state = get_state (object);

  weir_connection_pool_free (state->pool);
  weir_logins_free (state->logins);
  weir_aws_access_free (state->aws);
  g_hash_table_unref (state->sessions);
  g_clear_object (&state->cookies);
  weir_request_headers_clear (&state->headers);

  G_OBJECT_CLASS (weir_http_transport_parent_class)->finalize (object);
}

static void
weir_http_transport_class_init (WeirHttpTransportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_http_transport_finalize;
}

static void
weir_http_transport_init (WeirHttpTransport *self)
{
  self->state.pool = weir_connection_pool_new ();
  self->state.logins = weir_logins_new ();
  self->state.aws = weir_aws_access_new ();
  self->state.sessions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                (GDestroyNotify) soup_message_headers_unref);
}

void
weir_http_transport_prepare_process (void)
{
  /* Over HTTP/2, libsoup never returns from a read after a drop, and buffers without limit. */
#if !SOUP_CHECK_VERSION(3, 4, 0)
  g_setenv ("SOUP_FORCE_HTTP1", "1", TRUE);
#endif
}

WeirTransport *
weir_http_transport_new (void)
{
  return g_object_new (WEIR_TYPE_HTTP_TRANSPORT, NULL);
}

char *
weir_http_transport_describe_status (guint status)
{
  g_autoptr (GError) described = weir_http_failure_for_status (status);

  return g_steal_pointer (&described->message);
}
