#pragma once

#include "weir-options.h"
#include "weir-store.h"
#include "weir-upkeep-reports.h"

G_BEGIN_DECLS

/* These functions serve measuring, updating, verifying and moving. Most work on one span of rows.
 * The files of a forgotten source count neither as saved nor as unfinished here. */

/* Adds the sizes of the rows to @sizes, which is a WeirSizes. */
void weir_store_add_up_sizes (WeirStore *store, WeirSpan span, gpointer sizes);

/* Adds the rows to @standings, a GHashTable that maps a source's number to its WeirSourceStanding.
 */
void weir_store_add_up_sources (WeirStore *store, WeirSpan span, gpointer standings);
/* Removes the rows of forgotten sources from the list, and appends their WeirSpans to @removed. */
void weir_store_remove_forgotten (WeirStore *store, WeirSpan span, gpointer removed);

/* Appends a WeirFile for each row of the list, or cleared row of its sources, that has a name in
 * another folder than @folder. A skipped row's file is not Weir's, so that row is left out. */
void
weir_store_load_elsewhere (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);
void weir_store_move_row (WeirStore *store, const WeirFile *file, const char *folder);

/* The user can choose how to settle a conflict before the server's version is there. The choice
 * holds once, and until the next update begins. */
void weir_store_set_conflict_rule (WeirStore *store, guint id, WeirExisting rule);
WeirExisting weir_store_take_conflict_rule (WeirStore *store, guint id, WeirExisting otherwise);

/* Forgets what the last update found. */
void weir_store_forget_changes (WeirStore *store, WeirSpan span, gpointer unused);

/* Counts the outcome of each row of the list in @changes. */
void weir_store_count_changes (WeirStore *store, WeirSpan span, WeirChanges *changes);

/* Appends a WeirFile for each row of the list that is known to have gone. Also appends each
 * saved row that this round of its source has not found. */
void weir_store_load_unseen (WeirStore *store, WeirSpan span, GPtrArray *files);

/* Appends a WeirFile for each row of any list that is saved in @folder. If @folder is NULL,
 * appends each saved row of the current list. */
void weir_store_load_saved (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);

/* Appends a WeirFile for each done row that came from a source and may have been saved under
 * another name, because its own was taken. */
void weir_store_load_displaced (WeirStore *store, WeirSpan span, GPtrArray *files);
/* Returns the number of the latest list that has rows. */
gint64 weir_store_find_last_list (WeirStore *store);
/* Appends a WeirFile for each row of that @list which is neither done nor among the saved rows. */
void weir_store_load_unfinished (WeirStore *store, WeirSpan span, gint64 list, GPtrArray *files);
void weir_store_set_flags (WeirStore *store, const WeirFile *file);

/* Searches for an outcome, as in "is:changed". Returns FALSE for any other @text. */
gboolean
weir_store_search_changes (WeirStore *store, WeirSpan span, const char *text, GArray *found);

G_END_DECLS
