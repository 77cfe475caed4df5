/* This kind lists an item in the Internet Archive. The note of a request is the address of the
 * item's files. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-source-kind.h"

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  return (WeirNextRequest){
    .url = weir_listing_print (listing, "%s://archive.org/metadata/%s", parts[1], parts[2]),
    .note = weir_listing_print (listing, "%s://archive.org/download/%s", parts[1], parts[2]),

    .top = parts[2]
  };
}

static void
read_file (WeirListing *listing, JsonObject *file)
{
  const char *name = weir_json_get_string (file, "name");
  const char *item = weir_listing_get_last_part (listing, listing->request->note, "");
  WeirEntry entry = { .name = name,
                      .size = weir_source_kind_get_number (file, "size"),
                      .time = weir_source_kind_get_number (file, "mtime") };

  if (name == NULL)
    return;

  /* The list of files cannot hold its own checksum. */
  if (!g_str_equal (name, weir_listing_print (listing, "%s_files.xml", item)))
    entry.checksum = weir_source_kind_get_checksum (listing, "md5", file, "md5");
  entry.url = weir_listing_print (listing, "%s/%s", listing->request->note,
                                  weir_listing_escape (listing, name, FALSE));
  weir_listing_add_file (listing, entry);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (GPtrArray) files = weir_json_list_objects (object, "files");

  listing->title =
      g_strdup (weir_json_get_string (weir_json_get_object (object, "metadata"), "title"));
  if (weir_source_kind_is_true (object, "is_collection"))
    weir_listing_fail (listing, _ ("this is a collection; give the addresses of its items"));
  else if (files->len == 0)
    weir_listing_fail (listing, _ ("there is no such item, or it is not public"));
  for (guint i = 0; i < files->len && listing->error == NULL; i++)
    read_file (listing, files->pdata[i]);
}

const WeirSourceKind weir_source_internet_archive = {
  .name = "internet-archive",
  .is_evident = TRUE,
  .pattern = "^(https?)://(?:www\\.)?archive\\.org/(?|details/([^/?#]+).*|download/([^/?#]+)/?)$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
