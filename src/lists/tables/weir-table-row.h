#pragma once

#include "weir-line-input.h"

G_BEGIN_DECLS

/* A cell is cut at this length. */
#define WEIR_MAX_CELL (1 << 20)

/* A WeirTableRow is one record of a delimited file. A record may span lines. */
typedef struct
{
  char delimiter;
  guint64 line;
  gboolean quoted;  /* The first cell is in quotes. */
  gboolean spaced;  /* A space follows a delimiter, as in a sentence. */
  gboolean damaged; /* A quote that opens a cell has no proper end. */
  guint swallowed;  /* This many lines inside the row's quotes look like rows with a URL. */
  GString *text;    /* (owned) The text holds the cells, each ended by a NUL. */
  GArray *starts;   /* (owned) Each guint is the offset of a cell in @text. */
} WeirTableRow;

WeirTableRow *weir_table_row_new (char delimiter);
void weir_table_row_free (WeirTableRow *row);
/* Reads the next record into @row. Returns FALSE at the end. */
gboolean weir_table_row_read (WeirTableRow *row, WeirLineInput *input);

void weir_table_row_prepend_empty_cell (WeirTableRow *row);
guint weir_table_row_get_width (const WeirTableRow *row);
/* Returns the trimmed cell, or "" for any @column that the row lacks. */
const char *weir_table_row_get (const WeirTableRow *row, int column);
guint weir_table_row_count_filled (const WeirTableRow *row);
gboolean weir_table_row_is_comment (const WeirTableRow *row);
/* Returns the cell as a heading, without the "#" that some files put before the first heading. */
const char *weir_table_row_get_heading (const WeirTableRow *row, int column);

typedef gboolean (*WeirCellTest) (const char *cell);

/* Returns how many cells pass @test, or 0 if the row is a comment. */
guint weir_table_row_count_cells (const WeirTableRow *row, WeirCellTest test);
/* Returns whether @cell starts with a URL, which may be in single quotes or angle brackets. */
gboolean weir_table_row_is_url_cell (const char *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirTableRow, weir_table_row_free)

G_END_DECLS
