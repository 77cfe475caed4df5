#include "config.h"

#include "weir-table-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-link-cell.h"
#include "weir-prose.h"
#include "weir-text.h"

/* A row's keywords are kept in the queue, so long cells are left out of them. */
#define MAX_KEYWORD_CELL 200
#define MAX_KEYWORDS 2000

/* A Links is one column of URLs, with the columns that describe those URLs. */
typedef struct
{
  int column;
  int detail_columns[WEIR_N_HEADING_ROLES]; /* An entry is -1 if no column has that role. */
  WeirCellDetail details[WEIR_N_HEADING_ROLES];
} Links;

typedef struct
{
  WeirListReader *reader;        /* (unowned) */
  const WeirTableLayout *layout; /* (unowned) */
  const WeirTableRow *row;       /* (unowned) */
  GArray *headings; /* (owned) Each column has a WeirHeading. The columns of URLs have no role. */
  GArray *links;    /* (owned) Each column of URLs has a Links. */
  gboolean *filled; /* (owned) Each entry says whether anything stands below that heading. */
  /* This column names the algorithm of each row's checksum. It is -1 if no column does. */
  int algorithm_column;
} Table;

static gboolean
is_read (const Table *table, int column)
{
  for (guint i = 0; i < table->layout->columns->len; i++)
    if (g_array_index (table->layout->columns, int, i) == column)
      return TRUE;
  return FALSE;
}

/* Under the header "url,md5,url,md5", only the order pairs the checksums with the URLs. */
static int
find_by_order (const Table *table, WeirHeadingRole role, int column)
{
  GArray *columns = table->layout->columns;
  guint place = 0;
  guint count = 0;
  int found = -1;

  for (guint i = 0; i < columns->len; i++)
    place += g_array_index (columns, int, i) < column;
  for (guint i = 0; i < table->headings->len; i++)
    if (g_array_index (table->headings, WeirHeading, i).role == role && count++ == place)
      found = i;
  return count == columns->len ? found : -1;
}

static int
find_detail (const Table *table, WeirHeadingRole role, int column)
{
  const WeirTableLayout *layout = table->layout;
  WeirHeading url;
  int found;

  if (layout->header == NULL)
    return role == WEIR_HEADING_NAME ? layout->name_column : -1;

  url = weir_heading_parse (weir_table_row_get (layout->header, column));
  found = weir_heading_find (table->headings, role, url);
  if (layout->columns->len == 1 || role == WEIR_HEADING_FOLDER ||
      (found >= 0 && url.subject != 0 &&
       g_array_index (table->headings, WeirHeading, found).subject == url.subject))
    return found;

  /* A column that names no subject cannot describe several columns of URLs. */
  found = find_by_order (table, role, column);
  for (guint i = 0; found >= 0 && i < layout->columns->len; i++)
    {
      guint subject = g_array_index (table->headings, WeirHeading, found).subject;

      if (subject != 0 && subject == g_array_index (table->headings, WeirHeading,
                                                    g_array_index (layout->columns, int, i))
                                         .subject)
        return -1;
    }
  return found;
}

static void
plan (Table *table)
{
  const WeirTableLayout *layout = table->layout;
  guint width = layout->header != NULL ? weir_table_row_get_width (layout->header) : 0;

  for (guint i = 0; i < layout->columns->len; i++)
    width = MAX ((int) width, g_array_index (layout->columns, int, i) + 1);
  for (guint i = 0; layout->header != NULL && i < width; i++)
    {
      WeirHeading heading = weir_heading_parse (weir_table_row_get (layout->header, i));

      heading.role = is_read (table, i) ? WEIR_HEADING_OTHER : heading.role;
      g_array_append_val (table->headings, heading);
      if (g_regex_match_simple ("(checksum|hash|digest).?(type|algo)|^algo",
                                weir_table_row_get (layout->header, i),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0))
        table->algorithm_column = (int) i;
    }
  table->filled = g_new0 (gboolean, width + 1);

  for (guint i = 0; i < layout->columns->len; i++)
    {
      Links links = { .column = g_array_index (layout->columns, int, i) };

      for (WeirHeadingRole role = WEIR_HEADING_FIRST_DETAIL; role < WEIR_N_HEADING_ROLES; role++)
        {
          int column = links.detail_columns[role] = find_detail (table, role, links.column);

          if (column >= 0 && layout->header != NULL)
            links.details[role].heading = g_array_index (table->headings, WeirHeading, column);
        }
      g_array_append_val (table->links, links);
    }
}

