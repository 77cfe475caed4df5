/* This kind lists Google Cloud Storage by its own API, which gives checksums. The note of a request
 * is "bucket/prefix". */

#include <string.h>

#include "weir-key-page.h"
#include "weir-source-kind.h"

#define SERVER "https://storage.googleapis.com"
#define OWN_SCHEME "^gs://([^/?#]+)/?(.*)$"
#define LINK                                                                                       \
  "^https?://(?|([^/@]+)\\.storage\\.googleapis\\.com|(?:storage\\.googleapis\\.com|storage\\.cloud\\.google\\.com|console\\.cloud\\.google\\.com/storage/browser)/([^/?#;]+))/?([^?#;]*)(;.*|\\?(?!.*Signature=).*)?$"

static char *
dup_file_url (const char *address)
{
  g_auto (GStrv) parts = weir_listing_match (OWN_SCHEME, address);
  g_autofree char *key = parts != NULL ? g_uri_escape_string (parts[2], "/", FALSE) : NULL;

  return parts != NULL ? g_strconcat (SERVER "/", parts[1], "/", key, NULL) : NULL;
}

static const char *
as_folder (WeirListing *listing, const char *prefix)
{
  return prefix[0] == '\0' || g_str_has_suffix (prefix, "/")
             ? prefix
             : weir_listing_print (listing, "%s/", prefix);
}

static const char *
make_url (WeirListing *listing, const char *bucket, const char *prefix)
{
  return weir_listing_print (listing, SERVER "/storage/v1/b/%s/o?prefix=%s", bucket,
                             weir_listing_escape (listing, as_folder (listing, prefix), TRUE));
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) own = weir_listing_match (OWN_SCHEME, address);
  g_auto (GStrv) link = weir_listing_match (LINK, address);
  GStrv parts = own != NULL ? own : link;
  WeirNextRequest next = { .flags = WEIR_LISTING_OPTIONAL, .kind = "gcs" };
  const char *prefix;

  if (parts == NULL)
    return FALSE;

  prefix = own != NULL ? parts[2] : weir_listing_unescape (listing, parts[2]);
  next.url = make_url (listing, parts[1], prefix);
  next.note = weir_listing_print (listing, "%s/%s", parts[1], prefix);
  next.top = weir_listing_get_last_part (listing, prefix, parts[1]);
  weir_listing_add_request (listing, next);
  return TRUE;
}

static void
read_object (WeirKeyPage *page, JsonObject *item, const char *bucket, const char *prefix)
{
  WeirListing *listing = page->listing;
  const char *key = weir_json_get_string (item, "name");
  WeirEntry file = { .time = weir_source_kind_parse_time (weir_json_get_string (item, "updated")) };

  if (key == NULL)
    weir_source_kind_fail_shape (listing);
  if (key == NULL || !g_str_has_prefix (key, prefix))
    return;

  file.url = weir_listing_print (listing, SERVER "/%s/%s", bucket,
                                 weir_listing_escape (listing, key, FALSE));
  file.name = weir_listing_print (listing, "%s", key + strlen (prefix));
  file.size = weir_source_kind_get_number (item, "size");

  file.checksum = weir_source_kind_get_checksum (listing, "md5", item, "md5Hash");

  /* A file that is stored packed may be saved unpacked, so its MD5 only tells its versions apart.
   * Google's ETag is that MD5 in quotes. */
  file.size_is_rough = g_strcmp0 (weir_json_get_string (item, "contentEncoding"), "gzip") == 0;
  if (file.size_is_rough && file.checksum != NULL)
    {
      file.tag = weir_listing_print (listing, "\"%s\"", file.checksum);
      file.checksum = NULL;
    }
  weir_key_page_add (page, file, file.size == 0 && json_object_has_member (item, "size"));
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_auto (WeirKeyPage) page = { 0 };
  g_auto (GStrv) place = NULL;
  const char *token = weir_json_get_string (object, "nextPageToken");
  gboolean is_listing = g_strcmp0 (weir_json_get_string (object, "kind"), "storage#objects") == 0;
  /* Google leaves the array out of a page that has no objects. */
  g_autoptr (GPtrArray) items = object != NULL && json_object_has_member (object, "items")
                                    ? weir_source_kind_list_entries (listing, object, "items")
                                    : g_ptr_array_new ();
  const char *next_url = NULL;

  weir_key_page_init (&page, listing);
  place = weir_listing_match ("(?s)^([^/]*)/?(.*)", page.note);
  for (guint i = 0; i < items->len && weir_listing_goes_on (listing); i++)
    read_object (&page, items->pdata[i], place[1], as_folder (listing, place[2]));

  if (token != NULL && token[0] != '\0')
    next_url =
        weir_listing_print (listing, "%s&pageToken=%s", make_url (listing, place[1], place[2]),
                            weir_listing_escape (listing, token, TRUE));
  /* The S3 form of the listing tells a file from an empty folder, and says why a request is
   * refused. */
  else if (items->len == 0 && !(listing->request->flags & WEIR_LISTING_CONTINUES))
    weir_source_s3_begin_bucket (listing, weir_listing_print (listing, SERVER "/%s", place[1]),
                                 place[2], place[1]);
  else if (items->len == 0 && !is_listing)
    weir_source_kind_fail_shape (listing);
  weir_key_page_end (&page, next_url, page.note);
}

const WeirSourceKind weir_source_gcs = {
  .name = "gcs", .begin = begin, .read_json = read_json, .dup_file_url = dup_file_url
};
