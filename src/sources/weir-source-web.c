/* This kind lists a web server's index and the tree below it, or the files that any other web page
 * links to. It decides which request comes next, and leaves the links to weir-index-listing.c. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-index-data.h"
#include "weir-index-listing.h"
#include "weir-source-kind.h"
#include "weir-source.h"
#include "weir-url.h"

#define INHERITED (WEIR_WEB_MARKED | WEIR_WEB_SHOWN | WEIR_WEB_SLASHES)
#define OTHER_FORMS (WEIR_WEB_MAY_ADD_SLASH | WEIR_WEB_ADDED_SLASH | WEIR_WEB_MAY_BE_DAV)

/* The folder is named after the web page, without an ending such as ".html". */
void
weir_source_web_begin (WeirListing *listing, const char *address)
{
  g_autoptr (WeirUrl) url = weir_url_parse (address, NULL);
  g_autoptr (WeirIndexPlace) place = weir_index_place_new (address, NULL);
  g_auto (GStrv) named = weir_listing_match ("(?s)^(.*?)(?:\\.(?:s?html?|php|aspx?|jsp))?$",
                                             place->inner[0] != '\0' ? place->inner : place->page);
  WeirWebNote note = { .flags = listing->request->kind[0] != '\0' ? WEIR_WEB_SETTLED : 0 };
  WeirNextRequest next = { .url = address, .kind = "web" };

  if (weir_file_name_is_data_file (weir_file_name_get_base (place->page)))
    note.flags |= WEIR_WEB_FILE;
  else if (strchr (address, '?') == NULL)
    note.flags |= WEIR_WEB_MAY_BE_DAV;
  if (weir_index_listing_may_lack_slash (address))
    note.flags |= WEIR_WEB_MAY_ADD_SLASH;
  if (note.flags & (WEIR_WEB_MAY_ADD_SLASH | WEIR_WEB_MAY_BE_DAV))
    next.flags = WEIR_LISTING_OPTIONAL;
  next.note = weir_web_note_print (listing, note);
  next.top = weir_listing_get_last_part (listing, named[1], url != NULL ? url->host : "");
  weir_listing_add_request (listing, next);
}

static WeirIndexPlace *
find_place (WeirListing *listing, const char *url, WeirWebNote note)
{
  g_autofree char *own_name = g_path_get_basename (listing->request->folder);
  WeirIndexPlace *place = weir_index_place_new (note.first_page != NULL ? note.first_page : url,
                                                note.entry != NULL ? note.entry : own_name);

  place->any_case =
      listing->body != NULL && strstr (listing->body->str, "[To Parent Directory]") != NULL;
  return place;
}

gboolean
weir_source_web_is_marked_index (WeirListing *listing, const WeirPageLinks *page, const char *url)
{
  g_autoptr (WeirIndexPlace) place = weir_index_place_new (url, NULL);
  g_autoptr (WeirIndex) index = weir_index_new (listing, page, place, url);

  return index->is_marked;
}

/* An address is asked as it is, then with the slash that it may lack, then as WebDAV, and then as
 * it is again. Only the last request can fail, so a failure names the address that was given.
 * Returns whether there is such a further request. */
static gboolean
try_other_form (WeirListing *listing, WeirWebNote note)
{
  guint status = listing->reply->failure != NULL ? listing->reply->status : 0;
  WeirWebFlags had = note.flags;
  gboolean adds = (had & WEIR_WEB_MAY_ADD_SLASH) && status != 403;
  const char *url = weir_listing_print (
      listing, "%.*s%s", (int) strlen (listing->url) - ((had & WEIR_WEB_ADDED_SLASH) != 0),
      listing->url, adds ? "/" : "");

  if (!(had & OTHER_FORMS))
    return FALSE;

  note.flags &= ~OTHER_FORMS;
  note.flags |= adds ? WEIR_WEB_ADDED_SLASH | (had & WEIR_WEB_MAY_BE_DAV) : 0;
  if (!adds && (had & WEIR_WEB_MAY_BE_DAV))
    weir_source_webdav_try (listing, url, weir_web_note_print (listing, note));
  else
    weir_listing_add_request (listing,
                              (WeirNextRequest){ .url = url,
                                                 .note = weir_web_note_print (listing, note),
                                                 .flags = adds ? WEIR_LISTING_OPTIONAL : 0 });
  return TRUE;
}

static void
read_bucket (WeirListing *listing, const char *url)
{
  g_auto (GStrv) parts =
      weir_listing_match ("^([^?#]*?)/?(?:\\?(?:(?:.*&)?prefix=([^&#]*))?.*)?$", url);

  if (parts != NULL)
    weir_source_s3_begin_bucket (
        listing, parts[1], weir_listing_unescape (listing, parts[2]),
        weir_listing_get_last_part (listing, listing->request->folder, "bucket"));
}

/* A mirror may have the same folder under another path. */
static gboolean
has_stayed (WeirListing *listing, const char *url, WeirWebNote note)
{
  WeirWebNote as_folder = { .entry = note.entry };
  g_autoptr (WeirIndexPlace) asked = find_place (listing, listing->url, as_folder);
  g_autoptr (WeirIndexPlace) reached = find_place (listing, url, as_folder);

  return weir_url_is_same_origin (url, listing->url)
             ? g_str_equal (asked->folder, reached->folder)
             : g_str_has_suffix (reached->folder, asked->folder);
}

static gboolean
is_data (const WeirListing *listing)
{
  return listing->body != NULL && weir_index_data_is_possible (listing);
}

