/* This kind lists a dataset, or one of its files, in any Dataverse. The note of a request is the
 * server's address. After a preview link, a tab and that link's token follow.
 *
 * A dataset is asked for in one reply. Dataverse orders its pages by file name alone, so they
 * overlap and skip files where names repeat in several folders. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-list-reader.h"
#include "weir-source-kind.h"

/* The groups are the server, the web page, a parameter's name and its value. */
#define ADDRESS                                                                                      \
  "^(https?://[^?#]+?)/(?|(dataset\\.xhtml|citation|file\\.xhtml)\\?(?:.*&)?(persistentId)=([^&#]+)" \
  "|(file\\.xhtml)\\?(?:.*&)?(fileId)=(\\d+)|(dataset\\.xhtml)\\?(?:.*&)?(id)=(\\d+)"                \
  "|((?:preview|private)url\\.xhtml)\\?(?:.*&)?(token)=([^&#]+))"

/* Dataverse takes the token of a preview link as a key to its API. */
static const char *
add_token (WeirListing *listing, const char *url, const char *token)
{
  return token[0] != '\0' ? weir_listing_print (listing, "%s%ckey=%s", url,
                                                strchr (url, '?') != NULL ? '&' : '?', token)
                          : url;
}

static const char *
get_version (WeirListing *listing, const char *address)
{
  g_auto (GStrv) version = weir_listing_match ("[?&]version=(?:([0-9.]+)|DRAFT)", address);

  if (version == NULL)
    return ":latest-published";
  return version[1][0] != '\0' ? weir_listing_print (listing, "%s", version[1]) : ":draft";
}

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  const char *id = weir_listing_unescape (listing, parts[4]);
  gboolean is_number = g_ascii_strcasecmp (parts[3], "persistentId") != 0;
  const char *subject = is_number ? id : ":persistentId";
  const char *query = is_number ? ""
                                : weir_listing_print (listing, "?persistentId=%s",
                                                      weir_listing_escape (listing, id, TRUE));
  WeirNextRequest next = { .note = parts[1],
                           .top = weir_listing_get_last_part (listing, id, "dataset") };

  /* A preview link redirects to the web page of its dataset. */
  if (g_ascii_strcasecmp (parts[3], "token") == 0)
    return (WeirNextRequest){ .url = address,
                              .note = weir_listing_print (listing, "%s\t%s", parts[1], parts[4]),
                              .flags = WEIR_LISTING_OPTIONAL,
                              .top = "preview" };

  if (g_ascii_strcasecmp (parts[2], "file.xhtml") == 0)
    next.url = weir_listing_print (listing, "%s/api/files/%s%s", parts[1], subject, query);
  else
    next.url = weir_listing_print (listing, "%s/api/datasets/%s/versions/%s/files%s", parts[1],
                                   subject, get_version (listing, address), query);
  listing->title = g_strdup (id);
  return next;
}

static void
follow_preview (WeirListing *listing, const char *server, const char *token)
{
  const char *page = weir_listing_get_final_url (listing);
  g_auto (GStrv) parts = weir_listing_match (ADDRESS, page);
  WeirNextRequest next;

  if (parts == NULL || g_ascii_strcasecmp (parts[3], "token") == 0)
    {
      weir_listing_fail (listing,
                         _ ("the preview link leads to no dataset; it may have been disabled"));
      return;
    }

  /* The token goes only to the server that the user named, wherever the redirect has led. */
  g_free (parts[1]);
  parts[1] = g_strdup (server);
  next = make_first_request (listing, page, parts);
  next.url = add_token (listing, next.url, token);
  next.note = listing->request->note;
  weir_listing_add_request (listing, next);
}

/* Dataverse serves a table converted, but its checksum describes the original upload. */
static void
read_file (WeirListing *listing, JsonObject *item, const char *server, const char *token)
{
  JsonObject *file = weir_json_get_object (item, "dataFile");
  JsonObject *sum = weir_json_get_object (file, "checksum");
  const char *original = weir_json_get_string (file, "originalFileName");
  gboolean is_table = original != NULL || weir_json_get_string (file, "originalFileFormat") != NULL;
  const char *label = weir_json_get_string (item, "label");
  const char *name = is_table        ? original
                     : label != NULL ? label
                                     : weir_json_get_string (file, "filename");
  WeirEntry entry = { 0 };

  if (file == NULL || !json_object_has_member (file, "id"))
    {
      weir_source_kind_fail_shape (listing);
      return;
    }

  entry.url =
      add_token (listing,
                 weir_listing_print (listing, "%s/api/access/datafile/%" G_GINT64_FORMAT "%s",
                                     server, weir_source_kind_get_number (file, "id"),
                                     is_table ? "?format=original" : ""),
                 token);
  entry.name = weir_listing_keep (
      listing, weir_list_reader_join_name (weir_json_get_string (item, "directoryLabel"), name));
  entry.size = weir_source_kind_get_number (file, is_table ? "originalFileSize" : "filesize");
  entry.checksum = sum != NULL ? weir_source_kind_get_checksum (
                                     listing, weir_json_get_string (sum, "type"), sum, "value")
                               : weir_source_kind_get_checksum (listing, "md5", file, "md5");
  weir_listing_add_file (listing, entry);
}

static void
read_dataset (WeirListing *listing, JsonObject *object, const char *server, const char *token)
{
  g_autoptr (GPtrArray) items = weir_source_kind_list_entries (listing, object, "data");

  for (guint i = 0; i < items->len && weir_listing_goes_on (listing); i++)
    read_file (listing, items->pdata[i], server, token);

  /* Dataverse gives a total only since version 6.2. */
  weir_source_kind_check_total (
      listing, weir_source_kind_count_files (listing),
      MAX (weir_source_kind_get_number (object, "totalCount"), items->len));
  weir_source_kind_require_files (listing);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_auto (GStrv) note = weir_listing_match ("(?s)^([^\t]*)\t?(.*)", listing->request->note);
  g_auto (GStrv) paged = weir_listing_match ("^(.*)&limit=\\d+&offset=\\d+$", listing->url);

  if (listing->request->flags & WEIR_LISTING_OPTIONAL)
    follow_preview (listing, note[1], note[2]);
  /* An older Weir asked for pages, and its queue may still hold such a request. */
  else if (paged != NULL)
    weir_listing_add_request (listing, (WeirNextRequest){ .url = paged[1], .note = note[1] });
  else if (strstr (listing->url, "/api/files/") != NULL)
    read_file (listing, weir_json_get_object (object, "data"), note[1], note[2]);
  else
    read_dataset (listing, object, note[1], note[2]);
}

const WeirSourceKind weir_source_dataverse = { .name = "dataverse",
                                               .is_evident = TRUE,
                                               .pattern = ADDRESS,
                                               .make_first_request = make_first_request,
                                               .read_json = read_json };
