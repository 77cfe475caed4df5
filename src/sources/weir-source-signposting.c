/* This kind reads a DOI's landing page on a server of no known kind, and finds the files that the
 * web page points programs to. The note of a request for a linkset is the landing page's URL. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"
#include "weir-url.h"

static void
fail_unless_found (WeirListing *listing, const char *landing)
{
  if (listing->files->len + listing->requests->len == 0)
    weir_listing_fail (
        listing,
        _ ("the DOI leads to %s, which does not say what its files are; look for them there"),
        landing);
}

static void
read_linkset (WeirListing *listing)
{
  g_autoptr (JsonObject) root = weir_source_kind_parse_json (listing);
  g_autoptr (GPtrArray) sets = weir_json_list_objects (root, "linkset");

  for (guint i = 0; i < sets->len; i++)
    {
      g_autoptr (GPtrArray) items = weir_json_list_objects (sets->pdata[i], "item");

      for (guint j = 0; j < items->len && weir_listing_goes_on (listing); j++)
        {
          const char *link = weir_json_get_string (items->pdata[j], "href");
          g_autofree char *url = link != NULL ? weir_url_resolve (listing->url, link) : NULL;

          if (url != NULL)
            weir_listing_add_file (listing, (WeirEntry){ .url = url });
        }
    }

  /* A web page may offer one linkset in two forms, and this reply may be the form that is not
   * JSON. */
  if (!(listing->request->flags & WEIR_LISTING_OPTIONAL))
    fail_unless_found (listing, listing->request->note);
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

  for (guint i = 0; i < items->len; i++)
    weir_listing_add_file (listing, (WeirEntry){ .url = items->pdata[i] });
  for (guint i = 0; i < sets->len && weir_listing_goes_on (listing); i++)
    weir_listing_add_request (
        listing,
        (WeirNextRequest){ .url = sets->pdata[i],
                           .note = weir_listing_get_final_url (listing),
                           .flags = items->len > 0 || sets->len > 1 ? WEIR_LISTING_OPTIONAL : 0,
                           .kind = "signposting" });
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
      read_linkset (listing);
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
