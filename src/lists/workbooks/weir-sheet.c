#include "config.h"

#include "weir-sheet.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-formula.h"
#include "weir-prose.h"
#include "weir-table-list.h"

/* A formula may take a part of its link, such as a base address, from this many first rows. */
#define REMEMBERED_ROWS 32
#define MAX_GAP (1 << 20)
#define MAX_ROW (16 << 20)

typedef struct
{
  char *text;    /* (owned) (nullable) */
  char *link;    /* (owned) (nullable) */
  char *formula; /* (owned) (nullable) */
  gint64 origin; /* The formula was written for this row, or the origin is -1. */
} SheetCell;

struct _WeirSheet
{
  WeirListReader *reader; /* (unowned) */
  WeirRowFunc func;
  gpointer data; /* (unowned) */

  GArray *cells;                  /* (owned) */
  GArray *first[REMEMBERED_ROWS]; /* (owned) (nullable) */
  gsize row_size;
  guint64 row;
  guint64 n_lines;
  gint64 origin;
  GString *pending; /* (owned) */
  gsize sent;
};

static void
clear_cell (gpointer data)
{
  SheetCell *cell = data;

  g_free (cell->text);
  g_free (cell->link);
  g_free (cell->formula);
}

static GArray *
new_cells (void)
{
  GArray *cells = g_array_new (FALSE, TRUE, sizeof (SheetCell));

  g_array_set_clear_func (cells, clear_cell);
  return cells;
}

void
weir_sheet_set_cell (
    WeirSheet *sheet, guint column, const char *text, const char *link, const char *formula)
{
  SheetCell *cell;

  if (column >= WEIR_MAX_SHEET_COLUMNS || sheet->row_size > MAX_ROW ||
      ((text == NULL || text[0] == '\0') && link == NULL && !weir_formula_is_link (formula)))
    return;

  g_array_set_size (sheet->cells, MAX (sheet->cells->len, column + 1));
  cell = &g_array_index (sheet->cells, SheetCell, column);
  clear_cell (cell);
  *cell = (SheetCell){ .text = g_strdup (text),
                       .link = g_strdup (link),
                       .formula = weir_formula_is_link (formula) ? g_strdup (formula) : NULL,
                       .origin = -1 };
  sheet->row_size += (text != NULL ? strlen (text) : 0) + (link != NULL ? strlen (link) : 0) +
                     (cell->formula != NULL ? strlen (formula) : 0);
}

void
weir_sheet_set_origin (WeirSheet *sheet, guint column, guint64 origin)
{
  if (column < sheet->cells->len)
    g_array_index (sheet->cells, SheetCell, column).origin = (gint64) origin;
}

static const char *
get_cell (guint64 row, guint column, gboolean fixed_row, gpointer data)
{
  WeirSheet *sheet = data;
  GArray *cells;

  if (!fixed_row && sheet->origin >= 0)
    row += sheet->row - sheet->origin;
  cells = row == sheet->row ? sheet->cells : row < REMEMBERED_ROWS ? sheet->first[row] : NULL;
  if (cells == NULL)
    return NULL;
  return column < cells->len && g_array_index (cells, SheetCell, column).text != NULL
             ? g_array_index (cells, SheetCell, column).text
             : "";
}

/* A URL in the cell's text wins over its hyperlink, because copying a cell and editing it leaves
 * the old hyperlink behind. */
static char *
dup_value (WeirSheet *sheet, const SheetCell *cell)
{
  const char *text = cell->text != NULL ? cell->text : "";
  g_autofree char *link = NULL;

  sheet->origin = cell->origin;
  link = cell->formula != NULL ? weir_formula_dup_link (cell->formula, get_cell, sheet)
                               : g_strdup (cell->link);
  if (cell->formula == NULL && weir_prose_starts_with_url (text) && strstr (text, "...") == NULL &&
      strstr (text, "…") == NULL)
    return g_strdup (text);
  if (link != NULL && weir_prose_starts_with_url (link))
    return g_steal_pointer (&link);

  if (cell->formula != NULL && link == NULL && !weir_prose_starts_with_url (text))
    weir_list_reader_refuse (sheet->reader, sheet->row + 1,
                             _ ("a formula that Weir cannot work out; put its link in a cell of "
                                "its own"),
                             cell->formula);
  return g_strdup (text);
}

