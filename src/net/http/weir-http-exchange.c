#include "config.h"

#include "weir-http-exchange.h"

#include <glib/gi18n-lib.h>

#include "weir-cookies.h"
#include "weir-error-text.h"
#include "weir-error.h"
#include "weir-header.h"
#include "weir-http-body.h"
#include "weir-http-digests.h"
#include "weir-http-facts.h"
#include "weir-http-failure.h"
#include "weir-http-waits.h"
#include "weir-secrets.h"
#include "weir-verbose.h"

/* A sign-in rightly comes back to a URL that it has visited, so only a count can detect a loop. */
#define MAX_REDIRECTS 20
/* One hop may answer this many challenges: the login in the URL by two schemes, and then a stored
 * login. */
#define MAX_ANSWERS 3

/* A Hop is one URL on the way to the reply: either the first URL or the target of a redirect. */
typedef struct
{
  WeirUrl *url; /* (owned) */
  char *origin; /* (owned) */
  char *text;   /* (owned) This is the URL as text, without its login. */
} Hop;

typedef struct
{
  /* (unowned) The transport owns the state, and the task keeps the transport alive. */
  WeirHttpState *shared;
  GTask *task;         /* (owned) */
  WeirRequest request; /* (owned) A redirect may change its method and drop its body. */
  WeirReplyFacts facts;

  Hop first;
  Hop redirected; /* This hop is empty until there is a redirect. */
  Hop *hop;       /* (unowned) The current hop is either @first or @redirected. */
  guint redirects;
  gboolean downgraded; /* A redirect has led from https to http. */
  /* (owned) (nullable) A hop that anyone on the network can read gets only these cookies. */
  SoupCookieJar *plain_cookies;

  /* The range names its last byte, because the server ignored an open range. */
  gboolean closed_range;
  /* The whole file is asked for as a range, because the server refused a plain request. */
  gboolean whole_as_range;
  /* The request accepts gzip, because the server otherwise unpacks a file that is gzip by nature.
   */
  gboolean accepts_gzip;

  WeirAuthChallenge challenge; /* The current hop has asked for this kind of login. */
  guint answers;
  /* This says why a login in .netrc does not go to the current hop. */
  WeirWithholding withheld_login;

  SoupMessage *message; /* (owned) (nullable) This is the latest message. */
  /* (owned) (nullable) The connection is held while the message is on its way. */
  WeirConnection *connection;
  /* (owned) (nullable) The login is held while a message that carries it is on its way. */
  WeirLogin *login;
} Exchange;

static void send_request (Exchange *exchange);

static void
hop_clear (Hop *hop)
{
  g_clear_pointer (&hop->url, weir_url_free);
  g_clear_pointer (&hop->origin, g_free);
  g_clear_pointer (&hop->text, g_free);
}

static gboolean
hop_set (Hop *hop, const char *text, GError **error)
{
  hop_clear (hop);
  hop->url = weir_url_parse (text, error);
  if (hop->url == NULL)
    return FALSE;

  hop->origin = weir_url_dup_origin (hop->url);
  hop->text = g_strconcat (hop->origin, hop->url->path, hop->url->query != NULL ? "?" : NULL,
                           hop->url->query, NULL);
  return TRUE;
}

/* Takes over either @body or @error. */
static void
finish (Exchange *exchange, WeirBody *body, GError *error)
{
  g_autoptr (GTask) task = exchange->task;
  WeirReplyFacts facts = exchange->facts;

  weir_request_clear (&exchange->request);
  hop_clear (&exchange->first);
  hop_clear (&exchange->redirected);
  g_clear_object (&exchange->plain_cookies);
  weir_auth_challenge_clear (&exchange->challenge);
  g_clear_object (&exchange->message);
  g_free (exchange);

  if (body != NULL)
    weir_transport_return_reply (task, &facts, body);
  else
    {
      weir_reply_facts_clear (&facts);
      g_task_return_error (task, error);
    }
}

static void
on_error_text (char *text, WeirBody *body, gpointer user_data)
{
  Exchange *exchange = user_data;

  exchange->facts.explanation = text;
  finish (exchange, body, NULL);
}

/* Takes over @body. If the status is a failure, the nullable @explanation is added to its
 * message. */
