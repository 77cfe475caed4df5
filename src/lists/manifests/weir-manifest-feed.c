/* This file reads the enclosures of RSS and Atom feeds. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-manifest.h"
#include "weir-xml-input.h"

static gboolean
add (WeirListReader *reader,
     xmlNode *element,
     const char *url_attribute,
     const char *size_attribute)
{
  g_autofree char *url = g_strdup (weir_xml_get (element, url_attribute));
  WeirEntry entry = { .url = url, .line = MAX (xmlGetLineNo (element), 0) };
  xmlChar *base;

  if (url == NULL || g_strstrip (url)[0] == '\0')
    return FALSE;

  /* Many feeds make their lengths up. */
  weir_list_reader_parse_size (&entry, weir_xml_get (element, size_attribute), 1);
  entry.size_is_rough = TRUE;
  base = xmlNodeGetBase (element->doc, element);
  weir_list_reader_add_relative (reader, (const char *) base, entry);
  xmlFree (base);
  return TRUE;
}

static void
read_element (WeirListReader *reader, xmlNode *item, gpointer *state)
{
  xmlNode *group = weir_xml_find (item, "group");
  xmlNode *media = weir_xml_find (group != NULL ? group : item, "content");
  g_autofree char *title = NULL;
  gboolean found = FALSE;

  for (xmlNode *child = item->children; child != NULL; child = child->next)
    if (weir_xml_is (child, "enclosure"))
      found |=
          add (reader, child, weir_xml_get (child, "url") != NULL ? "url" : "resource", "length");
    else if (weir_xml_is (child, "link") &&
             g_strcmp0 (weir_xml_get (child, "rel"), "enclosure") == 0)
      found |= add (reader, child, "href", "length");
  if (found || (media != NULL && add (reader, media, "url", "fileSize")))
    return;

  title = weir_xml_dup_text (weir_xml_find (item, "title"));
  weir_list_reader_skip (reader, MAX (xmlGetLineNo (item), 0), _ ("an entry with no enclosure"),
                         title != NULL ? title : "");
}

const WeirManifest weir_manifest_feed = { .name = N_ ("Feed"),
                                          .roots = " rss feed ",
                                          .elements = " item entry ",
                                          .read_element = read_element,
                                          .has_loose_ampersands = TRUE };
