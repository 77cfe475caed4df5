/* This part of an exchange follows redirects. */

#include "config.h"

#include "weir-http-exchange-private.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-http-body.h"
#include "weir-http-digests.h"
#include "weir-http-facts.h"
#include "weir-http-failure.h"
#include "weir-http-waits.h"

/* A sign-in rightly comes back to a URL that it has visited, so only a count can detect a loop. */
#define MAX_REDIRECTS 20

static void
enter (Exchange *exchange, Hop *hop)
{
  exchange->hop = hop;
  exchange->answers = 0;
  exchange->withheld_login = WEIR_CREDENTIAL_SENT;
  weir_auth_challenge_clear (&exchange->challenge);
  weir_signing_clear (&exchange->s3);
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
  if (weir_url_is_sftp (target))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("a link to SFTP is not followed; list that address itself"));
  if (weir_url_is_ftp (target))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("a redirect to FTP is not followed; list that address itself"));
  if (weir_url_is_ftp (target) || weir_url_is_sftp (target) ||
      !weir_hop_set (&exchange->redirected, target, error))
    {
      g_prefix_error (error, _ ("bad redirect: "));
      return FALSE;
    }

  enter (exchange, &exchange->redirected);
  exchange->downgraded |= was_https && !exchange->hop->url->https;
  return TRUE;
}

/* An old target is a redirected hop like any other, so the same credentials are withheld from it.
 */
gboolean
weir_exchange_choose_start (Exchange *exchange, GError **error)
{
  const WeirRequest *request = &exchange->request;
  g_autofree char *detour = weir_exchange_dup_detour (exchange);

  exchange->is_at_old_target =
      detour == NULL && request->target != NULL && request->validator != NULL && request->end > 0;
  if (detour == NULL && !exchange->is_at_old_target)
    return TRUE;

  exchange->downgraded = exchange->is_at_old_target && request->is_target_insecure;
  exchange->hop = &exchange->redirected;
  return weir_hop_set (exchange->hop, detour != NULL ? detour : request->target, error);
}

gboolean
weir_exchange_leave_old_target (Exchange *exchange, gboolean has_reply)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  guint status = has_reply ? soup_message_get_status (exchange->message) : SOUP_STATUS_NONE;

  /* A target that wants fewer requests must not be asked again at once by way of the link. */
  if (!exchange->is_at_old_target || weir_http_failure_is_refusal (status) ||
      (status == SOUP_STATUS_PARTIAL_CONTENT &&
       weir_http_facts_is_same_version (headers, exchange->request.validator)))
    return FALSE;

  exchange->is_at_old_target = exchange->downgraded = FALSE;
  enter (exchange, &exchange->first);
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

void
weir_exchange_on_redirect (Exchange *exchange, WeirBody *body, const char *location)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (exchange->message);
  GError *error = location == NULL ? weir_http_body_check_headers (exchange->message) : NULL;

  if (location == NULL && error == NULL)
    {
      weir_exchange_finish_with_reply (exchange, body, _ ("the redirect does not say where to"));
      return;
    }

  if (!exchange->request.has_waited &&
      weir_http_waits_read (headers, soup_message_get_status (exchange->message)) > 0)
    {
      g_clear_error (&error);
      weir_exchange_finish_with_reply (exchange, body, NULL);
      return;
    }

  follow_method (&exchange->request, soup_message_get_status (exchange->message));
  weir_http_digests_read_redirect (&exchange->facts.digest, headers);
  if (location != NULL && move_to (exchange, location, &error))
    {
      weir_exchange_send_after (exchange, body);
      return;
    }
  weir_body_free (body);
  weir_exchange_finish (exchange, NULL, error);
}
