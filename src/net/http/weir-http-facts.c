#include "weir-http-facts.h"

#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-http-digests.h"
#include "weir-http-failure.h"
#include "weir-http-waits.h"

/* A validator starts with a value that If-Range can take. A weak ETag and a Content-Encoding
 * follow, each after a tab, if the reply had them, since they also tell versions apart. */

static const char *
get (SoupMessageHeaders *headers, const char *name)
{
  return soup_message_headers_get_one (headers, name);
}

/* Words that name no coding are mistakes, such as a charset, and are ignored. */
static void
read_coding (WeirReplyFacts *facts, SoupMessageHeaders *headers)
{
  static const char *const others[] = { "br", "zstd", "compress", "x-compress", NULL };
  const char *given = soup_message_headers_get_list (headers, "Content-Encoding");
  const char *vary = given != NULL ? soup_message_headers_get_list (headers, "Vary") : NULL;
  g_autofree char *lowered = given != NULL ? g_ascii_strdown (given, -1) : NULL;

  for (char *rest = lowered; rest != NULL;)
    {
      const char *word = g_strstrip (strsep (&rest, ","));
      WeirCoding coding = g_strv_contains (others, word) ? WEIR_CODING_OTHER : WEIR_CODING_NONE;

      if (g_str_equal (word, "gzip") || g_str_equal (word, "x-gzip"))
        coding = WEIR_CODING_GZIP;
      else if (g_str_equal (word, "deflate"))
        coding = WEIR_CODING_DEFLATE;

      /* GLib cannot undo two codings in one go. */
      if (coding != WEIR_CODING_NONE)
        facts->coding = facts->coding == WEIR_CODING_NONE ? coding : WEIR_CODING_OTHER;
    }

  if (facts->coding != WEIR_CODING_NONE)
    facts->coding_name = g_strdup (given);
  facts->negotiated = vary != NULL && soup_header_contains (vary, "Accept-Encoding");
}

static char *
dup_version (SoupMessageHeaders *headers, const WeirReplyFacts *facts, gboolean by_date)
{
  const char *tag = get (headers, "ETag");
  const char *key = by_date ? get (headers, "Last-Modified") : tag;
  const char *weak = by_date && tag != NULL ? tag : "";

  if (key == NULL || (weak[0] == '\0' && facts->coding_name == NULL))
    return g_strdup (key);
  return g_strjoin ("\t", key, weak, facts->coding_name, NULL);
}

static char *
dup_validator (SoupMessageHeaders *headers, const WeirReplyFacts *facts)
{
  const char *tag = get (headers, "ETag");

  if (tag != NULL && tag[0] != '\0' && !g_str_has_prefix (tag, "W/"))
    return dup_version (headers, facts, FALSE);

  /* A file written in this very second may change again without its date showing it. */
  return facts->time >= 0 && facts->time < facts->now ? dup_version (headers, facts, TRUE) : NULL;
}

gboolean
weir_http_facts_is_same_version (SoupMessageHeaders *headers, const char *validator)
{
  g_auto (WeirReplyFacts) facts = WEIR_REPLY_FACTS_INIT;
  g_autofree char *by_tag = NULL;
  g_autofree char *by_date = NULL;

  read_coding (&facts, headers);
  by_tag = dup_version (headers, &facts, FALSE);
  by_date = dup_version (headers, &facts, TRUE);

  /* A validator that recorded only a date has no ETag that the reply could contradict. */
  return g_strcmp0 (by_tag, validator) == 0 || g_strcmp0 (by_date, validator) == 0 ||
         (facts.coding_name == NULL && g_strcmp0 (get (headers, "Last-Modified"), validator) == 0);
}

/* A part that answers If-Range need not repeat the date, though it must repeat a tag. */
static gboolean
leaves_date_unsaid (SoupMessageHeaders *headers, const WeirReplyFacts *facts, const char *validator)
{
  g_autoptr (GDateTime) date = soup_date_time_new_from_http_string (validator);

  return facts->status == SOUP_STATUS_PARTIAL_CONTENT && date != NULL &&
         strchr (validator, '\t') == NULL && get (headers, "Last-Modified") == NULL &&
         facts->coding_name == NULL;
}

/* Some APIs count things other than bytes in Content-Range. */
static gboolean
has_byte_range (SoupMessageHeaders *headers)
{
  const char *range = get (headers, "Content-Range");

  return range != NULL && (!g_ascii_isalpha (range[0]) ||
                           g_ascii_strncasecmp (range, "bytes", strlen ("bytes")) == 0);
}

