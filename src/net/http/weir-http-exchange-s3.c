/* This part of an exchange signs requests to private S3 buckets.
 *
 * A request goes unsigned first, because stale keys fail even on a public bucket. After a refusal
 * it is sent again with a signature, and if that opens the bucket, later requests are signed at
 * once. */

#include "config.h"

#include "weir-http-exchange-private.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-aws-place.h"
#include "weir-aws-refusal.h"
#include "weir-aws-signature.h"
#include "weir-http-waits.h"
#include "weir-text.h"

/* A page or a redirect must not read the user's other buckets, or run up the user's bill. */
static WeirAwsOffer
get_offer (const Exchange *exchange)
{
  WeirAwsOffer offer =
      weir_aws_access_get_offer (exchange->shared->aws, exchange->hop->url, exchange->hop->origin);

  if (!offer.is_possible || offer.is_typed ||
      weir_aws_place_is_users_bucket (exchange->hop->url, exchange->first.url,
                                      exchange->request.provenance.named_by))
    return offer;
  return (WeirAwsOffer){ .region = offer.region, .is_unasked = TRUE };
}

static WeirAwsBucket *
get_bucket (const Exchange *exchange)
{
  return weir_aws_access_get_bucket (exchange->shared->aws, exchange->hop->url);
}

static const char *
get_reply_header (const Exchange *exchange, const char *name)
{
  return soup_message_headers_get_one (soup_message_get_response_headers (exchange->message), name);
}

/* ---- Requests ---- */

/* Keys only ever read, and never take the place of another credential. */
static gboolean
may_sign (const Exchange *exchange)
{
  return (exchange->request.method == NULL || weir_request_is_head (&exchange->request)) &&
         exchange->hop->url->user == NULL && !weir_aws_place_is_presigned (exchange->hop->url) &&
         !weir_exchange_has_custom_authorization (exchange);
}

static gboolean
wants_signature (const Exchange *exchange, const WeirAwsOffer *offer)
{
  return offer->is_possible && may_sign (exchange) &&
         (exchange->s3.was_refused || offer->is_named || get_bucket (exchange)->is_private);
}

char *
weir_exchange_dup_detour (const Exchange *exchange)
{
  const char *endpoint = weir_aws_access_get_detour (exchange->shared->aws, exchange->first.origin);

  return endpoint != NULL && may_sign (exchange)
             ? weir_aws_place_dup_moved (exchange->first.url, endpoint)
             : NULL;
}

GCancellable *
weir_exchange_prepare_keys (Exchange *exchange)
{
  WeirAwsOffer offer = get_offer (exchange);
  gboolean has_waited = exchange->s3.has_waited;
  GCancellable *renewal = NULL;

  if (!has_waited && !offer.is_typed && wants_signature (exchange, &offer))
    renewal = weir_aws_access_renew (exchange->shared->aws,
                                     offer.keys != NULL && offer.keys == exchange->s3.refused_keys);
  exchange->s3.has_waited = renewal != NULL;
  return renewal;
}

static char *
choose_region (const Exchange *exchange)
{
  char *in_host = weir_aws_place_dup_region (exchange->hop->url);
  const char *learnt = get_bucket (exchange)->region;

  return in_host != NULL ? in_host
                         : g_strdup (learnt != NULL ? learnt : get_offer (exchange).region);
}

/* S3 wants Host and every header of its own to be signed. Proxies may change the others. */
static GStrv
list_headers_to_sign (SoupMessageHeaders *headers)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, headers);
  while (soup_message_headers_iter_next (&iter, &name, &value))
    if (g_ascii_strcasecmp (name, "Host") == 0 ||
        g_ascii_strncasecmp (name, "X-Amz-", strlen ("X-Amz-")) == 0)
      {
        g_autofree char *line = g_strconcat (name, ":", value, NULL);

        g_strv_builder_add (lines, line);
      }
  return g_strv_builder_end (lines);
}