static gboolean
looks_like_folder (WeirListing *listing, const char *url, WeirWebNote note)
{
  g_autoptr (WeirIndexPlace) place = find_place (listing, url, note);
  g_autoptr (WeirPageLinks) page = NULL;
  g_autoptr (WeirIndex) index = NULL;

  if (g_str_has_suffix (url, "/") && strchr (url, '?') == NULL)
    return TRUE;
  if (listing->body == NULL || is_data (listing))
    return FALSE;

  page = weir_page_links_read (listing, url);
  index = page != NULL ? weir_index_new (listing, page, place, url) : NULL;
  /* A page behind a query is never the file itself, so it must be listed, or else fail. */
  return index != NULL && (place->key != NULL || index->is_marked || index->n_children > 0 ||
                           index->has_parent_link || index->n_shown_siblings > 0);
}

/* Reads the reply to a request that only asks whether an entry is a folder. */
static void
read_answer (WeirListing *listing, const char *url, WeirWebNote note)
{
  if (!looks_like_folder (listing, url, note))
    weir_listing_add_file (listing, (WeirEntry){ .url = listing->url,
                                                 .name = note.entry,
                                                 .size = MAX (listing->reply->length, 0),
                                                 .size_is_rough = TRUE });
  else if (!has_stayed (listing, url, note))
    weir_source_kind_fail_elsewhere (listing, url);
  else
    weir_index_listing_add_folder (listing,
                                   weir_url_is_same_origin (url, listing->url) ? url : listing->url,
                                   note.entry, note.flags & INHERITED);
}

static void
read_page (WeirListing *listing, const char *url, WeirWebNote note)
{
  g_autoptr (WeirIndexPlace) place = find_place (listing, url, note);
  g_autoptr (WeirPageLinks) page = weir_page_links_read (listing, url);
  g_autoptr (WeirIndex) index = page != NULL ? weir_index_new (listing, page, place, url) : NULL;

  if (index == NULL || listing->is_abandoned)
    return;
  if (listing->request->depth == 1 && note.first_page == NULL)
    listing->title = g_strdup (page->title);

  /* Without the slash, the relative links of an index lead into the folder above. */
  if (url == listing->url && (note.flags & WEIR_WEB_MAY_ADD_SLASH) && index->n_children == 0 &&
      (listing->request->depth > 1 || index->is_marked || index->has_parent_link))
    try_other_form (listing, note);
  else
    weir_index_listing_read (index, listing, note);
}

static void
read_web_reply (WeirListing *listing, WeirWebNote note)
{
  const char *url = weir_listing_get_final_url (listing);
  gboolean is_top = listing->request->depth == 1 && note.entry == NULL && note.first_page == NULL;
  gboolean has_added_slash = (note.flags & WEIR_WEB_ADDED_SLASH) != 0;

  if (is_top && url != listing->url && !(note.flags & WEIR_WEB_SETTLED) &&
      weir_source_kind_begin_known (listing, url))
    return;
  if (is_top && weir_source_s3_begin_private (listing, url))
    return;
  if ((listing->reply->failure != NULL || (has_added_slash && listing->body == NULL)) &&
      try_other_form (listing, note))
    return;

  if (note.entry != NULL)
    read_answer (listing, url, note);
  else if (is_top && listing->body != NULL &&
           g_strstr_len (listing->body->str, 256, "<ListBucketResult") != NULL)
    read_bucket (listing, url);
  else if (!is_top && !has_stayed (listing, url, note))
    weir_source_kind_fail_elsewhere (listing, url);
  else if (listing->body != NULL && !is_data (listing))
    read_page (listing, url, note);
  else if (is_data (listing) &&
           ((is_top && weir_source_thredds_begin_catalog (listing, url)) ||
            (!(is_top && (note.flags & WEIR_WEB_FILE) && !g_str_has_suffix (url, "/")) &&
             weir_index_data_read (
                 listing, url,
                 weir_web_note_print (listing, (WeirWebNote){ .flags = WEIR_WEB_MARKED })))))
    return;
  else if (is_top && !g_str_has_suffix (url, "/"))
    weir_listing_add_lone_file (listing, listing->url);
  else
    weir_listing_fail (
        listing, _ ("the reply is not a folder’s index, so the folder’s files are not known"));
}

static void
read_reply (WeirListing *listing)
{
  WeirWebNote note = weir_web_note_parse (listing, listing->request->note);

  read_web_reply (listing, note);
  if ((note.flags & WEIR_WEB_MAY_BE_DAV) && listing->error != NULL && !listing->is_abandoned &&
      listing->files->len + listing->requests->len == 0)
    {
      g_clear_error (&listing->error);
      note.flags &= ~OTHER_FORMS;
      weir_source_webdav_try (listing, listing->url, weir_web_note_print (listing, note));
    }
}

/* A reply that is no web page is probably a large file, unless it may be an index as data. */
static gboolean
wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  const char *type = reply->content_type;
  gboolean asks_kind = weir_web_note_has_entry (request->note);
  gboolean is_redirected_to_folder =
      reply->final_url != NULL && g_str_has_suffix (reply->final_url, "/");
  gboolean may_be_file =
      (weir_web_note_parse_flags (request->note) & WEIR_WEB_FILE) && !is_redirected_to_folder;

  if (type == NULL)
    return request->depth > 1 && !asks_kind;
  return strcasestr (type, "html") != NULL ||
         (!asks_kind && strcasestr (type, "/xml") != NULL &&
          reply->length < WEIR_MAX_LISTING_SIZE / 16) ||
         (!asks_kind && !may_be_file && strcasestr (type, "/json") != NULL &&
          reply->length < WEIR_MAX_LISTING_SIZE);
}

static gboolean
is_probe (const WeirListingRequest *request)
{
  return weir_web_note_has_entry (request->note);
}

const WeirSourceKind weir_source_web = { .name = "web",
                                         .read = read_reply,
                                         .wants_body = wants_body,
                                         .is_probe = is_probe,
                                         .may_loop = TRUE };
