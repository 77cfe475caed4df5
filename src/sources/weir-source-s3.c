/* This kind lists buckets on S3, and on servers that answer as S3 does. The transport signs the
 * requests for a private bucket. The note of a request is MAY_BE_FILE, IS_FOLDER or ASKS_FOR_FILE,
 * and then its prefix. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-key-page.h"
#include "weir-source-kind.h"
#include "weir-source.h"
#include "weir-url.h"
#include "weir-xml-body.h"

#define OWN_SCHEME "^s3://([^/?#]+)/?(.*)$"
#define AMAZON "s3(?:[.-][a-z0-9-]+)*\\.amazonaws\\.com(?:\\.cn)?"

/* The last name in a prefix may be the name of a file. */
#define MAY_BE_FILE '?'
#define IS_FOLDER '/'
/* The request is for the object of that name, and only finds out whether it can be read. */
#define ASKS_FOR_FILE '!'

#define KEYS_PER_PAGE 1000

/* A Reading holds the state of reading one reply from a bucket. */
typedef struct
{
  WeirListing *listing;   /* (unowned) */
  const char *bucket_url; /* (unowned) */
  gboolean is_encoded;
  WeirKeyPage *page;     /* (unowned) */
  const char *truncated; /* (unowned) (nullable) This is the text of IsTruncated. */
  gint64 n_entries;
  gint64 key_count;     /* The server says that the page has this many entries. */
  const char *token;    /* (unowned) (nullable) The token asks for the next part of the listing. */
  const char *last_key; /* (unowned) (nullable) */
} Reading;

/* Amazon's usual host stands for us-east-1, and redirects to most other regions. */
static char *
dup_amazon_host (void)
{
  const char *own = g_getenv ("AWS_REGION");
  const char *region = own != NULL && own[0] != '\0' ? own : g_getenv ("AWS_DEFAULT_REGION");

  if (region == NULL || g_str_equal (region, "us-east-1") ||
      !g_regex_match_simple ("^[a-z]+(-[a-z]+)+-[0-9]+$", region, G_REGEX_RAW, 0))
    return g_strdup ("s3.amazonaws.com");
  return g_strdup_printf ("s3.%s.amazonaws.com%s", region,
                          g_str_has_prefix (region, "cn-") ? ".cn" : "");
}

static char *
dup_bucket_url (const char *bucket)
{
  g_autofree char *usual = weir_url_dup_endpoint ("AWS_ENDPOINT_URL", "");
  g_autofree char *endpoint = weir_url_dup_endpoint ("AWS_ENDPOINT_URL_S3", usual);
  g_autofree char *host = endpoint[0] == '\0' ? dup_amazon_host () : NULL;

  if (host == NULL)
    return g_strdup_printf ("%s/%s", endpoint, bucket);
  /* A bucket name with dots does not fit Amazon's certificate. */
  return strchr (bucket, '.') == NULL ? g_strdup_printf ("https://%s.%s", bucket, host)
                                      : g_strdup_printf ("https://%s/%s", host, bucket);
}

static char *
dup_file_url (const char *address)
{
  g_auto (GStrv) parts = weir_listing_match (OWN_SCHEME, address);
  g_autofree char *bucket = parts != NULL ? dup_bucket_url (parts[1]) : NULL;
  g_autofree char *key = parts != NULL ? g_uri_escape_string (parts[2], "/", FALSE) : NULL;

  return parts != NULL ? g_strconcat (bucket, "/", key, NULL) : NULL;
}

char *
weir_source_dup_s3_url (const char *address, const char *endpoint, gboolean is_source)
{
  g_auto (GStrv) parts = weir_listing_match (OWN_SCHEME, address);
  g_autofree char *key = parts != NULL ? g_uri_escape_string (parts[2], "/", FALSE) : NULL;

  if (parts == NULL)
    return NULL;
  return g_strconcat (endpoint, "/", parts[1], is_source ? "/" WEIR_BUCKET_QUERY : "/", key, NULL);
}

/* A limit on depth is worth a request for each folder, since it may spare millions of keys. */
static const char *
make_url (WeirListing *listing, const char *bucket_url, const char *prefix)
{
  return weir_listing_print (listing, "%s/?list-type=2&encoding-type=url&prefix=%s%s", bucket_url,
                             weir_listing_escape (listing, prefix, TRUE),
                             weir_selection_get_depth (listing->selection) > 0 ? "&delimiter=%2F"
                                                                               : "");
}

