#pragma once

#include "weir-import.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* These functions keep, for a source's current round, the checksums from its checksum files, the
 * checksum files that are yet to be read, and the files that wait for those.
 *
 * A path is as the source lists it. A name is the expected name of a row. A scope is a file's path,
 * or a folder's path with its last slash, or an empty string for the whole source. */

/* Of two checksums for one path, the stronger stays. */
void
weir_store_add_source_sum (WeirStore *store, guint source, const char *path, const char *checksum);
char *weir_store_find_source_sum (WeirStore *store, guint source, const char *path);
/* Returns whether the row with this @name had a checksum when an earlier round listed it. */
gboolean weir_store_had_checksum (WeirStore *store, guint source, const char *name);

/* @request is the row of the listing request that reads the checksum file. */
void weir_store_add_unread_sums (WeirStore *store, guint source, const char *scope, guint request);
void
weir_store_remove_unread_sums (WeirStore *store, guint source, const char *scope, guint request);
/* Stops waiting for the checksum files whose requests have failed. */
void weir_store_give_up_unread_sums (WeirStore *store, guint source);
/* Returns whether an unread checksum file covers all of @scope. */
gboolean weir_store_awaits_sums (WeirStore *store, guint source, const char *scope);

/* Keeps a listed file, whose name is its path, until it may become a row. */
void weir_store_hold_file (WeirStore *store, const WeirEntry *file);
/* Moves @file on to the next held file of its source in @scope, or returns FALSE. Begin with a
 * @file that has only its source. @strings is emptied, and then owns the strings of @file. */
gboolean weir_store_next_held_file (WeirStore *store,
                                    const char *scope,
                                    WeirEntry *file,
                                    GPtrArray *strings);
void weir_store_release_file (WeirStore *store, const WeirEntry *file);

/* If this round has made a row with this @name and no checksum, gives it @checksum as a late one.
 */
void
weir_store_add_late_sum (WeirStore *store, guint source, const char *name, const char *checksum);
/* Returns the id of the first row after @id that has a late checksum, or 0. */
guint weir_store_next_late_sum (WeirStore *store, guint source, guint id);
char *weir_store_find_late_sum (WeirStore *store, guint source, guint id);
void weir_store_remove_late_sum (WeirStore *store, guint source, guint id);

/* Returns the numbers (guint) of the list's sources that have held files or late checksums. */
GArray *weir_store_find_unsettled_sources (WeirStore *store);
/* Returns whether the queue has had a held file or a late checksum since it was opened. This call
 * needs no transaction. */
gboolean weir_store_may_have_unsettled_sums (WeirStore *store);

G_END_DECLS
