#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions work out the link that a spreadsheet's HYPERLINK formula stands for, in the
 * syntax of Excel or OpenDocument. */

/* Returns the text of a cell, or NULL if the cell is out of reach. @row and @column count from
 * 0. */
typedef const char *(*WeirCellFunc) (guint64 row, guint column, gboolean fixed_row, gpointer data);

gboolean weir_formula_is_link (const char *formula);

/* Returns the link, or NULL if it is more than strings and cells joined by "&" or CONCATENATE. */
char *weir_formula_dup_link (const char *formula, WeirCellFunc func, gpointer data);

/* Reads a reference such as "B7" or "$B$7". Returns what follows it, or NULL if there is no
 * reference. */
const char *
weir_formula_parse_cell (const char *text, guint64 *row, guint *column, gboolean *fixed_row);

G_END_DECLS
