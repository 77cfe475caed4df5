/* This kind lists an item or a collection on Figshare, or on an institution's portal.
 *
 * The item or collection is asked for first, because it has the total. Its files or items then come
 * in pages. The note of a request is empty, or a JSON object with any of the members below. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-list-reader.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define PORTAL "portal"   /* This address, on another domain, may or may not be Figshare's. */
#define ONLY_FILE "file"  /* The address names the one file with this number. */
#define VERSION "version" /* The address names this version of a collection. */
#define FOLDERS "folders" /* This object maps the number of a file to its folder. */
#define PAGE "page"       /* The request asks for the page with this number. */
#define TOTAL "total"     /* An item has this many bytes, or a collection this many items. */
#define FOUND "found"     /* The pages before have come this far towards the total. */
#define SEEN "seen"       /* The pages before had these numbers, with spaces between them. */

#define PAGE_SIZE 1000
/* Figshare's documentation says that an item itself shows at most this many of its files. */
#define MAX_SHOWN_FILES 10

/* The groups of both patterns are the scheme, "articles" or "collections", the number and the
 * version. A title may be all digits, so a last number is a version only in the longest form of the
 * path, or if it is too short to be an item's. */
#define END "/?(?:[?#].*)?$"
#define OWN_ADDRESS                                                                                \
  "^(https?)://(?:[^/@]+\\.)?figshare\\.com/(?:v2/)?(articles|collections)/"                       \
  "(?|(\\d+)/versions/(\\d+)|[^/?#]+/[^/?#]+/(\\d+)/(\\d+)"                                        \
  "|(?:[^/?#]+/){0,2}?(\\d+)(?:/(\\d{1,2}))?)" END
#define ITEM_TYPES                                                                                 \
  "book|chapter|composition|conference_contribution|data_management_plan|dataset"                  \
  "|educational_resource|event|figure|fileset|funding|journal_contribution|media|model|monograph"  \
  "|online_resource|peer_review|performance|physical_object|poster|preprint|presentation"          \
  "|registration|report|service|software|standard|thesis|workflow"
#define PORTAL_ADDRESS                                                                             \
  "^(https?)://[^/?#]+/(?|(articles)/(?:" ITEM_TYPES                                               \
  ")|(collections))/[\\w-]+/(\\d+)(?:/(\\d+))?" END

static const char *
write_note (WeirListing *listing, JsonObject *note)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), note);

  return weir_listing_keep (listing, json_to_string (node, FALSE));
}

static JsonObject *
read_note (const char *text)
{
  g_autoptr (JsonNode) node =
      text[0] != '\0' ? weir_json_parse (text, WEIR_JSON_REPLY_LIMITS, NULL, NULL) : NULL;

  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_node_dup_object (node)
                                                       : json_object_new ();
}

/* The user's credentials are meant for the portal, so the portal becomes the source's origin. */
static void
ask_on_behalf_of_portal (WeirListing *listing, WeirNextRequest next, const char *address)
{
  const WeirListingRequest *own = listing->request;
  WeirListingRequest request = *own;
  g_autoptr (WeirUrl) url = weir_url_parse (address, NULL);
  g_autofree char *origin = url != NULL ? weir_url_dup_origin (url) : NULL;

  if (request.origin[0] == '\0' && origin != NULL)
    request.origin = origin;
  listing->request = &request;
  weir_listing_add_request (listing, next);
  listing->request = own;
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_auto (GStrv) own = weir_listing_match (OWN_ADDRESS, address);
  g_auto (GStrv) portal = own == NULL ? weir_listing_match (PORTAL_ADDRESS, address) : NULL;
  g_auto (GStrv) file = NULL;
  g_autoptr (JsonObject) note = NULL;
  GStrv parts = own != NULL ? own : portal;
  WeirNextRequest next = { .kind = "figshare" };
  gboolean is_item;

  if (parts == NULL)
    return FALSE;

  is_item = g_ascii_strcasecmp (parts[2], "articles") == 0;
  file = weir_listing_match ("[?&]file=(\\d+)", address);
  note = json_object_new ();
  if (portal != NULL)
    json_object_set_string_member (note, PORTAL, address);
  if (is_item && file != NULL)
    json_object_set_string_member (note, ONLY_FILE, file[1]);
  if (!is_item)
    json_object_set_string_member (note, VERSION, parts[4]);

  next.url = weir_listing_print (
      listing, "%s://api.figshare.com/v2/%s/%s%s%s", parts[1], is_item ? "articles" : "collections",
      parts[3], is_item && parts[4][0] != '\0' ? "/versions/" : "", is_item ? parts[4] : "");
  next.note = write_note (listing, note);
  next.flags = portal != NULL ? WEIR_LISTING_OPTIONAL : 0;
  next.top = parts[3];
  if (portal != NULL)
    ask_on_behalf_of_portal (listing, next, address);
  else
    weir_listing_add_request (listing, next);
  return TRUE;
}

static gboolean
is_collection (const WeirListing *listing)
{
  return strstr (listing->url, "/v2/collections/") != NULL;
}

