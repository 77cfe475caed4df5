/* This kind lists a container of Azure Blob Storage, which is public or has a shared access
 * signature (SAS) in its query. The note of a request is MAY_BE_FILE or IS_FOLDER, and then its
 * prefix. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-key-page.h"
#include "weir-source-kind.h"
#include "weir-url.h"
#include "weir-xml-body.h"

#define AZURE ".blob.core."
/* The groups of these patterns are the container's URL, its name, the prefix and the query. */
#define AFTER_ACCOUNT "/([^/?#]+))/?([^?#]*)[?]?([^#]*)"
#define ON_AZURE                                                                                   \
  "^(https?://[^/@]+\\.blob\\.core\\.(?:windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)" AFTER_ACCOUNT
/* On a server with no name of its own, such as the emulator, the path begins with the account. */
#define ON_EMULATOR                                                                                \
  "^(https?://(?:localhost|[0-9.]+|\\[[0-9a-f:]+\\])(?::[0-9]+)?/[^/?#]+" AFTER_ACCOUNT
#define ON_ANY_HOST "^(https?://[^/?#]+" AFTER_ACCOUNT

#define MAY_BE_FILE '?'
#define IS_FOLDER '/'

/* A Container is a place that blobs are listed in. The listing owns the strings. */
typedef struct
{
  const char *url; /* (unowned) */
  const char *sas; /* (unowned) The signature is empty, or starts with a question mark. */
} Container;

/* Without a version, Azure answers anonymous requests as it did in 2009, with no open ranges. */
static GStrv
sign (const WeirRequest *hop)
{
  const char *mark = strstr (hop->url, AZURE);
  const char *host = hop->url + weir_url_scheme_length (hop->url) + strlen ("://");

  if (mark == NULL || mark > strchrnul (host, '/'))
    return NULL;
  return g_strdupv ((char *[]){ "x-ms-version: 2021-08-06", NULL });
}

/* Returns @query without the parameters of a listing request, which leaves the signature. */
static const char *
find_sas (WeirListing *listing, const char *query)
{
  g_auto (GStrv) parameters = g_strsplit (query, "&", -1);
  GString *sas = g_string_new (NULL);

  for (gsize i = 0; parameters[i] != NULL; i++)
    if (!g_regex_match_simple ("^(restype|comp|prefix|marker|delimiter|maxresults|include)=|^$",
                               parameters[i], G_REGEX_RAW, 0))
      g_string_append_printf (sas, "%c%s", sas->len == 0 ? '?' : '&', parameters[i]);
  return weir_listing_keep (listing, g_string_free (sas, FALSE));
}

/* A limit on depth is worth a request for each folder, since it may spare millions of blobs. */
static const char *
make_url (WeirListing *listing, Container container, const char *prefix)
{
  return weir_listing_print (
      listing, "%s%s%crestype=container&comp=list&include=metadata&prefix=%s%s", container.url,
      container.sas, container.sas[0] == '\0' ? '?' : '&',
      weir_listing_escape (listing, prefix, TRUE),
      weir_selection_get_depth (listing->selection) > 0 ? "&delimiter=%2F" : "");
}

static const char *
make_blob_url (WeirListing *listing, Container container, const char *name)
{
  return weir_listing_print (listing, "%s/%s%s", container.url,
                             weir_listing_escape (listing, name, FALSE), container.sas);
}

static GStrv
match_address (const char *address)
{
  GStrv parts;

  /* These parameters name one blob, or one version of it. */
  if (g_regex_match_simple ("[?&](sr=b[sv]?\\b|snapshot=|versionid=)", address, G_REGEX_RAW, 0))
    return NULL;
  parts = weir_listing_match (ON_AZURE, address);
  if (parts != NULL ||
      !g_regex_match_simple (
          "[?&]restype=container|/devstoreaccount1/|^(?=.*[?&]sig=).*[?&](sr=c|srt=)", address,
          G_REGEX_RAW, 0))
    return parts;
  parts = weir_listing_match (ON_EMULATOR, address);
  return parts != NULL ? parts : weir_listing_match (ON_ANY_HOST, address);
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) parts = match_address (address);
  g_auto (GStrv) asked =
      parts != NULL ? weir_listing_match ("(?:^|&)prefix=([^&]*)", parts[4]) : NULL;
  const char *prefix;
  const char *note;
  gboolean is_folder;

  if (parts == NULL)
    return FALSE;

  prefix = weir_listing_unescape (listing, asked != NULL ? asked[1] : parts[3]);
  is_folder = prefix[0] == '\0' || g_str_has_suffix (prefix, "/");
  note = weir_listing_print (listing, "%c%s%s", is_folder ? IS_FOLDER : MAY_BE_FILE, prefix,
                             is_folder ? "" : "/");
  /* A container may let anyone read a blob, and yet refuse to be listed. */
  weir_listing_add_request (
      listing, (WeirNextRequest){
                   .url = make_url (listing, (Container){ parts[1], find_sas (listing, parts[4]) },
                                    note + 1),
                   .note = note,
                   .flags = is_folder ? 0 : WEIR_LISTING_OPTIONAL,
                   .kind = "azure",
                   .top = weir_listing_get_last_part (listing, prefix, parts[2]) });
  return TRUE;
}