static gboolean
read_links (Table *table, guint index, const char *cell, const char *base)
{
  Links *links = &g_array_index (table->links, Links, index);

  for (WeirHeadingRole role = WEIR_HEADING_FIRST_DETAIL; role < WEIR_N_HEADING_ROLES; role++)
    links->details[role].text = weir_table_row_get (table->row, links->detail_columns[role]);
  /* By its length alone, BLAKE2b would pass for SHA-512. */
  if (table->algorithm_column >= 0 &&
      weir_heading_parse (weir_table_row_get (table->row, table->algorithm_column)).role ==
          WEIR_HEADING_UNKNOWN_CHECKSUM)
    links->details[WEIR_HEADING_CHECKSUM].text = "";
  return weir_link_cell_read (table->reader, table->row->line, cell, base, links->details);
}

static gboolean
was_used (const Table *table, int column)
{
  for (guint i = 0; i < table->links->len; i++)
    for (WeirHeadingRole role = WEIR_HEADING_FIRST_DETAIL; role < WEIR_N_HEADING_ROLES; role++)
      {
        const Links *links = &g_array_index (table->links, Links, i);

        if (links->detail_columns[role] == column && links->details[role].used)
          return TRUE;
      }
  return FALSE;
}

static void
mention_columns (const Table *table)
{
  for (guint i = 0; i < table->headings->len; i++)
    if (table->filled[i] &&
        weir_heading_is_worth_mention (g_array_index (table->headings, WeirHeading, i)))
      weir_list_reader_mention (table->reader, weir_table_row_get (table->layout->header, i),
                                was_used (table, i));
}

static const char *
name_form (const WeirTableLayout *layout)
{
  for (guint i = 0; layout->header != NULL && i < layout->columns->len; i++)
    if (g_regex_match_simple (
            "^(fastq|submitted|sra|bam|generated)_ftp$",
            weir_table_row_get (layout->header, g_array_index (layout->columns, int, i)),
            G_REGEX_CASELESS | G_REGEX_RAW, 0))
      return _ ("ENA report");
  return _ ("Table");
}

/* Returns whether the row is wider than its header, perhaps because a comma in its URL has no
 * quotes. */
static gboolean
may_be_split (Table *table)
{
  const WeirTableRow *header = table->layout->header;
  const WeirTableRow *row = table->row;
  const char *url = weir_table_row_get (row, table->layout->column);

  return header != NULL && row->delimiter != '\t' &&
         weir_table_row_get_width (row) > weir_table_row_get_width (header) &&
         weir_table_row_get (row, weir_table_row_get_width (row) - 1)[0] != '\0' &&
         weir_prose_starts_with_url (url) &&
         (strchr (url, '?') != NULL || !weir_prose_has_extension (url));
}

static void
read_split_row (Table *table)
{
  const WeirTableRow *row = table->row;
  guint column = table->layout->column;
  g_autoptr (GString) url = g_string_new (weir_table_row_get (row, column));

  if (column + 1 < weir_table_row_get_width (table->layout->header) || row->spaced)
    {
      weir_list_reader_refuse (
          table->reader, row->line,
          _ ("the row has more cells than the header; put quotes around each cell "
             "that holds the separator"),
          url->str);
      return;
    }

  for (guint i = column + 1; i < weir_table_row_get_width (row); i++)
    g_string_append (g_string_append_c (url, row->delimiter), weir_table_row_get (row, i));
  read_links (table, 0, url->str, NULL);
}

static void
skip_row (Table *table, const char *reason)
{
  int column = 0;

  while (weir_table_row_get (table->row, column)[0] == '\0')
    column++;
  weir_list_reader_skip (table->reader, table->row->line, reason,
                         weir_table_row_get (table->row, column));
}

/* Reads the URLs in the other columns if none was @found in the usual column, and otherwise notes
 * them as skipped. */