void
weir_source_s3_begin_bucket (WeirListing *listing,
                             const char *bucket_url,
                             const char *prefix,
                             const char *bucket)
{
  gboolean is_folder = prefix[0] == '\0' || g_str_has_suffix (prefix, "/");
  const char *note = weir_listing_print (listing, "%c%s%s", is_folder ? IS_FOLDER : MAY_BE_FILE,
                                         prefix, is_folder ? "" : "/");

  /* A bucket may let anyone read an object, and yet refuse to be listed. */
  weir_listing_add_request (
      listing, (WeirNextRequest){ .url = make_url (listing, bucket_url, note + 1),
                                  .note = note,
                                  .flags = is_folder ? 0 : WEIR_LISTING_OPTIONAL,
                                  .kind = "s3",
                                  .top = weir_listing_get_last_part (listing, prefix, bucket) });
}

/* The groups of the result are the bucket's URL, the bucket's name, and the rest of @address. */
static GStrv
match_link (const char *address)
{
  g_autofree char *endpoint = dup_bucket_url (".");
  g_autofree char *quoted = g_regex_escape_string (endpoint, (int) strlen (endpoint) - 1);
  g_autofree char *pattern =
      g_strdup_printf ("^(?|(https?://([^/@]+)\\." AMAZON ")"
                       "|(https?://" AMAZON "/([^/?#]+))|(%s([^/?#]+))"
                       "|(https?://[^?#]+/([^/?#]+))(?=/\\?list-type=2&prefix=[^&]*$))/?(.*)$",
                       quoted);

  return weir_listing_match (pattern, address);
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) own = weir_listing_match (OWN_SCHEME, address);
  g_auto (GStrv) link = own == NULL ? match_link (address) : NULL;
  g_auto (GStrv) rest = NULL;

  if (own != NULL)
    weir_source_s3_begin_bucket (listing, weir_listing_keep (listing, dup_bucket_url (own[1])),
                                 own[2], own[1]);
  if (link == NULL)
    return own != NULL;

  /* Any other query is a signature, or asks for a version of one object. */
  rest = weir_listing_match (
      "^(?|index\\.html#?(.*)|\\?(?:.*&)?prefix=([^&]*).*|\\?list-type.*|([^?#]*))$", link[3]);
  if (rest == NULL)
    return FALSE;

  /* A bucket's web site lists nothing, so the bucket's usual URL is asked. */
  weir_source_s3_begin_bucket (listing,
                               strstr (link[1], "s3-website") != NULL
                                   ? weir_listing_keep (listing, dup_bucket_url (link[2]))
                                   : link[1],
                               weir_listing_unescape (listing, rest[1]), link[2]);
  return TRUE;
}

gboolean
weir_source_s3_begin_private (WeirListing *listing, const char *url)
{
  g_auto (GStrv) parts = weir_listing_match ("^(https?://[^/?#]+/([^/?#]+))/?([^?#]*)$", url);

  if (parts == NULL || !listing->reply->is_from_bucket ||
      (listing->reply->failure == NULL && !g_str_has_suffix (url, "/")))
    return FALSE;
  weir_source_s3_begin_bucket (listing, parts[1], weir_listing_unescape (listing, parts[3]),
                               parts[2]);
  return TRUE;
}

/* Returns the text of @element, or NULL if @element is NULL. The text is not trimmed, because keys
 * may begin and end with spaces. */
static const char *
get_text (WeirListing *listing, const xmlNode *element, gboolean encoded)
{
  g_autofree char *text = weir_xml_dup_exact_text (element);
  if (text != NULL && encoded)
    return weir_listing_unescape (listing, g_strdelimit (text, "+", ' '));
  return weir_listing_keep (listing, g_steal_pointer (&text));
}

static const char *
make_file_url (WeirListing *listing, const char *bucket_url, const char *key)
{
  return weir_listing_print (listing, "%s/%s", bucket_url,
                             weir_listing_escape (listing, key, FALSE));
}

