/* This file reads Metalink 4 (RFC 5854), and Metalink 3, which nests the same elements one level
 * deeper. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-manifest.h"
#include "weir-xml-input.h"

#define LOWEST_PRIORITY 999999

typedef struct
{
  char *url; /* (owned) */
  gint64 rank;
} Mirror;

static int
compare_mirrors (gconstpointer a, gconstpointer b)
{
  const Mirror *first = a;
  const Mirror *second = b;

  return (first->rank > second->rank) - (first->rank < second->rank);
}

static void
clear_mirror (gpointer mirror)
{
  g_free (((Mirror *) mirror)->url);
}

static void
add_mirror (GArray *mirrors, const xmlNode *element)
{
  const char *priority = weir_xml_get (element, "priority");
  const char *preference = weir_xml_get (element, "preference");
  Mirror mirror = { weir_xml_dup_text (element), LOWEST_PRIORITY };

  if (priority != NULL)
    mirror.rank = (gint64) MIN (g_ascii_strtoull (priority, NULL, 10), LOWEST_PRIORITY);
  else if (preference != NULL)
    mirror.rank = 100 - (gint64) MIN (g_ascii_strtoull (preference, NULL, 10), 100);

  /* Mirrors that are not HTTP come last, and count only if there is no other mirror. */
  if (g_ascii_strncasecmp (mirror.url, "http", strlen ("http")) != 0)
    mirror.rank = G_MAXINT64;
  if (strstr (mirror.url, "://") != NULL && strpbrk (mirror.url, "\t\r\n") == NULL &&
      g_strcmp0 (weir_xml_get (element, "type"), "bittorrent") != 0)
    g_array_append_val (mirrors, mirror);
  else
    g_free (mirror.url);
}

static char *
dup_strongest_hash (WeirListReader *reader, const xmlNode *parent)
{
  char *best = NULL;

  for (const xmlNode *child = parent->children; child != NULL; child = child->next)
    {
      const char *type = weir_xml_is (child, "hash") ? weir_xml_get (child, "type") : NULL;
      g_autofree char *text = type != NULL ? weir_xml_dup_text (child) : NULL;
      g_autofree char *named = type != NULL ? weir_checksum_parse_named (type, text) : NULL;

      if (named != NULL && strchr (named, ':') == NULL && weir_checksum_is_stronger (named, best))
        {
          g_free (best);
          best = g_steal_pointer (&named);
        }
    }
  if (best == NULL && weir_xml_find (parent, "hash") != NULL)
    weir_list_reader_mention (reader, "hash", FALSE);
  return best;
}

static void
read_element (WeirListReader *reader, xmlNode *file, gpointer *state)
{
  const xmlNode *resources = weir_xml_find (file, "resources");
  const xmlNode *verification = weir_xml_find (file, "verification");
  g_autofree char *checksum =
      dup_strongest_hash (reader, verification != NULL ? verification : file);
  g_autofree char *size = weir_xml_dup_text (weir_xml_find (file, "size"));
  g_autoptr (GArray) mirrors = g_array_new (FALSE, FALSE, sizeof (Mirror));
  g_autoptr (GString) others = g_string_new (NULL);
  WeirEntry entry = { .name = weir_xml_get (file, "name"),
                      .checksum = checksum,
                      .line = MAX (xmlGetLineNo (file), 0) };

  g_array_set_clear_func (mirrors, clear_mirror);
  for (const xmlNode *child = (resources != NULL ? resources : file)->children; child != NULL;
       child = child->next)
    if (weir_xml_is (child, "url"))
      add_mirror (mirrors, child);
  if (mirrors->len == 0)
    {
      weir_list_reader_refuse (reader, entry.line, _ ("a file with no URL"),
                               entry.name != NULL ? entry.name : "");
      return;
    }

  g_array_sort (mirrors, compare_mirrors);
  for (guint i = 1; i < mirrors->len && g_array_index (mirrors, Mirror, i).rank < G_MAXINT64; i++)
    g_string_append_printf (others, i > 1 ? "\t%s" : "%s", g_array_index (mirrors, Mirror, i).url);
  entry.url = g_array_index (mirrors, Mirror, 0).url;
  entry.mirrors = others->len > 0 ? others->str : NULL;
  weir_list_reader_parse_size (&entry, size, 1);
  weir_list_reader_add (reader, &entry);
}

const WeirManifest weir_manifest_metalink = {
  .name = N_ ("Metalink"), .roots = " metalink ", .elements = " file ", .read_element = read_element
};
