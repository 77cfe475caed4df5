#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* One sheet of a workbook, turned into lines of tab-separated text as they are asked for, so that
 * it is read as any table is. */
typedef struct _WeirSheet WeirSheet;

/* Puts the next row's cells into @sheet and ends it; or returns FALSE, if there is none. */
typedef gboolean (*WeirRowFunc) (WeirSheet *sheet, gpointer data);

/* Reads the sheet called @name as a table. */
void weir_sheet_read (WeirListReader *reader, const char *name, WeirRowFunc func, gpointer data);

/* All but the sheet are nullable. @link is a hyperlink behind the text. Columns count from 0. */
void weir_sheet_set_cell (
    WeirSheet *sheet, guint column, const char *text, const char *link, const char *formula);

/* Rows count from 0. A formula that was written for another row has that as its @origin. */
void weir_sheet_set_origin (WeirSheet *sheet, guint column, guint64 origin);
void weir_sheet_end_row (WeirSheet *sheet, guint64 row);

#define WEIR_MAX_SHEET_COLUMNS 16384

G_END_DECLS
