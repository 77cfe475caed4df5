#include "weir-ods.h"

#include <string.h>

#include "weir-sheet.h"
#include "weir-xml-input.h"

#define MAX_REPEATS (1 << 20)
#define MAX_SPACES 100

typedef struct
{
  WeirXmlInput xml;
  /* (owned) (nullable) This is the name of the next sheet, once its start has been read. */
  char *next_sheet;
  guint64 row;
} Book;

gboolean
weir_ods_detect (WeirZip *zip)
{
  static const char type[] = "application/vnd.oasis.opendocument.spreadsheet";
  char found[sizeof type] = "";

  return weir_zip_open (zip, "mimetype") && weir_zip_read (zip, found, strlen (type), NULL) > 0 &&
         g_str_equal (found, type);
}

static guint
get_count (const xmlNode *element, const char *attribute, guint most)
{
  const char *text = weir_xml_get (element, attribute);

  return text != NULL ? CLAMP (g_ascii_strtoull (text, NULL, 10), 1, most) : 1;
}

static void
gather_text (const xmlNode *parent, GString *text, const char **link)
{
  for (const xmlNode *child = parent->children; child != NULL; child = child->next)
    {
      if (child->type == XML_TEXT_NODE && !weir_xml_is (parent, "table-cell"))
        g_string_append (text, (const char *) child->content);
      if (weir_xml_is (child, "a") && *link == NULL)
        *link = weir_xml_get (child, "href");

      if (weir_xml_is (child, "s") || weir_xml_is (child, "line-break") ||
          weir_xml_is (child, "tab") || (weir_xml_is (child, "p") && text->len > 0))
        g_string_append_printf (text, "%*s", (int) get_count (child, "c", MAX_SPACES), "");
      if (weir_xml_is (child, "p") || weir_xml_is (child, "a") || weir_xml_is (child, "span"))
        gather_text (child, text, link);
    }
}

static void
read_cells (WeirSheet *sheet, const xmlNode *row)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint column = 0;

  for (const xmlNode *cell = row->children; cell != NULL && column < WEIR_MAX_SHEET_COLUMNS;
       cell = cell->next)
    {
      const char *link = NULL;
      const char *number;
      guint count;

      if (cell->type != XML_ELEMENT_NODE)
        continue;
      count = get_count (cell, "number-columns-repeated", WEIR_MAX_SHEET_COLUMNS);
      number = weir_xml_get (cell, "value");
      gather_text (cell, g_string_truncate (text, 0), &link);

      /* A cell's number is preferred to its text, which has thousands separators. */
      for (guint i = 0; i < count && cell->children != NULL; i++)
        weir_sheet_set_cell (sheet, column + i, number != NULL ? number : text->str, link,
                             weir_xml_get (cell, "formula"));
      column += count;
    }
}

static gboolean
read_row (WeirSheet *sheet, gpointer data)
{
  Book *book = data;
  xmlNode *element = weir_xml_input_next (&book->xml, " table-row ", " table ");

  if (element != NULL && weir_xml_is (element, "table"))
    book->next_sheet =
        g_strdup (weir_xml_get (element, "name") != NULL ? weir_xml_get (element, "name") : "");
  if (element == NULL || book->next_sheet != NULL)
    return FALSE;
  if (sheet == NULL)
    return TRUE;

  /* A repeated row is read once, since it would only repeat its URLs. */
  read_cells (sheet, element);
  weir_sheet_end_row (sheet, book->row);
  book->row += get_count (element, "number-rows-repeated", MAX_REPEATS);
  return TRUE;
}

void
weir_ods_read (WeirListReader *reader, WeirZip *zip)
{
  Book book = { 0 };
  gboolean opened = weir_zip_open (zip, "content.xml");

  if (opened)
    weir_xml_input_init (&book.xml, weir_zip_read, zip);
  while (opened && read_row (NULL, &book))
    continue;

  while (book.next_sheet != NULL)
    {
      g_autofree char *name = g_steal_pointer (&book.next_sheet);

      book.row = 0;
      weir_sheet_read (reader, name, read_row, &book);
    }
  if (!opened || book.xml.damaged)
    weir_zip_report_damage (zip);
  weir_xml_input_clear (&book.xml);
}
