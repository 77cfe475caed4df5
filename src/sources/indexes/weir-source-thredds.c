/* This kind lists a THREDDS catalog and the catalogs below it. The note of a request is the URL
 * that all of the source's catalogs must begin with. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-index-listing.h"
#include "weir-list-reader.h"
#include "weir-rough-date.h"
#include "weir-source-kind.h"
#include "weir-url.h"
#include "weir-xml-body.h"

typedef struct
{
  WeirListing *listing; /* (unowned) */
  const char *url;      /* (unowned) */
  const char *base;     /* (unowned) (nullable) The service that sends whole files has this URL. */
  char *path;           /* (owned) (nullable) This is the path of the dataset that is being read. */
  gint64 size;
  gint64 minute; /* The dataset was last changed in the minute that starts then, or 0. */
} Catalog;

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  const char *folder = weir_listing_unescape (listing, parts[1]);

  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s%s.xml", parts[1],
                                                       parts[2][0] != '\0' ? parts[2] : "catalog"),
                            .note = parts[1],
                            .top = parts[2][0] == '\0' || g_str_equal (parts[2], "catalog")
                                       ? weir_listing_get_last_part (listing, folder, "catalog")
                                       : weir_listing_unescape (listing, parts[2]) };
}

static void
read_service (Catalog *catalog, const xmlNode *element)
{
  const char *type = weir_xml_get (element, "serviceType");
  const char *base = weir_xml_get (element, "base");

  if (catalog->base == NULL && type != NULL && base != NULL &&
      g_ascii_strcasecmp (type, "HTTPServer") == 0)
    catalog->base = weir_listing_keep (catalog->listing, weir_url_resolve (catalog->url, base));
}

static void
end_dataset (Catalog *catalog)
{
  g_autofree char *path = g_steal_pointer (&catalog->path);
  g_autofree char *escaped = path != NULL ? g_uri_escape_string (path, "/", FALSE) : NULL;
  g_autofree char *url = NULL;
  g_autofree char *tag = weir_index_listing_dup_tag (catalog->listing, catalog->minute);

  /* "latest.xml" only points to the newest of the other datasets. */
  if (path == NULL || g_str_equal (weir_file_name_get_base (path), "latest.xml"))
    return;
  if (catalog->base == NULL)
    {
      weir_listing_fail (catalog->listing, _ ("the catalog does not offer “%s” as a file"), path);
      return;
    }

  url = g_strconcat (catalog->base,
                     escaped + (escaped[0] == '/' && g_str_has_suffix (catalog->base, "/")), NULL);
  weir_listing_add_file (catalog->listing, (WeirEntry){ .url = url,
                                                        .name = weir_file_name_get_base (path),
                                                        .size = catalog->size,
                                                        .size_is_rough = TRUE,
                                                        .tag = tag,
                                                        .name_may_repeat = TRUE });
}

static void
read_size (Catalog *catalog, const xmlNode *element)
{
  g_autofree char *number = weir_xml_dup_text (element);
  g_autofree char *text = g_strconcat (number, weir_xml_get (element, "units"), NULL);
  WeirEntry sized = { 0 };

  weir_list_reader_parse_size (&sized, text, 1);
  catalog->size = sized.size;
}

static void
read_date (Catalog *catalog, const xmlNode *element)
{
  g_autofree char *text = weir_xml_dup_text (element);
  WeirRoughDate date =
      weir_rough_date_parse (text != NULL ? text : "", catalog->listing->reply->now);

  if (g_strcmp0 (weir_xml_get (element, "type"), "modified") == 0 && date.span == WEIR_ROUGH_MINUTE)
    catalog->minute = date.start;
}

/* A subfolder is named as in its URL where that has a name, since a title is written for people. */
static void
read_reference (Catalog *catalog, const xmlNode *element)
{
  WeirListing *listing = catalog->listing;
  const char *reference = weir_xml_get (element, "href");
  g_autofree char *joined = weir_url_resolve (catalog->url, reference != NULL ? reference : "");
  g_autofree char *url = weir_url_remove_dots (joined);
  g_autofree char *bare = weir_url_strip_login (url);
  g_autofree char *root = weir_url_strip_login (listing->request->note);
  g_auto (GStrv) parts = weir_listing_match ("/([^/?#]+?)(?:/catalog)?\\.xml$", url);

  if (parts == NULL || !g_str_has_prefix (bare, root) ||
      strstr (weir_listing_unescape (listing, bare), "/..") != NULL)
    weir_source_kind_fail_elsewhere (listing, bare);
  else
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = url,
                                    .note = listing->request->note,
                                    .subfolder = weir_listing_unescape (listing, parts[1]) });
}

static void
read_element (Catalog *catalog, const xmlNode *element)
{
  if (weir_xml_is (element, "dataset") || weir_xml_is (element, "catalogRef"))
    {
      end_dataset (catalog);
      catalog->size = catalog->minute = 0;
    }

  if (weir_xml_is (element, "service"))
    read_service (catalog, element);
  else if (weir_xml_is (element, "catalogRef"))
    read_reference (catalog, element);
  else if (weir_xml_is (element, "dataSize"))
    read_size (catalog, element);
  else if (weir_xml_is (element, "date"))
    read_date (catalog, element);
  else if (catalog->path == NULL)
    catalog->path = g_strdup (weir_xml_get (element, "urlPath"));
}

static void
read_reply (WeirListing *listing)
{
  g_auto (WeirXmlBody) body = { 0 };
  Catalog catalog = { .listing = listing, .url = listing->url };
  const xmlNode *element;

  if (listing->body == NULL || !weir_xml_body_begin (&body, listing, " catalog "))
    {
      weir_listing_fail (listing, _ ("the reply is not a list of files"));
      return;
    }

  while ((element = weir_xml_body_next (&body, " dataSize date ",
                                        " service dataset access catalogRef ")) != NULL)
    read_element (&catalog, element);
  end_dataset (&catalog);
}

gboolean
weir_source_thredds_begin_catalog (WeirListing *listing, const char *url)
{
  g_auto (GStrv) parts = weir_listing_match ("^([^?#]*/)([^/?#]+)\\.xml$", url);
  WeirNextRequest first;

  if (parts == NULL ||
      g_strstr_len (listing->body->str, 1024, "/namespaces/thredds/InvCatalog/") == NULL)
    return FALSE;

  first = make_first_request (listing, url, parts);
  first.kind = weir_source_thredds.name;
  weir_listing_add_request (listing, first);
  return TRUE;
}

const WeirSourceKind weir_source_thredds = {
  .name = "thredds",
  .is_evident = TRUE,
  .pattern =
      "^(?|(https?://[^?#]*/thredds/)(catalog)\\.(?:html|xml)|"
      "(https?://[^?#]*/thredds/catalog/(?:[^?#]*/)?)(?:([^/?#]+)\\.(?:html|xml))?)(?:#.*)?$",
  .make_first_request = make_first_request,
  .read = read_reply
};
