/* This kind lists a project or a registration on the Open Science Framework. OSF's own storage is
 * the project's folder. Each other storage and each component is a subfolder.
 *
 * The note of a request is its step, the number of entries on the pages before, and the hashes of
 * the last of those entries. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"
#include "weir-url.h"

#define API "https://api.osf.io/v2/"

#define ITEM "i"
#define STORAGES "s"
#define FILES "f"
#define COMPONENTS "c"

/* OSF allows few requests for components, so it is asked to say which have none below them. Pages
 * that are not sorted repeat some entries and drop others. */
#define COUNTS "related_counts=children"
#define LONG_PAGES "page%5Bsize%5D=100"
#define REMEMBERED_LENGTH (500 * strlen (" 0123456789abcdef"))

/* Returns @url with the nullable @query, and with the key of the view-only link @keyed. */
static const char *
extend (WeirListing *listing, const char *url, const char *query, const char *keyed)
{
  g_auto (GStrv) key = weir_listing_match ("[?&](view_only=\\w+)", keyed);
  const char *parts[] = { query, key != NULL && strstr (url, key[1]) == NULL ? key[1] : NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i] != NULL)
      url = weir_listing_print (listing, "%s%c%s", url, strchr (url, '?') != NULL ? '&' : '?',
                                parts[i]);
  return url;
}

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  const char *id = weir_listing_keep (listing, g_ascii_strdown (parts[1], -1));
  const char *url = weir_listing_print (listing, API "guids/%s/", id);

  return (
      WeirNextRequest){ .url = extend (listing, url, COUNTS, address), .note = ITEM, .top = id };
}

static void
follow (WeirListing *listing, const char *url, const char *query, WeirNextRequest next)
{
  if (url == NULL)
    weir_source_kind_fail_shape (listing);
  else if (!g_str_has_prefix (url, API))
    weir_source_kind_fail_elsewhere (listing, url);
  else
    {
      next.url = extend (listing, url, query, listing->url);
      weir_listing_add_request (listing, next);
    }
}

static JsonObject *
get_relation (JsonObject *item, const char *name)
{
  JsonObject *relation = weir_json_get_object (weir_json_get_object (item, "relationships"), name);

  return weir_json_get_object (weir_json_get_object (relation, "links"), "related");
}

static gboolean
has (JsonObject *object, const char *name, const char *value)
{
  return g_strcmp0 (weir_json_get_string (object, name), value) == 0;
}

static void
read_project (WeirListing *listing, JsonObject *item, const char *subfolder)
{
  JsonObject *children = get_relation (item, "children");
  JsonObject *counts = weir_json_get_object (children, "meta");

  follow (listing, weir_json_get_string (get_relation (item, "files"), "href"), LONG_PAGES,
          (WeirNextRequest){ .note = STORAGES, .subfolder = subfolder });
  if (has (item, "type", "preprints") ||
      (counts != NULL && json_object_has_member (counts, "count") &&
       weir_json_get_size (counts, "count") == 0))
    return;
  follow (listing, weir_json_get_string (children, "href"), LONG_PAGES "&sort=title&" COUNTS,
          (WeirNextRequest){ .note = COMPONENTS, .subfolder = subfolder });
}

static void
read_entry (WeirListing *listing, JsonObject *item, char step)
{
  JsonObject *facts = weir_json_get_object (item, "attributes");
  JsonObject *hashes = weir_json_get_object (weir_json_get_object (facts, "extra"), "hashes");
  const char *name = weir_source_kind_get_name (
      listing, weir_json_get_string (facts, step == COMPONENTS[0] ? "title" : "name"));
  WeirEntry file = {
    .url = weir_json_get_string (weir_json_get_object (item, "links"), "download"),
    .name = name,
    .checksum = weir_source_kind_get_checksum (listing, "sha256", hashes, "sha256"),
    .size = weir_json_get_size (facts, "size"),
    .time = weir_source_kind_parse_time (weir_json_get_string (facts, "date_modified")),
  };

  if (name != NULL && step == COMPONENTS[0])
    read_project (listing, item, name);
  else if (name != NULL && has (facts, "kind", "folder"))
    follow (listing, weir_json_get_string (get_relation (item, "files"), "href"),
            LONG_PAGES "&sort=name",
            (WeirNextRequest){ .note = FILES,
                               .subfolder = step == STORAGES[0] && g_str_equal (name, "osfstorage")
                                                ? NULL
                                                : name });
  else if (name != NULL && has (facts, "kind", "file") && file.url != NULL)
    {
      if (file.checksum == NULL)
        file.checksum = weir_source_kind_get_checksum (listing, "md5", hashes, "md5");
      file.url = extend (listing, file.url, NULL, listing->url);
      weir_listing_add_file (listing, file);
    }
  else
    weir_source_kind_fail_shape (listing);
}

static void
read_page (WeirListing *listing, JsonObject *object)
{
  g_auto (GStrv) note = weir_listing_match ("^(.?)(\\d{0,9})(.*)", listing->request->note);
  g_autoptr (GPtrArray) items = weir_source_kind_list_entries (listing, object, "data");
  g_autoptr (GString) seen = g_string_new (note[3]);
  JsonObject *links = weir_json_get_object (object, "links");
  JsonObject *counts = weir_json_get_object (links, "meta");
  const char *next = weir_json_get_string (links, "next");
  gint64 n_found = g_ascii_strtoll (note[2], NULL, 10) + items->len;

  for (guint i = 0; i < items->len && weir_listing_goes_on (listing); i++)
    {
      const char *id = weir_json_get_string (items->pdata[i], "id");
      g_autofree char *hash =
          g_strdup_printf (" %016" G_GINT64_MODIFIER "x", weir_url_hash (id != NULL ? id : ""));

      if (strstr (seen->str, hash) != NULL)
        weir_source_kind_fail_overlap (listing);
      g_string_prepend (seen, hash);
      g_string_truncate (seen, REMEMBERED_LENGTH);
      read_entry (listing, items->pdata[i], note[1][0]);
    }

  if (counts == NULL || !json_object_has_member (counts, "total"))
    weir_source_kind_fail_shape (listing);
  else if (next == NULL || items->len == 0)
    weir_source_kind_check_total (listing, n_found, weir_json_get_size (counts, "total"));
  else
    follow (listing, next, NULL,
            (WeirNextRequest){ .note = weir_listing_print (listing, "%s%" G_GINT64_FORMAT "%s",
                                                           note[1], n_found, seen->str),
                               .flags = WEIR_LISTING_CONTINUES });
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  JsonObject *item = weir_json_get_object (object, "data");

  if (!g_str_equal (listing->request->note, ITEM))
    read_page (listing, object);
  else if (has (item, "type", "files"))
    read_entry (listing, item, FILES[0]);
  else
    {
      listing->title =
          g_strdup (weir_json_get_string (weir_json_get_object (item, "attributes"), "title"));
      read_project (listing, item, NULL);
    }
}

const WeirSourceKind weir_source_osf = {
  .name = "osf",
  .is_evident = TRUE,
  .page_marks = { "osf.io/" },
  .pattern = "^https?://(?:www\\.)?osf\\.io/([a-z0-9]{5}(?:_v\\d+)?)"
             "(?:/overview|/files(?:/osfstorage)?)?/?(?:[?#].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
