#include "config.h"

#include "weir-source.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum-file.h"
#include "weir-file-name.h"
#include "weir-source-kind.h"
#include "weir-url.h"

/* A request for a checksum file has this in place of a kind. Its note has a line for each checksum
 * file that is still to be read. An empty line follows, and then the URL and the stored form of the
 * request that found those files. */
#define SUMS "sums"
#define MAX_SUMS_FILES 64

/* A folder that repeats a folder above it may be honest, until its copies multiply to this many. */
#define MAX_COPIES 1000

static const WeirSourceKind *const kinds[] = {
  &weir_source_ftp,
  &weir_source_doi,
  &weir_source_gcs,
  &weir_source_figshare,
  &weir_source_internet_archive,
  &weir_source_dataverse,
  &weir_source_invenio,
  &weir_source_s3,
  &weir_source_hugging_face,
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

gboolean
weir_source_kind_begin_known (WeirListing *listing, const char *address)
{
  /* A kind never hands an address to itself, so a loop of DOIs that lead to each other ends. */
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i] != find_kind (listing->request) && begin_as (listing, address, kinds[i]))
      return TRUE;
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
  if (weir_url_scheme_length (address) != strlen ("s3"))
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
weir_source_is_possible (const char *address)
{
  g_autofree char *translated = weir_source_dup_file_url (address);
  g_autofree char *path = weir_file_name_dup_url_path (translated != NULL ? translated : address);

  /* A link with a query may work only once. */
  return weir_source_is_evident (address) ||
         (path != NULL && !weir_file_name_is_data_file (path) && strchr (address, '?') == NULL);
}

gboolean
weir_source_wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  const WeirSourceKind *kind = find_kind (request);
  const char *type = reply->content_type;

  if (kind == NULL || kind->wants_web_page == NULL || !kind->wants_web_page (request) ||
      (type == NULL && request->depth > 1))
    return TRUE;
  return type != NULL &&
         (strcasestr (type, "html") != NULL ||
          (strcasestr (type, "/xml") != NULL && reply->length < WEIR_MAX_LISTING_SIZE / 16));
}

gboolean
weir_source_forgives (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  static const guint statuses[] = { 400, 403, 404, 405, 406, 410, 501 };

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    if (reply->status == statuses[i])
      return (request->flags & WEIR_LISTING_OPTIONAL) && reply->retry_after < 0;
  return FALSE;
}

/* ---- Checksum files ---- */

static gboolean
is_sums_file (const char *path)
{
  static const char *const names[] = { "sha256sums",   "sha512sums", "sha1sums",  "md5sums",
                                       "md5checksums", "md5sum",     "sha256sum", NULL };
  g_autofree char *name = g_ascii_strdown (weir_file_name_get_base (path), -1);

  if (g_str_has_suffix (name, ".txt"))
    name[strlen (name) - strlen (".txt")] = '\0';
  return g_strv_contains (names, name);
}

/* The first line of @chain is a checksum file's URL, a tab, and its escaped path. */
static void
ask_for_sums (WeirListing *listing, const char *chain)
{
  g_autofree char *url = g_strndup (chain, strcspn (chain, "\t"));
  WeirNextRequest next = {
    .url = url, .note = chain, .flags = WEIR_LISTING_OPTIONAL, .kind = SUMS
  };

  weir_listing_add_request (listing, next);
}

/* No file may start before its checksum is known. So the checksum files are fetched first, and then
 * the listing request is made again. */
static void
put_sums_first (WeirListing *listing)
{
  g_autoptr (GString) chain = g_string_new (NULL);
  WeirListingRequest again = *listing->request;
  guint n = 0;

  for (guint i = 0; i < listing->files->len && n < MAX_SUMS_FILES; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);

      if (file->name == NULL || file->checksum != NULL || !is_sums_file (file->name))
        continue;
      g_string_append_printf (chain, "%s\t%s\n", file->url,
                              weir_listing_escape (listing, file->name, FALSE));
      n++;
    }
  if (n == 0)
    return;

  again.flags |= WEIR_LISTING_SUMMED;
  g_string_append_printf (chain, "\n%s\n%s", listing->url,
                          weir_listing_keep (listing, weir_listing_request_to_string (&again)));
  g_array_set_size (listing->files, 0);
  g_array_set_size (listing->requests, 0);
  g_clear_error (&listing->error);
  g_clear_pointer (&listing->remark, g_free);
  ask_for_sums (listing, chain->str);
}

