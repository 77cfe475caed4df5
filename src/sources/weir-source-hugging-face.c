/* This kind lists models, datasets and spaces on the Hugging Face Hub. The revision is looked up
 * first, so that every file comes from one commit. The note of a request is its step and the parts
 * of a Place, joined by tabs. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-header.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define HUB "https://huggingface.co"
#define OWN_SCHEME                                                                                 \
  "^hf://(?:(datasets|spaces|models)/)?([^/@]+(?:/[^/@]+)?)(?:@(refs/(?:convert|pr)/[^/]+|[^/]+))?/?(.*)$"
#define PATH                                                                                       \
  "^/(?:(datasets|spaces)/)?([^/?#]+(?:/(?!tree/)[^/?#]+)?)(?:/tree/([^/?#]+)/?([^?#]*))?/?(?:[?#].*)?$"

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

static const char *
make_file_url (WeirListing *listing, const Place *place, const char *path)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);
  gboolean is_model = g_str_equal (place->type, "models");

  return weir_listing_print (listing, "%s/%s%s%s/resolve/%s/%s", hub, is_model ? "" : place->type,
                             is_model ? "" : "/", place->repository, place->revision,
                             weir_listing_escape (listing, path, FALSE));
}

static char *
dup_file_url (const char *address)
{
  g_auto (GStrv) parts = weir_listing_match (OWN_SCHEME, address);
  g_auto (WeirListing) listing = { 0 };
  Place place;

  if (parts == NULL)
    return NULL;

  weir_listing_init (&listing, NULL, address, NULL);
  place = make_place (&listing, parts, FALSE);
  return g_strdup (make_file_url (&listing, &place, parts[4]));
}

static WeirNextRequest
make_request (WeirListing *listing, const Place *place, const char *step, const char *rest)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);

  return (WeirNextRequest){
    .url = weir_listing_print (listing, "%s/api/%s/%s/%s/%s%s", hub, place->type, place->repository,
                               step, place->revision, rest),
    .note = weir_listing_print (listing, "%s\t%s\t%s\t%s\t%s", step, place->type, place->repository,
                                place->revision, place->folder)
  };
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autofree char *hub = weir_url_dup_endpoint ("HF_ENDPOINT", HUB);
  g_auto (GStrv) own = weir_listing_match (OWN_SCHEME, address);
  g_auto (GStrv) usual = weir_listing_match ("^https?://(?:huggingface|hf)\\.co(/.*)", address);
  const char *path = usual != NULL                     ? usual[1]
                     : g_str_has_prefix (address, hub) ? address + strlen (hub)
                                                       : "";
  g_auto (GStrv) link = weir_listing_match (PATH, path);
  WeirNextRequest request;
  Place place;

  if (own == NULL && link == NULL)
    return FALSE;

  place = make_place (listing, own != NULL ? own : link, own == NULL);
  request = make_request (listing, &place, "revision", "?expand=sha");
  request.flags = WEIR_LISTING_OPTIONAL;
  request.kind = "hugging-face";
  request.top = weir_listing_get_last_part (
      listing, place.folder, weir_listing_get_last_part (listing, place.repository, place.type));
  weir_listing_add_request (listing, request);
  return TRUE;
}

static void
read_file (WeirListing *listing, const Place *place, JsonObject *item)
{
  JsonObject *large = weir_json_get_object (item, "lfs");
  const char *path = weir_json_get_string (item, "path");
  const char *prefix =
      weir_listing_print (listing, "%s%s", place->folder, place->folder[0] != '\0' ? "/" : "");
  const char *hash = weir_source_kind_get_checksum (listing, large != NULL ? "sha256" : "sha1",
                                                    large != NULL ? large : item, "oid");

  if (path == NULL || g_strcmp0 (weir_json_get_string (item, "type"), "file") != 0 ||
      !g_str_has_prefix (path, prefix))
    return;

  if (large == NULL && hash != NULL)
    hash = weir_listing_print (listing, "git-sha1:%s", hash);
  weir_listing_add_file (listing, (WeirEntry){ .url = make_file_url (listing, place, path),
                                               .name = path + strlen (prefix),
                                               .checksum = hash,
                                               .size = MAX (weir_json_get_size (item, "size"),
                                                            weir_json_get_size (large, "size")) });
}

static void
read_tree (WeirListing *listing, const Place *place, JsonObject *object)
{
  g_autoptr (GPtrArray) items = weir_json_list_objects (object, WEIR_SOURCE_ARRAY);
  g_autoptr (GPtrArray) next = weir_listing_list_links (listing, "next");

  if (!json_object_has_member (object, WEIR_SOURCE_ARRAY))
    weir_listing_fail (listing, _ ("the reply is not a list of files"));
  for (guint i = 0; i < items->len && weir_listing_goes_on (listing); i++)
    read_file (listing, place, items->pdata[i]);
  if (next->len > 0)
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = next->pdata[0],
                                    .note = make_request (listing, place, "tree", "").note,
                                    .flags = WEIR_LISTING_CONTINUES });
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_auto (GStrv) parts = weir_listing_match (
      "(?s)^([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?([^\t]*)\t?(.*)", listing->request->note);
  Place place = {
    .type = parts[2], .repository = parts[3], .revision = parts[4], .folder = parts[5]
  };
  const char *commit = weir_json_get_string (object, "sha");
  WeirNextRequest request;

  if (commit == NULL)
    commit = listing->reply->commit;
  if (commit != NULL)
    place.revision = weir_listing_escape (listing, commit, TRUE);
  listing->title = g_strdup (place.repository);

  if (g_str_equal (parts[1], "tree") && object != NULL)
    read_tree (listing, &place, object);
  else if (g_str_equal (parts[1], "tree"))
    weir_listing_add_lone_file (listing, make_file_url (listing, &place, place.folder));
  else
    {
      request = make_request (
          listing, &place, "tree",
          weir_listing_print (listing, "%s%s?recursive=true", place.folder[0] != '\0' ? "/" : "",
                              weir_listing_escape (listing, place.folder, FALSE)));
      request.flags = place.folder[0] != '\0' && commit != NULL ? WEIR_LISTING_OPTIONAL : 0;
      weir_listing_add_request (listing, request);
    }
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
