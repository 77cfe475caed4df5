/* This kind lists an item on Figshare, or on an institution's portal under figshare.com. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-list-reader.h"
#include "weir-source-kind.h"

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  return (WeirNextRequest){ .url = weir_listing_print (
                                listing, "%s://api.figshare.com/v2/articles/%s%s%s", parts[1],
                                parts[2], parts[3][0] != '\0' ? "/versions/" : "", parts[3]),

                            .top = parts[2] };
}

static void
read_file (WeirListing *listing, JsonObject *file, JsonObject *folders)
{
  const char *id =
      weir_listing_print (listing, "%" G_GINT64_FORMAT, weir_source_kind_get_number (file, "id"));
  const char *url = weir_json_get_string (file, "download_url");
  WeirEntry entry = { .url = url, .size = weir_source_kind_get_number (file, "size") };

  if (url == NULL || weir_source_kind_is_true (file, "is_link_only"))
    {
      g_free (listing->remark);
      listing->remark =
          g_strdup_printf (_ ("a link to %s is no file, and was left out"), url != NULL ? url : id);
      return;
    }

  entry.name =
      weir_listing_keep (listing, weir_list_reader_join_name (weir_json_get_string (folders, id),
                                                              weir_json_get_string (file, "name")));
  entry.checksum = weir_source_kind_get_checksum (listing, "md5", file, "computed_md5");
  weir_listing_add_file (listing, entry);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (GPtrArray) files = weir_json_list_objects (object, "files");

  listing->title = g_strdup (weir_json_get_string (object, "title"));
  for (guint i = 0; i < files->len && weir_listing_goes_on (listing); i++)
    read_file (listing, files->pdata[i], weir_json_get_object (object, "folder_structure"));
  weir_source_kind_require_files (listing);
}

const WeirSourceKind weir_source_figshare = {
  .name = "figshare",
  .is_evident = TRUE,
  .pattern =
      "^(https?)://(?:[^/@]+\\.)?figshare\\.com/(?:v2/)?articles/(?:[^/?#]*[^/?#\\d][^/?#]*/)*(\\d+)(?:/(?:versions/)?(\\d+))?/?(?:[?#].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
