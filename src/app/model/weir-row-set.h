#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A set of rows is a GtkBitset in the window, and a GArray of WeirSpan for the engine. */

GtkBitset *weir_row_set_from_spans (GArray *spans);
GArray *weir_row_set_to_spans (const GtkBitset *set);
/* Returns how many members are less than @id. If @id is a member, that is its index in @set. */
guint weir_row_set_rank (const GtkBitset *set, guint id);
/* Returns the members from @first to @last, both included. */
GtkBitset *weir_row_set_slice (const GtkBitset *set, guint first, guint last);
/* Returns the first @count members, or all members if there are fewer. */
GtkBitset *weir_row_set_head (const GtkBitset *set, guint count);
gboolean weir_row_set_overlaps (const GtkBitset *set, const GtkBitset *other);

G_END_DECLS
