#include "weir-table-sniffer.h"

#include <string.h>

#include "weir-checksum.h"
#include "weir-heading.h"
#include "weir-prose.h"

#define MAX_SAMPLE_ROWS 2000
#define MAX_TITLE_ROWS 30

typedef enum
{
  NO,
  MAYBE,
  YES,
} Answer;

void
weir_table_sniffer_clear (WeirTableSniffer *sniffer)
{
  g_clear_pointer (&sniffer->rows, g_ptr_array_unref);
}

static gboolean
is_path_cell (const char *cell)
{
  return weir_prose_has_extension (cell) || strcspn (cell, "/") < strcspn (cell, " \t,;");
}

static WeirTableRow *
get_row (const WeirTableSniffer *sniffer, guint index)
{
  return g_ptr_array_index (sniffer->rows, index);
}

const WeirTableRow *
weir_table_sniffer_get_header (const WeirTableSniffer *sniffer)
{
  return sniffer->header >= 0 ? get_row (sniffer, sniffer->header) : NULL;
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
weir_table_sniffer_count_by_column (const WeirTableSniffer *sniffer, WeirCellTest test)
{
  GArray *counts = g_array_new (FALSE, TRUE, sizeof (guint));

  for (guint r = sniffer->header + 1; r < sniffer->rows->len; r++)
    {
      const WeirTableRow *row = get_row (sniffer, r);

      g_array_set_size (counts, MAX (counts->len, weir_table_row_get_width (row)));
      for (guint i = 0; i < weir_table_row_get_width (row) && !weir_table_row_is_comment (row); i++)
        g_array_index (counts, guint, i) += test (weir_table_row_get (row, i));
    }
  return counts;
}

static int
find_fullest_column (const WeirTableSniffer *sniffer, WeirCellTest test)
{
  g_autoptr (GArray) counts = weir_table_sniffer_count_by_column (sniffer, test);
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
find_links (WeirTableSniffer *sniffer)
{
  WeirCellTest fallback = sniffer->import->base != NULL ? is_path_cell : weir_prose_is_schemeless;

  sniffer->is_link = weir_table_row_is_url_cell;
  sniffer->column = find_fullest_column (sniffer, sniffer->is_link);
  if (sniffer->column < 0)
    {
      sniffer->is_link = fallback;
      sniffer->column = find_fullest_column (sniffer, sniffer->is_link);
    }
}

gboolean
weir_table_sniffer_names_links (const WeirTableRow *row, int column)
{
  WeirHeadingRole role = weir_heading_parse (weir_table_row_get_heading (row, column)).role;

  return role == WEIR_HEADING_URL || role == WEIR_HEADING_PATH;
}

/* Returns TRUE for the heading "URL". The headings "fastq_ftp" and "Links to my files" say more
 * than that, and could be titles. */
static gboolean
names_only_links (const WeirTableRow *row, int column)
{
  return weir_table_sniffer_names_links (row, column) &&
         weir_heading_parse (weir_table_row_get_heading (row, column)).subject == 0;
}

static gboolean
mentions_url (const char *cell)
{
  return strstr (cell, "://") != NULL;
}

static gboolean
names_checksums (const WeirTableRow *row)
{
  for (guint i = 1; i < weir_table_row_get_width (row); i++)
    if (weir_heading_parse (weir_table_row_get_heading (row, (int) i)).role ==
        WEIR_HEADING_CHECKSUM)
      return TRUE;
  return FALSE;
}

/* A header has something in the column of URLs, holds no URL, and is more than a comment. */
static gboolean
could_be_header (const WeirTableRow *row, int column)
{
  return weir_table_row_get (row, column)[0] != '\0' &&
         weir_table_row_count_cells (row, mentions_url) == 0 &&
         (weir_table_sniffer_names_links (row, column) || !weir_table_row_is_comment (row) ||
          names_checksums (row));
}

/* The likelier header names the URLs more plainly. If that is a tie, the fuller row wins, and then
 * the later row. */
static gboolean
is_likelier_header (const WeirTableRow *row, const WeirTableRow *earlier, int column)
{
  if (names_only_links (row, column) != names_only_links (earlier, column))
    return names_only_links (row, column);
  if (weir_table_sniffer_names_links (row, column) !=
      weir_table_sniffer_names_links (earlier, column))
    return weir_table_sniffer_names_links (row, column);
  return weir_table_row_count_filled (row) >= weir_table_row_count_filled (earlier);
}

/* Titles may hold URLs. A header below such titles must name its URLs, and be wider than the
 * titles. */
static gboolean
may_follow_titles (const WeirTableRow *row, int column, guint titles, guint widest_title)
{
  return (weir_table_sniffer_names_links (row, column) &&
          weir_table_row_count_filled (row) > widest_title) ||
         (names_only_links (row, column) && titles == 1 && column > 0);
}

static void
find_header (WeirTableSniffer *sniffer)
{
  const WeirTableRow *header = NULL;
  int column = sniffer->column;
  guint titles = 0;
  guint widest_title = 0;

  for (guint r = 0; r < sniffer->rows->len && titles < MAX_TITLE_ROWS; r++)
    {
      const WeirTableRow *row = get_row (sniffer, r);

      if (weir_table_row_count_cells (row, sniffer->is_link) > 0)
        {
          if (header != NULL && weir_table_sniffer_names_links (header, column))
            break;
          titles++;
          widest_title = MAX (widest_title, weir_table_row_count_filled (row));
        }
      else if (could_be_header (row, column) &&
               (header == NULL || is_likelier_header (row, header, column)) &&
               (titles == 0 || may_follow_titles (row, column, titles, widest_title)))
        {
          header = row;
          sniffer->header = r;
        }
    }
}

int
weir_table_sniffer_find_column (const WeirTableSniffer *sniffer, const char *wanted, int *header)
{
  guint64 number = 0;

  if (g_ascii_string_to_unsigned (wanted, 10, 1, G_MAXUINT16, &number, NULL))
    for (guint r = 0; r < sniffer->rows->len; r++)
      if (weir_table_row_get_width (get_row (sniffer, r)) >= number)
        return (int) number - 1;

  for (guint r = 0; r < sniffer->rows->len; r++)
    for (guint i = 0; i < weir_table_row_get_width (get_row (sniffer, r)); i++)
      if (weir_heading_equal (weir_table_row_get_heading (get_row (sniffer, r), i), wanted))
        {
          *header = r;
          return i;
        }
  return -1;
}

static gboolean
find_wanted_column (WeirTableSniffer *sniffer)
{
  for (const char *const *wanted = sniffer->import->columns; *wanted != NULL; wanted++)
    {
      int column = weir_table_sniffer_find_column (sniffer, *wanted, &sniffer->header);

      if (column >= 0)
        {
          sniffer->column = column;
          return TRUE;
        }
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

/* Returns whether a line that starts with a URL is a row, and not one URL with commas in it. */
static Answer
is_row_after_url (const WeirTableRow *row)
{
  const char *url = weir_table_row_get (row, 0);
  const char *last = weir_table_row_get (row, weir_table_row_get_width (row) - 1);
  const char *path = strstr (url, "://");

  /* No URL has quotes around a part of it, a tab, or a checksum between commas. */
  if (row->quoted || row->delimiter == '\t' || path == NULL ||
      weir_table_row_count_cells (row, is_checksum) > 0)
    return YES;
  if (weir_table_row_count_filled (row) == 1)
    return MAYBE;
  /* A comma belongs to the URL if it stands before the path, inside brackets, or before "key=". */
  if (strchr (path + strlen ("://"), '/') == NULL || strpbrk (url, "{(") != NULL ||
      strchr (weir_table_row_get (row, 1), '=') != NULL)
    return NO;
  /* A file's name ends before the line does. */
  if (strchr (url, '?') == NULL && weir_table_row_count_cells (row, weir_prose_has_extension) >
                                       (guint) weir_prose_has_extension (last))
    return MAYBE;
  /* Words follow the URL. */
  if (!has_space (url) && weir_table_row_count_cells (row, has_space) > 0 &&
      !weir_prose_has_extension (last))
    return MAYBE;
  return NO;
}

/* Returns whether a line is a row of a table, going by the line alone. */
static Answer
is_row (const WeirTableSniffer *sniffer, const WeirTableRow *row)
{
  const char *url = weir_table_row_get (row, sniffer->column);
  guint links = weir_table_row_count_cells (row, sniffer->is_link);

  /* Sequence archives list paths with no scheme and no header. Other text with no scheme needs a
   * header. */
  if (sniffer->is_link == weir_prose_is_schemeless && g_str_has_prefix (url, "ftp.") && links == 1)
    return YES;
  if (weir_table_row_get_width (row) < 2 || links == 0)
    return NO;
  /* A path may hold commas, but no tab. */
  if (sniffer->is_link == is_path_cell && row->delimiter == '\t')
    return YES;
  if (sniffer->is_link == is_path_cell)
    return weir_prose_has_extension (weir_table_row_get (row, 0)) ? MAYBE : NO;
  /* A line of nothing but URLs is a list, and a URL among words is in a sentence. */
  if (links > WEIR_MAX_URL_COLUMNS ||
      (links == weir_table_row_count_filled (row) && (links > 1 || row->delimiter == '\t')) ||
      (has_space (url) && !weir_prose_is_one_url (url)))
    return NO;
  if (sniffer->is_link (weir_table_row_get (row, 0)))
    return is_row_after_url (row);
  /* Sentences have a space after their commas. */
  return row->spaced ? MAYBE : YES;
}

static gboolean
fits_header (const WeirTableSniffer *sniffer, const WeirTableRow *row)
{
  const WeirTableRow *header = get_row (sniffer, sniffer->header);
  gboolean named = weir_table_sniffer_names_links (header, sniffer->column);
  guint width = weir_table_row_get_width (header);

  if (!sniffer->is_link (weir_table_row_get (row, sniffer->column)))
    return FALSE;
  if (width == 1)
    return named && sniffer->is_link == weir_prose_is_schemeless;
  if (names_only_links (header, sniffer->column) && !header->spaced)
    return TRUE;
  if (weir_table_row_get_width (row) != width)
    return sniffer->column > 0 && named;
  /* "Files for Smith, 2020" is a title, though the URLs below have one comma each. */
  return !header->spaced || (named && (row->spaced || sniffer->column > 0));
}

/* The sample is a table with a header if most lines with a URL fit that header, or if some fit and
 * most look like rows. The sample is a table without a header if two thirds of those lines look
 * like rows, unless a single doubtful line is the only evidence. */
static void
find_evidence (WeirTableSniffer *sniffer)
{
  const WeirTableRow *header = weir_table_sniffer_get_header (sniffer);
  guint lines = 0;
  guint fitting = 0;

  for (guint r = sniffer->header + 1; r < sniffer->rows->len; r++)
    {
      const WeirTableRow *row = get_row (sniffer, r);
      Answer answer;

      if (weir_table_row_count_cells (row, sniffer->is_link) == 0 &&
          weir_table_row_count_cells (row, mentions_url) == 0)
        continue;
      answer = is_row (sniffer, row);
      lines++;
      sniffer->likely_rows += answer != NO;
      sniffer->sure_rows += answer == YES;
      fitting += header != NULL && fits_header (sniffer, row);
    }

  if (fitting * 2 > lines || (fitting > 0 && sniffer->likely_rows * 2 > lines))
    {
      sniffer->evidence = WEIR_EVIDENCE_HEADER;
      return;
    }

  if (sniffer->likely_rows * 3 >= lines * 2 && (sniffer->sure_rows > 0 || sniffer->likely_rows > 1))
    sniffer->evidence = WEIR_EVIDENCE_ROWS;
  if (header != NULL && (weir_table_row_get_width (header) == 1 ||
                         !weir_table_sniffer_names_links (header, sniffer->column)))
    sniffer->header = -1;
}

/* R writes a name before each row, and no heading above those names. */
static void
align_short_header (WeirTableSniffer *sniffer)
{
  WeirTableRow *first = sniffer->rows->len > 1 ? get_row (sniffer, 0) : NULL;

  if (first != NULL && sniffer->column > 0 &&
      weir_table_row_get_width (first) + 1 == weir_table_row_get_width (get_row (sniffer, 1)) &&
      weir_table_row_count_cells (first, mentions_url) == 0 && !first->spaced &&
      weir_table_row_get_width (first) > 1 &&
      weir_table_sniffer_names_links (first, sniffer->column - 1) &&
      !weir_table_sniffer_names_links (first, sniffer->column))
    weir_table_row_prepend_empty_cell (first);
}

WeirTableSniffer
weir_table_sniffer_make (const WeirImport *import, const char *sample, char delimiter)
{
  WeirTableSniffer sniffer = {
    .import = import, .delimiter = delimiter, .rows = split_sample (sample, delimiter), .header = -1
  };

  find_links (&sniffer);
  align_short_header (&sniffer);
  sniffer.chosen = import->columns != NULL && find_wanted_column (&sniffer);
  if (sniffer.header >= 0)
    sniffer.evidence = WEIR_EVIDENCE_HEADER;
  else if (sniffer.column >= 0)
    {
      find_header (&sniffer);
      find_evidence (&sniffer);
    }
  return sniffer;
}

static guint
get_width (const WeirTableSniffer *sniffer)
{
  return weir_table_row_get_width (
      get_row (sniffer, sniffer->header >= 0 ? (guint) sniffer->header : sniffer->rows->len - 1));
}

gboolean
weir_table_sniffer_is_better (const WeirTableSniffer *sniffer, const WeirTableSniffer *other)
{
  if (sniffer->chosen != other->chosen)
    return sniffer->chosen;
  if (sniffer->evidence != other->evidence)
    return sniffer->evidence > other->evidence;
  if (sniffer->evidence == WEIR_EVIDENCE_ROWS)
    return sniffer->sure_rows != other->sure_rows ? sniffer->sure_rows > other->sure_rows
                                                  : sniffer->likely_rows > other->likely_rows;
  return (sniffer->evidence == WEIR_EVIDENCE_HEADER || sniffer->chosen) &&
         get_width (sniffer) > get_width (other);
}
