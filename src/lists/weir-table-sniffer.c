#include "weir-table-sniffer.h"

#include <string.h>

#include "weir-checksum.h"
#include "weir-heading.h"
#include "weir-prose.h"

#define MAX_SAMPLE_ROWS 2000
#define MAX_TITLE_ROWS 30

void
weir_table_sniffer_clear (WeirTableSniffer *guess)
{
  g_clear_pointer (&guess->rows, g_ptr_array_unref);
}

static gboolean
has_extension (const char *cell)
{
  return weir_prose_has_extension (cell, strlen (cell));
}

static gboolean
is_path_cell (const char *cell)
{
  return has_extension (cell) || strcspn (cell, "/") < strcspn (cell, " \t,;");
}

static WeirTableRow *
get_row (const WeirTableSniffer *guess, guint index)
{
  return g_ptr_array_index (guess->rows, index);
}

static GPtrArray *
split_sample (const char *sample, char delimiter)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirLineInput) input =
      weir_line_input_new (weir_byte_stream_new_for_text (sample, strlen (sample)), &error);
  GPtrArray *rows = g_ptr_array_new_with_free_func ((GDestroyNotify) weir_table_row_free);

  while (rows->len < MAX_SAMPLE_ROWS)
    {
      g_autoptr (WeirTableRow) row = weir_table_row_new (delimiter);

      if (!weir_table_row_read (row, input))
        break;
      if (weir_table_row_count_filled (row) > 0)
        g_ptr_array_add (rows, g_steal_pointer (&row));
    }
  return rows;
}

GArray *
weir_table_sniffer_count_by_column (const WeirTableSniffer *guess, WeirCellTest test)
{
  GArray *counts = g_array_new (FALSE, TRUE, sizeof (guint));

  for (guint r = guess->header + 1; r < guess->rows->len; r++)
    {
      const WeirTableRow *row = get_row (guess, r);

      g_array_set_size (counts, MAX (counts->len, weir_table_row_get_width (row)));
      for (guint i = 0; i < weir_table_row_get_width (row) && !weir_table_row_is_comment (row); i++)
        g_array_index (counts, guint, i) += test (weir_table_row_get (row, i));
    }
  return counts;
}

static int
find_fullest_column (const WeirTableSniffer *guess, WeirCellTest test)
{
  g_autoptr (GArray) counts = weir_table_sniffer_count_by_column (guess, test);
  guint most = 0;
  int column = -1;

  for (guint i = 0; i < counts->len; i++)
    if (g_array_index (counts, guint, i) > most)
      {
        most = g_array_index (counts, guint, i);
        column = i;
      }
  return column;
}

static void
find_links (WeirTableSniffer *guess)
{
  WeirCellTest fallback = guess->import->base != NULL ? is_path_cell : weir_prose_is_schemeless;

  guess->is_link = weir_table_row_is_url_cell;
  guess->column = find_fullest_column (guess, guess->is_link);
  if (guess->column < 0)
    {
      guess->is_link = fallback;
      guess->column = find_fullest_column (guess, guess->is_link);
    }
}

guint
weir_table_sniffer_rate_heading (const WeirTableRow *row, int column)
{
  WeirHeading heading = weir_heading_parse (weir_table_row_get_heading (row, column));

  if (heading.role != WEIR_HEADING_URL && heading.role != WEIR_HEADING_PATH)
    return 0;
  return heading.subject == 0 ? 2 : 1;
}

static gboolean
mentions_url (const char *cell)
{
  return strstr (cell, "://") != NULL;
}

/* Titles may stand above the header, even with a URL in them, and rows with no URL below it. */
static void
find_header (WeirTableSniffer *guess)
{
  guint best = 0;
  guint link_rows = 0;
  guint widest_link_row = 0;

  for (guint r = 0; r < guess->rows->len && link_rows < MAX_TITLE_ROWS; r++)
    {
      const WeirTableRow *row = get_row (guess, r);
      guint named = weir_table_sniffer_rate_heading (row, guess->column);
      guint filled = weir_table_row_count_filled (row);
      guint rating = named * G_MAXUINT16 + filled;

      if (weir_table_row_count_cells (row, guess->is_link) > 0)
        {
          if (best > G_MAXUINT16)
            break;
          link_rows++;
          widest_link_row = MAX (widest_link_row, filled);
        }
      else if (weir_table_row_get (row, guess->column)[0] != '\0' && rating >= best &&
               weir_table_row_count_cells (row, mentions_url) == 0 &&
               (named > 0 || !weir_table_row_is_comment (row)) &&
               (link_rows == 0 || (named > 0 && filled > widest_link_row) ||
                (named == 2 && link_rows == 1 && guess->column > 0)))
        {
          best = rating;
          guess->header = r;
        }
    }
}

static gboolean
find_wanted_column (WeirTableSniffer *guess)
{
  const char *wanted = guess->import->column;
  guint64 number = 0;

  if (g_ascii_string_to_unsigned (wanted, 10, 1, G_MAXUINT16, &number, NULL))
    {
      for (guint r = 0; r < guess->rows->len; r++)
        if (weir_table_row_get_width (get_row (guess, r)) >= number)
          {
            guess->column = number - 1;
            return TRUE;
          }
    }

  for (guint r = 0; r < guess->rows->len; r++)
    for (guint i = 0; i < weir_table_row_get_width (get_row (guess, r)); i++)
      if (weir_heading_equal (weir_table_row_get_heading (get_row (guess, r), i), wanted))
        {
          guess->header = r;
          guess->column = i;
          return TRUE;
        }
  return FALSE;
}