/* ---- Files and items ---- */

static void
read_file (WeirListing *listing, JsonObject *file, const char *id, JsonObject *note)
{
  const char *only = weir_json_get_string (note, ONLY_FILE);
  const char *url = weir_json_get_string (file, "download_url");
  const char *folder = weir_json_get_string (weir_json_get_object (note, FOLDERS), id);
  WeirEntry entry = { .url = url, .size = weir_source_kind_get_number (file, "size") };

  if (only != NULL && !g_str_equal (only, id))
    return;
  if (weir_source_kind_is_true (file, "is_link_only"))
    {
      g_free (listing->remark);
      listing->remark =
          g_strdup_printf (_ ("a link to %s is no file, and was left out"), url != NULL ? url : id);
      return;
    }
  if (url == NULL)
    {
      weir_source_kind_fail_shape (listing);
      return;
    }

  /* Figshare's web page adds the number of the file that it shows to its own address. */
  if (only != NULL && listing->remark == NULL)
    listing->remark = g_strdup (_ ("the address names one file; leave out “?file=” for them all"));
  entry.name = weir_listing_keep (
      listing, weir_list_reader_join_name (folder, weir_json_get_string (file, "name")));
  entry.checksum = weir_source_kind_get_checksum (listing, "md5", file, "computed_md5");
  weir_listing_add_file (listing, entry);
}

static void
ask_for_item (WeirListing *listing, const char *id)
{
  int length = (int) (strstr (listing->url, "/v2/") - listing->url);

  weir_listing_add_request (
      listing, (WeirNextRequest){ .url = weir_listing_print (listing, "%.*s/v2/articles/%s", length,
                                                             listing->url, id),
                                  .subfolder = id });
}

static gint64
add_sizes (gint64 size, gint64 other)
{
  return size + MIN (other, G_MAXINT64 - size);
}

/* Reads the entries that no page before had, and adds them to @note. Returns how many there are. */
static guint
read_entries (WeirListing *listing, GPtrArray *entries, JsonObject *note)
{
  const char *earlier = weir_json_get_string (note, SEEN);
  g_autoptr (GString) all = g_string_new (earlier);
  g_auto (GStrv) ids = g_strsplit (all->str, " ", -1);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  gint64 found = weir_json_get_size (note, FOUND);
  guint n_new = 0;

  for (GStrv id = ids; *id != NULL; id++)
    g_hash_table_add (seen, *id);
  for (guint i = 0; i < entries->len && weir_listing_goes_on (listing); i++)
    {
      JsonObject *entry = entries->pdata[i];
      const char *id = weir_listing_print (listing, "%" G_GINT64_FORMAT,
                                           weir_source_kind_get_number (entry, "id"));

      if (!json_object_has_member (entry, "id"))
        weir_source_kind_fail_shape (listing);
      else if (!g_hash_table_add (seen, (gpointer) id))
        weir_source_kind_fail_overlap (listing);
      else
        {
          n_new++;
          g_string_append_printf (all, " %s ", id);
          found = add_sizes (
              found, is_collection (listing) ? 1 : weir_source_kind_get_number (entry, "size"));
          if (is_collection (listing))
            ask_for_item (listing, id);
          else
            read_file (listing, entry, id, note);
        }
    }
  json_object_set_string_member (note, SEEN, all->str);
  json_object_set_int_member (note, FOUND, found);
  return n_new;
}

/* Checks the listing of an item or a collection after its last entry. */
static void
conclude (WeirListing *listing, JsonObject *note)
{
  const char *seen = weir_json_get_string (note, SEEN);
  const char *only = weir_json_get_string (note, ONLY_FILE);
  gint64 found = weir_json_get_size (note, FOUND);
  gint64 total = weir_json_get_size (note, TOTAL);

  /* An item that is only a link must not fail the collection that it belongs to. */
  if (seen[0] == '\0' || (found == 0 && listing->request->depth == 1))
    weir_source_kind_require_files (listing);

  if (only != NULL && strstr (seen, weir_listing_print (listing, " %s ", only)) == NULL)
    weir_listing_fail (listing, _ ("the item has no file named “%s”"), only);
  else if (is_collection (listing))
    weir_source_kind_check_total (listing, found, total);
  else if (only == NULL && found < total)
    weir_listing_fail (
        listing, _ ("the listed files have only %s of the item’s %s"),
        weir_listing_keep (listing, g_format_size_full (found, G_FORMAT_SIZE_LONG_FORMAT)),
        weir_listing_keep (listing, g_format_size_full (total, G_FORMAT_SIZE_LONG_FORMAT)));
}

/* ---- Pages ---- */

static void
ask_for_page (WeirListing *listing, const char *url, JsonObject *note)
{
  gint64 page = weir_json_get_size (note, PAGE) + 1;

  json_object_set_int_member (note, PAGE, page);
  weir_listing_add_request (
      listing, (WeirNextRequest){ .url = weir_listing_print (
                                      listing, "%.*s?page=%" G_GINT64_FORMAT "&page_size=%d",
                                      (int) strcspn (url, "?"), url, page, PAGE_SIZE),
                                  .note = write_note (listing, note),
                                  .flags = page > 1 ? WEIR_LISTING_CONTINUES : 0 });
}