static void
finish_with_reply (Exchange *exchange, WeirBody *body, const char *explanation)
{
  WeirReplyFacts *facts = &exchange->facts;
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);

  weir_http_facts_read (facts, soup_message_get_status (exchange->message), headers,
                        weir_request_is_head (&exchange->request)
                            ? soup_message_headers_get_content_length (headers)
                            : weir_http_body_get_length (body),
                        &exchange->request);
  facts->unframed = facts->length < 0 && weir_http_body_is_unframed (body);
  facts->final_url = exchange->redirects > 0 ? g_strdup (exchange->hop->text) : NULL;
  facts->insecure = exchange->downgraded;

  if (explanation != NULL)
    {
      g_autoptr (GError) bare = facts->failure;

      facts->failure = g_error_new (bare->domain, bare->code, "%s: %s", bare->message, explanation);
    }
  if (facts->failure != NULL && facts->explanation == NULL && facts->status >= 400)
    weir_error_text_read (body, facts->content_type, on_error_text, exchange);
  else
    finish (exchange, body, NULL);
}

/* ---- Which secrets a hop may have ---- */

static gboolean
is_at_first_origin (const Exchange *exchange)
{
  return g_str_equal (exchange->hop->origin, exchange->first.origin);
}

static WeirRoute
get_route (const Exchange *exchange)
{
  WeirRoute route = {
    .provenance = exchange->request.provenance,
    .is_encrypted = exchange->hop->url->https,
    .is_on_users_host = g_str_equal (exchange->hop->url->host, exchange->first.url->host),
  };

  if (route.provenance.named_by == WEIR_NAMED_BY_USER && !is_at_first_origin (exchange))
    route.provenance.named_by = WEIR_NAMED_BY_REDIRECT;
  route.provenance.left_tls |= exchange->downgraded;
  return route;
}

/* Returns whether anyone on the network can read this hop, although the user never asked for
 * that. */
static gboolean
is_exposed (const Exchange *exchange)
{
  WeirRoute route = get_route (exchange);

  return weir_credential_decide (WEIR_CREDENTIAL_FOR_HOST, &route) != WEIR_CREDENTIAL_SENT;
}

static SoupMessageHeaders *
get_fixed_headers (const Exchange *exchange)
{
  WeirRoute route = get_route (exchange);

  return weir_request_headers_get (&exchange->shared->headers, exchange->hop->url, &route);
}

/* Returns why a header or a login was withheld from this hop, or NULL if nothing was. */
static char *
explain_withholding (const Exchange *exchange)
{
  WeirRoute route = get_route (exchange);
  gboolean wants_password =
      exchange->challenge.scheme != WEIR_SCHEME_NONE && !exchange->challenge.is_assumed;
  char *about_header = weir_request_headers_explain (&exchange->shared->headers, exchange->hop->url,
                                                     &route, wants_password);

  return about_header != NULL
             ? about_header
             : weir_credential_explain_login (exchange->withheld_login, exchange->hop->url);
}

static gboolean
has_custom_authorization (const Exchange *exchange)
{
  return soup_message_headers_get_one (get_fixed_headers (exchange), "Authorization") != NULL;
}

static SoupCookieJar **
get_jar (Exchange *exchange)
{
  return is_exposed (exchange) ? &exchange->plain_cookies : &exchange->shared->cookies;
}

static WeirLogin *
choose_login (Exchange *exchange, gboolean *turned_down)
{
  const WeirUrl *url = exchange->hop->url;
  const WeirUrl *first = exchange->first.url;
  const WeirUrl *bearer = url->user == NULL && is_at_first_origin (exchange) ? first : url;
  WeirVisit visit = {
    .url = url,
    .origin = exchange->hop->origin,
    .user = bearer->user,
    .password = bearer->password,
    .route = get_route (exchange),
    .withheld = &exchange->withheld_login,
    .asked = exchange->challenge.scheme,
  };

  /* A HEAD carries no login, because a login is judged by one try and some servers accept none with
   * HEAD. */
  if (has_custom_authorization (exchange) || weir_request_is_head (&exchange->request))
    return NULL;
  return weir_logins_choose (exchange->shared->logins, &visit, turned_down);
}

