#include "weir-listing-request.h"

#define N_FIELDS 8

char *
weir_listing_request_dup_key (const WeirListingRequest *request)
{
  return g_strdup_printf ("%s\t%u\t%u\t", request->kind, request->flags, request->depth);
}

char *
weir_listing_request_to_string (const WeirListingRequest *request)
{
  g_autofree char *key = weir_listing_request_dup_key (request);
  g_autofree char *folder = g_uri_escape_string (request->folder, "/ ", TRUE);

  return g_strdup_printf ("%s%u\t%s\t%s\t%s\t%s", key, request->parent, request->origin, folder,
                          request->ancestors, request->note);
}

WeirListingRequest *
weir_listing_request_parse (const char *text)
{
  g_auto (GStrv) given = g_strsplit (text, "\t", N_FIELDS);
  const char *fields[N_FIELDS];
  WeirListingRequest request;

  for (gsize i = 0, n = g_strv_length (given); i < N_FIELDS; i++)
    fields[i] = i < n ? given[i] : "";

  request = (WeirListingRequest){ .kind = g_strdup (fields[0]),
                                  .flags = g_ascii_strtoull (fields[1], NULL, 10),
                                  .depth = g_ascii_strtoull (fields[2], NULL, 10),
                                  .parent = g_ascii_strtoull (fields[3], NULL, 10),
                                  .origin = g_strdup (fields[4]),
                                  .folder = g_uri_unescape_string (fields[5], NULL),
                                  .ancestors = g_strdup (fields[6]),
                                  .note = g_strdup (fields[7]) };
  if (request.folder == NULL)
    request.folder = g_strdup (fields[5]);
  return g_memdup2 (&request, sizeof request);
}

void
weir_listing_request_free (WeirListingRequest *request)
{
  g_free (request->kind);
  g_free (request->origin);
  g_free (request->folder);
  g_free (request->ancestors);
  g_free (request->note);
  g_free (request);
}
