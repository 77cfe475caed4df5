#pragma once

#include "weir-query-results.h"
#include "weir-source-facts.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* A source is a folder, a bucket or a record whose files Weir lists. The queue records each
 * source, and how far its listing has got.
 *
 * Listing a source from its start is called a round. A round is made of listing requests, each
 * of which is a row of the queue.
 *
 * Call these functions inside a transaction. */

/* Puts the source at @address in the list, and returns its number. @is_cut is nullable, and is set
 * if the last round had the same @selection and has listing requests left. Otherwise a new round
 * begins, which has no listing request yet. */
guint weir_store_open_source (WeirStore *store,
                              const char *address,
                              const char *selection,
                              gboolean *is_cut);
/* Puts a known source in the list without beginning a round. */
void weir_store_list_source (WeirStore *store, guint source);

/* These functions return a GPtrArray of WeirSourceFacts. The first gives the sources that have rows
 * in the list. The second gives those that the folder's record or a row in @folder has. The third
 * gives the other sources that have or want the folder name that @source wants. Only the third
 * gives forgotten sources. */
GPtrArray *weir_store_load_listed_sources (WeirStore *store);
GPtrArray *weir_store_load_sources_of (WeirStore *store, const char *folder);
GPtrArray *weir_store_load_rivals (WeirStore *store, const WeirSourceFacts *source);

/* Returns the sources of the list, and with @is_followed also those of the folder's record. */
GPtrArray *weir_store_load_shown_sources (WeirStore *store, gboolean is_followed);
/* Returns the forgotten sources that have a row in @folder, or all of them if that is NULL. */
GPtrArray *weir_store_load_forgotten_sources (WeirStore *store, const char *folder);
/* Returns the list's sources that have rows in the folder @to, and none in @from. */
GPtrArray *weir_store_load_moved_sources (WeirStore *store, const char *from, const char *to);
/* Returns up to @most sources that this queue has listed to their end, the latest first. */
GPtrArray *weir_store_load_checked_sources (WeirStore *store, guint most);

WeirSourceFacts *weir_store_load_source (WeirStore *store, guint source);
/* Returns the source with this @id in the record, or else with this nullable @address, or NULL. */
WeirSourceFacts *weir_store_find_source (WeirStore *store, const char *id, const char *address);
/* Writes @source. A source without a number is added, outside the list, and gets one. */
void weir_store_save_source (WeirStore *store, WeirSourceFacts *source);
/* Gives the files of the source @from to the source @to, and deletes @from. */
void weir_store_merge_sources (WeirStore *store, guint from, guint to);
gboolean weir_store_is_top_taken (WeirStore *store, const char *top);
/* Counts the files of @source, up to @most. */
guint weir_store_count_files_of (WeirStore *store, guint source, guint most);
gboolean weir_store_is_being_listed (WeirStore *store, guint source);
/* Returns whether @source has files, and this round has found none of them yet. */
gboolean weir_store_has_only_old_files (WeirStore *store, guint source);

void weir_store_add_doubts (WeirStore *store, guint source, WeirDoubts doubts);
/* Returns whether this round shows that the files which it has not found are gone, and
 * remembers it if so. @has_files is
 * set to whether the round has found any file. */
gboolean weir_store_is_round_whole (WeirStore *store, guint source, gboolean *has_files);

char *weir_store_dup_selection (WeirStore *store, guint source);
char *weir_store_dup_address (WeirStore *store, guint source);

/* Counts a listing request of this round after the first, and returns how many of those so far
 * are not for a checksum file. */
guint weir_store_count_listing (WeirStore *store, guint source, gboolean is_for_sums);

/* Returns this round's listing request for @url whose expected.listing begins with @start, or
 * NULL. */
WeirFile *
weir_store_find_listing (WeirStore *store, guint source, const char *url, const char *start);

/* Returns a row that @source has listed under @path, or NULL. If @url is not NULL, the row must
 * have that link. */
WeirFile *weir_store_find_by_path (
    WeirStore *store, guint source, const char *path, const char *url, gboolean *listed);
/* Returns the row that an earlier round found at the path of @entry and that this round has not
 * found, or NULL. */
WeirFile *weir_store_find_unseen (WeirStore *store, const WeirEntry *entry, gboolean *listed);

/* Records that this round has found @file as @entry. If @entry has another link, @file takes it. */
void weir_store_note_seen (WeirStore *store, WeirFile *file, const WeirEntry *entry);

/* Returns the ids (guint) of this round's files and unfinished listing requests. */
GArray *weir_store_find_round (WeirStore *store, guint source);

/* Returns the row with this @id if it is not in the list, and otherwise NULL. */
WeirFile *weir_store_get_remembered (WeirStore *store, guint id);

/* Maps the listed path of each saved file of the source at @address, without the source's own
 * folder, to the file's path on disk. */
GHashTable *weir_store_map_saved_files (WeirStore *store, const char *address);

/* Sets the members of @origins. */
void weir_store_find_origins (WeirStore *store, WeirOrigins *origins);

G_END_DECLS
