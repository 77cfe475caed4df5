/* A link from a folder to one above it makes the tree endless. Such a folder lists the same names,
 * sizes and times as a folder above it, but so does an honest grid of like-named folders. Only a
 * loop goes on repeating, so Weir holds the folder's files back and asks two more questions:
 *
 * 1. Does the folder appear again far below, on the path that repeats? If not, it is honest, and
 *    it is listed again.
 * 2. Does it also appear under a name that it does not list? If not, it is a loop, and its files
 *    are those of the folder above. If so, the server answers every address alike, and nothing is
 *    known of this folder.
 *
 * While Weir asks, the request's ancestors are followed by the folder's hash and its URL. */

#include "config.h"

#include "weir-source-loops.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source.h"
#include "weir-url.h"

#define HASH_LENGTH (sizeof "01234567 " - 1)
/* No honest tree repeats itself down to this level, and every system follows this many links. */
#define FAR_DEPTH 30
#define LONGEST_DETOUR 2000
#define UNLISTED_NAME "weir-no-such-folder"

static WeirListingRequest *
parse_request (WeirListing *listing, guint index)
{
  return weir_listing_request_parse (g_array_index (listing->requests, WeirEntry, index).listing);
}

static char *
dup_hash_of_content (WeirListing *listing)
{
  gsize skipped = strlen (listing->request->folder);
  guint64 hash = 0;

  for (guint i = 0; i < listing->files->len; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);

      if (file->name != NULL)
        hash += weir_url_hash (file->name + skipped) * (2 * (guint64) file->size + 1) + file->time;
    }
  for (guint i = 0; i < listing->requests->len; i++)
    {
      g_autoptr (WeirListingRequest) request = parse_request (listing, i);
      g_autofree char *name =
          g_path_get_basename (request->depth > listing->request->depth
                                   ? request->folder
                                   : g_array_index (listing->requests, WeirEntry, i).url);

      if (request->depth > listing->request->depth || weir_source_is_probe (request))
        hash += weir_url_hash (name) | 1;
    }
  return g_strdup_printf ("%08x ", (guint) hash);
}

static void
drop_findings (WeirListing *listing)
{
  g_array_set_size (listing->files, 0);
  g_array_set_size (listing->requests, 0);
  g_clear_error (&listing->error);
  g_clear_pointer (&listing->remark, g_free);
  listing->doubts = 0;
}

/* Asks for @url as the current folder. */
static void
ask (WeirListing *listing, const char *url, WeirListingRequestFlags flags, const char *ancestors)
{
  WeirListingRequest request = *listing->request;
  WeirEntry entry = { .url = url,
                      .provenance = weir_listing_get_provenance (listing, url, request.origin) };

  request.flags = flags;
  request.ancestors = (char *) ancestors;
  entry.listing = weir_listing_keep (listing, weir_listing_request_to_string (&request));
  g_array_append_val (listing->requests, entry);
}

static const char *
join (WeirListing *listing, const char *url, const char *path)
{
  gboolean has_slash = g_str_has_suffix (url, "/") || g_str_has_suffix (url, "%2F");

  return weir_listing_print (listing, "%s%s%s/", url, has_slash ? "" : "/", path);
}

/* Returns the URL that lies far below this folder, on the path of its last @n_names names. */
static const char *
make_far_url (WeirListing *listing, guint n_names)
{
  const char *folder = listing->request->folder;
  const char *start = folder + strlen (folder) - 1;
  g_autoptr (GString) path = g_string_new (NULL);
  const char *step;

  for (guint i = 0; i < n_names && start > folder; i += *start == '/')
    start--;
  step = weir_listing_escape (listing, start + (*start == '/'), FALSE);
  for (guint depth = listing->request->depth;
       path->len == 0 || (depth < FAR_DEPTH && path->len < LONGEST_DETOUR); depth += n_names)
    g_string_append (path, step);
  return join (listing, listing->url, g_string_truncate (path, path->len - 1)->str);
}

static void
read_answer (WeirListing *listing, const char *hash)
{
  const char *asked = listing->request->ancestors;
  const char *bar = strchr (asked, '|');
  const char *url;
  gboolean repeats;

  if (bar == NULL || strlen (bar + 1) <= HASH_LENGTH)
    return;

  url = weir_listing_print (listing, "%s", bar + 1 + HASH_LENGTH);
  repeats = listing->body != NULL && g_str_has_prefix (bar + 1, hash);
  drop_findings (listing);
  if ((listing->request->flags & WEIR_LISTING_LOOKS_BELOW) && repeats)
    ask (listing, join (listing, url, UNLISTED_NAME),
         WEIR_LISTING_OPTIONAL | WEIR_LISTING_LOOKS_BESIDE, asked);
  else if (listing->request->flags & WEIR_LISTING_LOOKS_BELOW)
    ask (listing, url, WEIR_LISTING_IS_NO_LOOP,
         weir_listing_print (listing, "%.*s", (int) (bar - asked), asked));
  else if (repeats)
    weir_listing_fail (
        listing,
        _ ("“%s” repeats a folder above it, as a loop of links does, but so does any other address"),
        listing->request->folder);
  else
    listing->remark = g_strdup_printf (_ ("“%s” leads back in a loop, and was not followed"),
                                       listing->request->folder);
}

/* Names alone say little, so with a limit on depth the user decides how far they may repeat. */
static gboolean
is_suspect (const WeirListing *listing)
{
  gboolean has_sizes = FALSE;

  for (guint i = 0; i < listing->files->len; i++)
    has_sizes |= g_array_index (listing->files, WeirListedFile, i).size > 0;
  return listing->requests->len > 0 &&
         !(listing->request->flags & (WEIR_LISTING_IS_NO_LOOP | WEIR_LISTING_CONTINUES)) &&
         (has_sizes || weir_selection_get_depth (listing->selection) == 0);
}

static void
tell_subfolders (WeirListing *listing, const char *ancestors)
{
  for (guint i = 0; i < listing->requests->len && weir_listing_goes_on (listing); i++)
    {
      g_autoptr (WeirListingRequest) request = parse_request (listing, i);

      if (request->depth <= MAX (listing->request->depth, 1) && !weir_source_is_probe (request))
        continue;
      g_free (request->ancestors);
      request->ancestors = g_strdup (ancestors);
      g_array_index (listing->requests, WeirEntry, i).listing =
          weir_listing_keep (listing, weir_listing_request_to_string (request));
    }
}

void
weir_source_loops_guard (WeirListing *listing)
{
  const char *ancestors = listing->request->ancestors;
  g_autofree char *hash = dup_hash_of_content (listing);
  const char *twin = g_strrstr (ancestors, hash);

  if (listing->request->flags & (WEIR_LISTING_LOOKS_BELOW | WEIR_LISTING_LOOKS_BESIDE))
    read_answer (listing, hash);
  else if (twin != NULL && is_suspect (listing))
    {
      drop_findings (listing);
      ask (listing, make_far_url (listing, strlen (twin) / HASH_LENGTH),
           WEIR_LISTING_OPTIONAL | WEIR_LISTING_LOOKS_BELOW,
           weir_listing_print (listing, "%s|%s%s", ancestors, hash, listing->url));
    }
  else
    tell_subfolders (listing, weir_listing_print (listing, "%s%s", ancestors, hash));
}
