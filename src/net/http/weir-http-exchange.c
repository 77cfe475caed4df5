#include "config.h"

#include "weir-http-exchange-private.h"

#include <glib/gi18n-lib.h>

#include "weir-cookies.h"
#include "weir-error-text.h"
#include "weir-error.h"
#include "weir-http-body.h"
#include "weir-http-facts.h"
#include "weir-http-failure.h"
#include "weir-http-waits.h"
#include "weir-verbose.h"

static void
hop_clear (Hop *hop)
{
  g_clear_pointer (&hop->url, weir_url_free);
  g_clear_pointer (&hop->origin, g_free);
  g_clear_pointer (&hop->text, g_free);
}

gboolean
weir_hop_set (Hop *hop, const char *text, GError **error)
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

void
weir_exchange_finish (Exchange *exchange, WeirBody *body, GError *error)
{
  g_autoptr (GTask) task = exchange->task;
  WeirReplyFacts facts = exchange->facts;

  weir_request_clear (&exchange->request);
  hop_clear (&exchange->first);
  hop_clear (&exchange->redirected);
  g_clear_object (&exchange->plain_cookies);
  weir_auth_challenge_clear (&exchange->challenge);
  g_clear_object (&exchange->message);
  g_clear_pointer (&exchange->session, soup_message_headers_unref);
  weir_signing_clear (&exchange->s3);
  g_free (exchange->error_text);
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
  weir_exchange_finish (exchange, body, NULL);
}

void
weir_exchange_finish_with_reply (Exchange *exchange, WeirBody *body, const char *explanation)
{
  WeirReplyFacts *facts = &exchange->facts;
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);

  weir_http_facts_read (facts, soup_message_get_status (exchange->message), headers,
                        weir_request_is_head (&exchange->request)
                            ? soup_message_headers_get_content_length (headers)
                            : weir_http_body_get_length (body),
                        &exchange->request);
  facts->unframed = facts->length < 0 && weir_http_body_is_unframed (body);
  facts->final_url = exchange->hop != &exchange->first ? g_strdup (exchange->hop->text) : NULL;
  facts->insecure = exchange->downgraded;
  facts->is_from_bucket |= exchange->s3.keys != NULL;
  if (exchange->s3.has_failed)
    facts->failure->code = facts->login_origin != NULL ? WEIR_ERROR_LOGIN : WEIR_ERROR_FAILED;

  if (explanation != NULL)
    {
      g_autoptr (GError) bare = facts->failure;

      facts->failure = g_error_new (bare->domain, bare->code, "%s: %s", bare->message, explanation);
    }
  if (facts->failure == NULL || facts->explanation != NULL || facts->status < 400)
    weir_exchange_finish (exchange, body, NULL);
  else if (exchange->has_read_text)
    on_error_text (g_steal_pointer (&exchange->error_text), body, exchange);
  else
    weir_error_text_read (body, facts->content_type, on_error_text, exchange);
}

static void
on_drained (char *text, WeirBody *body, gpointer user_data)
{
  g_free (text);
  weir_body_free (body);
  weir_exchange_send (user_data);
}

/* A short body often comes a moment after its headers. Waiting for it keeps the connection, which
 * saves the handshakes of a new one. */
void
weir_exchange_send_after (Exchange *exchange, WeirBody *body)
{
  if (weir_http_body_is_unframed (body) || weir_http_body_get_length (body) > WEIR_MAX_ERROR_TEXT)
    on_drained (NULL, body, exchange);
  else
    weir_error_text_read (body, "text/plain", on_drained, exchange);
}

/* ---- Replies ---- */

static gboolean
is_redirect (guint status)
{
  return status == SOUP_STATUS_MOVED_PERMANENTLY || status == SOUP_STATUS_FOUND ||
         status == SOUP_STATUS_SEE_OTHER || status == SOUP_STATUS_TEMPORARY_REDIRECT ||
         status == SOUP_STATUS_PERMANENT_REDIRECT;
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

static char *
explain_refusal (Exchange *exchange, guint status)
{
  char *explanation = NULL;

  if (status == SOUP_STATUS_FORBIDDEN && exchange->login == NULL && exchange->s3.keys == NULL)
    explanation = weir_exchange_explain_withholding (exchange);
  if (explanation == NULL && exchange->has_read_text)
    explanation = weir_exchange_explain_bucket (exchange);
  return explanation;
}

static void
judge_reply (Exchange *exchange, WeirBody *body)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  guint status = soup_message_get_status (exchange->message);
  g_autofree char *explanation = NULL;
  /* Amazon's newer regions answer 400 where the older ones redirect. */
  g_autofree char *location =
      is_redirect (status) || status == SOUP_STATUS_BAD_REQUEST
          ? weir_http_facts_dup_location (headers, status, exchange->hop->url)
          : NULL;

  if (exchange->has_read_text && weir_exchange_adapt_to_bucket (exchange, status, location != NULL))
    {
      weir_body_free (body);
      weir_exchange_send (exchange);
      return;
    }
  if (status == SOUP_STATUS_UNAUTHORIZED)
    {
      weir_exchange_on_unauthorized (exchange, body);
      return;
    }

  /* If a host answers an unasked login with a form, that is its way of turning the login down. */
  if (exchange->login != NULL && exchange->challenge.scheme == WEIR_SCHEME_NONE &&
      status == SOUP_STATUS_OK && !is_at_first_origin (exchange) &&
      g_strcmp0 (soup_message_headers_get_content_type (headers, NULL), "text/html") == 0)
    weir_login_wait_to_be_asked (exchange->login);
  explanation = location == NULL ? explain_refusal (exchange, status) : NULL;
  conclude_login (exchange, status);

  if (is_redirect (status) || location != NULL)
    weir_exchange_on_redirect (exchange, body, location);
  else if (explanation == NULL && adapt_request (exchange, headers, status))
    {
      weir_body_free (body);
      weir_exchange_send (exchange);
    }
  else
    weir_exchange_finish_with_reply (exchange, body, explanation);
}

