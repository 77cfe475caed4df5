#pragma once

#include <gtk/gtk.h>

#include "weir-query-results.h"

G_BEGIN_DECLS

/* Between the ids of rows and their ranks. With a NULL @order, and past its end, they are the same.
 */

guint weir_row_order_get_id (const WeirOrder *order, guint rank);
guint weir_row_order_get_rank (const WeirOrder *order, guint id);

GtkBitset *weir_row_order_dup_ids (const WeirOrder *order, const GtkBitset *ranks);
GtkBitset *weir_row_order_dup_ranks (const WeirOrder *order, const GtkBitset *ids);

/* The ids (guint), in the order of their @ranks. */
GArray *weir_row_order_list_ids (const WeirOrder *order, const GtkBitset *ranks);

G_END_DECLS
