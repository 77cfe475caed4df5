#include "config.h"

#include "weir-manifest-reader.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-prose.h"
#include "weir-text.h"
#include "weir-xml-input.h"

#define LONGEST_ENTITY 12

/* The first that fits is taken, so the most general comes last. */
static const WeirManifest *const manifests[] = {
  &weir_manifest_bagit,        &weir_manifest_curl,  &weir_manifest_feed, &weir_manifest_invenio,
  &weir_manifest_metalink,     &weir_manifest_s3,    &weir_manifest_stac, &weir_manifest_croissant,
  &weir_manifest_frictionless, &weir_manifest_pooch, &weir_manifest_pypi, &weir_manifest_dataset,
};

/* A Feed turns the input's lines back into bytes for the XML reader. */
typedef struct
{
  WeirListReader *reader; /* (unowned) */
  gboolean escapes;
  GString *pending; /* (owned) */
  gsize sent;
  /* (unowned) (nullable) This is the current line, while that line is unfinished. */
  WeirLine *line;
  gsize used;
  guint64 number; /* This line number is 0 until the document has begun. */
  guint64 first_number;
} Feed;

static gboolean
is_entity (const char *text)
{
  static const char *const known[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#" };

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (g_str_has_prefix (text, known[i]))
      return TRUE;
  return FALSE;
}

static gboolean
fill (Feed *feed)
{
  WeirLineInput *input = feed->reader->input;
  WeirLine *line = feed->line;
  gsize start;

  if (line != NULL ? !weir_line_input_continue_line (input, feed->used)
                   : (line = weir_line_input_read_line (input)) == NULL)
    return FALSE;

  /* XML allows nothing before its declaration. */
  start = feed->number == 0 ? strspn (line->text, " \t") : 0;
  g_string_truncate (feed->pending, 0);
  for (; feed->number != 0 && feed->number < line->number; feed->number++)
    if (weir_list_reader_check_document (feed->reader, feed->pending->len))
      g_string_append_c (feed->pending, '\n');
  if (feed->number == 0 && start < line->length)
    feed->number = feed->first_number = line->number;

  feed->sent = 0;
  feed->line = line->unfinished ? line : NULL;
  feed->used = line->length - (line->unfinished ? LONGEST_ENTITY : 0);
  for (gsize i = start; i < feed->used; i++)
    if (line->text[i] == '&' && feed->escapes && !is_entity (line->text + i))
      g_string_append (feed->pending, "&amp;");
    else
      g_string_append_c (feed->pending, line->text[i]);
  return TRUE;
}

static gssize
read_feed (gpointer data, char *buffer, gsize size, GError **unused)
{
  Feed *feed = data;

  while (feed->sent == feed->pending->len)
    if (!fill (feed))
      return 0;

  size = MIN (size, feed->pending->len - feed->sent);
  memcpy (buffer, feed->pending->str + feed->sent, size);
  feed->sent += size;
  return (gssize) size;
}

static void
read_xml (WeirListReader *reader, const WeirManifest *manifest, gpointer *state)
{
  g_autoptr (GString) pending = g_string_new (NULL);
  Feed feed = { .reader = reader, .escapes = manifest->has_loose_ampersands, .pending = pending };
  g_auto (WeirXmlInput) xml = { 0 };
  g_autofree char *line = NULL;
  xmlNode *element;

  if (!weir_list_reader_check_document (reader, reader->size))
    return;

  weir_xml_input_init (&xml, read_feed, &feed);
  while (reader->error == NULL &&
         (element = weir_xml_input_next (&xml, manifest->elements, "")) != NULL)
    manifest->read_element (reader, element, state);
  if (!xml.damaged)
    return;

  line = weir_text_count (feed.first_number - 1 +
                          MAX (xmlTextReaderGetParserLineNumber (xml.reader), 1));
  weir_list_reader_fail (
      reader, _ ("The XML is damaged or cut short near line %s. Mend it or download it again."),
      line);
}

static void
read_text (WeirListReader *reader, const WeirManifest *manifest, gpointer *state)
{
  for (WeirLine *line; (line = weir_line_input_read_line (reader->input)) != NULL;)
    {
      char *text = weir_prose_trim (line->text);

      if (line->unfinished)
        weir_list_reader_refuse_length (reader, line->number, text);
      else if (text[0] != '\0' && text[0] != '#')
        manifest->read_line (reader, line->number, text, state);
    }
}

/* Returns the local name of the root element, or NULL. */
static char *
dup_root (const char *sample)
{
  g_autoptr (GRegex) regex = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (sample[strspn (sample, " \t\r\n")] != '<')
    return NULL;

  regex = g_regex_new ("^(?>\\s+|<\\?.*?\\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*<(?:\\w+:)?(\\w+)[\\s/>]",
                       G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  return g_regex_match (regex, sample, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

gboolean
weir_manifest_reader_try (WeirListReader *reader, const char *sample)
{
  g_autofree char *root = dup_root (sample);

  for (gsize i = 0; i < G_N_ELEMENTS (manifests); i++)
    {
      const WeirManifest *manifest = manifests[i];
      gpointer state = NULL;

      if (root != NULL ? manifest->roots == NULL || !weir_xml_is_among (root, manifest->roots)
                       : manifest->is_text == NULL || !manifest->is_text (sample))
        continue;

      reader->report->form = _ (manifest->name);
      (root != NULL ? read_xml : read_text) (reader, manifest, &state);
      if (manifest->finish != NULL)
        manifest->finish (reader, state);
      return TRUE;
    }
  return FALSE;
}

gboolean
weir_manifest_reader_try_json (WeirListReader *reader,
                               JsonNode *root,
                               gboolean among_others,
                               const WeirManifest **known)
{
  JsonArray *array = JSON_NODE_HOLDS_ARRAY (root) ? json_node_get_array (root) : NULL;
  guint count = array != NULL ? json_array_get_length (array) : 1;

  for (guint i = 0; i < count; i++)
    {
      JsonNode *node = array != NULL ? json_array_get_element (array, i) : root;
      JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;

      for (gsize m = 0; m < G_N_ELEMENTS (manifests) && object != NULL && *known == NULL; m++)
        if (manifests[m]->is_object != NULL && manifests[m]->is_object (object))
          *known = manifests[m];
      if (*known == NULL)
        return FALSE;

      reader->report->form = _ ((*known)->name);
      if (object != NULL)
        (*known)->read_object (reader, object, among_others || array != NULL);
    }
  return *known != NULL;
}
