#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* These functions serve measuring, updating and verifying. Each works on one span of rows. */

/* Adds the sizes of the rows to @sizes, which is a WeirSizes. */
void weir_store_add_up_sizes (WeirStore *store, WeirSpan span, gpointer sizes);

/* Forgets what the last update found. */
void weir_store_forget_changes (WeirStore *store, WeirSpan span, gpointer unused);

/* Adds the new, changed and unchanged rows of the list to @changes. Gone rows are not counted. */
void weir_store_count_changes (WeirStore *store, WeirSpan span, WeirChanges *changes);

/* Appends a WeirFile for each row of the list that is known to have gone. Also appends each
 * saved row whose source has been listed to its end without showing that row. */
void weir_store_load_unseen (WeirStore *store, WeirSpan span, GPtrArray *files);

/* Appends a WeirFile for each row of any list that is saved in @folder. If @folder is NULL,
 * appends each saved row of the current list. */
void weir_store_load_saved (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);

void weir_store_set_flags (WeirStore *store, const WeirFile *file);

/* Searches for "is:new", "is:changed", "is:gone" or "is:unchanged". Returns FALSE for any other
 * @text. */
gboolean
weir_store_search_changes (WeirStore *store, WeirSpan span, const char *text, GArray *found);

G_END_DECLS
