#pragma once

#include "weir-query-results.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* A source is a folder, a bucket or a record whose files Weir lists. The queue records each
 * source, and how far its listing has got.
 *
 * Listing a source from its start is called a round. A round is made of listing requests, each
 * of which is a row of the queue.
 *
 * Call these functions inside a transaction. */

/* Returns the source's number. @is_cut is set if the last round had the same @selection and has
 * listing requests left. Otherwise a new round begins, which has no listing request yet. */
guint weir_store_open_source (WeirStore *store,
                              const char *address,
                              const char *selection,
                              gboolean *is_cut);

char *weir_store_dup_selection (WeirStore *store, guint source);
char *weir_store_dup_address (WeirStore *store, guint source);

/* Counts a listing request of this round after the first, and returns the count so far. */
guint weir_store_count_listing (WeirStore *store, guint source);

/* Returns this round's listing request for @url whose expected.listing begins with @start, or
 * NULL. */
WeirFile *
weir_store_find_listing (WeirStore *store, guint source, const char *url, const char *start);

/* Returns the file that an earlier round found at the path of @entry and that this round has not
 * found, or NULL. @entry needs a checksum, since nothing else can show that another link leads
 * to the same file. */
WeirFile *weir_store_find_by_path (WeirStore *store, const WeirEntry *entry, gboolean *listed);

/* Records that this round has found @file as @entry. If @entry has another link, @file takes it. */
void weir_store_note_seen (WeirStore *store, WeirFile *file, const WeirEntry *entry);

/* Returns the ids (guint) of this round's files and unfinished listing requests. */
GArray *weir_store_find_round (WeirStore *store, guint source);

/* Returns the row with this @id if it is not in the list, and otherwise NULL. */
WeirFile *weir_store_get_remembered (WeirStore *store, guint id);

/* Records a checksum that a source has beside its files. Of two for one path, the stronger
 * stays. */
void
weir_store_add_source_sum (WeirStore *store, guint source, const char *path, const char *checksum);
char *weir_store_find_source_sum (WeirStore *store, guint source, const char *path);

/* Sets the members of @origins. */
void weir_store_find_origins (WeirStore *store, WeirOrigins *origins);

/* Calls @func for each source of the list. */
typedef void (*WeirSourceFunc) (const char *address, const char *selection, gpointer user_data);
void weir_store_each_source (WeirStore *store, WeirSourceFunc func, gpointer user_data);

G_END_DECLS
