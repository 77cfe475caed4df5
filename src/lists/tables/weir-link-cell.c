#include "config.h"

#include "weir-link-cell.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-prose.h"
#include "weir-table-row.h"
#include "weir-url.h"

typedef struct
{
  WeirListReader *reader; /* (unowned) */
  guint64 line;
  WeirCellDetail *details; /* (unowned) */
} Cell;

static gboolean
is_placeholder (const char *cell)
{
  static const char *const placeholders[] = { "",     "-",    "NA",   "N/A",  "n/a",
                                              "null", "NULL", "None", "none", NULL };

  return cell != NULL && g_strv_contains (placeholders, cell);
}

static void
add (const Cell *cell, const char *url, const char *name, const char *checksum, const char *size)
{
  WeirCellDetail *details = cell->details;
  const char *base = is_placeholder (name)
                         ? NULL
                         : weir_heading_filter_name (details[WEIR_HEADING_NAME].heading, name);
  /* Beside a name, "NA" may well be North America. */
  const char *folder = details[WEIR_HEADING_FOLDER].text;
  gboolean no_folder = is_placeholder (name) && g_strcmp0 (folder, name) == 0;
  g_autofree char *path = weir_list_reader_join_name (no_folder ? NULL : folder, base);
  g_autofree char *parsed = weir_list_reader_parse_checksum (
      cell->reader, cell->line, checksum, details[WEIR_HEADING_CHECKSUM].heading.certain);
  WeirEntry entry = { .url = url, .name = path, .checksum = parsed, .line = cell->line };

  weir_list_reader_parse_size (&entry, size, details[WEIR_HEADING_SIZE].heading.unit);
  details[WEIR_HEADING_NAME].used |= base != NULL;
  details[WEIR_HEADING_CHECKSUM].used |= parsed != NULL;
  details[WEIR_HEADING_FOLDER].used = TRUE;
  weir_list_reader_add (cell->reader, &entry);
}

static void
add_alone (const Cell *cell, const char *url)
{
  add (cell, url, cell->details[WEIR_HEADING_NAME].text, cell->details[WEIR_HEADING_CHECKSUM].text,
       cell->details[WEIR_HEADING_SIZE].text);
}

/* Returns the values that are joined by semicolons in a detail, or NULL unless there are @count of
 * them. */
static GStrv
split_detail (const Cell *cell, WeirHeadingRole role, guint count)
{
  const char *text = cell->details[role].text;
  g_auto (GStrv) values = g_strsplit (text != NULL ? text : "", ";", -1);

  if (g_strv_length (values) != count)
    return NULL;
  for (guint i = 0; i < count; i++)
    g_strstrip (values[i]);
  return g_steal_pointer (&values);
}

static void
add_several (const Cell *cell, GPtrArray *urls)
{
  g_auto (GStrv) names = split_detail (cell, WEIR_HEADING_NAME, urls->len);
  g_auto (GStrv) checksums = split_detail (cell, WEIR_HEADING_CHECKSUM, urls->len);
  g_auto (GStrv) sizes = split_detail (cell, WEIR_HEADING_SIZE, urls->len);
  const char *joined = cell->details[WEIR_HEADING_CHECKSUM].text;

  if (checksums == NULL && joined != NULL && joined[0] != '\0')
    weir_list_reader_skip (
        cell->reader, cell->line,
        _ ("the checksums do not pair up with the URLs, which are added without them"), joined);
  for (guint i = 0; i < urls->len; i++)
    if (urls->pdata[i] != NULL)
      add (cell, urls->pdata[i], names != NULL ? names[i] : NULL,
           checksums != NULL ? checksums[i] : NULL, sizes != NULL ? sizes[i] : NULL);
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

gboolean
weir_link_cell_read (WeirListReader *reader,
                     guint64 line,
                     const char *cell,
                     const char *base,
                     WeirCellDetail details[WEIR_N_HEADING_ROLES])
{
  Cell place = { reader, line, details };
  g_autoptr (GPtrArray) urls = NULL;

  if (strlen (cell) >= WEIR_MAX_CELL)
    weir_list_reader_refuse_length (reader, line, cell);
  else if (weir_prose_starts_with_url (cell) && !weir_prose_has_second_url (cell) &&
           strpbrk (cell, "\t\r\n") == NULL)
    add_alone (&place, cell);
  else if ((urls = split_cell (cell, base))->len == 1)
    add_alone (&place, urls->pdata[0]);
  else if (urls->len > 1)
    add_several (&place, urls);
  return urls == NULL || urls->len > 0;
}
