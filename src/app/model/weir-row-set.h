#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A set of rows is a GtkBitset in the window, and a GArray of WeirSpan for the engine. */

GtkBitset *weir_row_set_from_spans (GArray *spans);
GArray *weir_row_set_to_spans (const GtkBitset *set);
/* How many members are less than @id: its position, if it is one. */
guint weir_row_set_rank (const GtkBitset *set, guint id);
/* The members from @first to @last, both included. */
GtkBitset *weir_row_set_slice (const GtkBitset *set, guint first, guint last);
/* The first @count members, or all if there are fewer. */
GtkBitset *weir_row_set_head (const GtkBitset *set, guint count);
gboolean weir_row_set_overlaps (const GtkBitset *set, const GtkBitset *other);

G_END_DECLS
