#include "config.h"

#include "weir-table-layout.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-heading.h"
#include "weir-prose.h"
#include "weir-table-sniffer.h"
#include "weir-text.h"

static const WeirTableRow *
get_header (const WeirTableSniffer *guess)
{
  return guess->header >= 0 ? guess->rows->pdata[guess->header] : NULL;
}

/* Spreadsheets write "sep=;" above a table. */
static const char *
choose_delimiters (const char *sample)
{
  static const char *const declarable[] = { "\t", ",", ";", "|" };
  const char *start = sample + (sample[0] == '"');

  if (g_ascii_strncasecmp (start, "sep=", 4) == 0)
    for (gsize i = 0; i < G_N_ELEMENTS (declarable); i++)
      if (start[4] == declarable[i][0])
        return declarable[i];
  return "\t,;";
}

/* The value for WeirImport.column that picks @column and no other. */
static char *
name_column (const WeirTableSniffer *guess, guint column)
{
  const WeirTableRow *header = get_header (guess);
  const char *heading = header != NULL ? weir_table_row_get_heading (header, column) : "";
  g_autofree char *shown = weir_text_printable (heading);
  gboolean usable = heading[strspn (heading, "0123456789")] != '\0' && g_str_equal (shown, heading);

  for (guint i = 0; usable && i < column; i++)
    usable = !weir_heading_equal (weir_table_row_get_heading (header, i), heading);
  return usable ? g_steal_pointer (&shown) : g_strdup_printf ("%u", column + 1);
}

static GStrv
name_link_columns (const WeirTableSniffer *guess)
{
  g_autoptr (GArray) links = weir_table_sniffer_count_by_column (guess, guess->is_link);
  g_autoptr (GArray) schemeless =
      weir_table_sniffer_count_by_column (guess, weir_prose_is_schemeless);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  guint count = 0;

  for (guint i = 0; i < links->len && count < WEIR_MAX_URL_COLUMNS; i++)
    if (g_array_index (links, guint, i) > 0 ||
        (g_array_index (schemeless, guint, i) > 0 && guess->header >= 0 &&
         weir_heading_parse (weir_table_row_get_heading (get_header (guess), i)).role ==
             WEIR_HEADING_URL))
      {
        g_autofree char *name = name_column (guess, i);

        g_strv_builder_add (names, name);
        count++;
      }
  return g_strv_builder_end (names);
}

static void
ask_for_column (WeirListReader *reader, GStrv columns)
{
  g_autofree char *list = g_strjoinv (", ", columns);

  g_set_error (&reader->error, WEIR_ERROR, WEIR_ERROR_COLUMN, _ ("Several columns hold URLs: %s."),
               list);
  g_strfreev (reader->report->columns);
  reader->report->columns = g_strdupv (columns);
}

static void
refuse_column (WeirListReader *reader, const WeirTableSniffer *guess)
{
  g_auto (GStrv) columns = name_link_columns (guess);
  g_autofree char *list = g_strjoinv (", ", columns);
  g_autofree char *wanted = weir_text_printable (reader->import->column);

  if (guess->evidence != WEIR_EVIDENCE_NONE && columns[0] != NULL)
    weir_list_reader_fail (reader, _ ("The table has no column “%s”. Its URLs are in: %s."), wanted,
                           list);
  else
    weir_list_reader_fail (reader, _ ("The list has no column “%s”. Leave out --column."), wanted);
}

/* Paths under a base look like file names, so only a header tells them apart. */
static gboolean
prefer_named_column (WeirTableSniffer *guess)
{
  const WeirTableRow *header = get_header (guess);
  g_autoptr (GArray) links = weir_table_sniffer_count_by_column (guess, guess->is_link);
  guint n_named = 0;
  int named = -1;

  for (guint i = 0; header != NULL && i < links->len; i++)
    if (g_array_index (links, guint, i) > 0 && weir_table_sniffer_rate_heading (header, i) > 0)
      {
        named = i;
        n_named++;
      }
  if (n_named == 1)
    guess->column = named;
  return n_named == 1;
}

static gboolean
has_row_with_two_links (const WeirTableSniffer *guess)
{
  for (guint r = 0; r < guess->rows->len; r++)
    if (weir_table_row_count_cells (guess->rows->pdata[r], guess->is_link) > 1)
      return TRUE;
  return FALSE;
}

static void
settle_column (WeirTableSniffer *guess, WeirListReader *reader)
{
  g_auto (GStrv) columns = name_link_columns (guess);

  if (g_strv_length (columns) < 2 ||
      (guess->is_link != weir_table_row_is_url_cell && prefer_named_column (guess)))
    return;
  if (guess->header < 0 && guess->is_link == weir_table_row_is_url_cell &&
      !has_row_with_two_links (guess))
    guess->column = -1;
  else
    ask_for_column (reader, columns);
}

/* The commas of c("https://…","https://…") in R, and of lists in other languages, part no cells. */
static gboolean
opens_list_in_code (const char *sample)
{
  return g_regex_match_simple ("^[^,;\t\"\r\n]*[([]\\s*[\"']https?://", sample,
                               G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

gboolean
weir_table_layout_detect (WeirTableLayout *layout, WeirListReader *reader, const char *sample)
{
  g_auto (WeirTableSniffer) best = { 0 };

  for (const char *delimiter = choose_delimiters (sample); *delimiter != '\0'; delimiter++)
    {
      WeirTableSniffer guess = weir_table_sniffer_make (reader->import, sample, *delimiter);
      gboolean better = best.rows == NULL || guess.evidence > best.evidence ||
                        (guess.evidence == best.evidence && guess.weight > best.weight);

      weir_table_sniffer_clear (better ? &best : &guess);
      if (better)
        best = guess;
    }

  if (best.evidence == WEIR_EVIDENCE_ROWS && opens_list_in_code (sample))
    best.evidence = WEIR_EVIDENCE_NONE;
  if (reader->import->column != NULL && best.evidence != WEIR_EVIDENCE_USER)
    refuse_column (reader, &best);
  else if (best.evidence == WEIR_EVIDENCE_NONE &&
           (best.column < 0 || choose_delimiters (sample)[1] != '\0'))
    return FALSE;
  else if (reader->import->column == NULL)
    settle_column (&best, reader);

  layout->delimiter = best.delimiter;
  layout->column = best.column;
  layout->header = best.header >= 0 ? g_ptr_array_steal_index (best.rows, best.header) : NULL;
  return reader->error == NULL;
}

void
weir_table_layout_clear (WeirTableLayout *layout)
{
  g_clear_pointer (&layout->header, weir_table_row_free);
}
