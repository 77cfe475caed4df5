/* This kind fetches a file from its Dropbox link. Dropbox documents no way to list a shared folder
 * without an account. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-source-kind.h"

#define SITE "^https?://(?:www\\.)?dropbox\\.com/"
/* A file inside a shared folder has the folder's link with a path. Only its ending tells it from a
 * subfolder. With dl=1, a folder's link is that of a zip. */
#define A_FILE                                                                                     \
  SITE "(?:s/|scl/fi/|(?:sh|scl/fo)/[^/?#]+/[^?#]*(?:\\.\\w+(?:[?#]|$)|\\?(?:[^#]*&)?dl=1\\b))"

static char *
dup_download_url (const char *url)
{
  if (weir_listing_matches (A_FILE, url))
    return weir_share_link_dup_with_parameter (url, "dl=1", "^(dl|raw)=");
  return weir_listing_matches (SITE "(?:sh|scl/fo)/", url) ? g_strdup (url) : NULL;
}

static char *
read_share_page (const WeirSharePage *page, GError **error)
{
  if (page->reply->failure == NULL && !weir_listing_matches (A_FILE, page->link))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("Weir cannot list a Dropbox folder; put dl=1 in place of dl=0 in the "
                            "link to get Dropbox’s zip of it, or use “rclone serve webdav” as the "
                            "manual describes"));
  return NULL;
}

const WeirSourceKind weir_source_dropbox = { .name = "dropbox",
                                             .link_mark = "dropbox.com/s",
                                             .dup_download_url = dup_download_url,
                                             .read_share_page = read_share_page };
