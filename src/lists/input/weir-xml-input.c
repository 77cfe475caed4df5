#include "weir-xml-input.h"

#include <string.h>

#define DEFAULT_MAX_ELEMENT (16 << 20)

static int
read_bytes (void *context, char *buffer, int size)
{
  WeirXmlInput *input = context;

  input->n_unused += size;
  if (input->n_unused > input->max_element)
    return -1;
  return (int) input->func (input->data, buffer, size, NULL);
}

static void
ignore_error (void *data,
              const char *message,
              xmlParserSeverities severity,
              xmlTextReaderLocatorPtr where)
{
}

void
weir_xml_input_init (WeirXmlInput *input, WeirReadFunc func, gpointer data)
{
  *input = (WeirXmlInput){ .func = func, .data = data, .max_element = DEFAULT_MAX_ELEMENT };
  xmlInitParser ();
  input->reader = xmlReaderForIO (read_bytes, NULL, input, NULL, NULL,
                                  XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                                      XML_PARSE_BIG_LINES | XML_PARSE_NOCDATA);
  input->damaged = input->reader == NULL;
  if (input->reader != NULL)
    xmlTextReaderSetErrorHandler (input->reader, ignore_error, NULL);
}

void
weir_xml_input_clear (WeirXmlInput *input)
{
  g_clear_pointer (&input->reader, xmlFreeTextReader);
}

gboolean
weir_xml_is_among (const char *name, const char *names)
{
  gsize length = strlen (name);

  for (const char *found = strstr (names, name); found != NULL && length > 0;
       found = strstr (found + 1, name))
    if (found > names && found[-1] == ' ' && found[length] == ' ')
      return TRUE;
  return FALSE;
}

xmlNode *
weir_xml_input_next (WeirXmlInput *input, const char *whole, const char *bare)
{
  while (!input->damaged)
    {
      int status = (input->was_taken ? xmlTextReaderNext : xmlTextReaderRead) (input->reader);
      xmlNode *node = xmlTextReaderCurrentNode (input->reader);

      input->was_taken = FALSE;
      input->n_unused = 0;
      input->damaged = status < 0;
      if (status <= 0)
        break;
      if (xmlTextReaderNodeType (input->reader) != XML_READER_TYPE_ELEMENT)
        continue;
      if (weir_xml_is_among ((const char *) node->name, bare))
        return node;
      if (!weir_xml_is_among ((const char *) node->name, whole))
        continue;

      input->was_taken = TRUE;
      node = xmlTextReaderExpand (input->reader);
      input->damaged = node == NULL;
      return node;
    }
  return NULL;
}

gboolean
weir_xml_is (const xmlNode *node, const char *name)
{
  return node->type == XML_ELEMENT_NODE && g_str_equal (node->name, name);
}

const char *
weir_xml_get (const xmlNode *element, const char *attribute)
{
  for (const xmlAttr *next = element->properties; next != NULL; next = next->next)
    if (g_str_equal (next->name, attribute) && next->children != NULL &&
        next->children->type == XML_TEXT_NODE)
      return (const char *) next->children->content;
  return NULL;
}

xmlNode *
weir_xml_find (const xmlNode *parent, const char *name)
{
  for (xmlNode *child = parent != NULL ? parent->children : NULL; child != NULL;
       child = child->next)
    if (weir_xml_is (child, name))
      return child;
  return NULL;
}

char *
weir_xml_dup_exact_text (const xmlNode *element)
{
  GString *text;

  if (element == NULL)
    return NULL;

  text = g_string_new (NULL);
  for (const xmlNode *child = element->children; child != NULL; child = child->next)
    if (child->type == XML_TEXT_NODE)
      g_string_append (text, (const char *) child->content);
  return g_string_free (text, FALSE);
}

char *
weir_xml_dup_text (const xmlNode *element)
{
  char *text = weir_xml_dup_exact_text (element);

  return text != NULL ? g_strstrip (text) : NULL;
}