/* ---- Replies ---- */

static gboolean
is_redirect (guint status)
{
  return status == SOUP_STATUS_MOVED_PERMANENTLY || status == SOUP_STATUS_FOUND ||
         status == SOUP_STATUS_SEE_OTHER || status == SOUP_STATUS_TEMPORARY_REDIRECT ||
         status == SOUP_STATUS_PERMANENT_REDIRECT;
}

static gboolean
move_to (Exchange *exchange, const char *location, GError **error)
{
  g_autofree char *resolved = weir_url_resolve (exchange->hop->text, location);
  g_autofree char *target = weir_url_remove_dots (resolved);
  gboolean was_https = exchange->hop->url->https;

  if (++exchange->redirects > MAX_REDIRECTS)
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                   _ ("redirect loop: more than %d redirects; sign-in may be needed"),
                   MAX_REDIRECTS);
      return FALSE;
    }
  if (weir_url_is_ftp (target))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("a redirect to FTP is not followed; list that address itself"));
  if (weir_url_is_ftp (target) || !hop_set (&exchange->redirected, target, error))
    {
      g_prefix_error (error, _ ("bad redirect: "));
      return FALSE;
    }

  exchange->hop = &exchange->redirected;
  exchange->downgraded |= was_https && !exchange->hop->url->https;
  exchange->answers = 0;
  exchange->withheld_login = WEIR_CREDENTIAL_SENT;
  weir_auth_challenge_clear (&exchange->challenge);
  return TRUE;
}

/* As RFC 9110 has it, 303 leads to a GET, and so do 301 and 302 after a POST. */
static void
follow_method (WeirRequest *request, guint status)
{
  if (weir_request_is_head (request) ||
      !(status == SOUP_STATUS_SEE_OTHER ||
        (status <= SOUP_STATUS_FOUND && g_strcmp0 (request->method, "POST") == 0)))
    return;
  request->method = NULL;
  g_clear_pointer (&request->body, g_bytes_unref);
}

static void
on_redirect (Exchange *exchange, WeirBody *body, const char *location)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  GError *error = location == NULL ? weir_http_body_check_headers (exchange->message) : NULL;

  if (location == NULL && error == NULL)
    {
      finish_with_reply (exchange, body, _ ("the redirect does not say where to"));
      return;
    }

  if (!exchange->request.has_waited &&
      weir_http_waits_read (headers, soup_message_get_status (exchange->message)) > 0)
    {
      g_clear_error (&error);
      finish_with_reply (exchange, body, NULL);
      return;
    }

  follow_method (&exchange->request, soup_message_get_status (exchange->message));
  weir_http_digests_read_redirect (&exchange->facts.digest, headers);
  weir_body_free (body);
  if (location != NULL && move_to (exchange, location, &error))
    send_request (exchange);
  else
    finish (exchange, NULL, error);
}

static char *
explain_unauthorized (Exchange *exchange, gboolean turned_down)
{
  const char *host = exchange->hop->url->host;
  char *withheld = turned_down ? NULL : explain_withholding (exchange);

  if (exchange->downgraded && is_exposed (exchange))
    return withheld != NULL ? withheld
                            : g_strdup (_ ("no login is sent after a redirect from https to http"));
  if (withheld != NULL && exchange->challenge.scheme != WEIR_SCHEME_NONE)
    exchange->facts.login_origin = g_strdup (exchange->hop->origin);
  if (withheld != NULL)
    return withheld;
  if (has_custom_authorization (exchange))
    return g_strdup_printf (_ ("%s turned down the Authorization header"), host);
  if (exchange->challenge.scheme == WEIR_SCHEME_NONE)
    return g_strdup_printf (_ ("%s takes no password; give a token as a header, or cookies"), host);

  exchange->facts.login_origin = g_strdup (exchange->hop->origin);
  return g_strdup_printf (turned_down
                              ? _ ("%s turned down the login; check the user name and password")
                              : _ ("%s needs a login, which a .netrc file can hold"),
                          host);
}

