#pragma once

#include <libxml/xmlreader.h>

#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* This is the only reader of XML. It reads a document as the bytes come, expands no entities, and
 * never uses the network. */

typedef struct
{
  xmlTextReader *reader; /* (owned) (nullable) */
  WeirReadFunc func;
  gpointer data; /* (unowned) */
  /* This many bytes may be taken by one tag, or by one element that is handed out whole. */
  gsize max_element;
  gsize n_unused; /* This many bytes have been read since the parser last gave a node. */
  gboolean damaged;
  gboolean was_taken; /* The current element has been handed out whole. */
} WeirXmlInput;

/* Prepares @input, which must not move in memory afterwards. libxml2 allows 256 levels, and
 * max_element starts at 16 MiB. A document past either limit counts as damaged. */
void weir_xml_input_init (WeirXmlInput *input, WeirReadFunc func, gpointer data);
void weir_xml_input_clear (WeirXmlInput *input);

/* Returns the next element that is named in @whole or @bare, which list local names between spaces.
 * An element in @whole comes with all that it holds, and an element in @bare comes with only its
 * attributes. The result is valid until the next call. */
xmlNode *weir_xml_input_next (WeirXmlInput *input, const char *whole, const char *bare);

gboolean weir_xml_is (const xmlNode *node, const char *name);
gboolean weir_xml_is_among (const char *name, const char *names);

/* Returns the value of @attribute in any namespace, or NULL. @element owns the value. */
const char *weir_xml_get (const xmlNode *element, const char *attribute);

/* Returns the first child with this name, or NULL. @parent is nullable. */
xmlNode *weir_xml_find (const xmlNode *parent, const char *name);

/* These two functions return the element's own text, with no entity expanded, or NULL if @element
 * is NULL. weir_xml_dup_text() also trims the text. */
char *weir_xml_dup_exact_text (const xmlNode *element);
char *weir_xml_dup_text (const xmlNode *element);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirXmlInput, weir_xml_input_clear)

G_END_DECLS
