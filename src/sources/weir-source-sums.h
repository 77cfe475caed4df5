#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* A source publishes checksums in two kinds of file. A sidecar, such as a.nc.md5, covers one file.
 * Any other checksum file, such as SHA256SUMS, covers its folder and the folders below. Each is
 * read by a listing request of its own. */

/* Returns whether @path ends in a name such as SHA256SUMS. */
gboolean weir_source_sums_is_for_folder (const char *path);

/* Adds a listing request for each checksum file that @listing has found and that is of use. */
void weir_source_sums_find (WeirListing *listing);
/* Reads the reply to a request for a checksum file. */
void weir_source_sums_read (WeirListing *listing);

/* Returns what the checksum file of @request covers: a file's path, or a folder's path with its
 * last slash. Returns NULL for any other request. The nullable @is_sidecar is set to whether the
 * checksum file is known to be about one file only. */
char *weir_source_sums_dup_scope (const WeirListingRequest *request, gboolean *is_sidecar);

G_END_DECLS
