#include "config.h"

#include "weir-json-records.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-heading.h"
#include "weir-prose.h"
#include "weir-url.h"

typedef struct
{
  WeirListReader *reader;
  guint64 line;
} Walk;

static const char *
get_string (JsonNode *node)
{
  return JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == G_TYPE_STRING
             ? json_node_get_string (node)
             : NULL;
}

/* Whether what stands under @key, which is NULL at the top, is wanted. */
static gboolean
is_wanted (const Walk *walk, const char *key)
{
  static const char *const vocabularies[] = { "$schema", "$id", "$ref", "@context", NULL };
  const char *column = walk->reader->import->column;

  if (column != NULL)
    return key != NULL && g_ascii_strcasecmp (key, column) == 0;
  return key == NULL || !g_strv_contains (vocabularies, key);
}

/* The URL that @text under @key stands for, or NULL. */
static char *
dup_url (const Walk *walk, const char *key, const char *text)
{
  const WeirImport *import = walk->reader->import;
  g_autofree char *copy = NULL;
  WeirHeadingRole role;

  if (text == NULL || !is_wanted (walk, key))
    return NULL;
  copy = g_strdup (text);
  text = weir_prose_trim (copy);
  if (weir_prose_starts_with_url (text))
    return g_strdup (text);
  if (text[0] == '\0' || (import->base == NULL && !weir_prose_is_schemeless (text)))
    return NULL;

  role = key != NULL && import->column == NULL ? weir_heading_parse (key).role : WEIR_HEADING_URL;
  if (import->base == NULL)
    return role == WEIR_HEADING_URL ? g_strconcat ("https://", text, NULL) : NULL;
  if (role == WEIR_HEADING_URL || role == WEIR_HEADING_PATH || g_str_equal (key, "files"))
    return weir_url_resolve (import->base, text);
  return NULL;
}

/* The string members of one object. */
typedef struct
{
  GArray *headings;  /* Owned WeirHeadings. */
  GPtrArray *values; /* Owned; its strings are borrowed. */
} Record;

static const char *
find_value (const Record *record, WeirHeadingRole role, WeirHeading url, WeirHeading *heading)
{
  int index = weir_heading_find (record->headings, role, url);

  if (index < 0)
    return NULL;
  *heading = g_array_index (record->headings, WeirHeading, index);
  return record->values->pdata[index];
}

static void
add_described (const Walk *walk, const Record *record, const char *key, const char *url)
{
  WeirHeading own = weir_heading_parse (key);
  WeirHeading heading = { 0 };
  const char *folder = find_value (record, WEIR_HEADING_FOLDER, own, &heading);
  const char *value = find_value (record, WEIR_HEADING_NAME, own, &heading);
  g_autofree char *name =
      weir_list_reader_join_name (folder, weir_heading_filter_name (heading, value));
  g_autofree char *checksum = NULL;

  value = find_value (record, WEIR_HEADING_CHECKSUM, own, &heading);
  checksum = weir_list_reader_parse_checksum (walk->reader, walk->line, value, heading.certain);
  weir_list_reader_add (walk->reader, &(WeirEntry){ url, NULL, name, checksum, walk->line });
}

static void
read_string (const Walk *walk, const Record *record, const char *key, const char *text)
{
  g_autofree char *url = dup_url (walk, key, text);

  if (url == NULL)
    {
      if (strstr (text, "://") != NULL && walk->reader->import->column == NULL)
        weir_list_reader_skip (walk->reader, walk->line, _ ("a URL that is mentioned, not listed"),
                               text);
    }
  else if (weir_prose_has_second_url (url) || strpbrk (url, "\t\r\n") != NULL)
    weir_list_reader_add_prose (walk->reader, walk->line, url);
  else if (record != NULL)
    add_described (walk, record, key, url);
  else
    weir_list_reader_add (walk->reader, &(WeirEntry){ .url = url, .line = walk->line });
}

/* 3 for "download_url", 2 for "url", 1 for "thumbnail". */
static guint
rate_key (const char *key)
{
  WeirHeading heading = weir_heading_parse (key);

  if (strcasestr (key, "download") != NULL)
    return 3;
  return heading.role == WEIR_HEADING_URL && heading.subject == 0 ? 2 : 1;
}

/* Fills @record, and returns the key of the one URL that it describes, if there is one. */
static const char *
describe_object (const Walk *walk, JsonObject *object, GList *keys, Record *record)
{
  const char *best = NULL;
  guint best_rating = 0;

  for (GList *key = keys; key != NULL; key = key->next)
    {
      const char *text = get_string (json_object_get_member (object, key->data));
      g_autofree char *url = dup_url (walk, key->data, text);
      guint rating = url != NULL ? rate_key (key->data) : 0;

      if (rating > 0 && rating >= best_rating)
        {
          best = rating > best_rating ? key->data : NULL;
          best_rating = rating;
        }
      else if (url == NULL && text != NULL)
        {
          WeirHeading heading = weir_heading_parse (key->data);

          g_array_append_val (record->headings, heading);
          g_ptr_array_add (record->values, (gpointer) text);
        }
    }
  return best;
}

static void read_node (const Walk *walk, const char *key, JsonNode *node);

static void
read_object (const Walk *walk, JsonObject *object)
{
  g_autoptr (GList) keys = json_object_get_members (object);
  g_autoptr (GArray) headings = g_array_new (FALSE, FALSE, sizeof (WeirHeading));
  g_autoptr (GPtrArray) values = g_ptr_array_new ();
  Record record = { headings, values };
  const char *described = describe_object (walk, object, keys, &record);

  for (GList *key = keys; key != NULL && walk->reader->error == NULL; key = key->next)
    {
      JsonNode *member = json_object_get_member (object, key->data);

      if (weir_prose_starts_with_url (key->data))
        read_string (walk, NULL, NULL, key->data);
      if (key->data == described)
        read_string (walk, &record, key->data, get_string (member));
      else if (!g_str_equal (key->data, "@context"))
        read_node (walk, key->data, member);
    }
}

static void
read_node (const Walk *walk, const char *key, JsonNode *node)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    read_object (walk, json_node_get_object (node));
  else if (JSON_NODE_HOLDS_ARRAY (node))
    {
      JsonArray *array = json_node_get_array (node);

      for (guint i = 0; i < json_array_get_length (array) && walk->reader->error == NULL; i++)
        read_node (walk, key, json_array_get_element (array, i));
    }
  else if (get_string (node) != NULL)
    read_string (walk, NULL, key, get_string (node));
}

void
weir_json_records_read (WeirListReader *reader, guint64 line, JsonNode *root)
{
  read_node (&(Walk){ reader, line }, NULL, root);
}