/* A short page is the last only if the total agrees, since a server may cap the size of a page. */
static void
read_page (WeirListing *listing, JsonObject *object, JsonObject *note)
{
  g_autoptr (GPtrArray) entries =
      weir_source_kind_list_entries (listing, object, WEIR_SOURCE_ARRAY);
  guint n_new = read_entries (listing, entries, note);
  gint64 total = weir_json_get_size (note, TOTAL);

  if (n_new > 0 &&
      (entries->len >= PAGE_SIZE || total == 0 || weir_json_get_size (note, FOUND) < total))
    ask_for_page (listing, listing->url, note);
  else
    conclude (listing, note);
}

/* ---- The item or collection itself ---- */

static gboolean
shows_all_files (GPtrArray *files, gint64 total)
{
  gint64 size = 0;

  for (guint i = 0; i < files->len; i++)
    size = add_sizes (size, weir_source_kind_get_number (files->pdata[i], "size"));
  return files->len > 0 && files->len != MAX_SHOWN_FILES && size >= total;
}

static void
read_item (WeirListing *listing, JsonObject *item, JsonObject *note)
{
  g_autoptr (GPtrArray) files = json_object_has_member (item, "files")
                                    ? weir_source_kind_list_entries (listing, item, "files")
                                    : g_ptr_array_new ();
  JsonObject *folders = weir_json_get_object (item, "folder_structure");
  gint64 total = weir_source_kind_get_number (item, "size");

  json_object_set_int_member (note, TOTAL, total);
  if (folders != NULL)
    json_object_set_object_member (note, FOLDERS, json_object_ref (folders));

  if (shows_all_files (files, total))
    {
      read_entries (listing, files, note);
      conclude (listing, note);
    }
  else if (listing->request->depth > 1 && weir_source_kind_is_true (item, "is_metadata_record"))
    listing->remark = g_strdup (_ ("this item has no files"));
  else
    ask_for_page (listing, weir_listing_print (listing, "%s/files", listing->url), note);
}

static void
read_collection (WeirListing *listing, JsonObject *collection, JsonObject *note)
{
  gint64 wanted = weir_source_kind_get_number (note, VERSION);

  json_object_set_int_member (note, TOTAL,
                              weir_source_kind_get_number (collection, "articles_count"));
  if (wanted > 0 && wanted < weir_source_kind_get_number (collection, "version"))
    weir_listing_fail (listing, _ ("Figshare lists only the newest version of a collection; leave "
                                   "the version out of the address"));
  else
    ask_for_page (listing, weir_listing_print (listing, "%s/articles", listing->url), note);
}

static gboolean
is_on_host_of (JsonObject *object, const char *address)
{
  const char *own = weir_json_get_string (object, "url_public_html");
  const char *page = own != NULL ? own : weir_json_get_string (object, "figshare_url");
  g_autofree char *given = weir_url_dup_host (address);
  g_autofree char *known = page != NULL ? weir_url_dup_host (page) : NULL;

  return known != NULL && g_strcmp0 (given, known) == 0;
}

/* The path of a web page has the letters and digits that the title begins with. */
static gboolean
has_title_in (JsonObject *object, const char *address)
{
  const char *title = weir_json_get_string (object, "title");
  g_auto (GStrv) given = weir_listing_match ("/([\\w-]+)/\\d+(?:/\\d{1,2})?" END, address);
  const char *slug = given != NULL ? given[1] : "";
  guint n_same = 0;

  for (; title != NULL && *title != '\0' && *slug != '\0'; title++)
    {
      slug += strspn (slug, "_-");
      if (!g_ascii_isalnum (*title) || *slug == '\0')
        continue;
      if (*title != *slug++)
        return FALSE;
      n_same++;
    }
  return n_same > 0 && slug[strspn (slug, "_-")] == '\0';
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (JsonObject) note = read_note (listing->request->note);
  const char *portal = weir_json_get_string (note, PORTAL);
  const char *title = weir_json_get_string (object, "title");

  if (json_object_has_member (note, PAGE))
    read_page (listing, object, note);
  else if (listing->body != NULL && title == NULL)
    weir_source_kind_fail_shape (listing);
  /* Any site may have a path like a portal's, with a number that Figshare has given to something
   * else. A portal may have two host names, and a title may change, so either of them may match. */
  else if (portal != NULL && !is_on_host_of (object, portal) && !has_title_in (object, portal))
    weir_source_web_begin (listing, portal);
  else
    {
      if (listing->request->depth == 1)
        listing->title = g_strdup (title);
      if (is_collection (listing))
        read_collection (listing, object, note);
      else
        read_item (listing, object, note);
    }
}

const WeirSourceKind weir_source_figshare = {
  .name = "figshare", .is_evident = TRUE, .begin = begin, .read_json = read_json
};
