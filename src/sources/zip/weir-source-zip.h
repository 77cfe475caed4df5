#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* A zip is listed like a folder, and its members are files of the source that has the zip. */

/* Adds a listing request for each zip among the files of @listing that the selection opens. */
void weir_source_zip_open_found (WeirListing *listing);

/* Returns the stored form of the listing request for the zip at @path in a source, or NULL if @path
 * is not that of a zip. That request takes every member, whatever the source's selection says.
 * @is_foreign says that the user has not named the origin of @url. */
char *weir_source_zip_dup_request (const char *path, const char *url, gboolean is_foreign);
gboolean weir_source_zip_takes_all (const WeirListingRequest *request);

gboolean weir_source_zip_is_request (const WeirListingRequest *request);

G_END_DECLS
