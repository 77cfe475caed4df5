/* This kind lists a dataset, or one of its files, in any Dataverse. The note of a request is the
 * server's address. */

#include "weir-list-reader.h"
#include "weir-source-kind.h"

#define FILES_PER_REQUEST 1000

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  g_auto (GStrv) version = weir_listing_match ("[?&]version=([0-9.]+)", address);
  const char *id = weir_listing_unescape (listing, parts[3]);
  const char *escaped = weir_listing_escape (listing, id, TRUE);
  WeirNextRequest next = { .note = parts[1],
                           .top = weir_listing_get_last_part (listing, id, "dataset") };

  if (g_str_equal (parts[2], "file.xhtml"))
    next.url = weir_listing_print (listing, "%s/api/files/:persistentId?persistentId=%s", parts[1],
                                   escaped);
  else
    next.url = weir_listing_print (
        listing,
        "%s/api/datasets/:persistentId/versions/%s/files?persistentId=%s&limit=%d&offset=0",
        parts[1], version != NULL ? version[1] : ":latest-published", escaped, FILES_PER_REQUEST);
  listing->title = g_strdup (id);
  return next;
}

/* Dataverse serves a table converted, but its checksum describes the original upload. */
static void
read_file (WeirListing *listing, JsonObject *item)
{
  JsonObject *file = weir_json_get_object (item, "dataFile");
  JsonObject *sum = weir_json_get_object (file, "checksum");
  const char *original = weir_json_get_string (file, "originalFileName");
  gboolean is_table = original != NULL || weir_json_get_string (file, "originalFileFormat") != NULL;
  const char *label = weir_json_get_string (item, "label");
  const char *name = is_table        ? original
                     : label != NULL ? label
                                     : weir_json_get_string (file, "filename");
  WeirEntry entry = { .url = weir_listing_print (
                          listing, "%s/api/access/datafile/%" G_GINT64_FORMAT "%s",
                          listing->request->note, weir_source_kind_get_number (file, "id"),
                          is_table ? "?format=original" : "") };

  entry.name = weir_listing_keep (
      listing, weir_list_reader_join_name (weir_json_get_string (item, "directoryLabel"), name));
  entry.size = weir_source_kind_get_number (file, is_table ? "originalFileSize" : "filesize");
  entry.checksum = sum != NULL ? weir_source_kind_get_checksum (
                                     listing, weir_json_get_string (sum, "type"), sum, "value")
                               : weir_source_kind_get_checksum (listing, "md5", file, "md5");
  if (file != NULL)
    weir_listing_add_file (listing, entry);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (GPtrArray) items = weir_json_list_objects (object, "data");
  g_auto (GStrv) offset = weir_listing_match ("^(.*&offset=)(\\d{1,9})$", listing->url);
  gint64 reached = offset != NULL ? g_ascii_strtoll (offset[2], NULL, 10) + items->len : 0;

  if (offset == NULL)
    read_file (listing, weir_json_get_object (object, "data"));
  for (guint i = 0; offset != NULL && i < items->len && weir_listing_goes_on (listing); i++)
    read_file (listing, items->pdata[i]);

  if (offset != NULL && items->len > 0 &&
      reached < weir_source_kind_get_number (object, "totalCount"))
    weir_listing_add_request (
        listing, (WeirNextRequest){
                     .url = weir_listing_print (listing, "%s%" G_GINT64_FORMAT, offset[1], reached),
                     .note = listing->request->note,
                     .flags = WEIR_LISTING_CONTINUES });
  else
    weir_source_kind_require_files (listing);
}

const WeirSourceKind weir_source_dataverse = {
  .name = "dataverse",
  .is_evident = TRUE,
  .pattern =
      "^(https?://[^?#]+?)/(dataset\\.xhtml|citation|file\\.xhtml)\\?(?:.*&)?persistentId=([^&#]+)",
  .make_first_request = make_first_request,
  .read_json = read_json
};
