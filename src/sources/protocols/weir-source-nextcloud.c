/* This kind finds where a Nextcloud or ownCloud share is offered by WebDAV, and hands it to that
 * kind. Other sites have links of the same form, so an address that no route fits is read as a web
 * page. The note of a request is the number of its route, and then the share's link. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-multistatus.h"
#include "weir-source-kind.h"

/* The groups are the scheme, the login, the server's own address, the token and the query. */
#define LINK                                                                                       \
  "^(https?://)([^/?#]*@)?([^?#]+?)(?:/index\\.php)?/s/([a-z0-9_-]{4,64})(?:/authenticate[^?#]*|/)?(\\?[^#]*)?(?:#.*)?$"

enum
{
  ROUTE_NEXTCLOUD,
  ROUTE_OWNCLOUD,
  ROUTE_OLD_NEXTCLOUD, /* Before version 29, the token was the user's name. */
  N_ROUTES
};

static const char *
make_url (WeirListing *listing, GStrv parts, int route)
{
  g_auto (GStrv) inner = weir_listing_match ("[?&](?:path|dir)=(?:/|%2F)*([^&]*)", parts[5]);
  const char *path =
      inner != NULL
          ? weir_listing_escape (
                listing, weir_listing_unescape (listing, g_strdelimit (inner[1], "+", ' ')), FALSE)
          : "";
  const char *password = strchr (parts[2], ':');

  if (route == ROUTE_NEXTCLOUD)
    return weir_listing_print (listing, "%s%s%s/public.php/dav/files/%s/%s", parts[1], parts[2],
                               parts[3], parts[4], path);
  if (route == ROUTE_OWNCLOUD)
    return weir_listing_print (listing, "%s%s%s%s/remote.php/dav/public-files/%s/%s", parts[1],
                               password != NULL ? "public" : "", password != NULL ? password : "",
                               parts[3], parts[4], path);
  return weir_listing_print (listing, "%s%s%s%s/public.php/webdav/%s", parts[1], parts[4],
                             password != NULL ? password : ":@", parts[3], path);
}

static WeirNextRequest
make_request (WeirListing *listing, const char *address, GStrv parts, int route)
{
  return (WeirNextRequest){ .url = make_url (listing, parts, route),
                            .note = weir_listing_print (listing, "%d%s", route, address),
                            .flags = WEIR_LISTING_OPTIONAL };
}

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  WeirNextRequest first = make_request (listing, address, parts, ROUTE_NEXTCLOUD);

  first.top = weir_listing_print (listing, "%.*s", (int) strcspn (parts[3], ":/"), parts[3]);
  return first;
}

static void
shape_request (WeirRequest *request)
{
  weir_multistatus_ask (request, FALSE);
}

static void
read_reply (WeirListing *listing)
{
  const char *note = listing->request->note;
  const char *address = note + (note[0] != '\0');
  int next_route = g_ascii_digit_value (note[0]) + 1;
  g_auto (GStrv) parts = weir_listing_match (LINK, address);
  g_auto (WeirMultistatus) reply = { 0 };
  WeirResource share;

  if (parts != NULL && !weir_multistatus_begin (&reply, listing))
    {
      if (next_route < N_ROUTES)
        weir_listing_add_request (listing, make_request (listing, address, parts, next_route));
      else
        weir_source_web_begin (listing, address);
    }
  else if (parts == NULL || !weir_multistatus_next (&reply, &share) || share.name != NULL)
    weir_source_kind_fail_shape (listing);
  else if (!share.is_folder)
    weir_multistatus_add_lone_file (listing, &share);
  else
    weir_source_webdav_begin (
        listing, listing->url,
        weir_listing_get_last_part (
            listing, share.title != NULL ? share.title : "",
            weir_listing_get_last_part (listing, listing->request->folder, "share")));
}

static char *
dup_download_url (const char *url)
{
  g_auto (GStrv) parts = weir_listing_match (LINK, url);

  return parts != NULL ? g_strdup (url) : NULL;
}

/* The page of a share leads on to Nextcloud's route, and from there to the download link that the
 * other servers have. */
static char *
read_share_page (const WeirSharePage *page, GError **error)
{
  /* A redirect to the form for a password has lost the password that the user's link had. */
  g_autofree char *own_link = dup_download_url (page->asked);
  g_auto (GStrv) parts = weir_listing_match (LINK, own_link != NULL ? own_link : page->link);
  g_auto (WeirListing) strings = { 0 };
  guint status = page->reply->status;

  weir_listing_init (&strings, NULL, page->link, NULL);
  if (page->n_passed == 0)
    return g_strdup (strstr (page->text, "data-requesttoken") != NULL
                         ? make_url (&strings, parts, ROUTE_NEXTCLOUD)
                         : page->asked);
  if (page->n_passed == 1 && status == 404)
    return g_strdup_printf ("%s%s%s/index.php/s/%s/download%s", parts[1], parts[2], parts[3],
                            parts[4], parts[5]);
  if (page->reply->failure == NULL || status == 405 || status == 501)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the share is a folder or has a password; fetch it with -r, or paste "
                            "its link into the window by itself"));
  return NULL;
}

const WeirSourceKind weir_source_nextcloud = { .name = "nextcloud",
                                               .pattern = LINK,
                                               .make_first_request = make_first_request,
                                               .shape_request = shape_request,
                                               .read = read_reply,
                                               .wants_body = weir_multistatus_wants_body,
                                               .link_mark = "/s/",
                                               .link_is_ambiguous = TRUE,
                                               .dup_download_url = dup_download_url,
                                               .read_share_page = read_share_page };