static void
read_entry (Reading *reading, const xmlNode *element)
{
  WeirListing *listing = reading->listing;
  const char *prefix = reading->page->note + 1;
  gboolean is_folder = weir_xml_is (element, "CommonPrefixes");
  const char *key = get_text (listing, weir_xml_find (element, is_folder ? "Prefix" : "Key"),
                              reading->is_encoded);
  const char *path;
  const char *size = get_text (listing, weir_xml_find (element, "Size"), FALSE);
  const char *time = get_text (listing, weir_xml_find (element, "LastModified"), FALSE);
  WeirEntry file = { .time = weir_source_kind_parse_time (time) };

  reading->n_entries++;
  if (key == NULL)
    weir_source_kind_fail_shape (listing);
  if (key == NULL || !g_str_has_prefix (key, prefix))
    return;

  path = key + strlen (prefix);
  if (reading->last_key == NULL || strcmp (key, reading->last_key) > 0)
    reading->last_key = key;
  if (is_folder && path[0] != '\0')
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = make_url (listing, reading->bucket_url, key),
                                    .note = weir_listing_print (listing, "%c%s", IS_FOLDER, key),
                                    .subfolder = weir_listing_print (
                                        listing, "%.*s", (int) strlen (path) - 1, path) });

  file.url = make_file_url (listing, reading->bucket_url, key);
  file.name = is_folder ? weir_listing_print (listing, "%s/", path) : path;
  file.tag = get_text (listing, weir_xml_find (element, "ETag"), FALSE);
  if (file.tag != NULL && file.tag[strspn (file.tag, "\"")] == '\0')
    file.tag = NULL;
  file.size = size != NULL ? MAX (g_ascii_strtoll (size, NULL, 10), 0) : 0;
  weir_key_page_add (reading->page, file, size != NULL && file.size == 0);
}

/* Returns whether the body was a whole listing of a bucket. */
static gboolean
read_elements (Reading *reading)
{
  WeirListing *listing = reading->listing;
  g_auto (WeirXmlBody) body = { 0 };
  const xmlNode *element;

  if (!weir_xml_body_begin (&body, listing, " ListBucketResult "))
    return FALSE;

  while ((element = weir_xml_body_next (
              &body, " Contents CommonPrefixes IsTruncated KeyCount NextContinuationToken ", "")) !=
         NULL)
    if (weir_xml_is (element, "IsTruncated"))
      reading->truncated = get_text (listing, element, FALSE);
    else if (weir_xml_is (element, "KeyCount"))
      reading->key_count = g_ascii_strtoll (get_text (listing, element, FALSE), NULL, 10);
    else if (weir_xml_is (element, "NextContinuationToken"))
      reading->token = get_text (listing, element, FALSE);
    else
      read_entry (reading, element);
  return !body.input.damaged;
}

/* Returns the URL of the file that has the name of the folder @prefix. */
static const char *
make_namesake_url (WeirListing *listing, const char *bucket_url, const char *prefix)
{
  g_autofree char *key = g_strndup (prefix, MAX (strlen (prefix), 1) - 1);

  return make_file_url (listing, bucket_url, key);
}

/* If the listing was refused for want of keys, the name may well be a folder. A row for the file
 * would ask for the keys, and then find nothing. So the file is only asked about. */
static void
try_as_file (const Reading *reading)
{
  WeirListing *listing = reading->listing;
  const char *prefix = reading->page->note + 1;
  const char *url = make_namesake_url (listing, reading->bucket_url, prefix);

  if (listing->reply->login_origin == NULL)
    weir_source_kind_try_as_file (listing, url);
  else
    weir_listing_add_request (
        listing,
        (WeirNextRequest){ .url = url,
                           .note = weir_listing_print (listing, "%c%s", ASKS_FOR_FILE, prefix),
                           .flags = WEIR_LISTING_OPTIONAL });
}

static gboolean
is_probe (const WeirListingRequest *request)
{
  return request->note[0] == ASKS_FOR_FILE;
}

static gboolean
wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  return !is_probe (request);
}

/* If the file cannot be read either, the listing is asked for again, and this time it may fail. */
static void
read_probe (WeirListing *listing)
{
  const char *prefix = listing->request->note + 1;
  gsize length = strlen (listing->url);
  const char *bucket_url = weir_listing_print (
      listing, "%.*s",
      (int) (length - MIN (length, strlen (make_namesake_url (listing, "", prefix)))),
      listing->url);

  if (listing->reply->failure != NULL)
    {
      weir_listing_add_request (
          listing,
          (WeirNextRequest){ .url = make_url (listing, bucket_url, prefix),
                             .note = weir_listing_print (listing, "%c%s", MAY_BE_FILE, prefix) });
      return;
    }
  listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
  weir_listing_add_lone_file (listing, listing->url);
}

