#pragma once

#include <libxml/xmlreader.h>

#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* XML that is read as it comes, with no entity or network, and what its elements hold. */

typedef struct
{
  xmlTextReader *reader;
  WeirReadFunc func;
  gpointer data;
  gsize
      max_element; /* The bytes that one element may take if it is handed out whole, or one tag. */
  gsize n_unused;  /* The bytes that have been read since the parser last gave a node. */
  gboolean damaged;
  gboolean was_taken; /* The current element has been handed out whole. */
} WeirXmlInput;

/* @input must stay where it is. libxml2 holds it to 256 levels, and max_element starts at 16 MiB.
 * Input past either limit counts as damaged. */
void weir_xml_input_init (WeirXmlInput *input, WeirReadFunc func, gpointer data);
void weir_xml_input_clear (WeirXmlInput *input);

/* The next element that is one of @whole, with all that it holds, or one of @bare, with only its
 * attributes. Both are local names between spaces. It is valid until the next call. */
xmlNode *weir_xml_input_next (WeirXmlInput *input, const char *whole, const char *bare);

gboolean weir_xml_is (const xmlNode *node, const char *name);
gboolean weir_xml_is_among (const char *name, const char *names);

/* Borrowed, in any namespace; or NULL. */
const char *weir_xml_get (const xmlNode *element, const char *attribute);

/* The first child with this name, or NULL. @parent is nullable. */
xmlNode *weir_xml_find (const xmlNode *parent, const char *name);

/* The element's own text, with no entity expanded. Both take and give NULL; the second trims. */
char *weir_xml_dup_exact_text (const xmlNode *element);
char *weir_xml_dup_text (const xmlNode *element);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirXmlInput, weir_xml_input_clear)

G_END_DECLS
