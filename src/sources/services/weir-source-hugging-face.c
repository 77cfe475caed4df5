/* This kind lists models, datasets, spaces and buckets on the Hugging Face Hub. The revision of a
 * repository is looked up first, so that every file comes from one commit. The note of a request is
 * its step and the parts of a Place, joined by tabs. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-header.h"
#include "weir-key-page.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define HUB "https://huggingface.co"

/* The groups of these patterns are the parts of a Place. A bucket has no revision. */
#define REVISION "(refs/(?:convert|pr)/[^/?#]+|[^/?#]+)"
#define OWN_SCHEME                                                                                     \
  "^hf://(?|(buckets)/([^/]+/[^/]+)()|(?:(datasets|spaces|models)/)?([^/@]+(?:/[^/@]+)?)(?:@" REVISION \
  ")?)/?(.*)$"
#define REPOSITORY "(?:(datasets|spaces)/)?(?!buckets/)([^/?#]+(?:/(?!tree/|blob/)[^/?#]+)?)"
#define ANY_PAGE                                                                                   \
  "^/(?|(buckets)/([^/?#]+/[^/?#]+)(?:/tree()/?([^?#]*))?|" REPOSITORY                             \
  "(?:/(?:tree|blob)/" REVISION "/?([^?#]*))?)/?(?:[?#].*)?$"
#define PAGE_OF_FILE "^/" REPOSITORY "/blob/" REVISION "/([^?#]+)(?:[?#].*)?$"

typedef struct
{
  const char *type;       /* (unowned) */
  const char *repository; /* (unowned) */
  const char *revision;   /* (unowned) The revision is escaped. */
  const char *folder;     /* (unowned) */
} Place;

static Place
make_place (WeirListing *listing, GStrv parts, gboolean escaped)
{
  const char *folder = escaped ? weir_listing_unescape (listing, parts[4]) : parts[4];

  return (Place){
    .type = parts[1][0] != '\0' ? parts[1] : "models",
    .repository = parts[2],
    .revision = parts[3][0] != '\0'
                    ? weir_listing_escape (listing, weir_listing_unescape (listing, parts[3]), TRUE)
                    : "main",
    .folder = weir_listing_print (listing, "%.*s",
                                  (int) strlen (folder) - g_str_has_suffix (folder, "/"), folder)
  };
}

static gboolean
is_bucket (const Place *place)
{
  return g_str_equal (place->type, "buckets");
}

static const char *
make_file_url (WeirListing *listing, const Place *place, const char *path)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);
  gboolean is_model = g_str_equal (place->type, "models");

  return weir_listing_print (listing, "%s/%s%s%s/resolve/%s%s%s", hub, is_model ? "" : place->type,
                             is_model ? "" : "/", place->repository,
                             is_bucket (place) ? "" : place->revision, is_bucket (place) ? "" : "/",
                             weir_listing_escape (listing, path, FALSE));
}

/* Returns the groups of @pattern in the path of @address, or NULL unless that is a web page of the
 * Hub. */
static GStrv
match_page (const char *pattern, const char *address)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);
  const char *const sites[] = { HUB, "http://huggingface.co", "https://hf.co", "http://hf.co",
                                hub };

  for (gsize i = 0; i < G_N_ELEMENTS (sites); i++)
    if (g_ascii_strncasecmp (address, sites[i], strlen (sites[i])) == 0 &&
        address[strlen (sites[i])] == '/')
      return weir_listing_match (pattern, address + strlen (sites[i]));
  return NULL;
}

static char *
dup_file_url (const char *address)
{
  g_auto (GStrv) own = weir_listing_match (OWN_SCHEME, address);
  g_auto (GStrv) link = own == NULL ? match_page (PAGE_OF_FILE, address) : NULL;
  g_auto (WeirListing) listing = { 0 };
  Place place;

  if (own == NULL && link == NULL)
    return NULL;

  weir_listing_init (&listing, NULL, address, NULL);
  place = make_place (&listing, own != NULL ? own : link, own == NULL);
  return g_strdup (make_file_url (&listing, &place, own != NULL ? own[4] : place.folder));
}

/* @rest follows the name of the @step in the URL. */
static WeirNextRequest
make_request (WeirListing *listing, const Place *place, const char *step, const char *rest)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);

  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s/api/%s/%s/%s%s", hub,
                                                       place->type, place->repository, step, rest),
                            .note = weir_listing_print (listing, "%s\t%s\t%s\t%s\t%s", step,
                                                        place->type, place->repository,
                                                        place->revision, place->folder) };
}

/* A bucket takes a prefix in place of a folder, as one part of the path. */
static WeirNextRequest
make_tree_request (WeirListing *listing, const Place *place)
{
  gboolean is_top = place->folder[0] == '\0';
  const char *folder = weir_listing_escape (listing, place->folder, is_bucket (place));
  const char *path =
      is_bucket (place)
          ? (is_top ? "" : weir_listing_print (listing, "/%s%%2F", folder))
          : weir_listing_print (listing, "/%s%s%s", place->revision, is_top ? "" : "/", folder);

  return make_request (listing, place, "tree",
                       weir_listing_print (listing, "%s?recursive=true", path));
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) own = weir_listing_match (OWN_SCHEME, address);
  g_auto (GStrv) link = own == NULL ? match_page (ANY_PAGE, address) : NULL;
  WeirNextRequest request;
  Place place;

  if (own == NULL && link == NULL)
    return FALSE;

  place = make_place (listing, own != NULL ? own : link, own == NULL);
  request = is_bucket (&place)
                ? make_tree_request (listing, &place)
                : make_request (listing, &place, "revision",
                                weir_listing_print (listing, "/%s?expand=sha", place.revision));
  request.flags = !is_bucket (&place) || place.folder[0] != '\0' ? WEIR_LISTING_OPTIONAL : 0;
  request.kind = "hugging-face";
  request.top = weir_listing_get_last_part (
      listing, place.folder, weir_listing_get_last_part (listing, place.repository, place.type));
  weir_listing_add_request (listing, request);
  return TRUE;
}

