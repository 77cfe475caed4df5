#include "weir-http-facts.h"

#include <string.h>

#include "weir-http-digests.h"
#include "weir-http-failure.h"

/* A validator is what If-Range can take. Behind it, each after a tab, come a weak ETag and a
 * Content-Encoding if there were any, since those tell versions apart too. */

static const char *
get (SoupMessageHeaders *headers, const char *name)
{
  return soup_message_headers_get_one (headers, name);
}

/* In Unix seconds, or -1. */
static gint64
get_date (SoupMessageHeaders *headers, const char *name)
{
  const char *text = get (headers, name);
  g_autoptr (GDateTime) date = text != NULL ? soup_date_time_new_from_http_string (text) : NULL;

  return date != NULL ? g_date_time_to_unix (date) : -1;
}

/* By the server's clock, which may not agree with ours. */
static gint64
get_now (SoupMessageHeaders *headers)
{
  gint64 now = get_date (headers, "Date");

  return now >= 0 ? now : g_get_real_time () / G_USEC_PER_SEC;
}

static gint64
read_retry_after (SoupMessageHeaders *headers)
{
  const char *value = get (headers, "Retry-After");
  gint64 until;
  double seconds;
  char *end;

  if (value == NULL)
    return -1;

  seconds = g_ascii_strtod (value, &end);
  if (g_ascii_isdigit (value[0]) && *end == '\0')
    return (gint64) (MIN (seconds, G_MAXINT32) * G_TIME_SPAN_SECOND);

  until = get_date (headers, "Retry-After");
  return until >= 0 ? MAX (until - get_now (headers), 0) * G_TIME_SPAN_SECOND : -1;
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

      /* GLib cannot undo two in one go. */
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
  return facts->time >= 0 && facts->time < get_now (headers) ? dup_version (headers, facts, TRUE)
                                                             : NULL;
}

static gboolean
is_same_version (SoupMessageHeaders *headers, const WeirReplyFacts *facts, const char *validator)
{
  g_autofree char *by_tag = dup_version (headers, facts, FALSE);
  g_autofree char *by_date = dup_version (headers, facts, TRUE);

  /* One that recorded a date and nothing else has no tag to contradict. */
  return g_strcmp0 (by_tag, validator) == 0 || g_strcmp0 (by_date, validator) == 0 ||
         (facts->coding_name == NULL && g_strcmp0 (get (headers, "Last-Modified"), validator) == 0);
}

static WeirFit
fit_part (WeirReplyFacts *facts,
          SoupMessageHeaders *headers,
          gint64 body_length,
          const WeirLinkRequest *request)
{
  goffset first = 0;
  goffset last = 0;
  goffset total = -1;

  if (!soup_message_headers_get_content_range (headers, &first, &last, &total) || first < 0 ||
      last < first || total <= last || (body_length >= 0 && body_length != last - first + 1))
    return WEIR_FIT_NOWHERE;

  facts->length = total;
  if (first == 0)
    return WEIR_FIT_FROM_START;
  if (first == request->offset && is_same_version (headers, facts, request->validator) &&
      (request->length < 0 || request->length == total))
    return WEIR_FIT_CONTINUES;
  return WEIR_FIT_NOWHERE;
}

void
weir_http_facts_read (WeirReplyFacts *facts,
                      guint status,
                      SoupMessageHeaders *headers,
                      gint64 body_length,
                      const WeirLinkRequest *request)
{
  const char *disposition = get (headers, "Content-Disposition");
  /* Some servers send a part under the status of a whole. */
  gboolean is_part = status == SOUP_STATUS_PARTIAL_CONTENT ||
                     (get (headers, "Content-Range") != NULL && body_length != 0);

  facts->status = status;
  facts->content_type = g_strdup (get (headers, "Content-Type"));
  facts->retry_after = read_retry_after (headers);
  facts->fit = WEIR_FIT_NOWHERE;

  if (status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE && request->offset > 0)
    return;
  if (status != SOUP_STATUS_OK && status != SOUP_STATUS_NON_AUTHORITATIVE &&
      status != SOUP_STATUS_PARTIAL_CONTENT)
    {
      facts->failure = weir_http_failure_for_status (status);
      return;
    }

  read_coding (facts, headers);
  facts->time = get_date (headers, "Last-Modified");
  facts->validator = dup_validator (headers, facts);
  facts->suggested_name = disposition != NULL ? weir_http_facts_dup_name (disposition) : NULL;
  weir_http_digests_read (&facts->digest, headers, is_part);

  facts->length = body_length;
  if (is_part)
    facts->fit = fit_part (facts, headers, body_length, request);
  /* Others do not even mark a part. Unless it is as long as the file was, only a plain request
   * tells that from a file that has changed. */
  else if (request->offset > 0 && (body_length < 0 || body_length != request->length))
    facts->fit = WEIR_FIT_DOUBTFUL;
  else
    facts->fit = WEIR_FIT_FROM_START;
}

void
weir_http_facts_ask_range (SoupMessageHeaders *headers, const WeirLinkRequest *request)
{
  g_autofree char *key = NULL;

  if (request->offset == 0)
    return;

  key = g_strndup (request->validator, strcspn (request->validator, "\t"));
  soup_message_headers_set_range (headers, request->offset, -1);
  soup_message_headers_replace (headers, "If-Range", key);
}

char *
weir_http_facts_dup_name (const char *disposition)
{
  /* This decodes filename* and lets it win over filename. */
  GHashTable *parameters = soup_header_parse_semi_param_list (disposition);
  char *name = g_strdup (g_hash_table_lookup (parameters, "filename"));

  soup_header_free_param_list (parameters);
  return name;
}
