#pragma once

#include <gtk/gtk.h>

#include "weir-filter.h"
#include "weir-query-results.h"
#include "weir-row-item.h"

G_BEGIN_DECLS

/* The row model presents a list to GTK as a GListModel and a GtkSelectionModel of WeirRowItem. A
 * list can have millions of rows, so the model keeps no object for each row. It keeps bit sets,
 * which cost a few bits a row, and makes an item only when somebody asks for one (see
 * weir-row-cache.h).
 *
 * Three kinds of number refer to a row. Its ID comes from the engine and never changes. Its rank
 * is its place among all rows in the current sort order, and equals the ID if the list is not
 * sorted. Its position is its place among the rows that are shown, and is the number that GTK
 * uses.
 *
 * For each filter, one set holds the IDs of the rows that pass it. Another set holds the IDs
 * that the search has found. The rows shown are those in both sets. The model keeps the shown
 * rows as a set of ranks too, so the row at position n is the nth member of that set. The
 * selection is a set of IDs, and therefore survives sorting.
 *
 * To spare GTK from rebuilding its widgets, the model may give an existing item another row. The
 * item then emits its own "changed" signal.
 *
 * Signals:
 *   changed ()       The counts, the selection or the selected row may have changed.
 *   restarted ()     The filter, the search or the order is new, so a view should go to the top.
 *   rows-wanted ()   weir_row_model_take_wanted() has rows to return. */
#define WEIR_TYPE_ROW_MODEL (weir_row_model_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowModel, weir_row_model, WEIR, ROW_MODEL, GObject)

WeirRowModel *weir_row_model_new (void);

/* These two functions take the arguments of the engine's signals rows-changed and progress. */
void weir_row_model_move_rows (WeirRowModel *self, GArray *spans);
void weir_row_model_set_progress (WeirRowModel *self, WeirProgress *progress);

/* Returns the rows (WeirSpan) whose items need loading, or NULL if there are none. Each row is
 * returned only once. Pass the loaded row batch to weir_row_model_fill(). */
GArray *weir_row_model_take_wanted (WeirRowModel *self);
void weir_row_model_fill (WeirRowModel *self, GPtrArray *row_batch);

void weir_row_model_set_filter (WeirRowModel *self, WeirFilter filter);
WeirFilter weir_row_model_get_filter (WeirRowModel *self);
/* Shows only the rows in @spans (WeirSpan), or ends the search if @spans is NULL. A view keeps
 * its place unless the search @is_new. */
void weir_row_model_set_matches (WeirRowModel *self, GArray *spans, gboolean is_new);
/* Marks the model as busy until the matches are next set. */
void weir_row_model_expect_matches (WeirRowModel *self);

/* Takes ownership of @order. NULL means the list's own order. A view keeps its place unless the
 * order @is_new. */
void weir_row_model_set_order (WeirRowModel *self, WeirOrder *order, gboolean is_new);
void weir_row_model_expect_order (WeirRowModel *self);
const WeirOrder *weir_row_model_get_order (WeirRowModel *self);

/* Returns whether the model is waiting for matches or for an order. */
gboolean weir_row_model_is_busy (WeirRowModel *self);

/* Returns the IDs of the rows that pass @filter, regardless of the search. */
const GtkBitset *weir_row_model_get_rows (WeirRowModel *self, WeirFilter filter);
/* Returns the IDs of the rows that pass @filter and match the search. */
GtkBitset *weir_row_model_dup_matching (WeirRowModel *self, WeirFilter filter);
const GtkBitset *weir_row_model_get_shown (WeirRowModel *self);
guint weir_row_model_count_shown_up_to (WeirRowModel *self, guint id);
/* Returns the IDs of the selected rows. A row that is no longer shown is no longer selected. */
const GtkBitset *weir_row_model_get_selected (WeirRowModel *self);
/* Returns NULL unless exactly one row is selected. */
WeirRowItem *weir_row_model_get_selected_item (WeirRowModel *self);

G_END_DECLS
