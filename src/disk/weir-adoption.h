#pragma once

#include <gio/gio.h>

#include "weir-name-registry.h"

G_BEGIN_DECLS

/* To adopt a file is to accept one that is in the folder already as the download. This happens
 * when the queue does not know the file, as after the queue was lost. Without adoption, Weir
 * would save a second copy under a numbered name.
 *
 * A file is adopted only if it matches the download's checksum, has the server's size and time, or
 * has the same bytes as the download. All of these functions block. */

/* @file has a numbered name. Returns whether the file under its unnumbered name, or under an
 * earlier number, could be a whole or truncated copy of @file. Only sizes are compared. */
gboolean weir_adoption_is_worth_trying (const WeirFile *file, int parent, const char *suffix);

/* The part file of @file must be whole. If a file in the folder has the same bytes, the part
 * file is deleted and @result describes that other file. */
gboolean weir_adoption_try_same_bytes (const WeirFile *file,
                                       WeirResult *result,
                                       const char *suffix,
                                       WeirNameRegistry *registry,
                                       GCancellable *cancellable);

/* Adopts the file called @name if it is still the candidate of @file. It is read for its
 * fingerprint. */
gboolean weir_adoption_try_candidate (const WeirFile *file,
                                      WeirResult *result,
                                      const char *name,
                                      WeirNameRegistry *registry,
                                      GCancellable *cancellable);

/* A Weir that is killed may leave a part file that no queue or record here knows. If such a file is
 * all that gave the whole download of @file a numbered name, and holds only bytes of this download,
 * it is deleted. For a source's file, one with other bytes is set aside. Returns whether the name
 * has thus become free. */
gboolean weir_adoption_clear_stray_part (const WeirFile *file,
                                         const char *suffix,
                                         WeirNameRegistry *registry,
                                         GCancellable *cancellable);

/* Adopts the file called @name if it matches the checksum of @file, which has not been fetched. */
gboolean weir_adoption_try_checksum (const WeirFile *file,
                                     WeirResult *result,
                                     const char *name,
                                     WeirNameRegistry *registry,
                                     GCancellable *cancellable);

G_END_DECLS
