#include "weir-signed-link.h"

#include <string.h>

#include "weir-file-name.h"
#include "weir-url.h"
#include "weir-zip-link.h"

/* A time that is larger than this is in milliseconds. */
#define LAST_SECOND G_GINT64_CONSTANT (99999999999)
#define FIRST_SECOND 1000000000

#define HASH_DIGITS 32

/* Services keep inventing ways to sign a link. If no scheme below fits a link to a data file, but
 * the link has some signature, the parameters with these names are taken to sign it. */
#define ANY_SIGNATURE "[?&]([a-z]+[-_])*(signature=|(sign|sig|hmac)=[^&#]{16})"
#define ANY_SIGNING_NAME                                                                           \
  "(^|[-_])(signature|sign|sig|hmac|expires|credential|policy|nonce|security-token)($|[-_])"       \
  "|access-?key|^x-[a-z]+-(date|algorithm|[a-z-]*headers)$|^q-"

/* Each row is one way to sign a link. It applies to a query that has both of its marks. The
 * names of its signing parameters stand between spaces. */
static const struct
{
  const char *marks[2];
  const char *names;
  gboolean needs_file_name; /* Without a file name, the token may be all that tells files apart. */
} schemes[] = {
  { .marks = { "X-Amz-Signature", "X-Amz-Signature" },
    .names = " X-Amz-Signature X-Amz-Algorithm X-Amz-Credential X-Amz-Date X-Amz-Expires"
             " X-Amz-SignedHeaders X-Amz-Security-Token " },
  { .marks = { "X-Goog-Signature", "X-Goog-Signature" },
    .names = " X-Goog-Signature X-Goog-Algorithm X-Goog-Credential X-Goog-Date X-Goog-Expires"
             " X-Goog-SignedHeaders " },
  { .marks = { "Signature", "AWSAccessKeyId" },
    .names = " Signature AWSAccessKeyId Expires X-Amz-Security-Token " },
  { .marks = { "Signature", "GoogleAccessId" }, .names = " Signature GoogleAccessId Expires " },
  { .marks = { "Signature", "Key-Pair-Id" }, .names = " Signature Key-Pair-Id Expires Policy " },
  { .marks = { "sig", "sv" },
    .names =
        " sig sv st se sp sr spr sip si ss srt skoid sktid skt ske sks skv saoid suoid scid sdd " },
  { { "md5", "expires" }, " md5 expires ", TRUE },
  { { "token", "token" }, " token expires expiry exp ", TRUE },
  { { "sig", "sig" }, " sig expires expiry exp ", TRUE },
  { { "signature", "signature" }, " signature expires expiry exp ", TRUE },
};

/* The parameters of a share link mostly say how it was copied, or how its page should look. Each
 * row has a mark that spares other links the pattern, and the names that tell files apart. */
static const struct
{
  const char *mark;
  const char *pattern;
  const char *names;
} shares[] = {
  { ".google.com/",
    "^https?://(drive|docs)\\.google\\.com/([^?#]*/)?(open|folders/[\\w-]+|"
    "d/[\\w-]+(/(view|edit|preview|htmlview|mobilebasic|present|copy))?)/?\\?",
    " id resourcekey " },
  { "dropbox.com/s", "^https?://(www\\.)?dropbox\\.com/(s|scl/fi)/", " rlkey " },
};

/* Returns where the value of the parameter @name starts, or NULL. */
static const char *
find_value (const char *url, const char *name)
{
  gsize length = strlen (name);

  for (const char *rest = url + strcspn (url, "?#"); *rest != '\0' && *rest != '#';
       rest += 1 + strcspn (rest + 1, "&#"))
    if (g_ascii_strncasecmp (rest + 1, name, length) == 0 && rest[1 + length] == '=')
      return rest + length + 2;
  return NULL;
}

/* Returns the names of the parameters that sign @url, or NULL. */
static const char *
find_signing_names (const char *url)
{
  g_autofree char *path = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    {
      if (find_value (url, schemes[i].marks[0]) == NULL ||
          find_value (url, schemes[i].marks[1]) == NULL)
        continue;
      if (!schemes[i].needs_file_name)
        return schemes[i].names;

      path = weir_file_name_dup_url_path (url);
      return path != NULL && weir_file_name_is_data_file (path) ? schemes[i].names : NULL;
    }
  return NULL;
}

