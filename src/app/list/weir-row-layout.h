#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* The rows of a list and their headings share one layout. It follows the width of the window and
 * never that of the list, so a pane beside the list cannot change it.
 *
 * The signal "changed" comes when the rows must be laid out again. */
#define WEIR_TYPE_ROW_LAYOUT (weir_row_layout_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowLayout, weir_row_layout, WEIR, ROW_LAYOUT, GObject)

/* A narrow layout has two lines for each row, and no columns. */
gboolean weir_row_layout_is_narrow (WeirRowLayout *self);
void weir_row_layout_set_narrow (WeirRowLayout *self, gboolean narrow);

/* The layout has hosts once rows with different hosts have been noted. */
gboolean weir_row_layout_has_hosts (WeirRowLayout *self);
void weir_row_layout_note_host (WeirRowLayout *self, const char *host);
void weir_row_layout_forget_hosts (WeirRowLayout *self);

G_END_DECLS