static void
read_failure (WeirReplyFacts *facts, SoupMessageHeaders *headers)
{
  guint status = facts->status;

  facts->failure = weir_http_failure_for_status (status);
  facts->explanation = g_strdup (get (headers, "X-Error-Message"));

  if (g_strcmp0 (get (headers, "CF-Mitigated"), "challenge") == 0 ||
      get (headers, "X-Amzn-WAF-Action") != NULL)
    facts->failure->code = WEIR_ERROR_BOT_CHECK;
  else if (facts->retry_after < 0 || status == SOUP_STATUS_UNAUTHORIZED ||
           facts->failure->code == WEIR_ERROR_REFUSED)
    return;
  else if (status == SOUP_STATUS_FORBIDDEN || SOUP_STATUS_IS_SERVER_ERROR (status))
    facts->failure->code = WEIR_ERROR_REFUSED;
  else
    facts->failure->code =
        SOUP_STATUS_IS_CLIENT_ERROR (status) ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_NOT_READY;
}

static WeirFit
fit_part (WeirReplyFacts *facts,
          SoupMessageHeaders *headers,
          gint64 body_length,
          const WeirRequest *request)
{
  goffset first = 0;
  goffset last = 0;
  goffset total = -1;

  if (!soup_message_headers_get_content_range (headers, &first, &last, &total))
    return WEIR_FIT_NOWHERE;

  /* If the reply leaves the length open, the part must end where the file was known to end. */
  if (total < 0 && first > 0 && last + 1 == request->length)
    total = request->length;
  if (first < 0 || last < first || total <= last ||
      (body_length >= 0 && body_length != last - first + 1))
    return WEIR_FIT_NOWHERE;

  facts->length = total;
  if (request->end > 0)
    return facts->status == SOUP_STATUS_PARTIAL_CONTENT && first == request->offset &&
                   last + 1 == request->end && total == request->length &&
                   facts->coding == WEIR_CODING_NONE &&
                   (request->validator == NULL ||
                    weir_http_facts_is_same_version (headers, request->validator))
               ? WEIR_FIT_CONTINUES
               : WEIR_FIT_NOWHERE;
  if (first == 0)
    return WEIR_FIT_FROM_START;
  if (first == request->offset &&
      (weir_http_facts_is_same_version (headers, request->validator) ||
       leaves_date_unsaid (headers, facts, request->validator)) &&
      (request->length < 0 || request->length == total))
    return WEIR_FIT_CONTINUES;
  return WEIR_FIT_NOWHERE;
}

void
weir_http_facts_read (WeirReplyFacts *facts,
                      guint status,
                      SoupMessageHeaders *headers,
                      gint64 body_length,
                      const WeirRequest *request)
{
  const char *disposition = get (headers, "Content-Disposition");
  /* Some servers send a part under the status of a whole. */
  gboolean is_part =
      status == SOUP_STATUS_PARTIAL_CONTENT || (has_byte_range (headers) && body_length != 0);

  facts->status = status;
  facts->content_type = g_strdup (get (headers, "Content-Type"));
  facts->retry_after = weir_http_waits_read (headers, status);
  facts->now = weir_http_waits_get_now (headers);
  facts->has_clock =
      weir_http_waits_get_date (headers, "Date") >= 0 && get (headers, "Age") == NULL;
  facts->fit = WEIR_FIT_NOWHERE;

  if ((request->wants == WEIR_WANT_METADATA || request->end > 0) && request->validator != NULL)
    facts->is_unchanged = status == SOUP_STATUS_NOT_MODIFIED ||
                          (SOUP_STATUS_IS_SUCCESSFUL (status) &&
                           weir_http_facts_is_same_version (headers, request->validator));
  if (status == SOUP_STATUS_NOT_MODIFIED && request->wants == WEIR_WANT_METADATA &&
      facts->is_unchanged)
    return;

  /* Only an empty file has no first byte. */
  if (status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE && request->wants == WEIR_WANT_METADATA)
    facts->length = 0;
  if (status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE &&
      (request->offset > 0 || request->wants == WEIR_WANT_METADATA))
    return;
  if (status != SOUP_STATUS_OK && status != SOUP_STATUS_NON_AUTHORITATIVE &&
      status != SOUP_STATUS_PARTIAL_CONTENT &&
      !(status == SOUP_STATUS_MULTI_STATUS && request->wants == WEIR_WANT_LISTING))
    {
      read_failure (facts, headers);
      return;
    }

  read_coding (facts, headers);
  facts->time = weir_http_waits_get_date (headers, "Last-Modified");
  facts->validator = dup_validator (headers, facts);
  facts->suggested_name = disposition != NULL ? weir_http_facts_dup_name (disposition) : NULL;
  weir_http_digests_read (&facts->digest, headers, is_part);

  if (request->wants == WEIR_WANT_LISTING)
    {
      facts->links = g_strdup (soup_message_headers_get_list (headers, "Link"));
      facts->commit = g_strdup (get (headers, "X-Repo-Commit"));
    }

  facts->length = body_length;
  facts->in_pieces =
      facts->coding == WEIR_CODING_NONE &&
      (is_part || !soup_message_headers_header_equals (headers, "Accept-Ranges", "none"));
  if (is_part)
    facts->fit = fit_part (facts, headers, body_length, request);
  /* Some servers do not mark a part at all. Unless the body is as long as the file was, only a
   * plain request can tell such a part from a file that has changed. */
  else if (request->offset > 0 && (body_length < 0 || body_length != request->length))
    facts->fit = WEIR_FIT_DOUBTFUL;
  else
    facts->fit = WEIR_FIT_FROM_START;
}