static void
on_unauthorized (Exchange *exchange, WeirBody *body)
{
  g_autofree char *explanation = NULL;
  WeirLogin *sent = g_steal_pointer (&exchange->login);
  gboolean sent_basic = exchange->challenge.scheme != WEIR_SCHEME_DIGEST;
  gboolean turned_down;
  WeirLogin *next = NULL;

  weir_auth_challenge_read (&exchange->challenge, exchange->message);
  /* A server that wants Digest has not looked at a password that came as Basic, or too late. */
  turned_down = sent != NULL && !(exchange->challenge.scheme == WEIR_SCHEME_DIGEST &&
                                  (sent_basic || exchange->challenge.stale));
  if (sent != NULL)
    weir_login_conclude (sent, turned_down ? SOUP_STATUS_UNAUTHORIZED : SOUP_STATUS_NONE);

  if (exchange->challenge.scheme != WEIR_SCHEME_NONE && exchange->answers++ < MAX_ANSWERS)
    next = choose_login (exchange, &turned_down);
  if (next != NULL && !(turned_down && next == sent))
    {
      weir_body_free (body);
      send_request (exchange);
      return;
    }

  explanation = explain_unauthorized (exchange, turned_down);
  finish_with_reply (exchange, body, explanation);
}

static void
conclude_login (Exchange *exchange, guint status)
{
  if (exchange->login != NULL)
    weir_login_conclude (g_steal_pointer (&exchange->login), status);
}

/* Some servers honour a range only if it names its last byte. */
static gboolean
has_passed_over_range (const Exchange *exchange, SoupMessageHeaders *headers, guint status)
{
  const WeirRequest *request = &exchange->request;

  if (exchange->closed_range || request->end > 0 || request->offset == 0 ||
      request->validator == NULL || request->length <= request->offset)
    return FALSE;
  if (status == SOUP_STATUS_OK)
    return soup_message_headers_get_one (headers, "Content-Range") == NULL &&
           weir_http_facts_is_same_version (headers, request->validator);
  return status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE || status == SOUP_STATUS_BAD_REQUEST;
}

/* Hugging Face's CDN answers 400 for a very large file, unless a range is asked for. */
static gboolean
may_want_range (const Exchange *exchange, guint status)
{
  SoupMessageHeaders *sent = soup_message_get_request_headers (exchange->message);

  return status == SOUP_STATUS_BAD_REQUEST && !is_at_first_origin (exchange) &&
         exchange->request.wants == WEIR_WANT_FILE && exchange->request.method == NULL &&
         soup_message_headers_get_one (sent, "Range") == NULL;
}

/* Changes the request if the reply shows that it must be made in another way, and returns whether
 * it did. Each change is made only once. */
static gboolean
adapt_request (Exchange *exchange, SoupMessageHeaders *headers, guint status)
{
  if (!exchange->accepts_gzip && exchange->request.wants != WEIR_WANT_LISTING &&
      SOUP_STATUS_IS_SUCCESSFUL (status) &&
      weir_http_facts_is_unpacked_archive (headers, exchange->hop->url))
    exchange->accepts_gzip = TRUE;
  else if (has_passed_over_range (exchange, headers, status))
    exchange->closed_range = TRUE;
  else if (may_want_range (exchange, status))
    exchange->whole_as_range = TRUE;
  else
    return FALSE;
  return TRUE;
}

static void
on_reply (Exchange *exchange, WeirBody *body)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  guint status = soup_message_get_status (exchange->message);
  const char *type = soup_message_headers_get_one (headers, "Content-Type");
  g_autofree char *withheld = status == SOUP_STATUS_FORBIDDEN && exchange->login == NULL
                                  ? explain_withholding (exchange)
                                  : NULL;
  /* Amazon's newer regions answer 400 where the older ones redirect. */
  g_autofree char *location =
      is_redirect (status) || status == SOUP_STATUS_BAD_REQUEST
          ? weir_http_facts_dup_location (headers, status, exchange->hop->url)
          : NULL;

  weir_verbose (exchange->hop->text, "%s %u, type %s, length %" G_GINT64_FORMAT,
                is_redirect (status) ? "redirect" : "reply", status, type != NULL ? type : "none",
                weir_http_body_get_length (body));

  weir_cookies_receive (get_jar (exchange), exchange->message);
  if (is_at_first_origin (exchange))
    exchange->facts.allowance = weir_http_waits_read_allowance (headers);
  if (status == SOUP_STATUS_UNAUTHORIZED)
    {
      on_unauthorized (exchange, body);
      return;
    }

  /* If a host answers an unasked login with a form, that is its way of turning the login down. */
  if (exchange->login != NULL && exchange->challenge.scheme == WEIR_SCHEME_NONE &&
      status == SOUP_STATUS_OK && !is_at_first_origin (exchange) &&
      g_strcmp0 (soup_message_headers_get_content_type (headers, NULL), "text/html") == 0)
    weir_login_wait_to_be_asked (exchange->login);
  conclude_login (exchange, status);

  if (is_redirect (status) || location != NULL)
    on_redirect (exchange, body, location);
  else if (adapt_request (exchange, headers, status))
    {
      weir_body_free (body);
      send_request (exchange);
    }
  else
    finish_with_reply (exchange, body, withheld);
}