static void
add_signature (Exchange *exchange)
{
  const WeirUrl *url = exchange->hop->url;
  SoupMessageHeaders *headers = soup_message_get_request_headers (exchange->message);
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format (now, "%Y%m%dT%H%M%SZ");
  g_autofree char *authority = weir_url_dup_authority (url);
  /* Servers differ in how they sign an odd path, so it is sent in the spelling that they share. */
  g_autofree char *path = weir_aws_signature_spell_path (url->path, weir_aws_place_is_amazon (url));
  g_autoptr (GUri) uri =
      soup_uri_copy (soup_message_get_uri (exchange->message), SOUP_URI_PATH, path, SOUP_URI_NONE);
  g_auto (GStrv) lines = NULL;
  g_autofree char *signature = NULL;

  soup_message_set_uri (exchange->message, uri);
  if (soup_message_headers_get_one (headers, "Host") == NULL)
    soup_message_headers_replace (headers, "Host", authority);
  soup_message_headers_replace (headers, "X-Amz-Date", time);
  soup_message_headers_replace (headers, "X-Amz-Content-SHA256", WEIR_AWS_EMPTY_HASH);
  if (exchange->s3.keys->token != NULL)
    soup_message_headers_replace (headers, "X-Amz-Security-Token", exchange->s3.keys->token);
  if (exchange->shared->requester_pays)
    soup_message_headers_replace (headers, "X-Amz-Request-Payer", "requester");

  lines = list_headers_to_sign (headers);
  signature = weir_aws_signature_make (
      &(WeirAwsRequest){ .method = soup_message_get_method (exchange->message),
                         .path = path,
                         .query = url->query,
                         .headers = (const char *const *) lines,
                         .body_hash = WEIR_AWS_EMPTY_HASH,
                         .time = time,
                         .region = exchange->s3.region,
                         .service = "s3" },
      exchange->s3.keys);
  soup_message_headers_replace (headers, "Authorization", signature);
}

void
weir_exchange_sign (Exchange *exchange)
{
  WeirAwsOffer offer = get_offer (exchange);

  g_clear_pointer (&exchange->s3.keys, weir_aws_keys_unref);
  g_clear_pointer (&exchange->s3.region, g_free);
  if (offer.keys == NULL || exchange->login != NULL || !wants_signature (exchange, &offer))
    return;

  exchange->s3.keys = weir_aws_keys_ref (offer.keys);
  exchange->s3.region = choose_region (exchange);
  add_signature (exchange);
}

void
weir_signing_clear (Signing *signing)
{
  g_clear_pointer (&signing->keys, weir_aws_keys_unref);
  g_clear_pointer (&signing->refused_keys, weir_aws_keys_unref);
  g_free (signing->region);
  *signing = (Signing){ 0 };
}

/* ---- Replies ---- */

/* A CDN passes on the refusals of the bucket behind it, but takes no keys. */
static gboolean
is_from_bucket (const Exchange *exchange)
{
  WeirAwsOffer offer = get_offer (exchange);

  return (offer.is_possible || offer.is_unasked || offer.problem != NULL ||
          weir_aws_place_is_amazon (exchange->hop->url) ||
          (get_reply_header (exchange, "X-Amz-Request-Id") != NULL &&
           get_reply_header (exchange, "X-Amz-Cf-Id") == NULL)) &&
         may_sign (exchange) && exchange->login == NULL;
}

gboolean
weir_exchange_note_bucket_reply (Exchange *exchange, guint status)
{
  const char *region = get_reply_header (exchange, "X-Amz-Bucket-Region");
  WeirAwsBucket *bucket;

  if (!is_from_bucket (exchange))
    return FALSE;

  bucket = get_bucket (exchange);
  if (weir_aws_place_is_region (region))
    {
      g_free (bucket->region);
      bucket->region = g_strdup (region);
    }
  if (SOUP_STATUS_IS_SUCCESSFUL (status))
    bucket->has_served_file |= exchange->request.wants != WEIR_WANT_LISTING;
  if (exchange->s3.keys != NULL &&
      (SOUP_STATUS_IS_SUCCESSFUL (status) || status == SOUP_STATUS_NOT_MODIFIED))
    {
      bucket->is_private = TRUE;
      weir_aws_access_note_accepted (exchange->shared->aws, exchange->s3.keys);
    }
  return status == SOUP_STATUS_BAD_REQUEST || status == SOUP_STATUS_UNAUTHORIZED ||
         status == SOUP_STATUS_FORBIDDEN || status == SOUP_STATUS_NOT_FOUND;
}

static gboolean
has_wrong_region (Exchange *exchange)
{
  char *named = weir_aws_refusal_dup_region (exchange->error_text);
  WeirAwsBucket *bucket = get_bucket (exchange);
  g_autofree char *better = NULL;

  if (named != NULL)
    {
      g_free (bucket->region);
      bucket->region = named;
    }
  better = choose_region (exchange);
  return !g_str_equal (better, exchange->s3.region);
}

