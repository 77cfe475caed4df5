/* This kind lists the assets of a release on GitHub. The newest release is saved in a folder that
 * is named after the repository alone, so that an update follows it to the next. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-header.h"
#include "weir-source-kind.h"

#define API "https://api.github.com/"

static char *
dup_authorization (void)
{
  const char *token = g_getenv ("GITHUB_TOKEN");
  g_autofree char *header = g_strconcat ("Authorization: Bearer ", token, NULL);

  return token != NULL && token[0] != '\0' && weir_header_check (header, NULL)
             ? g_steal_pointer (&header)
             : NULL;
}

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  const char *tag = weir_listing_unescape (listing, parts[3]);
  const char *releases =
      weir_listing_print (listing, API "repos/%s/%s/releases", parts[1], parts[2]);

  if (tag[0] == '\0')
    return (WeirNextRequest){ .url = weir_listing_print (listing, "%s/latest", releases),
                              .top = parts[2] };
  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s/tags/%s", releases,
                                                       weir_listing_escape (listing, tag, TRUE)),
                            .top = weir_listing_print (listing, "%s-%s", parts[2],
                                                       weir_source_kind_get_name (listing, tag)) };
}

/* Only the API sends the assets of a private repository. But without a token, it allows few
 * requests. An asset that is uploaded anew gets another ID. */
static void
read_asset (WeirListing *listing, JsonObject *asset, gboolean has_token)
{
  const char *digest = weir_json_get_string (asset, "digest");
  gint64 id = weir_json_get_size (asset, "id");
  WeirEntry file = {
    .url = weir_json_get_string (asset, has_token ? "url" : "browser_download_url"),
    .name = weir_json_get_string (asset, "name"),
    .size = weir_json_get_size (asset, "size"),
    .time = weir_source_kind_parse_time (weir_json_get_string (asset, "updated_at")),
    .tag = id > 0 ? weir_listing_print (listing, "%" G_GINT64_FORMAT, id) : NULL,
  };

  if (digest != NULL && g_str_has_prefix (digest, "sha256:"))
    file.checksum = weir_listing_keep (
        listing, weir_checksum_parse_named ("sha256", digest + strlen ("sha256:")));

  if (file.url == NULL || file.name == NULL)
    weir_source_kind_fail_shape (listing);
  else if (g_strcmp0 (weir_json_get_string (asset, "state"), "uploaded") != 0)
    weir_listing_fail (listing, _ ("“%s” has not been uploaded whole"), file.name);
  else
    weir_listing_add_file (listing, file);
}

static void
read_json (WeirListing *listing, JsonObject *release)
{
  g_autoptr (GPtrArray) assets = weir_source_kind_list_entries (listing, release, "assets");
  g_autofree char *authorization = dup_authorization ();

  listing->title = g_strdup (weir_json_get_string (release, "tag_name"));
  for (guint i = 0; i < assets->len && weir_listing_goes_on (listing); i++)
    read_asset (listing, assets->pdata[i], authorization != NULL);
  if (assets->len == 0)
    weir_listing_fail (listing, _ ("the release has no files besides its source code"));
}

/* Unless it is asked for the bytes, the API describes an asset in JSON. */
static GStrv
sign (const WeirRequest *hop)
{
  g_autoptr (GStrvBuilder) lines = NULL;
  g_autofree char *authorization = NULL;

  if (!g_str_has_prefix (hop->url, API))
    return NULL;

  lines = g_strv_builder_new ();
  authorization = dup_authorization ();
  if (authorization != NULL)
    g_strv_builder_add (lines, authorization);
  if (strstr (hop->url, "/releases/assets/") != NULL)
    g_strv_builder_add (lines, "Accept: application/octet-stream");
  return g_strv_builder_end (lines);
}

const WeirSourceKind weir_source_github = {
  .name = "github",
  .is_evident = TRUE,
  .page_marks = { "/releases/latest", "/releases/tag/" },
  .pattern = "^https?://(?:www\\.)?github\\.com/([\\w.-]+)/([\\w.-]+)/releases/"
             "(?:latest|tag/([^?#]+?))/?(?:[?#].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json,
  .sign = sign
};
