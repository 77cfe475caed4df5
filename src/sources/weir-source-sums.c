#include "config.h"

#include "weir-source-sums.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum-file.h"
#include "weir-file-name.h"

/* A request for a checksum file has this in place of a kind. Its note has a line for each checksum
 * file that is still to be read. An empty line follows, and then the URL and the stored form of the
 * request that found those files. */
#define SUMS "sums"
#define MAX_SUMS_FILES 64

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
void
weir_source_sums_put_first (WeirListing *listing)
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

void
weir_source_sums_read (WeirListing *listing)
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
