#include "config.h"

#include "weir-table-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-heading.h"
#include "weir-prose.h"
#include "weir-text.h"
#include "weir-url.h"

/* A column that says more about the URLs. */
typedef struct
{
  int column; /* Or -1. */
  WeirHeading heading;
} Detail;

typedef struct
{
  WeirListReader *reader;
  const WeirTableLayout *layout;
  const WeirTableRow *row;
  Detail name;
  Detail folder;
  Detail checksum;
} Table;

static Detail
find_detail (const WeirTableLayout *layout, WeirHeadingRole role)
{
  g_autoptr (GArray) headings = g_array_new (FALSE, FALSE, sizeof (WeirHeading));
  Detail detail = { .column = -1 };
  WeirHeading url;

  if (layout->header == NULL)
    return detail;
  url = weir_heading_parse (weir_table_row_get (layout->header, layout->column));
  for (guint i = 0; i < weir_table_row_get_width (layout->header); i++)
    {
      WeirHeading heading = weir_heading_parse (
          (int) i != layout->column ? weir_table_row_get (layout->header, i) : "");

      g_array_append_val (headings, heading);
    }

  detail.column = weir_heading_find (headings, role, url);
  if (detail.column >= 0)
    detail.heading = g_array_index (headings, WeirHeading, detail.column);
  return detail;
}

static void
add (Table *table, const char *url, const char *name_cell, const char *checksum_cell)
{
  guint64 line = table->row->line;
  g_autofree char *name =
      weir_list_reader_join_name (weir_table_row_get (table->row, table->folder.column),
                                  weir_heading_filter_name (table->name.heading, name_cell));
  g_autofree char *checksum = weir_list_reader_parse_checksum (table->reader, line, checksum_cell,
                                                               table->checksum.heading.certain);

  weir_list_reader_add (table->reader, &(WeirEntry){ url, NULL, name, checksum, line });
}

static void
add_alone (Table *table, const char *url)
{
  add (table, url, weir_table_row_get (table->row, table->name.column),
       weir_table_row_get (table->row, table->checksum.column));
}

/* The @count values that are joined in a detail's cell, or NULL if it has another number. */
static GStrv
split_detail (Table *table, Detail detail, guint count)
{
  g_auto (GStrv) values = g_strsplit (weir_table_row_get (table->row, detail.column), ";", -1);

  if (g_strv_length (values) != count)
    return NULL;
  for (guint i = 0; i < count; i++)
    g_strstrip (values[i]);
  return g_steal_pointer (&values);
}

static void
add_several (Table *table, GPtrArray *urls)
{
  g_auto (GStrv) names = split_detail (table, table->name, urls->len);
  g_auto (GStrv) checksums = split_detail (table, table->checksum, urls->len);
  const char *checksum_cell = weir_table_row_get (table->row, table->checksum.column);

  if (checksums == NULL && checksum_cell[0] != '\0')
    weir_list_reader_skip (
        table->reader, table->row->line,
        _ ("the checksums do not pair up with the URLs, which are added without them"),
        checksum_cell);
  for (guint i = 0; i < urls->len; i++)
    if (urls->pdata[i] != NULL)
      add (table, urls->pdata[i], names != NULL ? names[i] : NULL,
           checksums != NULL ? checksums[i] : NULL);
}

/* An empty place between semicolons stays, as NULL, so that the checksums still line up. */
static void
split_schemeless (const char *cell, GPtrArray *urls)
{
  g_auto (GStrv) parts = g_strsplit (cell, ";", -1);

  for (guint i = 0; parts[i] != NULL; i++)
    {
      const char *part = weir_prose_trim (parts[i]);
      char *previous = urls->len > 0 ? urls->pdata[urls->len - 1] : NULL;

      if (weir_prose_is_schemeless (part))
        g_ptr_array_add (urls, g_strconcat ("https://", part, NULL));
      else if (weir_prose_starts_with_url (part) || part[0] == '\0' || previous == NULL)
        g_ptr_array_add (urls, weir_prose_starts_with_url (part) ? g_strdup (part) : NULL);
      else if (strlen (previous) <= WEIR_MAX_URL_LENGTH)
        {
          urls->pdata[urls->len - 1] = g_strconcat (previous, ";", part, NULL);
          g_free (previous);
        }
    }
}

