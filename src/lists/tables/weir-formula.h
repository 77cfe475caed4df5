#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The link that a spreadsheet's HYPERLINK formula stands for, in Excel's syntax or OpenDocument's.
 */

/* The text of a cell, or NULL if it is out of reach. Both count from 0. */
typedef const char *(*WeirCellFunc) (guint64 row, guint column, gboolean fixed_row, gpointer data);

gboolean weir_formula_is_link (const char *formula);

/* NULL if the link is more than strings and cells joined by "&" or CONCATENATE. */
char *weir_formula_dup_link (const char *formula, WeirCellFunc func, gpointer data);

/* Reads "B7" or "$B$7", and returns what follows; or NULL. */
const char *
weir_formula_parse_cell (const char *text, guint64 *row, guint *column, gboolean *fixed_row);

G_END_DECLS
