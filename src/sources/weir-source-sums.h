#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* Has the checksum files among the files of @listing fetched before the others. */
void weir_source_sums_put_first (WeirListing *listing);
/* Reads the reply to a request for a checksum file. */
void weir_source_sums_read (WeirListing *listing);

G_END_DECLS