static void
on_bucket_text (char *text, WeirBody *body, gpointer user_data)
{
  Exchange *exchange = user_data;

  exchange->error_text = text;
  exchange->has_read_text = TRUE;
  judge_reply (exchange, body);
}

static void
on_reply (Exchange *exchange, WeirBody *body)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  guint status = soup_message_get_status (exchange->message);
  const char *type = soup_message_headers_get_one (headers, "Content-Type");

  weir_verbose (exchange->hop->text, "%s %u, type %s, length %" G_GINT64_FORMAT,
                is_redirect (status) ? "redirect" : "reply", status, type != NULL ? type : "none",
                weir_http_body_get_length (body));

  weir_cookies_receive (weir_exchange_get_jar (exchange), exchange->session, exchange->message);
  if (is_at_first_origin (exchange))
    exchange->facts.allowance = weir_http_waits_read_allowance (headers);

  if (weir_exchange_leave_old_target (exchange, TRUE))
    {
      conclude_login (exchange, status);
      weir_exchange_send_after (exchange, body);
      return;
    }

  g_clear_pointer (&exchange->error_text, g_free);
  exchange->has_read_text = FALSE;
  if (weir_exchange_note_bucket_reply (exchange, status))
    weir_error_text_read (body, type, on_bucket_text, exchange);
  else
    judge_reply (exchange, body);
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
  if (weir_exchange_leave_old_target (exchange, FALSE))
    g_clear_error (&error);

  if (error != NULL)
    weir_exchange_finish (exchange, NULL, error);
  else
    weir_exchange_send (exchange);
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

  weir_exchange_add_credentials (exchange);
  weir_http_facts_ask_range (headers, &exchange->request, exchange->closed_range);
  if (exchange->whole_as_range)
    soup_message_headers_set_range (headers, 0, -1);
  if (exchange->accepts_gzip)
    soup_message_headers_replace (headers, "Accept-Encoding", "gzip");
}

static gboolean
on_wait_over (GCancellable *end, gpointer user_data)
{
  weir_exchange_send (user_data);
  return G_SOURCE_REMOVE;
}

/* Sends the request once @end is cancelled. */
static void
wait_for (Exchange *exchange, GCancellable *end)
{
  g_autoptr (GSource) over = g_cancellable_source_new (end);
  g_autoptr (GSource) cancelled =
      g_cancellable_source_new (g_task_get_cancellable (exchange->task));

  g_source_set_dummy_callback (cancelled);
  g_source_add_child_source (over, cancelled);
  g_source_set_callback (over, G_SOURCE_FUNC (on_wait_over), exchange, NULL);
  g_source_attach (over, g_task_get_context (exchange->task));
}

void
weir_exchange_send (Exchange *exchange)
{
  GCancellable *cancellable = g_task_get_cancellable (exchange->task);
  WeirLogin *login = weir_exchange_choose_login (exchange, NULL);
  const Hop *hop = exchange->hop;
  GError *error = NULL;

  if (!g_cancellable_set_error_if_cancelled (cancellable, &error))
    {
      GCancellable *awaited =
          login != NULL ? weir_login_get_trial (login) : weir_exchange_prepare_keys (exchange);

      if (awaited != NULL)
        {
          wait_for (exchange, awaited);
          return;
        }
      exchange->connection =
          weir_connection_pool_take (exchange->shared->pool, hop->url, hop->origin, &error);
    }
  if (error != NULL)
    {
      weir_exchange_finish (exchange, NULL, error);
      return;
    }

  g_clear_object (&exchange->message);
  exchange->message = new_message (hop->url, &exchange->request);
  add_headers (exchange);
  if (login != NULL)
    exchange->login = weir_login_use (login, &exchange->challenge, exchange->message);
  weir_exchange_sign (exchange);
  weir_exchange_collect_secrets (exchange);
  weir_verbose (hop->text, "%s from byte %" G_GINT64_FORMAT "%s",
                soup_message_get_method (exchange->message), exchange->request.offset,
                login != NULL               ? ", with a login"
                : exchange->s3.keys != NULL ? ", signed"
                                            : "");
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

  if (weir_hop_set (&exchange->first, request->url, &error) &&
      weir_exchange_choose_start (exchange, &error))
    weir_exchange_send (exchange);
  else
    weir_exchange_finish (exchange, NULL, error);
}