static gboolean
was_sent (SoupMessage *message)
{
  return soup_message_metrics_get_request_start (soup_message_get_metrics (message)) != 0;
}

/* @cause is NULL if a proxy refused the tunnel, because libsoup passes the proxy's status off as
 * the server's. */
static GError *
describe_failure (const Exchange *exchange, const GError *cause)
{
  GTlsCertificateFlags flaws = soup_message_get_tls_peer_certificate_errors (exchange->message);
  GError *error;

  if (cause != NULL && cause->domain == WEIR_ERROR)
    return g_error_copy (cause);
  if (was_sent (exchange->message))
    return weir_http_failure_in_transit (cause);
  if (cause == NULL)
    return weir_http_failure_for_tunnel (soup_message_get_status (exchange->message));

  error = weir_http_failure_to_connect (cause, flaws);
  if (cause->domain != G_TLS_ERROR && weir_connection_is_proxied (exchange->connection))
    g_prefix_error (&error, _ ("proxy: "));
  else if (!is_at_first_origin (exchange))
    g_prefix_error (&error, _ ("redirected to %s: "), exchange->hop->origin);
  return error;
}

static void
on_sent (GObject *session, GAsyncResult *result, gpointer user_data)
{
  Exchange *exchange = user_data;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GInputStream) stream =
      weir_connection_send_finish (exchange->connection, result, &cause);
  WeirBody *body = NULL;
  GError *error = NULL;

  if (stream != NULL && was_sent (exchange->message))
    body = weir_http_body_new (exchange->message, stream, g_steal_pointer (&exchange->connection),
                               &error);
  else if (!weir_connection_may_learn_to_trust (exchange->connection, exchange->message))
    error = describe_failure (exchange, cause);

  if (body != NULL)
    {
      on_reply (exchange, body);
      return;
    }

  /* The URL's own host has answered, and must not be given up on because another host is
   * unreachable. */
  if (error != NULL && error->code == WEIR_ERROR_UNREACHABLE && !is_at_first_origin (exchange))
    error->code = WEIR_ERROR_TEMPORARY;
  g_clear_pointer (&exchange->connection, weir_connection_drop);
  conclude_login (exchange, SOUP_STATUS_NONE);

  if (error != NULL)
    finish (exchange, NULL, error);
  else
    send_request (exchange);
}

/* ---- Requests ---- */

static SoupMessage *
new_message (const WeirUrl *url, const WeirRequest *request)
{
  /* Building a GUri keeps the path and query byte for byte, which parsing one does not. */
  g_autoptr (GUri) uri = g_uri_build (SOUP_HTTP_URI_FLAGS, url->https ? "https" : "http", NULL,
                                      url->host, url->port, url->path, url->query, NULL);
  SoupMessage *message =
      soup_message_new_from_uri (request->method != NULL ? request->method : SOUP_METHOD_GET, uri);

  if (request->body != NULL)
    soup_message_set_request_body_from_bytes (message, NULL, request->body);

  soup_message_set_flags (message, SOUP_MESSAGE_NO_REDIRECT | SOUP_MESSAGE_COLLECT_METRICS);
  /* The feature is disabled and not removed, because a session without it would gather the body of
   * a 401 in memory. */
  soup_message_disable_feature (message, SOUP_TYPE_AUTH_MANAGER);
#if SOUP_CHECK_VERSION(3, 4, 0)
  soup_message_set_force_http1 (message, TRUE);
#endif
  return message;
}

