#pragma once

#include <gio/gio.h>

#include "weir-name-registry.h"

G_BEGIN_DECLS

/* Taking a file that is in the folder already for the one that is wanted. All of it blocks. */

/* Whether what has the plain name of the numbered @file, or an earlier number, could be the same
 * file or its beginning. It only looks at sizes. */
gboolean weir_adoption_is_worth_trying (const WeirFile *file, int parent, const char *suffix);

/* For a @file whose part file is whole. If another has the same bytes, the part file is deleted and
 * @result is that other's. */
gboolean weir_adoption_try_same_bytes (const WeirFile *file,
                                       WeirResult *result,
                                       const char *suffix,
                                       WeirNameRegistry *registry,
                                       GCancellable *cancellable);

/* The same for one that has not been fetched, if what has its @name matches its checksum. */
gboolean weir_adoption_try_checksum (const WeirFile *file,
                                     WeirResult *result,
                                     const char *name,
                                     WeirNameRegistry *registry,
                                     GCancellable *cancellable);

G_END_DECLS
