#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* These functions serve measuring, updating and verifying. Each works on one span of rows. */

/* Adds the sizes of the rows to @sizes, which is a WeirSizes. */
void weir_store_add_up_sizes (WeirStore *store, WeirSpan span, gpointer sizes);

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
