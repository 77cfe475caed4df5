#pragma once

#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* The sources that a queue's files came from, and how far their listing has got. These calls belong
 * between begin and commit. Each time that a source is listed from its start is a round. */

/* Returns its number. @is_cut is set if its last round, with the same @selection, has pages left
 * to read. Otherwise a new round has begun, which has no page yet. */
guint weir_store_open_source (WeirStore *store,
                              const char *address,
                              const char *selection,
                              gboolean *is_cut);

char *weir_store_dup_selection (WeirStore *store, guint source);
char *weir_store_dup_address (WeirStore *store, guint source);

/* Counts a page of this round after its first, and returns how many it has. */
guint weir_store_count_listing (WeirStore *store, guint source);

/* The page of this round with this URL, whose expected.page begins with @start; or NULL. */
WeirFile *
weir_store_find_listing (WeirStore *store, guint source, const char *url, const char *start);

/* The file that an earlier round found at the path of @entry, and this one has not; or NULL.
 * Only a checksum can show that another link leads to the same file. */
WeirFile *weir_store_find_by_path (WeirStore *store, const WeirEntry *entry, gboolean *listed);

/* This round has found @file as @entry, whose link it takes if that is another. */
void weir_store_note_seen (WeirStore *store, WeirFile *file, const WeirEntry *entry);

/* The ids (guint) of this round's files and unread pages. */
GArray *weir_store_find_round (WeirStore *store, guint source);

/* The row with this id if it is not in the list; or NULL. */
WeirFile *weir_store_get_remembered (WeirStore *store, guint id);

/* Checksums that a source has beside its files. Of two for one path, the stronger stays. */
void
weir_store_add_source_sum (WeirStore *store, guint source, const char *path, const char *checksum);
char *weir_store_find_source_sum (WeirStore *store, guint source, const char *path);

/* Sets the members of @origins. */
void weir_store_find_origins (WeirStore *store, WeirOrigins *origins);

/* Calls @func for each source of the list. */
typedef void (*WeirSourceFunc) (const char *address, const char *selection, gpointer user_data);
void weir_store_each_source (WeirStore *store, WeirSourceFunc func, gpointer user_data);

G_END_DECLS