static gboolean
matches (GRegex **regex, const char *pattern, const char *text)
{
  if (g_once_init_enter (regex))
    g_once_init_leave (regex, g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
  return g_regex_match (*regex, text, 0, NULL);
}

static gboolean
is_signed_in_another_way (const char *url)
{
  static GRegex *regex;
  g_autofree char *path =
      matches (&regex, ANY_SIGNATURE, url) ? weir_file_name_dup_url_path (url) : NULL;

  return path != NULL && weir_file_name_is_data_file (path);
}

/* Returns the names of the parameters that matter if @url is a share link, and otherwise NULL. */
static const char *
find_share_names (const char *url)
{
  static GRegex *regexes[G_N_ELEMENTS (shares)];

  for (gsize i = 0; i < G_N_ELEMENTS (shares); i++)
    if (strstr (url, shares[i].mark) != NULL && matches (&regexes[i], shares[i].pattern, url))
      return shares[i].names;
  return NULL;
}

/* NULL @names stand for those that sign a link which fits no scheme. */
static gboolean
is_among (const char *names, const char *parameter)
{
  static GRegex *regex;
  g_autofree char *name = g_strndup (parameter, strcspn (parameter, "=&#"));
  g_autofree char *spaced = g_strconcat (" ", name, " ", NULL);

  return names != NULL ? strcasestr (names, spaced) != NULL
                       : matches (&regex, ANY_SIGNING_NAME, name);
}

char *
weir_signed_link_dup_identity (const char *given)
{
  g_autofree char *bare = strchr (given, '@') != NULL ? weir_url_strip_login (given) : NULL;
  const char *url = bare != NULL ? bare : given;
  const char *rest = url + strcspn (url, "?#");
  const char *names = *rest == '?' ? find_signing_names (url) : NULL;
  const char *kept = *rest == '?' ? find_share_names (url) : NULL;
  const char *member = weir_zip_link_find (url);
  GString *identity;
  char separator = '?';

  if (names == NULL && kept == NULL && (*rest != '?' || !is_signed_in_another_way (url)))
    return g_strndup (url, member != NULL ? strlen (url) : strcspn (url, "#"));

  identity = g_string_new_len (url, rest - url);
  while (*rest != '\0' && *rest != '#')
    {
      gsize length = strcspn (++rest, "&#");

      if (kept != NULL ? is_among (kept, rest) : !is_among (names, rest))
        {
          g_string_append_len (g_string_append_c (identity, separator), rest, length);
          separator = '&';
        }
      rest += length;
    }
  return g_string_free (g_string_append (identity, member != NULL ? member : ""), FALSE);
}

gboolean
weir_signed_link_is_hidden (const char *url)
{
  return g_str_has_prefix (url + strcspn (url, "?#"), WEIR_HIDDEN_QUERY);
}

char *
weir_signed_link_dup_public (const char *url)
{
  g_autofree char *identity = weir_signed_link_dup_identity (url);
  const char *query = strchr (identity, '?');
  g_autofree char *hash = NULL;

  if (query == NULL || weir_signed_link_is_hidden (identity))
    return g_steal_pointer (&identity);
  hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
  return g_strdup_printf ("%.*s" WEIR_HIDDEN_QUERY "%.*s", (int) (query - identity), identity,
                          HASH_DIGITS, hash);
}

gboolean
weir_signed_link_is_same_file (const char *url, const char *other)
{
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  if (g_str_equal (url, other))
    return TRUE;
  first = weir_signed_link_dup_public (url);
  second = weir_signed_link_dup_public (other);
  return g_str_equal (first, second);
}

static char *
dup_value (const char *url, const char *name)
{
  const char *value = find_value (url, name);

  return value != NULL ? g_uri_unescape_segment (value, value + strcspn (value, "&#"), NULL) : NULL;
}

/* Reads the parameter @name as Unix time, or as ISO 8601 to the second, the minute or the day.
 * Returns -1 if it is neither. */
static gint64
get_time (const char *url, const char *name)
{
  g_autofree char *text = dup_value (url, name);
  g_autoptr (GTimeZone) utc = NULL;
  g_autoptr (GDateTime) time = NULL;
  g_autofree char *whole = NULL;
  gint64 number;

  if (text == NULL)
    return -1;
  if (g_ascii_string_to_signed (text, 10, FIRST_SECOND, G_MAXINT64, &number, NULL))
    return number > LAST_SECOND ? number / 1000 : number;

  if (strlen (text) == strlen ("2020-01-01T00:00Z"))
    whole = g_strdup_printf ("%.16s:00Z", text);
  else
    whole = g_strconcat (text, strchr (text, 'T') == NULL ? "T00:00:00Z" : "", NULL);
  utc = g_time_zone_new_utc ();
  time = g_date_time_new_from_iso8601 (whole, utc);
  return time != NULL ? g_date_time_to_unix (time) : -1;
}

static gint64
get_end_of_span (const char *url, const char *start_name, const char *span_name)
{
  const char *span = find_value (url, span_name);
  gint64 start = span != NULL ? get_time (url, start_name) : -1;

  return start >= 0 ? start + (gint64) MIN (g_ascii_strtoull (span, NULL, 10), G_MAXINT32) : -1;
}

/* A CloudFront policy is JSON, encoded in CloudFront's own variant of Base64. */
static gint64
get_end_of_policy (const char *url)
{
  g_autofree char *text = dup_value (url, "Policy");
  const char *end;
  gsize length;

  if (text == NULL || strlen (text) < 4)
    return -1;

  g_strdelimit (g_strdelimit (g_strdelimit (text, "-", '+'), "_", '='), "~", '/');
  g_base64_decode_inplace (text, &length);
  text[length] = '\0';
  end = strstr (text, "DateLessThan");
  end = end != NULL ? strpbrk (end, G_CSET_DIGITS) : NULL;
  return end != NULL ? g_ascii_strtoll (end, NULL, 10) : -1;
}

gint64
weir_signed_link_get_expiry (const char *url)
{
  static const char *const names[] = { "expires", "expiry", "exp" };
  gint64 expiry = MAX (get_end_of_span (url, "X-Amz-Date", "X-Amz-Expires"),
                       get_end_of_span (url, "X-Goog-Date", "X-Goog-Expires"));

  expiry = MAX (expiry, get_end_of_span (url, "x-oss-date", "x-oss-expires"));
  for (gsize i = 0; i < G_N_ELEMENTS (names) && expiry < 0; i++)
    expiry = get_time (url, names[i]);
  if (expiry < 0 && find_value (url, "sig") != NULL)
    expiry = get_time (url, "se");
  return expiry >= 0 ? expiry : get_end_of_policy (url);
}