void
weir_http_facts_ask_range (SoupMessageHeaders *headers, const WeirRequest *request, gboolean closed)
{
  g_autofree char *key = NULL;

  if (weir_request_is_head (request))
    return;
  if (request->wants == WEIR_WANT_METADATA)
    soup_message_headers_set_range (headers, 0, 0);
  else if (request->end > 0)
    soup_message_headers_set_range (headers, request->offset, request->end - 1);
  if (request->validator == NULL || (request->offset == 0 && request->wants != WEIR_WANT_METADATA))
    return;

  key = g_strndup (request->validator, strcspn (request->validator, "\t"));
  if (request->wants == WEIR_WANT_METADATA)
    {
      g_autoptr (GDateTime) date = key[0] != '"' ? soup_date_time_new_from_http_string (key) : NULL;

      /* A date is compared in the reply instead, where an older one also counts as a change. */
      if (date == NULL)
        soup_message_headers_replace (headers, "If-None-Match", key);
      return;
    }

  if (request->end == 0)
    soup_message_headers_set_range (headers, request->offset, closed ? request->length - 1 : -1);
  soup_message_headers_replace (headers, "If-Range", key);
}

/* Escapes are decoded in a plain filename too, as browsers do. */
char *
weir_http_facts_dup_name (const char *disposition)
{
  /* libsoup decodes filename* and lets it win over filename. */
  GHashTable *parameters = soup_header_parse_semi_param_list (disposition);
  g_autofree char *name = g_strdup (g_hash_table_lookup (parameters, "filename"));
  g_autofree char *unescaped =
      strcasestr (disposition, "filename*") == NULL ? g_uri_unescape_string (name, "/\\") : NULL;

  soup_header_free_param_list (parameters);
  return unescaped != NULL && g_utf8_validate (unescaped, -1, NULL) ? g_steal_pointer (&unescaped)
                                                                    : g_steal_pointer (&name);
}

static char *
dup_region_url (SoupMessageHeaders *headers, const WeirUrl *url)
{
  const char *region = get (headers, "X-Amz-Bucket-Region");
  const char *service = g_strrstr (url->host, ".s3");
  gboolean is_in_china = g_str_has_suffix (url->host, ".amazonaws.com.cn");
  g_autofree char *host = NULL;

  /* A signature covers the host, so a signed link is valid nowhere else. */
  if (region == NULL || region[0] == '\0' ||
      region[strspn (region, G_CSET_a_2_z G_CSET_DIGITS "-")] != '\0' ||
      !(is_in_china || g_str_has_suffix (url->host, ".amazonaws.com")) ||
      (url->query != NULL && strstr (url->query, "X-Amz-Signature=") != NULL))
    return NULL;

  host = g_strdup_printf ("%.*ss3.%s.amazonaws.com%s",
                          service != NULL ? (int) (service + 1 - url->host) : 0, url->host, region,
                          is_in_china ? ".cn" : "");
  if (g_str_equal (host, url->host))
    return NULL;
  return g_strconcat ("//", host, url->path, url->query != NULL ? "?" : NULL, url->query, NULL);
}

char *
weir_http_facts_dup_location (SoupMessageHeaders *headers, guint status, const WeirUrl *url)
{
  if (status != SOUP_STATUS_BAD_REQUEST && get (headers, "Location") != NULL)
    return g_strdup (get (headers, "Location"));
  return dup_region_url (headers, url);
}

gboolean
weir_http_facts_is_unpacked_archive (SoupMessageHeaders *headers, const WeirUrl *url)
{
  static const char *const extensions[] = { "gz", "tgz", "bgz", "gzip", "svgz", NULL };
  g_autofree char *extension = NULL;

  if (!soup_message_headers_header_equals (headers, "X-Goog-Stored-Content-Encoding", "gzip") ||
      soup_message_headers_header_contains (headers, "Content-Encoding", "gzip"))
    return FALSE;
  extension = weir_file_name_dup_extension (url->path);
  return extension != NULL && g_strv_contains (extensions, extension);
}
