#include "config.h"

#include "weir-table-layout.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-heading.h"
#include "weir-prose.h"
#include "weir-table-sniffer.h"
#include "weir-text.h"

/* Spreadsheets write "sep=;" above a table. */
static const char *
choose_delimiters (const WeirListReader *reader, const char *sample)
{
  static const char *const declarable[] = { "\t", ",", ";", "|" };
  const char *start = sample + (sample[0] == '"');

  if (reader->is_sheet)
    return "\t";
  if (g_ascii_strncasecmp (start, "sep=", 4) == 0)
    for (gsize i = 0; i < G_N_ELEMENTS (declarable); i++)
      if (start[4] == declarable[i][0])
        return declarable[i];
  /* URLs and Markdown have bars too, so a bar is the delimiter only under a plain header. */
  if (g_regex_match_simple ("\\A[\\w\"]+(\\|[\\w\"]+)+\\r?\\n", sample, G_REGEX_RAW, 0))
    return "|";
  return "\t,;";
}

/* Returns the value for WeirImport.columns that picks @column and no other. */
static char *
name_column (const WeirTableSniffer *sniffer, guint column)
{
  const WeirTableRow *header = weir_table_sniffer_get_header (sniffer);
  const char *heading = header != NULL ? weir_table_row_get_heading (header, column) : "";
  g_autofree char *shown = weir_text_printable (heading);
  gboolean usable = heading[strspn (heading, "0123456789")] != '\0' && g_str_equal (shown, heading);

  for (guint i = 0; usable && i < column; i++)
    usable = !weir_heading_equal (weir_table_row_get_heading (header, i), heading);
  return usable ? g_steal_pointer (&shown) : g_strdup_printf ("%u", column + 1);
}

static GStrv
name_link_columns (const WeirTableSniffer *sniffer)
{
  g_autoptr (GArray) links = weir_table_sniffer_count_by_column (sniffer, sniffer->is_link);
  g_autoptr (GArray) schemeless =
      weir_table_sniffer_count_by_column (sniffer, weir_prose_is_schemeless);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint count = 0;

  for (guint i = 0; i < links->len && count < WEIR_MAX_URL_COLUMNS; i++)
    if (g_array_index (links, guint, i) > 0 ||
        (g_array_index (schemeless, guint, i) > 0 && sniffer->header >= 0 &&
         weir_heading_parse (
             weir_table_row_get_heading (weir_table_sniffer_get_header (sniffer), i))
                 .role == WEIR_HEADING_URL))
      {
        g_autofree char *name = name_column (sniffer, i);

        g_strv_builder_add (names, name);
        count++;
      }
  return g_strv_builder_end (names);
}

static void
ask_for_column (WeirListReader *reader, GStrv columns, gboolean paths)
{
  g_autofree char *list = g_strjoinv (", ", columns);

  g_set_error (&reader->error, WEIR_ERROR, WEIR_ERROR_COLUMN,
               paths ? _ ("No header says which column belongs behind the base: %s.")
                     : _ ("Several columns hold URLs: %s."),
               list);
  g_strfreev (reader->report->columns);
  reader->report->columns = g_strdupv (columns);
}

static void
refuse_column (WeirListReader *reader, const WeirTableSniffer *sniffer, const char *column)
{
  g_auto (GStrv) columns = name_link_columns (sniffer);
  g_autofree char *list = g_strjoinv (", ", columns);
  g_autofree char *wanted = weir_text_printable (column);

  if (sniffer->evidence != WEIR_EVIDENCE_NONE && columns[0] != NULL)
    weir_list_reader_fail (reader, _ ("The table has no column “%s”. Its URLs are in: %s."), wanted,
                           list);
  else
    weir_list_reader_fail (reader, _ ("The list has no column “%s”. Leave out --column."), wanted);
}

/* Paths under a base look like file names, so only a header tells them apart. */
static gboolean
prefer_named_column (WeirTableSniffer *sniffer)
{
  const WeirTableRow *header = weir_table_sniffer_get_header (sniffer);
  g_autoptr (GArray) links = weir_table_sniffer_count_by_column (sniffer, sniffer->is_link);
  guint n_named = 0;
  int named = -1;

  for (guint i = 0; header != NULL && i < links->len; i++)
    if (g_array_index (links, guint, i) > 0 && weir_table_sniffer_names_links (header, i))
      {
        named = i;
        n_named++;
      }
  if (n_named == 1)
    sniffer->column = named;
  return n_named == 1;
}

static gboolean
has_row_with_two_links (const WeirTableSniffer *sniffer)
{
  for (guint r = 0; r < sniffer->rows->len; r++)
    if (weir_table_row_count_cells (sniffer->rows->pdata[r], sniffer->is_link) > 1)
      return TRUE;
  return FALSE;
}

/* Returns the columns that could hold paths below the base. Under the header "id,filename", the
 * user could mean either column. */
