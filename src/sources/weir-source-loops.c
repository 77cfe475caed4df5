#include "config.h"

#include "weir-source-loops.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source.h"
#include "weir-url.h"

/* A folder that repeats a folder above it may be honest, until its copies multiply to this many. */
#define MAX_COPIES 1000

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

void
weir_source_loops_guard (WeirListing *listing)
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

      if (request->depth <= MAX (listing->request->depth, 1) && !weir_source_is_probe (request))
        continue;
      g_free (request->ancestors);
      request->ancestors = g_strdup (ancestors);
      entry->listing = weir_listing_keep (listing, weir_listing_request_to_string (request));
    }
}