static void
append_cell (GString *line, char *value)
{
  g_strdelimit (value, "\t\r\n", ' ');
  if (strchr (value, '"') == NULL)
    {
      g_string_append (line, value);
      return;
    }

  g_string_append_c (line, '"');
  for (const char *p = value; *p != '\0'; p++)
    g_string_append_len (line, *p == '"' ? "\"\"" : p, *p == '"' ? 2 : 1);
  g_string_append_c (line, '"');
}

void
weir_sheet_end_row (WeirSheet *sheet, guint64 row)
{
  if (sheet->cells->len == 0)
    return;

  /* Empty lines are added, so that each line has the number of its row. */
  sheet->row = row;
  for (guint gap = 0; sheet->n_lines < row && gap < MAX_GAP; gap++, sheet->n_lines++)
    g_string_append_c (sheet->pending, '\n');
  for (guint i = 0; i < sheet->cells->len; i++)
    {
      g_autofree char *value = dup_value (sheet, &g_array_index (sheet->cells, SheetCell, i));

      append_cell (sheet->pending, value);
      g_string_append_c (sheet->pending, i + 1 < sheet->cells->len ? '\t' : '\n');
    }

  sheet->n_lines++;
  if (row < REMEMBERED_ROWS && sheet->first[row] == NULL &&
      sheet->row_size < MAX_ROW / REMEMBERED_ROWS)
    {
      sheet->first[row] = sheet->cells;
      sheet->cells = new_cells ();
    }
  g_array_set_size (sheet->cells, 0);
  sheet->row_size = 0;
}

static gssize
read_text (gpointer data, char *buffer, gsize size, GError **error)
{
  WeirSheet *sheet = data;

  if (sheet->sent == sheet->pending->len)
    {
      g_string_truncate (sheet->pending, 0);
      sheet->sent = 0;
      while (sheet->pending->len < size && sheet->func != NULL)
        if (sheet->reader->error != NULL || !sheet->func (sheet, sheet->data))
          sheet->func = NULL;
    }

  size = MIN (size, sheet->pending->len - sheet->sent);
  memcpy (buffer, sheet->pending->str + sheet->sent, size);
  sheet->sent += size;
  return sheet->reader->error == NULL ? (gssize) size : -1;
}

/* Reads a sheet whose first rows showed no table. Its URLs are taken from any column. */
static void
read_late_urls (WeirListReader *reader, const char *name)
{
  guint before = reader->added;

  for (WeirLine *line; (line = weir_line_input_read_line (reader->input)) != NULL;)
    if (reader->import->columns == NULL)
      weir_list_reader_add_prose (reader, line->number, line->text);

  reader->part = NULL;
  if (reader->added == before)
    weir_list_reader_skip (reader, 0,
                           reader->import->columns != NULL ? _ ("a sheet without that column")
                                                           : _ ("a sheet with no URL"),
                           name);
}

void
weir_sheet_read (WeirListReader *reader, const char *name, WeirRowFunc func, gpointer data)
{
  g_autoptr (GString) pending = g_string_new (NULL);
  WeirSheet sheet = {
    .reader = reader, .func = func, .data = data, .cells = new_cells (), .pending = pending
  };
  g_autoptr (WeirLineInput) input = weir_line_input_new (
      weir_byte_stream_new_for_func (read_text, &sheet, reader->cancellable), &reader->error);
  g_auto (WeirTableLayout) layout = { 0 };
  g_autofree char *sample = NULL;

  reader->input = input;
  reader->part = name;
  reader->is_sheet = TRUE;
  sample = weir_line_input_dup_sample (input);
  if (sample != NULL && weir_table_layout_detect (&layout, reader, sample))
    weir_table_list_read (reader, &layout);
  else if (sample != NULL && sample[0] != '\0')
    read_late_urls (reader, name);

  reader->part = NULL;
  reader->is_sheet = FALSE;
  g_array_unref (sheet.cells);
  for (gsize i = 0; i < REMEMBERED_ROWS; i++)
    g_clear_pointer (&sheet.first[i], g_array_unref);
}