static void
read_entry (WeirKeyPage *page, const Place *place, JsonObject *item)
{
  WeirListing *listing = page->listing;
  JsonObject *large = weir_json_get_object (item, "lfs");
  const char *path = weir_json_get_string (item, "path");
  const char *type = weir_json_get_string (item, "type");
  gboolean is_file = g_strcmp0 (type, "file") == 0;
  const char *prefix =
      weir_listing_print (listing, "%s%s", place->folder, place->folder[0] != '\0' ? "/" : "");
  WeirEntry file = {
    .checksum = weir_source_kind_get_checksum (listing, large != NULL ? "sha256" : "sha1",
                                               large != NULL ? large : item, "oid"),
    .size = MAX (weir_json_get_size (item, "size"), weir_json_get_size (large, "size")),
    .time = weir_source_kind_parse_time (weir_json_get_string (item, "mtime")),
    .tag = is_bucket (place)
               ? weir_listing_keep (listing, g_strdup (weir_json_get_string (item, "xetHash")))
               : NULL,
  };

  if (path == NULL || !(is_file || g_strcmp0 (type, "directory") == 0))
    weir_source_kind_fail_shape (listing);
  if (path == NULL || !is_file || !g_str_has_prefix (path, prefix))
    return;

  if (large == NULL && file.checksum != NULL)
    file.checksum = weir_listing_print (listing, "git-sha1:%s", file.checksum);
  file.url = make_file_url (listing, place, path);
  file.name = weir_listing_print (listing, "%s", path + strlen (prefix));
  weir_key_page_add (page, file, file.size == 0 && json_object_has_member (item, "size"));
}

/* A mirror passes on the Hub's own link to the next page, so only the query of that link is
 * used. */
static const char *
find_next_page (WeirListing *listing)
{
  g_autoptr (GPtrArray) links = weir_listing_list_links (listing, "next");
  const char *query = links->len > 0 ? strchr (links->pdata[0], '?') : NULL;

  if (links->len > 0 && query == NULL)
    weir_listing_fail (listing, _ ("the listing is cut short, and does not say where it goes on"));
  return query != NULL ? weir_listing_print (listing, "%.*s%s", (int) strcspn (listing->url, "?"),
                                             listing->url, query)
                       : NULL;
}

static void
read_tree (WeirKeyPage *page, const Place *place, JsonObject *object)
{
  WeirListing *listing = page->listing;
  g_autoptr (GPtrArray) items =
      listing->body != NULL ? weir_source_kind_list_entries (listing, object, WEIR_SOURCE_ARRAY)
                            : g_ptr_array_new ();
  const char *next_url = find_next_page (listing);
  gboolean found_nothing = items->len == 0 && next_url == NULL && listing->error == NULL &&
                           !(listing->request->flags & WEIR_LISTING_CONTINUES);

  for (guint i = 0; i < items->len && weir_listing_goes_on (listing); i++)
    read_entry (page, place, items->pdata[i]);
  weir_key_page_end (page, next_url, make_request (listing, place, "tree", "").note);

  if (found_nothing && place->folder[0] != '\0')
    weir_source_kind_try_as_file (listing, make_file_url (listing, place, place->folder));
  else if (found_nothing)
    weir_source_kind_require_files (listing);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_auto (WeirKeyPage) page = { 0 };
  g_auto (GStrv) parts = NULL;
  const char *commit = weir_json_get_string (object, "sha");
  WeirNextRequest request;
  Place place;

  weir_key_page_init (&page, listing);
  parts = weir_listing_match ("(?s)^([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?(.*)", page.note);
  place =
      (Place){ .type = parts[2], .repository = parts[3], .revision = parts[4], .folder = parts[5] };
  if (commit == NULL)
    commit = listing->reply->commit;
  if (commit != NULL)
    place.revision = weir_listing_escape (listing, commit, TRUE);
  listing->title = g_strdup (place.repository);

  if (g_str_equal (parts[1], "tree"))
    {
      read_tree (&page, &place, object);
      return;
    }
  request = make_tree_request (listing, &place);
  request.flags = place.folder[0] != '\0' && commit != NULL ? WEIR_LISTING_OPTIONAL : 0;
  weir_listing_add_request (listing, request);
}

static GStrv
sign (const WeirRequest *hop)
{
  const char *token = g_getenv ("HF_TOKEN");
  g_autofree char *hub = token != NULL ? weir_url_dup_endpoint ("HF_ENDPOINT", HUB) : NULL;
  g_autofree char *header = g_strconcat ("Authorization: Bearer ", token, NULL);

  if (token == NULL || token[0] == '\0' || !weir_url_is_same_origin (hop->url, hub) ||
      !weir_header_check (header, NULL))
    return NULL;
  return g_strdupv ((char *[]){ header, NULL });
}

const WeirSourceKind weir_source_hugging_face = { .sign = sign,
                                                  .name = "hugging-face",
                                                  .is_evident = TRUE,
                                                  .begin = begin,
                                                  .read_json = read_json,
                                                  .dup_file_url = dup_file_url };
