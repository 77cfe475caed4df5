#include "weir-table-row.h"

#include <string.h>

#include "weir-prose.h"

#define MAX_COLUMNS 65536
#define MAX_ROW (16 << 20)

typedef enum
{
  BEFORE_CELL,
  IN_CELL,
  IN_QUOTES,
  AFTER_QUOTE,
} State;

typedef struct
{
  WeirTableRow *row; /* (unowned) */
  State state;
  gsize cell_start;
  gboolean spans_lines;
} Parser;

WeirTableRow *
weir_table_row_new (char delimiter)
{
  WeirTableRow *row = g_new0 (WeirTableRow, 1);

  row->delimiter = delimiter;
  row->text = g_string_new (NULL);
  row->starts = g_array_new (FALSE, FALSE, sizeof (guint));
  return row;
}

void
weir_table_row_free (WeirTableRow *row)
{
  g_string_free (row->text, TRUE);
  g_array_unref (row->starts);
  g_free (row);
}

static void
append (Parser *parser, const char *text, gsize length)
{
  GString *cells = parser->row->text;

  if (cells->len < MAX_ROW)
    g_string_append_len (cells, text,
                         MIN (length, WEIR_MAX_CELL - (cells->len - parser->cell_start)));
}

static void
end_cell (Parser *parser)
{
  WeirTableRow *row = parser->row;
  guint start = weir_prose_trim (row->text->str + parser->cell_start) - row->text->str;

  if (row->starts->len < MAX_COLUMNS)
    {
      g_array_append_val (row->starts, start);
      g_string_append_c (row->text, '\0');
    }
  parser->cell_start = row->text->len;
  parser->state = BEFORE_CELL;
  parser->spans_lines = FALSE;
}

static const char *
parse_until (Parser *parser, const char *p, char stop)
{
  const char *end = strchrnul (p, stop);

  append (parser, p, end - p);
  if (*end == '\0')
    return end;
  if (parser->state == IN_QUOTES)
    parser->state = AFTER_QUOTE;
  else
    end_cell (parser);
  return end + 1;
}

static const char *
parse_step (Parser *parser, const char *p)
{
  WeirTableRow *row = parser->row;

  switch (parser->state)
    {
    case BEFORE_CELL:
      row->spaced |= *p == ' ' && row->starts->len > 0;
      row->quoted |= *p == '"' && row->starts->len == 0;
      if (*p != ' ')
        parser->state = *p == '"' ? IN_QUOTES : IN_CELL;
      return p + (*p == ' ' || *p == '"');
    case IN_QUOTES:
      return parse_until (parser, p, '"');
    case AFTER_QUOTE:
      parser->state = *p == '"' ? IN_QUOTES : IN_CELL;
      if (*p == '"')
        append (parser, p, 1);
      /* A stray quote has swallowed rows up to the opening quote of another cell. */
      else if (parser->spans_lines && *p != row->delimiter && *p != ' ')
        row->damaged = TRUE;
      return p + (*p == '"');
    case IN_CELL:
    default:
      return parse_until (parser, p, row->delimiter);
    }
}

static gboolean
parse_line (Parser *parser, WeirLineInput *input, WeirLine *line)
{
  for (;;)
    {
      for (const char *p = line->text; *p != '\0';)
        p = parse_step (parser, p);
      if (!line->unfinished)
        return TRUE;
      if (!weir_line_input_continue_line (input, line->length))
        return FALSE;
    }
}

/* In prose, a space follows a comma. */
static gboolean
has_url_cell (const char *line, char delimiter)
{
  const char *url = strstr (line, "://");

  while (url != NULL && url > line && g_ascii_isalpha (url[-1]))
    url--;
  return url != NULL && (url > line ? url[-1] == delimiter : strchr (line, delimiter) != NULL);
}

gboolean
weir_table_row_read (WeirTableRow *row, WeirLineInput *input)
{
  WeirLine *line = weir_line_input_read_line (input);
  Parser parser = { .row = row };

  if (line == NULL)
    return FALSE;
  *row = (WeirTableRow){ .delimiter = row->delimiter,
                         .line = line->number,
                         .text = g_string_truncate (row->text, 0),
                         .starts = g_array_set_size (row->starts, 0) };

  for (; line != NULL; line = weir_line_input_read_line (input))
    {
      gboolean like_a_row = parser.state == IN_QUOTES && has_url_cell (line->text, row->delimiter);
      gsize cell_start = parser.cell_start;

      if (!parse_line (&parser, input, line))
        return FALSE;
      row->swallowed += like_a_row && parser.cell_start == cell_start;
      if (parser.state != IN_QUOTES || row->text->str[0] == '#')
        break;
      append (&parser, "\n", 1);
      parser.spans_lines = TRUE;
    }
  row->damaged |= line == NULL;
  end_cell (&parser);
  return TRUE;
}

void
weir_table_row_prepend_empty_cell (WeirTableRow *row)
{
  guint end = row->text->len;

  g_array_prepend_val (row->starts, end);
}

guint
weir_table_row_get_width (const WeirTableRow *row)
{
  return row->starts->len;
}

const char *
weir_table_row_get (const WeirTableRow *row, int column)
{
  if (column < 0 || (guint) column >= row->starts->len)
    return "";
  return row->text->str + g_array_index (row->starts, guint, column);
}

guint
weir_table_row_count_filled (const WeirTableRow *row)
{
  guint filled = 0;

  for (guint i = 0; i < row->starts->len; i++)
    filled += weir_table_row_get (row, i)[0] != '\0';
  return filled;
}

gboolean
weir_table_row_is_comment (const WeirTableRow *row)
{
  const char *first = weir_table_row_get (row, 0);

  /* A first cell such as "#12" numbers a row, and is not a comment. */
  return first[0] == '#' && !row->quoted &&
         (first[1] == '\0' || first[1 + strspn (first + 1, "0123456789")] != '\0');
}

gboolean
weir_table_row_is_url_cell (const char *cell)
{
  return weir_prose_starts_with_url (cell + (cell[0] == '\'' || cell[0] == '<'));
}

guint
weir_table_row_count_cells (const WeirTableRow *row, WeirCellTest test)
{
  guint count = 0;

  for (guint i = 0; i < weir_table_row_get_width (row) && !weir_table_row_is_comment (row); i++)
    count += test (weir_table_row_get (row, i));
  return count;
}

const char *
weir_table_row_get_heading (const WeirTableRow *row, int column)
{
  const char *cell = weir_table_row_get (row, column);

  return column == 0 && cell[0] == '#' && cell[1] != '\0' ? cell + strspn (cell, "# ") : cell;
}