static const char *
get_text (WeirListing *listing, const xmlNode *parent, const char *name)
{
  return weir_listing_keep (listing, weir_xml_dup_exact_text (weir_xml_find (parent, name)));
}

static WeirEntry
read_properties (WeirListing *listing, const xmlNode *properties)
{
  const char *size = get_text (listing, properties, "Content-Length");
  const char *md5 = get_text (listing, properties, "Content-MD5");
  WeirEntry file = {
    .size = size != NULL ? MAX (g_ascii_strtoll (size, NULL, 10), 0) : 0,
    .time = weir_source_kind_parse_time (get_text (listing, properties, "Last-Modified")),
    .tag = weir_source_kind_get_tag (listing, get_text (listing, properties, "Etag")),
    /* A blob that is stored packed may be saved unpacked, with another size and MD5. */
    .size_is_rough = g_strcmp0 (get_text (listing, properties, "Content-Encoding"), "gzip") == 0,
  };

  if (md5 != NULL && !file.size_is_rough)
    file.checksum = weir_listing_keep (listing, weir_checksum_parse_named ("md5", md5));
  return file;
}

static void
read_blob (WeirKeyPage *page, Container container, const xmlNode *blob)
{
  WeirListing *listing = page->listing;
  const char *prefix = page->note + 1;
  const char *name = get_text (listing, blob, "Name");
  const xmlNode *properties = weir_xml_find (blob, "Properties");
  WeirEntry file = read_properties (listing, properties);

  if (name != NULL &&
      g_strcmp0 (weir_xml_get (weir_xml_find (blob, "Name"), "Encoded"), "true") == 0)
    name = weir_listing_unescape (listing, name);
  if (name == NULL || !g_str_has_prefix (name, prefix))
    {
      weir_source_kind_fail_shape (listing);
      return;
    }

  file.url = make_blob_url (listing, container, name);
  file.name = name + strlen (prefix);
  if (weir_xml_is (blob, "BlobPrefix") && g_str_has_suffix (file.name, "/"))
    weir_listing_add_request (
        listing,
        (WeirNextRequest){ .url = make_url (listing, container, name),
                           .note = weir_listing_print (listing, "%c%s", IS_FOLDER, name),
                           .subfolder = weir_listing_print (
                               listing, "%.*s", (int) strlen (file.name) - 1, file.name) });
  /* An account with real folders lists each of them as an empty blob with this mark. */
  if (file.size > 0 || weir_xml_find (weir_xml_find (blob, "Metadata"), "hdi_isfolder") == NULL)
    weir_key_page_add (page, file,
                       file.size == 0 && weir_xml_find (properties, "Content-Length") != NULL);
}

static void
try_as_file (const WeirKeyPage *page, Container container)
{
  g_autofree char *name = g_strndup (page->note + 1, MAX (strlen (page->note), 2) - 2);

  weir_source_kind_try_as_file (page->listing, make_blob_url (page->listing, container, name));
}

static void
read_page (WeirKeyPage *page, Container container, WeirXmlBody *body)
{
  WeirListing *listing = page->listing;
  const char *marker = NULL;
  const char *next_url = NULL;
  gboolean has_blobs = FALSE;
  const xmlNode *element;

  while ((element = weir_xml_body_next (body, " Blob BlobPrefix NextMarker ", "")) != NULL)
    if (weir_xml_is (element, "NextMarker"))
      marker = weir_listing_keep (listing, weir_xml_dup_text (element));
    else
      {
        has_blobs = TRUE;
        read_blob (page, container, element);
      }

  /* A page may be short or empty, and only an empty marker ends the listing. */
  if (marker == NULL)
    weir_listing_fail (listing, _ ("the bucket does not say whether its listing is whole"));
  else if (marker[0] != '\0')
    next_url =
        weir_listing_print (listing, "%s&marker=%s", make_url (listing, container, page->note + 1),
                            weir_listing_escape (listing, marker, TRUE));
  else if (!has_blobs && page->note[0] == MAY_BE_FILE)
    try_as_file (page, container);
  else if (!has_blobs && listing->request->depth == 1 &&
           !(listing->request->flags & WEIR_LISTING_CONTINUES))
    weir_listing_fail (listing, _ ("the bucket has nothing under that name"));
  weir_key_page_end (page, next_url,
                     has_blobs ? weir_listing_print (listing, "%c%s", IS_FOLDER, page->note + 1)
                               : page->note);
}

static void
read_reply (WeirListing *listing)
{
  const char *query = strchrnul (listing->url, '?');
  Container container = {
    .url = weir_listing_print (listing, "%.*s", (int) (query - listing->url), listing->url),
    .sas = find_sas (listing, query + (query[0] != '\0')),
  };
  g_auto (WeirKeyPage) page = { 0 };
  g_auto (WeirXmlBody) body = { 0 };

  weir_key_page_init (&page, listing);
  if (listing->body == NULL && page.note[0] == MAY_BE_FILE)
    try_as_file (&page, container);
  else if (listing->body != NULL && page.note[0] != '\0' &&
           weir_xml_body_begin (&body, listing, " EnumerationResults "))
    read_page (&page, container, &body);
  else
    weir_listing_fail (listing, _ ("the reply is not a bucket’s listing"));
}

const WeirSourceKind weir_source_azure = {
  .name = "azure", .begin = begin, .read = read_reply, .sign = sign
};