typedef struct
{
  WeirListing *listing; /* (unowned) */
  const char *path;     /* (unowned) */
} SumsFile;

/* A checksum file may list itself, with the checksum that it had while it was being written. */
static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  const SumsFile *file = user_data;
  const char *own_name = weir_file_name_get_base (file->path);
  WeirEntry sum = { .name = weir_listing_print (file->listing, "%.*s%s",
                                                (int) (own_name - file->path), file->path, name),
                    .checksum = weir_listing_keep (file->listing, g_strdup (checksum)) };

  if (!is_sums_file (name))
    g_array_append_val (file->listing->sums, sum);
  if (weir_listing_goes_on (file->listing))
    return TRUE;
  g_propagate_error (error, g_error_copy (file->listing->error));
  return FALSE;
}

static void
read_sums (WeirListing *listing)
{
  g_auto (GStrv) parts =
      weir_listing_match ("(?s)^[^\t]*\t([^\n]*)\n(?:\n([^\n]*)\n)?(.*)", listing->request->note);
  g_autoptr (GError) error = NULL;
  SumsFile file = { .listing = listing };
  WeirEntry again = { 0 };

  if (parts == NULL)
    return;

  file.path = weir_listing_unescape (listing, parts[1]);
  if (listing->body != NULL && !weir_checksum_file_read_text (listing->body, on_sum, &file, &error))
    listing->remark =
        g_strdup (_ ("some of its lines cannot be read, so not every file is checked"));
  if (listing->body == NULL)
    listing->remark = g_strdup (_ ("it cannot be fetched, so no file is checked against it"));
  if (parts[2][0] == '\0')
    {
      ask_for_sums (listing, parts[3]);
      return;
    }

  again.url = weir_listing_keep (listing, g_strdup (parts[2]));
  again.listing = weir_listing_keep (listing, g_strdup (parts[3]));
  again.provenance = weir_listing_get_provenance (listing, again.url, listing->request->origin);
  g_array_append_val (listing->requests, again);
}

/* ---- Loops ---- */

static char *
dup_hash_of_names (WeirListing *listing)
{
  gsize skipped = strlen (listing->request->folder);
  guint64 hash = 0;

  for (guint i = 0; i < listing->files->len; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);

      hash += file->name != NULL ? weir_url_hash (file->name + skipped) + file->size : 0;
    }
  for (guint i = 0; i < listing->requests->len; i++)
    {
      g_autofree char *name =
          g_path_get_basename (g_array_index (listing->requests, WeirEntry, i).url);

      hash += weir_url_hash (name);
    }
  return g_strdup_printf ("%08x ", (guint) hash);
}

static gboolean
is_probe (const WeirListingRequest *request)
{
  const WeirSourceKind *kind = find_kind (request);

  return kind != NULL && kind->is_probe != NULL && kind->is_probe (request);
}

static void
guard_against_loops (WeirListing *listing)
{
  g_autofree char *hash = dup_hash_of_names (listing);
  const char *ancestors = weir_listing_print (listing, "%s%s", listing->request->ancestors, hash);
  guint64 copies = 1;

  for (const char *p = strstr (listing->request->ancestors, hash);
       p != NULL && copies <= MAX_COPIES; p = strstr (p + 1, hash))
    copies *= listing->requests->len;
  if (copies > MAX_COPIES)
    {
      weir_listing_fail (
          listing,
          _ ("the folder repeats those above it, as a loop of links does, and was not followed"));
      g_array_set_size (listing->requests, 0);
    }

  for (guint i = 0; i < listing->requests->len && weir_listing_goes_on (listing); i++)
    {
      WeirEntry *entry = &g_array_index (listing->requests, WeirEntry, i);
      g_autoptr (WeirListingRequest) request = weir_listing_request_parse (entry->listing);

      if (request->depth <= MAX (listing->request->depth, 1) && !is_probe (request))
        continue;
      g_free (request->ancestors);
      request->ancestors = g_strdup (ancestors);
      entry->listing = weir_listing_keep (listing, weir_listing_request_to_string (request));
    }
}

/* ---- Reading ---- */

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
    read_sums (listing);
  else if (kind->read != NULL)
    kind->read (listing);
  else
    read_json (listing, kind);

  if (kind != NULL && !is_probe (listing->request) && weir_listing_goes_on (listing))
    guard_against_loops (listing);
  if (kind != NULL && !(listing->request->flags & WEIR_LISTING_SUMMED) &&
      weir_listing_goes_on (listing))
    put_sums_first (listing);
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
