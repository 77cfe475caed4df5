#pragma once

#include "weir-intake.h"
#include "weir-listing.h"
#include "weir-source-files.h"

G_BEGIN_DECLS

/* Adds the request that lists all members of the zip at @path, which the source at @address has
 * listed already. The request has the link and the provenance of the zip's row. */
gboolean
weir_zip_import_open (WeirIntake *intake, const char *address, const char *path, GError **error);

/* Returns whether the free space holds those members in @listing that are wanted and not yet in the
 * folder. A small zip may unpack to any size, so this is asked before a member becomes a row. */
gboolean weir_zip_import_check_space (const WeirListing *listing,
                                      const WeirSourceFiles *files,
                                      GError **error);

G_END_DECLS
