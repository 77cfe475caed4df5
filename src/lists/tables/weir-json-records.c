#include "config.h"

#include "weir-json-records.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-link-cell.h"
#include "weir-prose.h"
#include "weir-url.h"

typedef struct
{
  WeirListReader *reader; /* (unowned) */
  guint64 line;
} Walk;

static const char *
get_string (JsonNode *node)
{
  return json_node_get_value_type (node) == G_TYPE_STRING ? json_node_get_string (node) : NULL;
}

/* Returns whether the value under @key is wanted. @key is NULL at the top of the tree. */
static gboolean
is_wanted (const Walk *walk, const char *key)
{
  static const char *const vocabularies[] = { "$schema", "$id", "$ref", "@context", NULL };
  const char *const *columns = walk->reader->import->columns;

  for (gsize i = 0; key != NULL && columns != NULL && columns[i] != NULL; i++)
    if (g_ascii_strcasecmp (key, columns[i]) == 0)
      return TRUE;
  return columns == NULL && (key == NULL || !g_strv_contains (vocabularies, key));
}

/* Returns @text, which stands under @key, as a cell of links. Returns NULL if it holds no link. */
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
  if (text[0] == '\0' ||
      (import->base == NULL && !weir_prose_is_schemeless (text + strspn (text, ";"))))
    return NULL;

  role = key != NULL && import->columns == NULL ? weir_heading_parse (key).role : WEIR_HEADING_URL;
  if (import->base == NULL)
    return role == WEIR_HEADING_URL ? g_strdup (text) : NULL;
  if (role == WEIR_HEADING_URL || role == WEIR_HEADING_PATH || g_str_equal (key, "files"))
    return weir_url_resolve (import->base, text);
  return NULL;
}

/* A Record holds the members of one object that are not links. */
typedef struct
{
  GArray *headings;  /* (owned) Each member has a WeirHeading. */
  GPtrArray *keys;   /* (owned) The array does not own its strings. */
  GPtrArray *values; /* (owned) The array owns its strings. */
  /* (unowned) (nullable) Members with no subject describe the link under this key. */
  const char *main;
} Record;

static void
add_described (const Walk *walk, const Record *record, const char *key, const char *cell)
{
  WeirCellDetail details[WEIR_N_HEADING_ROLES] = { 0 };
  WeirHeading own = weir_heading_parse (record != NULL ? key : "");
  const char *keys[WEIR_N_HEADING_ROLES] = { 0 };

  for (WeirHeadingRole role = WEIR_HEADING_FIRST_DETAIL;
       record != NULL && role < WEIR_N_HEADING_ROLES; role++)
    {
      int index = weir_heading_find (record->headings, role, own);
      WeirHeading heading = index >= 0 ? g_array_index (record->headings, WeirHeading, index) : own;

      if (index < 0 ||
          (key != record->main && (own.subject == 0 || heading.subject != own.subject)))
        continue;
      details[role] = (WeirCellDetail){ .text = record->values->pdata[index], .heading = heading };
      keys[role] = record->keys->pdata[index];
    }

  weir_link_cell_read (walk->reader, walk->line, cell, NULL, details);
  for (WeirHeadingRole role = WEIR_HEADING_FIRST_DETAIL; role < WEIR_N_HEADING_ROLES; role++)
    if (details[role].used && keys[role] != NULL)
      weir_list_reader_mention (walk->reader, keys[role], TRUE);
}

static void
read_string (const Walk *walk, const Record *record, const char *key, const char *text)
{
  g_autofree char *cell = dup_url (walk, key, text);

  if (cell != NULL && record != NULL)
    weir_list_reader_mention (walk->reader, key, TRUE);
  if (cell != NULL)
    add_described (walk, record, key, cell);
  else if (strstr (text, "://") != NULL && walk->reader->import->columns == NULL)
    weir_list_reader_skip (walk->reader, walk->line, _ ("a URL that is mentioned, not listed"),
                           text);
}

/* Returns 3 for "download_url", 2 for "url", 1 for "thumbnail". */
static guint
rate_key (const char *key)
{
  WeirHeading heading = weir_heading_parse (key);

  if (strcasestr (key, "download") != NULL)
    return 3;
  return heading.role == WEIR_HEADING_URL && heading.subject == 0 ? 2 : 1;
}

static char *
dup_value (JsonNode *node)
{
  if (json_node_get_value_type (node) == G_TYPE_INT64)
    return g_strdup_printf ("%" G_GINT64_FORMAT, json_node_get_int (node));
  return g_strdup (get_string (node));
}

static void
add_member (Record *record, const char *key, JsonNode *member)
{
  WeirHeading heading = weir_heading_parse (key);
  char *value = dup_value (member);

  /* A member such as "checksum": {"type": …, "value": …} is not read, but the user is told about
   * it. */
  if (value == NULL && JSON_NODE_HOLDS_OBJECT (member) && heading.role == WEIR_HEADING_CHECKSUM)
    heading.role = WEIR_HEADING_UNKNOWN_CHECKSUM;
  else if (value == NULL || value[0] == '\0')
    heading.role = WEIR_HEADING_OTHER;

  g_array_append_val (record->headings, heading);
  g_ptr_array_add (record->keys, (gpointer) key);
  g_ptr_array_add (record->values, value);
}

/* Fills @record, and returns whether the object has a link. */
static gboolean
describe_object (const Walk *walk, JsonObject *object, GList *keys, Record *record)
{
  guint best_rating = 0;

  for (GList *key = keys; key != NULL; key = key->next)
    {
      JsonNode *member = json_object_get_member (object, key->data);
      g_autofree char *url = dup_url (walk, key->data, get_string (member));
      guint rating = url != NULL ? rate_key (key->data) : 0;

      if (url == NULL)
        add_member (record, key->data, member);
      else if (rating >= best_rating)
        {
          record->main = rating > best_rating ? key->data : NULL;
          best_rating = rating;
        }
    }
  return best_rating > 0;
}

/* In an object with no link, only a heading whose role is certain is worth a mention. */
static void
mention_members (const Walk *walk, const Record *record, gboolean has_link)
{
  for (guint i = 0; i < record->headings->len; i++)
    {
      WeirHeading heading = g_array_index (record->headings, WeirHeading, i);

      if (weir_heading_is_worth_mention (heading) && (has_link || heading.certain))
        weir_list_reader_mention (walk->reader, record->keys->pdata[i], FALSE);
    }
}

static void read_node (const Walk *walk, const char *key, JsonNode *node);

static void
read_object (const Walk *walk, JsonObject *object)
{
  g_autoptr (GList) keys = json_object_get_members (object);
  g_autoptr (GArray) headings = g_array_new (FALSE, FALSE, sizeof (WeirHeading));
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GPtrArray) values = g_ptr_array_new_with_free_func (g_free);
  Record record = { .headings = headings, .keys = names, .values = values };

  mention_members (walk, &record, describe_object (walk, object, keys, &record));
  for (GList *key = keys; key != NULL && walk->reader->error == NULL; key = key->next)
    {
      JsonNode *member = json_object_get_member (object, key->data);

      if (weir_prose_starts_with_url (key->data))
        read_string (walk, NULL, NULL, key->data);
      if (get_string (member) != NULL && !g_str_equal (key->data, "@context"))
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
