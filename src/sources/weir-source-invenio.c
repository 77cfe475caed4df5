/* This kind lists a record on Zenodo, or on any other InvenioRDM. The record is asked for before
 * its files, because the number that stands for all its versions leads to the newest version. The
 * note of a request is its step and the address. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-manifest.h"
#include "weir-source-kind.h"

#define RECORD 'r'
#define FILES 'f'

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s/api/records/%s", parts[1],
                                                       parts[2]),
                            .note = weir_listing_print (listing, "%c%s", RECORD, address),
                            .flags = WEIR_LISTING_OPTIONAL,

                            .top = parts[2] };
}

static gboolean
on_entry (const WeirEntry *entry, gpointer listing, GError **error)
{
  weir_listing_add_file (listing, *entry);
  return TRUE;
}

static void
read_files (WeirListing *listing, JsonObject *object)
{
  static const WeirListSink sink = { .entry = on_entry };
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  WeirImport import = { .base = listing->url };
  WeirListReader reader = {
    .import = &import, .sink = &sink, .user_data = listing, .report = report
  };

  weir_manifest_invenio.read_object (&reader, object, FALSE);
  g_clear_error (&reader.error);
  if (report->refused > 0)
    weir_listing_fail (listing, _ ("the listing has a link that cannot be fetched"));
  weir_source_kind_require_files (listing);
}

static void
read_record (WeirListing *listing, JsonObject *record)
{
  const char *id = weir_json_get_string (record, "id");
  const char *last = strrchr (listing->url, '/');

  if (weir_json_get_size (record, "id") > 0)
    id = weir_listing_print (listing, "%" G_GINT64_FORMAT, weir_json_get_size (record, "id"));
  listing->title =
      g_strdup (weir_json_get_string (weir_json_get_object (record, "metadata"), "title"));

  /* Once the address is known to be a record, a refusal is reported to the user. */
  weir_listing_add_request (
      listing, (WeirNextRequest){
                   .url = weir_listing_print (
                       listing, "%.*s/%s/files", (int) (last - listing->url), listing->url,
                       id != NULL ? weir_listing_escape (listing, id, TRUE) : last + 1),
                   .note = weir_listing_print (listing, "%c%s", FILES, listing->request->note + 1),
                   .flags = id != NULL ? 0 : WEIR_LISTING_OPTIONAL });
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  if (listing->request->note[0] == RECORD)
    read_record (listing, object);
  else if (object != NULL && (json_object_has_member (object, "entries") ||
                              !(listing->request->flags & WEIR_LISTING_OPTIONAL)))
    read_files (listing, object);
  else if (listing->request->note[0] == FILES)
    weir_source_web_begin (listing, listing->request->note + 1);
}

const WeirSourceKind weir_source_invenio = {
  .name = "invenio",
  .is_evident = TRUE,
  .pattern =
      "^(https?://[^?#]+?)(?:/api)?/records?/(\\d+|[a-z0-9]{5}-[a-z0-9]{5})(?:/files|/latest)?/?(?:[?#].*)?$",
  .make_first_request = make_first_request,
  .read_json = read_json
};
