/* This kind lists a record on Zenodo, or on any other InvenioRDM. The record is asked for before
 * its files, because the number that stands for all its versions leads to the newest version. The
 * note of a request is its step, the number of files that the record counts, and the address. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-manifest.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define RECORD 'r'
#define FILES 'f'

/* A Reading holds the state of reading one reply. */
typedef struct
{
  WeirListing *listing; /* (unowned) */
  const char *address;  /* (unowned) */
  gint64 total;
} Reading;

/* The token in a share link grants access, so every request to the link's own server has it. */
static const char *
add_token (WeirListing *listing, const char *url, const char *address)
{
  g_auto (GStrv) token = weir_listing_match ("^[^#]*?[?&](token=[^&#]+)", address);

  if (token == NULL || !weir_url_is_same_origin (url, address))
    return url;
  return weir_listing_print (listing, "%s%c%s", url, strchr (url, '?') != NULL ? '&' : '?',
                             token[1]);
}

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  g_auto (GStrv) preview = weir_listing_match ("[?&]preview=1", address);
  const char *url = weir_listing_print (listing, "%s/api/records/%s%s", parts[1], parts[2],
                                        preview != NULL ? "/draft" : "");

  return (WeirNextRequest){ .url = add_token (listing, url, address),
                            .note = weir_listing_print (listing, "%c%s", RECORD, address),
                            .flags = WEIR_LISTING_OPTIONAL,
                            .top = parts[2] };
}

static gboolean
on_entry (const WeirEntry *entry, gpointer user_data, GError **error)
{
  const Reading *reading = user_data;
  WeirEntry file = *entry;

  file.url = add_token (reading->listing, file.url, reading->address);
  weir_listing_add_file (reading->listing, file);
  return TRUE;
}

static void
read_files (Reading *reading, JsonObject *object)
{
  static const WeirListSink sink = { .entry = on_entry };
  WeirListing *listing = reading->listing;
  g_autoptr (GPtrArray) entries = weir_source_kind_list_entries (listing, object, "entries");
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  WeirImport import = { .base = listing->url };
  WeirListReader reader = {
    .import = &import, .sink = &sink, .user_data = reading, .report = report
  };

  weir_manifest_invenio.read_object (&reader, object, FALSE);
  g_clear_error (&reader.error);
  if (report->refused > 0)
    weir_listing_fail (listing, _ ("the listing has a link that cannot be fetched"));
  weir_source_kind_require_files (listing);
  weir_source_kind_check_total (listing, weir_source_kind_count_files (listing),
                                MAX (reading->total, entries->len));
}

/* Zenodo's record has an array of its files, and InvenioRDM's has their number. */
static gint64
count_files (JsonObject *record)
{
  JsonObject *summary = weir_json_get_object (record, "files");
  g_autoptr (GPtrArray) files = summary != NULL ? weir_json_list_objects (summary, "entries")
                                                : weir_json_list_objects (record, "files");

  return MAX (weir_json_get_size (summary, "count"), files->len);
}

static void
read_record (const Reading *reading, JsonObject *record)
{
  WeirListing *listing = reading->listing;
  g_auto (GStrv) asked =
      weir_listing_match ("^([^?]*/api/records)/([^/?]+)(/draft)?", listing->url);
  const char *id = weir_json_get_string (record, "id");
  const char *url;

  if (asked == NULL)
    {
      weir_source_kind_fail_shape (listing);
      return;
    }
  if (weir_json_get_size (record, "id") > 0)
    id = weir_listing_print (listing, "%" G_GINT64_FORMAT, weir_json_get_size (record, "id"));
  listing->title =
      g_strdup (weir_json_get_string (weir_json_get_object (record, "metadata"), "title"));

  /* A draft that is not found has been published since its link was made. */
  url = weir_listing_print (listing, "%s/%s%s/files", asked[1],
                            id != NULL ? weir_listing_escape (listing, id, TRUE) : asked[2],
                            listing->reply->status != 404 ? asked[3] : "");
  /* Once the address is known to be a record, a refusal is reported to the user. */
  weir_listing_add_request (
      listing,
      (WeirNextRequest){ .url = add_token (listing, url, reading->address),
                         .note = weir_listing_print (listing, "%c%" G_GINT64_FORMAT "%s", FILES,
                                                     count_files (record), reading->address),
                         .flags = id != NULL ? 0 : WEIR_LISTING_OPTIONAL });
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_auto (GStrv) note = weir_listing_match ("(?s)^(.?)(\\d*)(.*)", listing->request->note);
  Reading reading = { .listing = listing,
                      .address = note[3],
                      .total = g_ascii_strtoll (note[2], NULL, 10) };

  if (note[1][0] == RECORD)
    read_record (&reading, object);
  else if (object != NULL && (json_object_has_member (object, "entries") ||
                              !(listing->request->flags & WEIR_LISTING_OPTIONAL)))
    read_files (&reading, object);
  else
    weir_source_web_begin (listing, reading.address);
}

const WeirSourceKind weir_source_invenio = {
  .name = "invenio",
  .is_evident = TRUE,
  .pattern =
      "^(https?://[^?#]+?)(?:/api)?/records?/(\\d+|[a-z0-9]{5}-[a-z0-9]{5})(?:/files|/latest)?/?(?:[?#].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