static GStrv
name_path_columns (const WeirTableSniffer *sniffer)
{
  const WeirTableRow *header = weir_table_sniffer_get_header (sniffer);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < MIN (weir_table_row_get_width (header), WEIR_MAX_URL_COLUMNS); i++)
    {
      WeirHeadingRole role = weir_heading_parse (weir_table_row_get_heading (header, i)).role;
      g_autofree char *name = name_column (sniffer, i);

      if (role != WEIR_HEADING_SIZE && role != WEIR_HEADING_CHECKSUM)
        g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}

static void
settle_column (WeirTableSniffer *sniffer, WeirListReader *reader)
{
  gboolean has_urls = sniffer->is_link == weir_table_row_is_url_cell;
  gboolean paths = reader->import->base != NULL && sniffer->header >= 0 && !has_urls;
  g_auto (GStrv) columns = (paths ? name_path_columns : name_link_columns) (sniffer);
  gboolean in_doubt = g_strv_length (columns) > 1;

  if (!has_urls && (paths || in_doubt) && prefer_named_column (sniffer))
    return;

  if (in_doubt && sniffer->header < 0 && has_urls && !has_row_with_two_links (sniffer))
    sniffer->column = -1;
  else if (in_doubt)
    ask_for_column (reader, columns, paths);
}

/* The commas of c("https://…","https://…") in R, and of lists in other languages, do not separate
 * cells. */
static gboolean
opens_list_in_code (const char *sample)
{
  return g_regex_match_simple ("^[^,;\t\"\r\n]*[([]\\s*[\"']https?://", sample,
                               G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static gboolean
is_file_name (const char *cell)
{
  return weir_prose_has_extension (cell) && strpbrk (cell, ":@?=") == NULL &&
         weir_file_name_is_data_file (cell);
}

/* Returns the only column that has a file's name beside nearly every URL, or -1. */
static int
find_name_column (const WeirTableSniffer *sniffer)
{
  g_autoptr (GArray) names = weir_table_sniffer_count_by_column (sniffer, is_file_name);
  g_autoptr (GArray) urls =
      weir_table_sniffer_count_by_column (sniffer, weir_table_row_is_url_cell);
  guint n_urls = sniffer->column >= 0 && (guint) sniffer->column < urls->len
                     ? g_array_index (urls, guint, sniffer->column)
                     : 0;
  guint count = 0;
  int found = -1;

  for (guint i = 0; n_urls > 0 && i < names->len; i++)
    if (g_array_index (names, guint, i) * 4 >= n_urls * 3)
      {
        found = i;
        count++;
      }
  return count == 1 ? found : -1;
}

/* A workbook's sheets need not all have every column. */
static void
add_wanted_columns (GArray *columns, const WeirTableSniffer *sniffer, WeirListReader *reader)
{
  for (const char *const *wanted = reader->import->columns; *wanted != NULL; wanted++)
    {
      int header = -1;
      int column = weir_table_sniffer_find_column (sniffer, *wanted, &header);
      gboolean known = FALSE;

      for (guint i = 0; i < columns->len; i++)
        known |= g_array_index (columns, int, i) == column;
      if (column >= 0 && !known)
        g_array_append_val (columns, column);
      if (reader->is_sheet)
        weir_list_reader_mention (reader, *wanted, column >= 0);
      else if (column < 0)
        refuse_column (reader, sniffer, *wanted);
    }
  reader->has_column |= columns->len > 0;
}

gboolean
weir_table_layout_detect (WeirTableLayout *layout, WeirListReader *reader, const char *sample)
{
  g_auto (WeirTableSniffer) best = { 0 };

  for (const char *delimiter = choose_delimiters (reader, sample); *delimiter != '\0'; delimiter++)
    {
      WeirTableSniffer sniffer = weir_table_sniffer_make (reader->import, sample, *delimiter);
      gboolean better = best.rows == NULL || weir_table_sniffer_is_better (&sniffer, &best);

      weir_table_sniffer_clear (better ? &best : &sniffer);
      if (better)
        best = sniffer;
    }

  if (best.evidence == WEIR_EVIDENCE_ROWS && opens_list_in_code (sample))
    best.evidence = WEIR_EVIDENCE_NONE;
  layout->columns = g_array_new (FALSE, FALSE, sizeof (int));
  if (reader->import->columns != NULL)
    add_wanted_columns (layout->columns, &best, reader);
  else if (best.evidence == WEIR_EVIDENCE_NONE &&
           (best.column < 0 || choose_delimiters (reader, sample)[1] != '\0'))
    return FALSE;
  else
    {
      settle_column (&best, reader);
      g_array_append_val (layout->columns, best.column);
    }

  layout->delimiter = best.delimiter;
  layout->column = best.column;
  layout->name_column =
      best.header < 0 && layout->columns->len == 1 ? find_name_column (&best) : -1;
  layout->header = best.header >= 0 ? g_ptr_array_steal_index (best.rows, best.header) : NULL;
  return reader->error == NULL && layout->columns->len > 0;
}

void
weir_table_layout_clear (WeirTableLayout *layout)
{
  g_clear_pointer (&layout->columns, g_array_unref);
  g_clear_pointer (&layout->header, weir_table_row_free);
}