static void
add_headers (Exchange *exchange)
{
  SoupMessageHeaders *headers = soup_message_get_request_headers (exchange->message);
  WeirRequest hop = exchange->request;
  g_auto (GStrv) signature = NULL;

  /* The user's Authorization header outranks the header that a service's own rule would add. */
  hop.url = exchange->hop->text;
  if (hop.sign != NULL && !has_custom_authorization (exchange))
    signature = hop.sign (&hop);

  weir_request_headers_copy (get_fixed_headers (exchange), headers);
  weir_request_headers_set_lines (headers, exchange->request.headers);
  weir_request_headers_set_lines (headers, (const char *const *) signature);
  weir_cookies_send (*get_jar (exchange), exchange->message);
  weir_http_facts_ask_range (headers, &exchange->request, exchange->closed_range);
  if (exchange->whole_as_range)
    soup_message_headers_set_range (headers, 0, -1);
  if (exchange->accepts_gzip)
    soup_message_headers_replace (headers, "Accept-Encoding", "gzip");
}

static void
collect_secrets (Exchange *exchange)
{
  GPtrArray **secrets = &exchange->facts.secrets;
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, soup_message_get_request_headers (exchange->message));
  while (soup_message_headers_iter_next (&iter, &name, &value))
    if (weir_header_name_may_be_secret (name))
      weir_secrets_add_header (secrets, value);
  if (exchange->login != NULL)
    weir_secrets_add (secrets, weir_login_get_password (exchange->login));
  weir_secrets_add_query (secrets, exchange->hop->url->query);
}

static gboolean
on_trial_over (GCancellable *trial, gpointer user_data)
{
  send_request (user_data);
  return G_SOURCE_REMOVE;
}

static void
wait_for_trial (Exchange *exchange, GCancellable *trial)
{
  g_autoptr (GSource) over = g_cancellable_source_new (trial);
  g_autoptr (GSource) cancelled =
      g_cancellable_source_new (g_task_get_cancellable (exchange->task));

  g_source_set_dummy_callback (cancelled);
  g_source_add_child_source (over, cancelled);
  g_source_set_callback (over, G_SOURCE_FUNC (on_trial_over), exchange, NULL);
  g_source_attach (over, g_task_get_context (exchange->task));
}

static void
send_request (Exchange *exchange)
{
  GCancellable *cancellable = g_task_get_cancellable (exchange->task);
  WeirLogin *login = choose_login (exchange, NULL);
  const Hop *hop = exchange->hop;
  GError *error = NULL;

  if (!g_cancellable_set_error_if_cancelled (cancellable, &error))
    {
      if (login != NULL && weir_login_get_trial (login) != NULL)
        {
          wait_for_trial (exchange, weir_login_get_trial (login));
          return;
        }
      exchange->connection =
          weir_connection_pool_take (exchange->shared->pool, hop->url, hop->origin, &error);
    }
  if (error != NULL)
    {
      finish (exchange, NULL, error);
      return;
    }

  g_clear_object (&exchange->message);
  exchange->message = new_message (hop->url, &exchange->request);
  add_headers (exchange);
  if (login != NULL)
    exchange->login = weir_login_use (login, &exchange->challenge, exchange->message);
  collect_secrets (exchange);
  weir_verbose (hop->text, "%s from byte %" G_GINT64_FORMAT "%s",
                soup_message_get_method (exchange->message), exchange->request.offset,
                login != NULL ? ", with a login" : "");
  weir_connection_send (exchange->connection, exchange->message, cancellable, on_sent, exchange);
}

void
weir_http_exchange_start (WeirHttpState *shared, const WeirRequest *request, GTask *task)
{
  Exchange *exchange = g_new0 (Exchange, 1);
  GError *error = NULL;

  exchange->shared = shared;
  exchange->task = task;
  weir_request_copy (&exchange->request, request);
  exchange->facts = WEIR_REPLY_FACTS_INIT;
  exchange->hop = &exchange->first;

  if (hop_set (&exchange->first, request->url, &error))
    send_request (exchange);
  else
    finish (exchange, NULL, error);
}
