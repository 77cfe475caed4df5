#include "weir-listing-request.h"

#define N_FIELDS 8

char *
weir_listing_request_dup_key (const WeirListingRequest *page)
{
  return g_strdup_printf ("%s\t%u\t", page->kind, page->flags);
}

char *
weir_listing_request_to_string (const WeirListingRequest *page)
{
  g_autofree char *key = weir_listing_request_dup_key (page);
  g_autofree char *folder = g_uri_escape_string (page->folder, "/ ", TRUE);

  return g_strdup_printf ("%s%u\t%u\t%s\t%s\t%s\t%s", key, page->depth, page->parent, page->origin,
                          folder, page->ancestors, page->note);
}

WeirListingRequest *
weir_listing_request_parse (const char *text)
{
  g_auto (GStrv) given = g_strsplit (text, "\t", N_FIELDS);
  const char *fields[N_FIELDS];
  WeirListingRequest page;

  for (gsize i = 0, n = g_strv_length (given); i < N_FIELDS; i++)
    fields[i] = i < n ? given[i] : "";

  page = (WeirListingRequest){ .kind = g_strdup (fields[0]),
                               .flags = g_ascii_strtoull (fields[1], NULL, 10),
                               .depth = g_ascii_strtoull (fields[2], NULL, 10),
                               .parent = g_ascii_strtoull (fields[3], NULL, 10),
                               .origin = g_strdup (fields[4]),
                               .folder = g_uri_unescape_string (fields[5], NULL),
                               .ancestors = g_strdup (fields[6]),
                               .note = g_strdup (fields[7]) };
  if (page.folder == NULL)
    page.folder = g_strdup (fields[5]);
  return g_memdup2 (&page, sizeof page);
}

void
weir_listing_request_free (WeirListingRequest *page)
{
  g_free (page->kind);
  g_free (page->origin);
  g_free (page->folder);
  g_free (page->ancestors);
  g_free (page->note);
  g_free (page);
}
