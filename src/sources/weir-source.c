#include "config.h"

#include "weir-source.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-ftp-wildcard.h"
#include "weir-source-kind.h"
#include "weir-source-loops.h"
#include "weir-source-sums.h"
#include "weir-url.h"

static const WeirSourceKind *const kinds[] = {
  &weir_source_zip,
  &weir_source_ftp,
  &weir_source_sftp,
  &weir_source_doi,
  &weir_source_gcs,
  &weir_source_drive,
  &weir_source_dropbox,
  &weir_source_sharepoint,
  &weir_source_github,
  &weir_source_ena,
  &weir_source_osf,
  &weir_source_figshare,
  &weir_source_internet_archive,
  &weir_source_dataverse,
  &weir_source_thredds,
  &weir_source_invenio,
  &weir_source_s3,
  &weir_source_hugging_face,
  &weir_source_azure,
  &weir_source_webdav,
  &weir_source_nextcloud,
  &weir_source_signposting,
  &weir_source_web,
};

/* Returns NULL for a request that fetches a checksum file, which belongs to no kind. */
static const WeirSourceKind *
find_kind (const WeirListingRequest *request)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kinds[i]->name, request->kind))
      return kinds[i];
  return NULL;
}

static gboolean
begin_as (WeirListing *listing, const char *address, const WeirSourceKind *kind)
{
  g_auto (GStrv) parts = kind->pattern != NULL ? weir_listing_match (kind->pattern, address) : NULL;
  WeirNextRequest first;

  if (parts == NULL)
    return kind->begin != NULL && kind->begin (listing, address);

  first = kind->make_first_request (listing, address, parts);
  first.kind = kind->name;
  weir_listing_add_request (listing, first);
  return TRUE;
}

const WeirSourceKind *
weir_source_kind_find_for_link (const char *url, char **download_url)
{
  g_autofree char *lower = g_ascii_strdown (url, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i]->link_mark != NULL && strstr (lower, kinds[i]->link_mark) != NULL &&
        (*download_url = kinds[i]->dup_download_url (url)) != NULL)
      return kinds[i];
  return NULL;
}

gboolean
weir_source_kind_begin_known (WeirListing *listing, const char *address)
{
  g_autofree char *download_url = NULL;
  const WeirSourceKind *sharer = weir_source_kind_find_for_link (address, &download_url);

  /* A kind never hands an address to itself, so a loop of DOIs that lead to each other ends. */
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i] != find_kind (listing->request) && begin_as (listing, address, kinds[i]))
      return TRUE;
    else if (kinds[i] == sharer && !sharer->link_is_ambiguous)
      {
        weir_source_kind_add_share_link (listing, address);
        return TRUE;
      }
  return FALSE;
}

void
weir_source_begin (WeirListing *listing, const char *address, const WeirSelection *selection)
{
  static char empty[] = "";
  static const WeirListingRequest none = {
    .kind = empty, .origin = empty, .folder = empty, .ancestors = empty, .note = empty
  };

  weir_listing_init (listing, &none, address, selection);
  if (!weir_source_kind_begin_known (listing, address))
    weir_source_web_begin (listing, address);
}

char *
weir_source_dup_file_url (const char *address)
{
  char *url = NULL;

  /* This check is a shortcut, because every row of a long list comes through here. */
  if (g_str_has_prefix (address, "http") && strstr (address, "/blob/") == NULL)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (kinds) && url == NULL; i++)
    url = kinds[i]->dup_file_url != NULL ? kinds[i]->dup_file_url (address) : NULL;
  return url;
}

gboolean
weir_source_is_evident (const char *address)
{
  g_autofree char *translated = weir_source_dup_file_url (address);
  g_autofree char *path = weir_file_name_dup_url_path (translated != NULL ? translated : address);
  g_auto (WeirListing) listing = { 0 };
  g_autoptr (WeirListingRequest) first = NULL;

  if (path == NULL || (strchr (address, '?') == NULL && g_str_has_suffix (path, "/")))
    return path != NULL;

  weir_source_begin (&listing, address, &(WeirSelection){ 0 });
  if (listing.requests->len == 0 || translated != NULL)
    return FALSE;

  first = weir_listing_request_parse (g_array_index (listing.requests, WeirEntry, 0).listing);
  return find_kind (first)->is_evident;
}

