#include "config.h"

#include "weir-xlsx.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

#include "weir-formula.h"
#include "weir-sheet.h"
#include "weir-string-file.h"
#include "weir-url.h"
#include "weir-xml-input.h"

#define WORKBOOK "xl/workbook.xml"
#define MAX_SHEETS 1000
#define MAX_SHARED_FORMULAS 65536

/* A Keyed is a string in the workbook's string file, with a key to search by. */
typedef struct
{
  guint64 key;
  guint string;
} Keyed;

typedef struct
{
  char *text; /* (owned) */
  guint64 row;
} SharedFormula;

typedef struct
{
  WeirListReader *reader;  /* (unowned) */
  WeirZip *zip;            /* (unowned) */
  WeirStringFile *strings; /* (unowned) The shared strings come first. */
  guint n_shared;

  /* The remaining members belong to the sheet that is being read. */
  WeirXmlInput xml;
  GArray *links;        /* (unowned) Each Keyed is a hyperlink, and its key is a cell. */
  GHashTable *formulas; /* (unowned) The table maps a shared index to a SharedFormula. */
  guint64 next_row;
} Book;

typedef void (*ElementFunc) (Book *book, const xmlNode *element, gpointer data);

gboolean
weir_xlsx_detect (WeirZip *zip)
{
  return weir_zip_has (zip, WORKBOOK);
}

/* Calls @func for each element of @member that is among @names. Returns whether the archive has
 * that member. */
static gboolean
each_element (Book *book, const char *member, const char *names, ElementFunc func, gpointer data)
{
  g_auto (WeirXmlInput) xml = { 0 };

  if (!weir_zip_open (book->zip, member))
    return FALSE;

  weir_xml_input_init (&xml, weir_zip_read, book->zip);
  for (const xmlNode *element; (element = weir_xml_input_next (&xml, names, "")) != NULL;)
    func (book, element, data);
  if (xml.damaged)
    weir_zip_report_damage (book->zip);
  return TRUE;
}

static int
compare_keys (const void *a, const void *b)
{
  return (((const Keyed *) a)->key > ((const Keyed *) b)->key) -
         (((const Keyed *) a)->key < ((const Keyed *) b)->key);
}

static const Keyed *
find_keyed (const GArray *sorted, guint64 key)
{
  Keyed wanted = { .key = key };

  return sorted->len > 0 ? bsearch (&wanted, sorted->data, sorted->len, sizeof wanted, compare_keys)
                         : NULL;
}

/* ---- Parts ---- */

static void
add_relationship (Book *book, const xmlNode *element, gpointer targets)
{
  const char *id = weir_xml_get (element, "Id");
  const char *target = weir_xml_get (element, "Target");

  if (id != NULL && target != NULL)
    g_array_append_vals (
        targets, &(Keyed){ weir_url_hash (id), weir_string_file_add (book->strings, target) }, 1);
}

/* Returns the targets of @member's relationships, keyed by a hash of their id. */
static GArray *
load_relationships (Book *book, const char *member)
{
  const char *slash = strrchr (member, '/');
  int folder = slash != NULL ? (int) (slash + 1 - member) : 0;
  g_autofree char *path = g_strdup_printf ("%.*s_rels/%s.rels", folder, member, member + folder);
  GArray *targets = g_array_new (FALSE, FALSE, sizeof (Keyed));

  each_element (book, path, " Relationship ", add_relationship, targets);
  g_array_sort (targets, compare_keys);
  return targets;
}

/* Gathers the text below @parent, without the phonetic guides. */
static void
gather_text (const xmlNode *parent, GString *text)
{
  for (const xmlNode *child = parent->children; child != NULL; child = child->next)
    if (child->type == XML_TEXT_NODE && (weir_xml_is (parent, "t") || weir_xml_is (parent, "v")))
      g_string_append (text, (const char *) child->content);
    else if (weir_xml_is (child, "r") || weir_xml_is (child, "t") || weir_xml_is (child, "v") ||
             weir_xml_is (child, "is"))
      gather_text (child, text);
}

static char *
dup_text (const xmlNode *element)
{
  GString *text = g_string_new (NULL);

  /* Excel has escapes of its own, of which these two occur in practice. */
  gather_text (element, text);
  g_string_replace (text, "_x000D_", " ", 0);
  g_string_replace (text, "_x005F_", "_", 0);
  return g_string_free (text, FALSE);
}

static void
add_shared_string (Book *book, const xmlNode *element, gpointer unused)
{
  g_autofree char *text = dup_text (element);

  book->n_shared = weir_string_file_add (book->strings, text) + 1;
}

/* ---- A sheet ---- */

static guint64
make_cell_key (guint64 row, guint column)
{
  return row << 16 | column;
}

/* A hyperlink that covers several cells is given to the first of them. */
static void
add_hyperlink (Book *book, const xmlNode *element, gpointer targets)
{
  const char *id = weir_xml_get (element, "id");
  const char *cell = weir_xml_get (element, "ref");
  const char *fragment = weir_xml_get (element, "location");
  const Keyed *target = id != NULL ? find_keyed (targets, weir_url_hash (id)) : NULL;
  gboolean fixed;
  guint column;
  Keyed link;

  if (target == NULL || cell == NULL ||
      weir_formula_parse_cell (cell, &link.key, &column, &fixed) == NULL)
    return;

  link = (Keyed){ make_cell_key (link.key, column), target->string };
  if (fragment != NULL)
    {
      g_autofree char *start = weir_string_file_dup (book->strings, target->string);
      g_autofree char *whole = g_strconcat (start, "#", fragment, NULL);

      link.string = weir_string_file_add (book->strings, whole);
    }
  g_array_append_val (book->links, link);
}

