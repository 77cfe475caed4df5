/* This part of an exchange decides which secrets a hop may have, and answers a 401. */

#include "config.h"

#include "weir-http-exchange-private.h"

#include <glib/gi18n-lib.h>

#include "weir-cookies.h"
#include "weir-header.h"
#include "weir-secrets.h"

/* One hop may answer this many challenges: the login in the URL by two schemes, and then a stored
 * login. */
#define MAX_ANSWERS 3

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

char *
weir_exchange_explain_withholding (const Exchange *exchange)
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

static SoupMessageHeaders *
find_session (const Exchange *exchange)
{
  return g_hash_table_lookup (exchange->shared->sessions, exchange->hop->origin);
}

/* What the user has typed for this origin outranks a header from the options. */
gboolean
weir_exchange_has_custom_authorization (const Exchange *exchange)
{
  SoupMessageHeaders *session = find_session (exchange);

  if (session != NULL && soup_message_headers_get_one (session, "Authorization") != NULL)
    return TRUE;
  return soup_message_headers_get_one (get_fixed_headers (exchange), "Authorization") != NULL &&
         !weir_logins_has_given (exchange->shared->logins, exchange->hop->origin);
}

SoupCookieJar **
weir_exchange_get_jar (Exchange *exchange)
{
  return is_exposed (exchange) ? &exchange->plain_cookies : &exchange->shared->cookies;
}

WeirLogin *
weir_exchange_choose_login (Exchange *exchange, gboolean *turned_down)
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
  if (weir_exchange_has_custom_authorization (exchange) ||
      weir_request_is_head (&exchange->request))
    return NULL;
  return weir_logins_choose (exchange->shared->logins, &visit, turned_down);
}

static WeirSignInKind
choose_sign_in_kind (const Exchange *exchange)
{
  const WeirAuthChallenge *challenge = &exchange->challenge;
  gboolean has_token =
      exchange->session != NULL || weir_request_headers_hold_secret (get_fixed_headers (exchange));

  if (challenge->scheme == WEIR_SCHEME_NONE || weir_exchange_has_custom_authorization (exchange))
    return WEIR_SIGN_IN_SESSION;
  if (weir_credential_measure_share (exchange->hop->url) > 0)
    return WEIR_SIGN_IN_SECRET;
  return challenge->is_assumed && has_token ? WEIR_SIGN_IN_SESSION : WEIR_SIGN_IN_PASSWORD;
}

static char *
explain_unauthorized (Exchange *exchange, gboolean turned_down)
{
  const char *host = exchange->hop->url->host;
  char *withheld = turned_down ? NULL : weir_exchange_explain_withholding (exchange);
  WeirSignInKind kind = choose_sign_in_kind (exchange);

  if (exchange->downgraded && is_exposed (exchange))
    return withheld != NULL ? withheld
                            : g_strdup (_ ("no login is sent after a redirect from https to http"));

  exchange->facts.login_origin = g_strdup (exchange->hop->origin);
  exchange->facts.login_kind = kind;
  /* Each share of a server has its own password. */
  if (kind == WEIR_SIGN_IN_SECRET)
    exchange->facts.login_prompt = g_strdup_printf (
        "%.*s", (int) weir_credential_measure_share (exchange->hop->url), exchange->hop->url->path);
  if (kind == WEIR_SIGN_IN_SESSION && exchange->session != NULL)
    {
      g_free (withheld);
      return g_strdup_printf (_ ("%s turned down the token or the cookies; sign in again"), host);
    }
  if (withheld != NULL)
    return withheld;
  if (weir_exchange_has_custom_authorization (exchange))
    return g_strdup_printf (_ ("%s turned down the Authorization header"), host);
  if (exchange->challenge.scheme == WEIR_SCHEME_NONE)
    return g_strdup_printf (_ ("%s takes no password; give a token as a header, or cookies"), host);
  if (kind == WEIR_SIGN_IN_SECRET)
    return g_strdup_printf (
        _ ("the share on %s needs its right password, which a .netrc file can hold"), host);
  return g_strdup_printf (turned_down
                              ? _ ("%s turned down the login; check the user name and password")
                              : _ ("%s needs a login, which a .netrc file can hold"),
                          host);
}

void
weir_exchange_on_unauthorized (Exchange *exchange, WeirBody *body)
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
    next = weir_exchange_choose_login (exchange, &turned_down);
  if (next != NULL && !(turned_down && next == sent))
    {
      weir_exchange_send_after (exchange, body);
      return;
    }

  explanation = explain_unauthorized (exchange, turned_down);
  weir_exchange_finish_with_reply (exchange, body, explanation);
}

void
weir_exchange_add_credentials (Exchange *exchange)
{
  SoupMessageHeaders *headers = soup_message_get_request_headers (exchange->message);
  WeirRequest hop = exchange->request;
  g_auto (GStrv) signature = NULL;

  /* The user's Authorization header outranks the header that a service's own rule would add. */
  hop.url = exchange->hop->text;
  if (hop.sign != NULL && !weir_exchange_has_custom_authorization (exchange))
    signature = hop.sign (&hop);

  weir_request_headers_copy (get_fixed_headers (exchange), headers);
  g_clear_pointer (&exchange->session, soup_message_headers_unref);
  if (find_session (exchange) != NULL)
    {
      exchange->session = soup_message_headers_ref (find_session (exchange));
      weir_request_headers_copy (exchange->session, headers);
    }
  weir_request_headers_set_lines (headers, exchange->request.headers);
  weir_request_headers_set_lines (headers, (const char *const *) signature);
  weir_cookies_send (*weir_exchange_get_jar (exchange), exchange->session, exchange->message);
}

void
weir_exchange_collect_secrets (Exchange *exchange)
{
  GPtrArray **secrets = &exchange->facts.secrets;
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, soup_message_get_request_headers (exchange->message));
  while (soup_message_headers_iter_next (&iter, &name, &value))
    if (weir_header_name_may_be_secret (name) &&
        !(exchange->s3.keys != NULL && g_ascii_strcasecmp (name, "X-Amz-Request-Payer") == 0))
      weir_secrets_add_header (secrets, value);
  if (exchange->s3.keys != NULL)
    weir_secrets_add (secrets, exchange->s3.keys->id);
  if (exchange->login != NULL)
    weir_secrets_add (secrets, weir_login_get_password (exchange->login));
  weir_secrets_add_query (secrets, exchange->hop->url->query);
}