gboolean
weir_source_needs_listing (const char *address)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (kinds[i]->page_marks); j++)
      if (kinds[i]->page_marks[j] != NULL && strstr (address, kinds[i]->page_marks[j]) != NULL &&
          weir_listing_matches (kinds[i]->pattern, address))
        return TRUE;
  return FALSE;
}

gboolean
weir_source_is_possible (const char *address)
{
  g_autofree char *translated = weir_source_dup_file_url (address);
  g_autofree char *path = weir_file_name_dup_url_path (translated != NULL ? translated : address);
  g_autofree char *download_url = NULL;
  const WeirSourceKind *sharer = weir_source_kind_find_for_link (address, &download_url);

  if (sharer != NULL)
    return sharer->link_is_ambiguous || weir_source_is_evident (address);

  /* A link with a query may work only once. */
  return weir_source_is_evident (address) || weir_ftp_wildcard_find (address) != NULL ||
         (path != NULL && !weir_file_name_is_data_file (path) && strchr (address, '?') == NULL);
}

void
weir_source_shape_request (const WeirListingRequest *listing_request, WeirRequest *request)
{
  const WeirSourceKind *kind = find_kind (listing_request);

  if (kind != NULL && kind->shape_request != NULL)
    kind->shape_request (request);
}

gboolean
weir_source_wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  const WeirSourceKind *kind = find_kind (request);

  return kind == NULL || kind->wants_body == NULL || kind->wants_body (request, reply);
}

gboolean
weir_source_forgives (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  static const guint statuses[] = { 400, 401, 403, 404, 405, 406, 410, 501 };

  /* A server that asks for a password has not refused yet. One that asks for a token or for keys
   * may still serve its files to anyone. */
  gboolean asks_password =
      reply->login_origin != NULL &&
      (reply->login_kind == WEIR_SIGN_IN_PASSWORD || reply->login_kind == WEIR_SIGN_IN_SECRET);

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    if (reply->status == statuses[i] && (reply->status != 401 || !asks_password))
      return (request->flags & WEIR_LISTING_OPTIONAL) && reply->retry_after < 0;
  return FALSE;
}

gboolean
weir_source_is_probe (const WeirListingRequest *request)
{
  const WeirSourceKind *kind = find_kind (request);

  return kind != NULL && kind->is_probe != NULL && kind->is_probe (request);
}

static void
read_json (WeirListing *listing, const WeirSourceKind *kind)
{
  g_autoptr (JsonObject) object = weir_source_kind_parse_json (listing);

  if (listing->is_abandoned)
    return;
  if (object != NULL || (listing->request->flags & WEIR_LISTING_OPTIONAL))
    kind->read_json (listing, object);
  else
    weir_listing_fail (listing, _ ("the reply is not a list of files"));
}

void
weir_source_read (WeirListing *listing)
{
  const WeirSourceKind *kind = find_kind (listing->request);

  if (kind == NULL)
    weir_source_sums_read (listing);
  else if (kind->read != NULL)
    kind->read (listing);
  else
    read_json (listing, kind);

  if (kind != NULL && kind->may_loop && !weir_source_is_probe (listing->request) &&
      weir_listing_goes_on (listing))
    weir_source_loops_guard (listing);
  if (kind != NULL && weir_listing_goes_on (listing))
    weir_source_sums_find (listing);
  if (weir_listing_goes_on (listing))
    return;

  g_array_set_size (listing->files, 0);
  g_array_set_size (listing->requests, 0);
  g_array_set_size (listing->sums, 0);
}

GStrv
weir_source_sign (const WeirRequest *hop)
{
  GStrv lines = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds) && lines == NULL; i++)
    lines = kinds[i]->sign != NULL ? kinds[i]->sign (hop) : NULL;
  return lines;
}