gboolean
weir_exchange_adapt_to_bucket (Exchange *exchange, guint status, gboolean has_location)
{
  Signing *s3 = &exchange->s3;
  WeirAwsOffer offer = get_offer (exchange);

  get_bucket (exchange)->wants_payer |= weir_aws_refusal_wants_payer (exchange->error_text);
  if (status == SOUP_STATUS_NOT_FOUND)
    return FALSE;

  if (s3->keys == NULL && offer.is_possible && !s3->was_refused && !has_location)
    s3->was_refused = TRUE;
  else if (s3->keys != NULL && !s3->has_changed_region && has_wrong_region (exchange))
    s3->has_changed_region = TRUE;
  else if (s3->keys != NULL && s3->refused_keys == NULL && !offer.is_typed &&
           weir_aws_refusal_blames_keys (weir_aws_refusal_read (exchange->error_text)))
    s3->refused_keys = weir_aws_keys_ref (s3->keys);
  else
    return FALSE;
  return TRUE;
}

/* Keys that were typed for another server are asked for again where they were typed. */
static void
ask_for_keys (Exchange *exchange)
{
  g_autofree char *detour = weir_exchange_dup_detour (exchange);

  exchange->facts.login_origin =
      g_strdup (detour != NULL && weir_url_is_same_origin (detour, exchange->hop->text)
                    ? exchange->first.origin
                    : exchange->hop->origin);
  exchange->facts.login_kind = WEIR_SIGN_IN_KEYS;
}

static char *
explain_denial (Exchange *exchange, const WeirAwsOffer *offer)
{
  const WeirAwsBucket *bucket = get_bucket (exchange);

  if (bucket->wants_payer && !exchange->shared->requester_pays)
    return g_strdup (_ ("this bucket bills the downloader’s AWS account; to accept that, give keys "
                        "and turn on Requester Pays (--requester-pays)"));

  /* Where other files have come, other keys are unlikely to help, and a prompt would hold up the
   * rest. */
  if (!bucket->has_served_file)
    ask_for_keys (exchange);
  if (exchange->s3.keys != NULL)
    return g_strdup (_ ("these keys may not read this, or it does not exist"));
  if (offer->is_unasked)
    return g_strdup (_ ("the AWS keys were withheld, because a page or a redirect led to this "
                        "bucket; to allow them, give the bucket’s address yourself"));
  if (offer->problem != NULL)
    return g_strdup (offer->problem);
  if (bucket->has_served_file)
    return NULL;
  if (offer->is_withheld)
    /* Translators: %s is an address such as https://example.org. */
    return g_strdup_printf (_ ("the AWS keys were withheld from %s, because it is not their "
                               "endpoint; AWS_ENDPOINT_URL can name it"),
                            exchange->hop->origin);
  return g_strdup (_ ("a private bucket needs keys, which an AWS profile can hold"));
}

static char *
explain_clock (const Exchange *exchange)
{
  gint64 error = weir_http_waits_get_now (soup_message_get_response_headers (exchange->message)) -
                 g_get_real_time () / G_USEC_PER_SEC;
  g_autofree char *span = weir_text_duration (ABS (error));

  /* Translators: %s is a length of time. */
  return g_strdup_printf (_ ("this computer’s clock differs from the server’s by %s, which is too "
                             "much for a signature; set the clock"),
                          span);
}

char *
weir_exchange_explain_bucket (Exchange *exchange)
{
  WeirAwsOffer offer = get_offer (exchange);
  WeirAwsRefusal refusal = weir_aws_refusal_read (exchange->error_text);

  if (refusal == WEIR_AWS_REFUSAL_DENIED)
    {
      exchange->facts.is_from_bucket = TRUE;
      return explain_denial (exchange, &offer);
    }
  /* An s3:// address does not say which server it is on, so the user may know a better one. */
  if (refusal == WEIR_AWS_REFUSAL_NO_BUCKET && weir_aws_place_is_amazon (exchange->first.url))
    {
      ask_for_keys (exchange);
      return g_strdup (_ ("if the bucket is on another server, give that server’s endpoint"));
    }
  if (exchange->s3.keys == NULL ||
      !(refusal == WEIR_AWS_REFUSAL_CLOCK || weir_aws_refusal_blames_keys (refusal)))
    return NULL;

  /* The server's text quotes the session token, and speaks of expiry as it does for a link. */
  g_clear_pointer (&exchange->error_text, g_free);
  exchange->s3.has_failed = TRUE;
  if (refusal == WEIR_AWS_REFUSAL_CLOCK)
    return explain_clock (exchange);

  ask_for_keys (exchange);
  exchange->facts.login_prompt = g_strdup (weir_aws_refusal_describe (refusal));
  return g_strjoin ("; ", weir_aws_refusal_describe (refusal), offer.problem, NULL);
}