static void
free_formula (gpointer data)
{
  g_autofree SharedFormula *formula = data;

  g_free (formula->text);
}

/* A formula that was filled down is written once, and referred to from the other rows. */
static const SharedFormula *
find_shared_formula (Book *book, const xmlNode *element, const char *text, guint64 row)
{
  const char *index = element != NULL ? weir_xml_get (element, "si") : NULL;

  if (index != NULL && weir_formula_is_link (text) &&
      g_hash_table_size (book->formulas) < MAX_SHARED_FORMULAS)
    g_hash_table_insert (
        book->formulas, g_strdup (index),
        g_memdup2 (&(SharedFormula){ g_strdup (text), row }, sizeof (SharedFormula)));
  return index != NULL ? g_hash_table_lookup (book->formulas, index) : NULL;
}

static void
read_cell (Book *book, WeirSheet *sheet, const xmlNode *cell, guint64 row, guint column)
{
  const Keyed *keyed = find_keyed (book->links, make_cell_key (row, column));
  g_autofree char *link =
      keyed != NULL ? weir_string_file_dup (book->strings, keyed->string) : NULL;
  g_autofree char *formula = weir_xml_dup_text (weir_xml_find (cell, "f"));
  const SharedFormula *shared = find_shared_formula (book, weir_xml_find (cell, "f"), formula, row);
  g_autofree char *text = dup_text (cell);

  if (g_strcmp0 (weir_xml_get (cell, "t"), "s") == 0 && text[0] != '\0')
    {
      guint64 number = g_ascii_strtoull (text, NULL, 10);

      if (number >= book->n_shared)
        weir_zip_report_damage (book->zip);
      g_free (text);
      text = weir_string_file_dup (book->strings, number);
    }

  weir_sheet_set_cell (sheet, column, text, link, shared != NULL ? shared->text : formula);
  if (shared != NULL)
    weir_sheet_set_origin (sheet, column, shared->row);
}

static gboolean
read_row (WeirSheet *sheet, gpointer data)
{
  Book *book = data;
  const xmlNode *element = weir_xml_input_next (&book->xml, " row ", "");
  const char *number = element != NULL ? weir_xml_get (element, "r") : NULL;
  guint64 row = number != NULL ? CLAMP (g_ascii_strtoull (number, NULL, 10), 1, G_MAXUINT) - 1
                               : book->next_row;
  guint column = 0;

  if (element == NULL)
    return FALSE;

  for (const xmlNode *cell = element->children; cell != NULL; cell = cell->next)
    {
      const char *place = weir_xml_is (cell, "c") ? weir_xml_get (cell, "r") : NULL;
      guint64 named_row;
      gboolean fixed;

      if (place != NULL)
        weir_formula_parse_cell (place, &named_row, &column, &fixed);
      if (weir_xml_is (cell, "c"))
        read_cell (book, sheet, cell, row, column++);
    }
  weir_sheet_end_row (sheet, row);
  book->next_row = row + 1;
  return TRUE;
}

static void
read_sheet (Book *book, const char *name, const char *member)
{
  g_autoptr (GArray) targets = load_relationships (book, member);
  g_autoptr (GArray) links = book->links = g_array_new (FALSE, FALSE, sizeof (Keyed));
  g_autoptr (GHashTable) formulas =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_formula);

  /* The hyperlinks stand after the rows, so they need a pass of their own. */
  if (targets->len > 0)
    each_element (book, member, " hyperlink ", add_hyperlink, targets);
  g_array_sort (links, compare_keys);
  if (!weir_zip_open (book->zip, member))
    {
      weir_zip_report_damage (book->zip);
      return;
    }

  book->formulas = formulas;
  book->next_row = 0;
  weir_xml_input_init (&book->xml, weir_zip_read, book->zip);
  weir_sheet_read (book->reader, name, read_row, book);
  if (book->xml.damaged)
    weir_zip_report_damage (book->zip);
  weir_xml_input_clear (&book->xml);
}

/* ---- The workbook ---- */

static void
add_sheet (Book *book, const xmlNode *element, gpointer sheets)
{
  const char *name = weir_xml_get (element, "name");
  const char *id = weir_xml_get (element, "id");

  if (((GPtrArray *) sheets)->len == 2 * MAX_SHEETS)
    weir_list_reader_fail (book->reader,
                           _ ("The workbook has more sheets than the limit of 1,000."));
  g_ptr_array_add (sheets, g_strdup (name != NULL ? name : ""));
  g_ptr_array_add (sheets, g_strdup (id != NULL ? id : ""));
}

void
weir_xlsx_read (WeirListReader *reader, WeirZip *zip)
{
  g_autoptr (WeirStringFile) strings = weir_string_file_new (reader);
  g_autoptr (GPtrArray) sheets = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) targets = NULL;
  Book book = { .reader = reader, .zip = zip, .strings = strings };

  if (!each_element (&book, "xl/sharedStrings.xml", " si ", add_shared_string, NULL))
    each_element (&book, "xl/SharedStrings.xml", " si ", add_shared_string, NULL);
  each_element (&book, WORKBOOK, " sheet ", add_sheet, sheets);
  targets = load_relationships (&book, WORKBOOK);

  for (guint i = 0; i < sheets->len && reader->error == NULL; i += 2)
    {
      const Keyed *keyed = find_keyed (targets, weir_url_hash (sheets->pdata[i + 1]));
      g_autofree char *target =
          weir_string_file_dup (strings, keyed != NULL ? keyed->string : G_MAXUINT);
      g_autofree char *member = g_canonicalize_filename (target, "/xl");

      read_sheet (&book, sheets->pdata[i], member + 1);
    }
}