static gboolean
is_placeholder (const char *cell)
{
  static const char *const placeholders[] = { "",     "-",    "NA",   "N/A",  "n/a",
                                              "null", "NULL", "None", "none", NULL };

  return g_strv_contains (placeholders, cell);
}

static GPtrArray *
split_cell (const char *cell, const char *base)
{
  GPtrArray *urls = g_ptr_array_new_with_free_func (g_free);
  WeirProseMatch match = { .next = cell };

  if (base == NULL && weir_prose_is_schemeless (cell + strspn (cell, ";")))
    split_schemeless (cell, urls);
  else
    while (weir_prose_next (cell, &match))
      g_ptr_array_add (urls, g_strndup (match.start, match.length));

  if (urls->len == 0 && base != NULL && !is_placeholder (cell))
    g_ptr_array_add (urls, weir_url_resolve (base, cell));
  return urls;
}

/* Returns whether the cell held any URL. */
static gboolean
read_cell (Table *table, const char *cell, const char *base)
{
  g_autoptr (GPtrArray) urls = NULL;

  if (strlen (cell) >= WEIR_MAX_CELL)
    weir_list_reader_refuse_length (table->reader, table->row->line, cell);
  else if (weir_prose_starts_with_url (cell) && !weir_prose_has_second_url (cell) &&
           strpbrk (cell, "\t\n") == NULL)
    add_alone (table, cell);
  else if ((urls = split_cell (cell, base))->len == 1)
    add_alone (table, urls->pdata[0]);
  else if (urls->len > 1)
    add_several (table, urls);
  return urls == NULL || urls->len > 0;
}

/* Whether the row is wider than its header, perhaps because a comma in its URL has no quotes. */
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
         (strchr (url, '?') != NULL || !weir_prose_has_extension (url, strlen (url)));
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
  read_cell (table, url->str, NULL);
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

/* Takes URLs from outside their column if the row has none in it, and otherwise notes them. */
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
        any |= read_cell (table, cell, NULL);
      else if (weir_table_row_is_url_cell (cell))
        {
          weir_list_reader_skip (table->reader, row->line,
                                 _ ("a URL outside the column that was read"), cell);
          any = TRUE;
        }
    }
  return any;
}

static void
read_row (Table *table)
{
  const WeirImport *import = table->reader->import;
  const WeirTableLayout *layout = table->layout;
  const char *cell = weir_table_row_get (table->row, layout->column);
  gboolean found;

  /* Files that were joined repeat their header. */
  if (layout->header != NULL && cell[0] != '\0' &&
      g_str_equal (cell, weir_table_row_get (layout->header, layout->column)))
    skip_row (table, _ ("a header"));
  else if (may_be_split (table))
    read_split_row (table);
  else
    {
      found = read_cell (table, cell, import->base);
      if (import->column == NULL)
        found = read_other_cells (table, found);
      if (!found && (cell[0] == '/' || weir_prose_has_extension (cell, strlen (cell))))
        weir_list_reader_refuse_relative (table->reader, table->row->line, cell);
      else if (!found)
        skip_row (table, NULL);
    }
}

static gboolean
declares_delimiter (const WeirTableRow *row)
{
  return row->line == 1 && g_ascii_strncasecmp (weir_table_row_get (row, 0), "sep=", 4) == 0;
}

void
weir_table_list_read (WeirListReader *reader, const WeirTableLayout *layout)
{
  g_autoptr (WeirTableRow) row = weir_table_row_new (layout->delimiter);
  guint64 header_line = layout->header != NULL ? layout->header->line : 0;
  Table table = { reader,
                  layout,
                  row,
                  find_detail (layout, WEIR_HEADING_NAME),
                  find_detail (layout, WEIR_HEADING_FOLDER),
                  find_detail (layout, WEIR_HEADING_CHECKSUM) };

  while (weir_table_row_read (row, reader->input))
    {
      g_autofree char *line = row->damaged ? weir_text_count (row->line) : NULL;

      if (row->damaged)
        weir_list_reader_fail (
            reader, _ ("Line %s opens a quote that is not closed. Close or remove it."), line);
      else if (row->line == header_line || weir_table_row_count_filled (row) == 0 ||
               declares_delimiter (row))
        continue;
      else if (weir_table_row_is_comment (row))
        skip_row (&table, NULL);
      else if (row->line < header_line)
        skip_row (&table, _ ("above the table’s header"));
      else
        read_row (&table);
    }
}
