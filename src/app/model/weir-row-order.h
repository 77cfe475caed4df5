#pragma once

#include <gtk/gtk.h>

#include "weir-query-results.h"

G_BEGIN_DECLS

/* These functions convert between the IDs of rows and their ranks (see weir-row-model.h). A rank
 * equals the ID if @order is NULL, and for rows that were added after @order was made. */

guint weir_row_order_get_id (const WeirOrder *order, guint rank);
guint weir_row_order_get_rank (const WeirOrder *order, guint id);

GtkBitset *weir_row_order_dup_ids (const WeirOrder *order, const GtkBitset *ranks);
GtkBitset *weir_row_order_dup_ranks (const WeirOrder *order, const GtkBitset *ids);

/* Returns the IDs (guint) of the rows with these @ranks, in the order of the ranks. */
GArray *weir_row_order_list_ids (const WeirOrder *order, const GtkBitset *ranks);

G_END_DECLS