static gboolean
is_checksum (const char *cell)
{
  g_autofree char *checksum = weir_checksum_parse (cell);

  return checksum != NULL;
}

static gboolean
has_space (const char *cell)
{
  return strchr (cell, ' ') != NULL;
}

/* How surely a line that starts with a URL is a row, and not one URL with commas in it: 0 to 2. */
static guint
rate_leading_url (const WeirTableRow *row)
{
  const char *url = weir_table_row_get (row, 0);
  const char *last = weir_table_row_get (row, weir_table_row_get_width (row) - 1);
  const char *path = strstr (url, "://");

  if (row->quoted || row->delimiter == '\t' || path == NULL ||
      weir_table_row_count_cells (row, is_checksum) > 0)
    return 2;
  if (weir_table_row_count_filled (row) == 1)
    return 1;
  if (strchr (path + strlen ("://"), '/') == NULL || strpbrk (url, "{(") != NULL ||
      strchr (weir_table_row_get (row, 1), '=') != NULL)
    return 0;
  /* A file's name ends before the line does. */
  if (strchr (url, '?') == NULL &&
      weir_table_row_count_cells (row, has_extension) > (guint) has_extension (last))
    return 1;
  return !has_space (url) && weir_table_row_count_cells (row, has_space) > 0 &&
         !has_extension (last);
}

/* How surely a row belongs to a table that has no header: 0 to 2. */
static guint
rate_row (const WeirTableSniffer *guess, const WeirTableRow *row)
{
  const char *url = weir_table_row_get (row, guess->column);
  guint links = weir_table_row_count_cells (row, guess->is_link);

  /* Sequence archives' paths are taken with no header, as other text with no scheme is not. */
  if (guess->is_link == weir_prose_is_schemeless && g_str_has_prefix (url, "ftp.") && links == 1)
    return 2;
  if (weir_table_row_get_width (row) < 2 || links == 0)
    return 0;
  if (guess->is_link == is_path_cell)
    return row->delimiter == '\t' ? 2 : has_extension (weir_table_row_get (row, 0));
  if (links > WEIR_MAX_URL_COLUMNS ||
      (links == weir_table_row_count_filled (row) && (links > 1 || row->delimiter == '\t')))
    return 0;
  if (has_space (url) && !weir_prose_is_one_url (url))
    return 0;
  if (guess->is_link (weir_table_row_get (row, 0)))
    return rate_leading_url (row);
  return row->spaced ? 1 : 2;
}

static gboolean
fits_header (const WeirTableSniffer *guess, const WeirTableRow *row)
{
  const WeirTableRow *header = get_row (guess, guess->header);
  guint named = weir_table_sniffer_rate_heading (header, guess->column);
  guint width = weir_table_row_get_width (header);

  if (!guess->is_link (weir_table_row_get (row, guess->column)))
    return FALSE;
  if (width == 1)
    return named > 0 && guess->is_link == weir_prose_is_schemeless;
  if (named == 2 && !header->spaced)
    return TRUE;
  if (weir_table_row_get_width (row) != width)
    return guess->column > 0 && named > 0;
  /* "Files for Smith, 2020" is a title, though the URLs below have one comma each. */
  return !header->spaced || (named > 0 && (row->spaced || guess->column > 0));
}

static void
judge (WeirTableSniffer *guess)
{
  guint rows = 0;
  guint fitting = 0;
  guint votes = 0;
  guint weight = 0;

  for (guint r = guess->header + 1; r < guess->rows->len; r++)
    {
      const WeirTableRow *row = get_row (guess, r);
      guint rating;

      if (weir_table_row_count_cells (row, guess->is_link) +
              weir_table_row_count_cells (row, mentions_url) ==
          0)
        continue;
      rating = rate_row (guess, row);
      rows++;
      votes += rating > 0;
      weight += rating;
      fitting += guess->header >= 0 && fits_header (guess, row);
    }

  if (fitting * 2 > rows || (fitting > 0 && votes * 2 > rows))
    {
      guess->evidence = WEIR_EVIDENCE_HEADER;
      guess->weight = weir_table_row_get_width (get_row (guess, guess->header));
      return;
    }

  if (votes * 3 >= rows * 2 && weight >= 2)
    {
      guess->evidence = WEIR_EVIDENCE_ROWS;
      guess->weight = weight;
    }
  if (guess->header >= 0 &&
      (weir_table_row_get_width (get_row (guess, guess->header)) == 1 ||
       weir_table_sniffer_rate_heading (get_row (guess, guess->header), guess->column) == 0))
    guess->header = -1;
}

WeirTableSniffer
weir_table_sniffer_make (const WeirImport *import, const char *sample, char delimiter)
{
  WeirTableSniffer guess = { import, delimiter, split_sample (sample, delimiter), .header = -1 };
  gboolean chosen;

  find_links (&guess);
  chosen = import->column != NULL && find_wanted_column (&guess);
  if (guess.header >= 0)
    guess.weight = weir_table_row_get_width (get_row (&guess, guess.header));
  else if (guess.column >= 0)
    {
      find_header (&guess);
      judge (&guess);
      if (chosen)
        guess.weight = guess.evidence * 2 +
                       (weir_table_row_get_width (get_row (&guess, guess.rows->len - 1)) > 1);
    }

  if (chosen)
    guess.evidence = WEIR_EVIDENCE_USER;
  return guess;
}
