/* This kind reads a DOI's landing page on a server of no known kind, and finds the files that the
 * web page points programs to.
 *
 * Link sets are read one after another, so that the last knows whether any file was found. The note
 * of a request for one has these lines: the landing page's URL, FOUND or nothing, and the URL of
 * each link set that is still to be read. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"
#include "weir-url.h"

#define FOUND "found"
#define MAX_LINK_SETS 16

/* This pattern finds an item in a link set that has the form of a Link header. */
#define ITEM_AS_TEXT "<([^<>]*+)>[^<]*?;\\s*+rel\\s*+=\\s*+(?:\"(?:[^\"<]* )?)?item[\\s\";,]"

static void
fail_unless_found (WeirListing *listing, const char *landing)
{
  if (listing->files->len + listing->requests->len == 0)
    weir_listing_fail (
        listing,
        _ ("the DOI leads to %s, which does not say what its files are; look for them there"),
        landing);
}

/* Asks for the first of @urls, which has one on each line. */
static void
ask_for_link_set (WeirListing *listing, const char *landing, gboolean has_found, const char *urls)
{
  int length = (int) strcspn (urls, "\n");

  weir_listing_add_request (
      listing,
      (WeirNextRequest){ .url = weir_listing_print (listing, "%.*s", length, urls),
                         .note = weir_listing_print (listing, "%s\n%s%s", landing,
                                                     has_found ? FOUND : "", urls + length),
                         .flags = urls[length] != '\0' ? WEIR_LISTING_OPTIONAL : 0,
                         .kind = "signposting" });
}

static void
add_item (WeirListing *listing, const char *link)
{
  g_autofree char *url =
      link != NULL ? weir_url_resolve (weir_listing_get_final_url (listing), link) : NULL;

  if (url != NULL)
    weir_listing_add_file (listing, (WeirEntry){ .url = url });
  else
    weir_source_kind_fail_shape (listing);
}

static void
read_json_form (WeirListing *listing)
{
  g_autoptr (JsonObject) root = weir_source_kind_parse_json (listing);
  g_autoptr (GPtrArray) sets = weir_source_kind_list_entries (listing, root, "linkset");

  for (guint i = 0; i < sets->len; i++)
    {
      g_autoptr (GPtrArray) items =
          json_object_has_member (sets->pdata[i], "item")
              ? weir_source_kind_list_entries (listing, sets->pdata[i], "item")
              : g_ptr_array_new ();

      for (guint j = 0; j < items->len && weir_listing_goes_on (listing); j++)
        add_item (listing, weir_json_get_string (items->pdata[j], "href"));
    }
}

static void
read_text_form (WeirListing *listing)
{
  g_autoptr (GRegex) regex = g_regex_new (ITEM_AS_TEXT, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autofree char *text = g_strconcat (listing->body->str, ",", NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GError) error = NULL;

  g_regex_match_full (regex, text, -1, 0, 0, &match, &error);
  while (error == NULL && g_match_info_matches (match) && weir_listing_goes_on (listing))
    {
      g_autofree char *link = g_match_info_fetch (match, 1);

      add_item (listing, link);
      g_match_info_next (match, &error);
    }
  if (error != NULL)
    weir_source_kind_fail_shape (listing);
}

static gboolean
has_text_form (const GString *body)
{
  return body != NULL && g_regex_match_simple ("^\\s*+<[^<>]*+>\\s*+;", body->str, G_REGEX_RAW, 0);
}

/* The landing page may name only some of the files, so a link set that cannot be read is a failure
 * even if files were found. */
static void
read_link_set (WeirListing *listing)
{
  g_auto (GStrv) note =
      weir_listing_match ("(?s)^([^\n]*)\n?([^\n]*)\n?(.*)", listing->request->note);
  gboolean has_found;

  if (has_text_form (listing->body))
    read_text_form (listing);
  else
    read_json_form (listing);

  has_found = listing->files->len > 0 || g_str_equal (note[2], FOUND);
  if (note[3][0] != '\0')
    ask_for_link_set (listing, note[1], has_found, note[3]);
  else if (!has_found)
    weir_listing_fail (listing, _ ("%s does not say what its files are; look for them there"),
                       note[1]);
}

static GPtrArray *
list_links (WeirListing *listing, const WeirPageLinks *page, const char *relation)
{
  GPtrArray *urls = weir_listing_list_links (listing, relation);

  for (guint i = 0; page != NULL && i < page->links->len && weir_listing_goes_on (listing); i++)
    if (g_strcmp0 (g_array_index (page->links, WeirPageLink, i).relation, relation) == 0)
      g_ptr_array_add (
          urls, (gpointer) weir_listing_keep (listing, weir_page_link_dup_url (&g_array_index (
                                                           page->links, WeirPageLink, i))));
  return urls;
}

gboolean
weir_source_signposting_read (WeirListing *listing, const WeirPageLinks *page)
{
  g_autoptr (GPtrArray) items = list_links (listing, page, "item");
  g_autoptr (GPtrArray) sets = list_links (listing, page, "linkset");
  g_autoptr (GPtrArray) distinct = g_ptr_array_new ();
  g_autofree char *urls = NULL;

  for (guint i = 0; i < items->len; i++)
    weir_listing_add_file (listing, (WeirEntry){ .url = items->pdata[i] });
  for (guint i = 0; i < sets->len; i++)
    if (g_ptr_array_find_with_equal_func (distinct, sets->pdata[i], g_str_equal, NULL))
      continue;
    else if (distinct->len < MAX_LINK_SETS)
      g_ptr_array_add (distinct, sets->pdata[i]);
    else
      weir_listing_fail (listing, _ ("the page has more than the limit of %d link sets"),
                         MAX_LINK_SETS);

  g_ptr_array_add (distinct, NULL);
  urls = g_strjoinv ("\n", (GStrv) distinct->pdata);
  if (sets->len > 0)
    ask_for_link_set (listing, weir_listing_get_final_url (listing), items->len > 0, urls);
  return items->len + sets->len > 0;
}

static gboolean
wants_web_page (const WeirListingRequest *request)
{
  return request->note[0] == '\0';
}

static gboolean
wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  return !wants_web_page (request) ||
         (reply->content_type != NULL && strcasestr (reply->content_type, "html") != NULL);
}

static void
read_reply (WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);
  g_autoptr (WeirPageLinks) page = NULL;

  if (!wants_web_page (listing->request))
    {
      read_link_set (listing);
      return;
    }
  if (url != listing->url && weir_source_kind_begin_known (listing, url))
    return;

  if (listing->body == NULL)
    {
      weir_listing_add_file (listing, (WeirEntry){ .url = url });
      return;
    }

  page = weir_page_links_read (listing, url);
  if (page == NULL)
    return;
  listing->title = g_strdup (page->title);
  if (!weir_source_signposting_read (listing, page) &&
      weir_source_web_is_marked_index (listing, page, url))
    weir_source_web_begin (listing, url);
  fail_unless_found (listing, url);
}

const WeirSourceKind weir_source_signposting = { .name = "signposting",
                                                 .read = read_reply,
                                                 .wants_body = wants_body };
