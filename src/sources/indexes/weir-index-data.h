#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* Some servers give a folder's index as data: nginx as JSON or XML, and Caddy as JSON. */

/* Returns whether the body of @listing begins as JSON or XML does, and not as a web page. */
gboolean weir_index_data_is_possible (const WeirListing *listing);

/* Adds the files and subfolders in the body, which came from @url. Each subfolder's request gets
 * @note. Returns FALSE if the body is no such index. */
gboolean weir_index_data_read (WeirListing *listing, const char *url, const char *note);

G_END_DECLS
