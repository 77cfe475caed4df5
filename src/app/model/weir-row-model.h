#pragma once

#include <gtk/gtk.h>

#include "weir-filter.h"
#include "weir-query-results.h"
#include "weir-row-item.h"

G_BEGIN_DECLS

/* The list as a GListModel and GtkSelectionModel of WeirRowItem. It holds a few bits for each row,
 * and an item only while somebody else does. A held item may be given another row, and says so.
 *
 *   changed ()       the counts, the selection or the selected row may be different
 *   restarted ()     the filter, the search or the order is new, so a view should go to the top
 *   rows-wanted ()   weir_row_model_take_wanted() has something to give
 */
#define WEIR_TYPE_ROW_MODEL (weir_row_model_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowModel, weir_row_model, WEIR, ROW_MODEL, GObject)

WeirRowModel *weir_row_model_new (void);

/* The arguments of the engine's rows-changed and progress. */
void weir_row_model_move_rows (WeirRowModel *self, GArray *spans);
void weir_row_model_set_progress (WeirRowModel *self, WeirProgress *progress);

/* The rows (WeirSpan) whose items are placeholders or stale, each once; NULL if there are none. */
GArray *weir_row_model_take_wanted (WeirRowModel *self);
void weir_row_model_fill (WeirRowModel *self, GPtrArray *row_batch);

void weir_row_model_set_filter (WeirRowModel *self, WeirFilter filter);
WeirFilter weir_row_model_get_filter (WeirRowModel *self);
/* Shows only these rows (WeirSpan); NULL ends the search. A view keeps its place unless the
 * search @is_new. */
void weir_row_model_set_matches (WeirRowModel *self, GArray *spans, gboolean is_new);
/* Marks the rows shown as out of date, until the matches are next set. */
void weir_row_model_expect_matches (WeirRowModel *self);

/* Takes over @order; NULL is the list's own. A view keeps its place unless the order @is_new. */
void weir_row_model_set_order (WeirRowModel *self, WeirOrder *order, gboolean is_new);
void weir_row_model_expect_order (WeirRowModel *self);
const WeirOrder *weir_row_model_get_order (WeirRowModel *self);

/* Whether matches or an order are expected. */
gboolean weir_row_model_is_busy (WeirRowModel *self);

/* Whatever the search. */
const GtkBitset *weir_row_model_get_rows (WeirRowModel *self, WeirFilter filter);
/* Those of them that the search has found. */
GtkBitset *weir_row_model_dup_matching (WeirRowModel *self, WeirFilter filter);
const GtkBitset *weir_row_model_get_shown (WeirRowModel *self);
guint weir_row_model_count_shown_up_to (WeirRowModel *self, guint id);
/* A row that leaves the view leaves the selection too. */
const GtkBitset *weir_row_model_get_selected (WeirRowModel *self);
/* NULL unless exactly one row is selected. */
WeirRowItem *weir_row_model_get_selected_item (WeirRowModel *self);

G_END_DECLS