static gboolean
is_word (const char *text, const char *word)
{
  g_autofree char *trimmed = text != NULL ? g_strstrip (g_strdup (text)) : NULL;

  return trimmed != NULL && g_ascii_strcasecmp (trimmed, word) == 0;
}

static void
conclude (WeirListing *listing, const Reading *reading)
{
  const char *prefix = reading->page->note + 1;
  const char *last_key = reading->last_key;
  gboolean has_token = reading->token != NULL && reading->token[0] != '\0';
  /* A server that knows only the first version of the call continues from the last key. */
  const char *marker = has_token ? reading->token : last_key;
  /* Simple servers leave IsTruncated out of a last page that is neither empty nor full. */
  gboolean is_last = reading->truncated != NULL ? is_word (reading->truncated, "false")
                                                : !has_token && reading->n_entries > 0 &&
                                                      reading->n_entries < KEYS_PER_PAGE;
  const char *next_url = NULL;

  weir_source_kind_check_total (listing, reading->n_entries, reading->key_count);
  if (!is_last && !has_token && !is_word (reading->truncated, "true"))
    weir_listing_fail (listing, _ ("the bucket does not say whether its listing is whole"));
  else if (!is_last && marker == NULL)
    weir_listing_fail (listing, _ ("the listing is cut short, and does not say where it goes on"));
  else if (!is_last)
    next_url = weir_listing_print (
        listing, "%s&%s=%s", make_url (listing, reading->bucket_url, prefix),
        has_token ? "continuation-token" : "marker", weir_listing_escape (listing, marker, TRUE));
  else if (last_key == NULL && reading->page->note[0] == MAY_BE_FILE)
    try_as_file (reading);
  else if (last_key == NULL && listing->request->depth == 1 &&
           !(listing->request->flags & WEIR_LISTING_CONTINUES))
    weir_listing_fail (listing, _ ("the bucket has nothing under that name"));

  weir_key_page_end (reading->page, next_url,
                     weir_listing_print (listing, "%c%s", IS_FOLDER, prefix));
}

/* A bucket that the user has named is still the user's at the host of its own region. */
static void
follow_region (WeirListing *listing, const char *url)
{
  static const char pattern[] = "^https://(?|([^/?#@]+)\\." AMAZON "/|" AMAZON "/([^/?#]+))";
  g_auto (GStrv) asked = weir_listing_match (pattern, listing->url);
  g_auto (GStrv) reached = weir_listing_match (pattern, url);

  if (asked != NULL && reached != NULL && g_str_equal (asked[1], reached[1]) &&
      weir_url_is_same_origin (listing->url, listing->request->origin))
    weir_listing_move_origin (listing, url);
}

static void
read_page (WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);
  gsize length = strcspn (url, "?");
  g_auto (WeirKeyPage) page = { 0 };
  Reading reading = {
    .listing = listing,
    .page = &page,
    .bucket_url =
        weir_listing_print (listing, "%.*s", (int) length - (url[length - 1] == '/'), url),
    /* Some servers name the encoding only after the keys. */
    .is_encoded = listing->body != NULL && strstr (listing->body->str, "EncodingType>") != NULL,
  };

  follow_region (listing, url);
  weir_key_page_init (&page, listing);
  if (listing->body == NULL && page.note[0] == MAY_BE_FILE)
    try_as_file (&reading);
  else if (listing->body != NULL && page.note[0] != '\0' && read_elements (&reading))
    conclude (listing, &reading);
  else if (!listing->is_abandoned)
    weir_listing_abandon (listing, g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                                        _ ("the reply is not a bucket’s listing")));
}

static void
read_reply (WeirListing *listing)
{
  if (is_probe (listing->request))
    read_probe (listing);
  else
    read_page (listing);
}

const WeirSourceKind weir_source_s3 = { .name = "s3",
                                        .begin = begin,
                                        .read = read_reply,
                                        .wants_body = wants_body,
                                        .dup_file_url = dup_file_url };
