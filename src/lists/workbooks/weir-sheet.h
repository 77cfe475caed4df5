#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A WeirSheet turns one sheet of a workbook into lines of tab-separated text, so that the sheet is
 * read like any other table. Each line is made when the reader asks for it. */
typedef struct _WeirSheet WeirSheet;

/* Puts the next row's cells into @sheet and ends that row. Returns FALSE if there is no next
 * row. */
typedef gboolean (*WeirRowFunc) (WeirSheet *sheet, gpointer data);

/* Reads the sheet called @name as a table. */
void weir_sheet_read (WeirListReader *reader, const char *name, WeirRowFunc func, gpointer data);

/* Sets a cell of the current row. @text, @link and @formula are nullable, and @link is a hyperlink
 * behind the text. Columns count from 0. */
void weir_sheet_set_cell (
    WeirSheet *sheet, guint column, const char *text, const char *link, const char *formula);

/* Says that the formula in @column was written for the row @origin. Rows count from 0. */
void weir_sheet_set_origin (WeirSheet *sheet, guint column, guint64 origin);
void weir_sheet_end_row (WeirSheet *sheet, guint64 row);

#define WEIR_MAX_SHEET_COLUMNS 16384

G_END_DECLS