static gboolean
read_other_cells (Table *table, gboolean found)
{
  const WeirTableRow *row = table->row;
  gboolean loose = table->layout->header == NULL || weir_table_row_get_width (row) == 1;
  gboolean any = found;

  for (guint i = 0; i < weir_table_row_get_width (row); i++)
    {
      const char *cell = weir_table_row_get (row, i);

      if ((int) i == table->layout->column || strstr (cell, "://") == NULL)
        continue;
      if (loose && !found)
        any |= read_links (table, 0, cell, NULL);
      else if (weir_table_row_is_url_cell (cell))
        {
          weir_list_reader_skip (table->reader, row->line,
                                 _ ("a URL outside the column that was read"), cell);
          any = TRUE;
        }
    }
  return any;
}

/* Returns the row's other cells, such as a sample's name, or NULL if it has none. Links are left
 * out, because they may hold a secret. */
static char *
dup_keywords (const Table *table)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < weir_table_row_get_width (table->row) && text->len < MAX_KEYWORDS; i++)
    {
      const char *cell = weir_table_row_get (table->row, i);

      if (*cell != '\0' && strlen (cell) <= MAX_KEYWORD_CELL && !is_read (table, i) &&
          !was_used (table, i) && strstr (cell, "://") == NULL)
        g_string_append_printf (text, "%s\t", cell);
    }
  return g_string_free (text, text->len == 0);
}

static void
read_row (Table *table)
{
  const WeirImport *import = table->reader->import;
  const WeirTableLayout *layout = table->layout;
  const char *cell = weir_table_row_get (table->row, layout->column);
  g_autofree char *keywords = dup_keywords (table);
  gboolean found = FALSE;

  table->reader->keywords = keywords;
  /* Files that were joined repeat their header. */
  if (layout->header != NULL && cell[0] != '\0' &&
      g_str_equal (cell, weir_table_row_get (layout->header, layout->column)))
    skip_row (table, _ ("a header"));
  else if (may_be_split (table))
    read_split_row (table);
  else
    {
      for (guint i = 0; i < table->links->len; i++)
        found |= read_links (
            table, i, weir_table_row_get (table->row, g_array_index (layout->columns, int, i)),
            import->base);
      for (guint i = 0; i < table->headings->len; i++)
        table->filled[i] |= weir_table_row_get (table->row, i)[0] != '\0';
      if (import->columns == NULL)
        found = read_other_cells (table, found);
      if (!found && (cell[0] == '/' || weir_prose_has_extension (cell)))
        weir_list_reader_refuse_relative (table->reader, table->row->line, cell);
      else if (!found)
        skip_row (table, NULL);
    }
  table->reader->keywords = NULL;
}

static void
warn_of_swallowed_rows (Table *table)
{
  guint count = table->row->swallowed;
  g_autofree char *reason = g_strdup_printf (
      ngettext (
          "a quote opens here and takes in %'u later line with a URL; if it is stray, remove it",
          "a quote opens here and takes in %'u later lines with URLs; if it is stray, remove it",
          count),
      count);

  weir_list_reader_warn (table->reader, table->row->line, reason,
                         weir_table_row_get (table->row, 0));
}

void
weir_table_list_read (WeirListReader *reader, const WeirTableLayout *layout)
{
  g_autoptr (WeirTableRow) row = weir_table_row_new (layout->delimiter);
  guint64 header_line = layout->header != NULL ? layout->header->line : 0;
  g_autoptr (GArray) headings = g_array_new (FALSE, FALSE, sizeof (WeirHeading));
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Links));
  Table table = { .reader = reader,
                  .layout = layout,
                  .row = row,
                  .headings = headings,
                  .links = links,
                  .algorithm_column = -1 };

  if (reader->report->form == NULL)
    reader->report->form = name_form (layout);
  plan (&table);
  while (weir_table_row_read (row, reader->input))
    {
      g_autofree char *line = row->damaged ? weir_text_count (row->line) : NULL;
      gboolean declares_delimiter =
          row->line == 1 && g_ascii_strncasecmp (weir_table_row_get (row, 0), "sep=", 4) == 0;

      if (row->swallowed > 0 && !row->damaged)
        warn_of_swallowed_rows (&table);
      if (row->damaged)
        weir_list_reader_fail (
            reader, _ ("Line %s opens a quote that is not closed. Close or remove it."), line);
      else if (row->line == header_line || weir_table_row_count_filled (row) == 0 ||
               declares_delimiter)
        continue;
      else if (weir_table_row_is_comment (row))
        skip_row (&table, NULL);
      else if (row->line < header_line)
        skip_row (&table, _ ("above the table’s header"));
      else
        read_row (&table);
    }
  mention_columns (&table);
  g_free (table.filled);
}
