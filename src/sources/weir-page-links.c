#include "weir-page-links.h"

#include <libxml/HTMLparser.h>
#include <string.h>

#include "weir-list-reader.h"
#include "weir-url.h"
#include "weir-xml-input.h"

#define LONGEST_LINE 512

typedef struct
{
  WeirPageLinks *found;
  char *base;    /* Owned, as is the next. */
  GString *line; /* The text beside a link. */
  int on_line;   /* That link's index, or -1. */
} Reader;

/* Every server puts the size after the time of day. */
static void
end_line (Reader *reader)
{
  const char *colon = strrchr (reader->line->str, ':');
  const char *rest = colon != NULL ? colon + strspn (colon, ":" G_CSET_DIGITS) : "";
  g_autofree char *word = NULL;
  WeirEntry sized = { 0 };

  rest += strspn (rest, " APM");
  word = g_strndup (rest, strcspn (rest, " "));
  weir_list_reader_parse_size (&sized, word, 1);
  if (reader->on_line >= 0)
    g_array_index (reader->found->links, WeirPageLink, reader->on_line).size = sized.size;
  reader->on_line = -1;
  g_string_truncate (reader->line, 0);
}

static void
read_text (Reader *reader, const char *text)
{
  for (; *text != '\0'; text++)
    if (*text == '\n')
      end_line (reader);
    else if (reader->line->len < LONGEST_LINE)
      g_string_append_c (reader->line, g_ascii_isgraph (*text) ? *text : ' ');
  g_string_append_c (reader->line, ' ');
}

static void
read_link (Reader *reader, const xmlNode *element, const char *href)
{
  g_autofree char *given = g_strstrip (g_strndup (href, strcspn (href, "#")));
  gboolean has_scheme =
      given[strcspn (given, ":/?")] == ':' && given[strspn (given, G_CSET_a_2_z)] == ':';
  g_autofree char *url = weir_url_resolve (reader->base, g_strdelimit (given, "\t\r\n", ' '));
  const char *relation = weir_xml_get (element, "rel");
  WeirPageLink link = { .is_download = xmlHasProp (element, (const xmlChar *) "download") != NULL };

  if ((has_scheme && weir_url_scheme_length (given) == 0) || !weir_url_check (url, NULL))
    return;
  if (weir_xml_is (element, "base"))
    {
      g_free (reader->base);
      reader->base = g_steal_pointer (&url);
      return;
    }

  link.url = weir_url_remove_dots (url);
  if (weir_xml_is (element, "link"))
    link.relation = g_ascii_strdown (relation != NULL ? relation : "", -1);
  reader->on_line = (int) reader->found->links->len;
  g_array_append_val (reader->found->links, link);
}

/* Returns whether what it holds is to be read too. */
static gboolean
read_node (Reader *reader, const xmlNode *node)
{
  const char *href = node->type == XML_ELEMENT_NODE ? weir_xml_get (node, "href") : NULL;

  if (node->type == XML_TEXT_NODE && node->content != NULL)
    read_text (reader, (const char *) node->content);
  if (node->type != XML_ELEMENT_NODE)
    return FALSE;

  if (weir_xml_is_among ((const char *) node->name, " tr br li "))
    end_line (reader);
  if (weir_xml_is (node, "title") && reader->found->title == NULL)
    reader->found->title = weir_xml_dup_text (node);
  if (href != NULL && weir_xml_is_among ((const char *) node->name, " a area link base "))
    read_link (reader, node, href);
  return TRUE;
}

static void
clear_link (gpointer data)
{
  WeirPageLink *link = data;

  g_free (link->url);
  g_free (link->relation);
}

WeirPageLinks *
weir_page_links_read (const GString *html, const char *url)
{
  g_autofree char *valid = g_utf8_make_valid (html->str, (gssize) html->len);
  xmlDoc *document = htmlReadDoc ((const xmlChar *) valid, NULL, "UTF-8",
                                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                      HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE);
  Reader reader = { g_new0 (WeirPageLinks, 1), g_strdup (url), g_string_new (NULL), -1 };
  const xmlNode *node = document != NULL ? document->children : NULL;

  reader.found->links = g_array_new (FALSE, FALSE, sizeof (WeirPageLink));
  g_array_set_clear_func (reader.found->links, clear_link);
  while (node != NULL)
    {
      if (read_node (&reader, node) && node->children != NULL)
        {
          node = node->children;
          continue;
        }
      while (node != NULL && node->next == NULL)
        node = node->parent;
      node = node != NULL ? node->next : NULL;
    }

  end_line (&reader);
  xmlFreeDoc (document);
  g_string_free (reader.line, TRUE);
  g_free (reader.base);
  return reader.found;
}

void
weir_page_links_free (WeirPageLinks *self)
{
  g_array_unref (self->links);
  g_free (self->title);
  g_free (self);
}
