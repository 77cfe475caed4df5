/* This kind fetches a file from its link on SharePoint, or on OneDrive for work and school. The
 * letter between the colons of a link says what it stands for, and "f" is a folder. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-source-kind.h"

static gboolean
is_folder (const char *url)
{
  return strstr (url, ".com/:f:/") != NULL;
}

static char *
dup_download_url (const char *url)
{
  g_auto (GStrv) link = weir_listing_match ("^https?://[\\w-]+\\.sharepoint\\.com/:[a-z]:/", url);

  if (link == NULL)
    return NULL;
  return is_folder (url)
             ? g_strdup (url)
             : weir_share_link_dup_with_parameter (url, "download=1", "^(download|web)=");
}

static char *
read_share_page (const WeirSharePage *page, GError **error)
{
  if (is_folder (page->link))
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("Weir cannot list a SharePoint folder; choose Download on its web page "
                            "to get SharePoint’s zip of it, or use “rclone serve webdav” as the "
                            "manual describes"));
  return NULL;
}

const WeirSourceKind weir_source_sharepoint = { .name = "sharepoint",
                                                .link_mark = ".sharepoint.com/:",
                                                .dup_download_url = dup_download_url,
                                                .read_share_page = read_share_page };
