#include "config.h"

#include "weir-json-input.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define VALUES_PER_CONTAINER 3

/* Returns what follows the string that opens at @p. json-glib also takes single quotes, and its
 * versions differ on whether a backslash escapes in those. Returns NULL where that difference
 * matters. */
static const char *
skip_string (const char *p)
{
  char quote = *p++;

  while (*(p += strcspn (p, quote == '"' ? "\"\\" : "'\\")) == '\\')
    {
      if (quote == '\'' && p[1] == '\'')
        return NULL;
      p += p[1] != '\0' ? 2 : 1;
    }
  return *p != '\0' ? p + 1 : p;
}

static gboolean
check_limits (const char *text, WeirJsonLimits limits, guint *error_line, GError **error)
{
  guint members[WEIR_MAX_JSON_DEPTH + 2] = { 0 };
  guint depth = 0;
  guint values = 0;

  for (const char *p = text; *(p += strcspn (p, "\"'/#[]{},:")) != '\0';)
    {
      const char *next = *p == '"' || *p == '\'' ? skip_string (p) : p + 1;

      /* A comment could hide a quote from this count, and that quote could hide any number of
       * brackets. */
      if (next == NULL || *p == '/' || *p == '#')
        {
          for (*error_line = 1; text < p; text++)
            *error_line += *text == '\n';
          g_set_error_literal (error, JSON_PARSER_ERROR, JSON_PARSER_ERROR_PARSE, "not JSON");
          return FALSE;
        }

      if (*p == '[' || *p == '{')
        members[++depth] = 0;
      depth -= (*p == ']' || *p == '}') && depth > 0;
      members[depth] += *p == ':';
      values += *p == '[' || *p == '{' ? VALUES_PER_CONTAINER : *p == ',';
      if (depth > WEIR_MAX_JSON_DEPTH || values > limits.values || members[depth] > limits.members)
        {
          g_set_error (
              error, WEIR_ERROR, WEIR_ERROR_FAILED,
              _ ("the JSON is past the limit of %u levels, %'u values, or %'u members in one object"),
              WEIR_MAX_JSON_DEPTH, limits.values, limits.members);
          return FALSE;
        }
      p = next;
    }
  return TRUE;
}

static void
on_error (JsonParser *parser, gpointer error, guint *line)
{
  *line = MAX (json_parser_get_current_line (parser), 1);
}

JsonNode *
weir_json_parse (const char *text, WeirJsonLimits limits, guint *error_line, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autofree char *valid = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);
  guint line = 0;
  JsonNode *root = NULL;

  g_signal_connect (parser, "error", G_CALLBACK (on_error), &line);
  if (check_limits (text, limits, &line, error) &&
      json_parser_load_from_data (parser, valid != NULL ? valid : text, -1, error))
    {
      root = json_parser_get_root (parser);
      root = root != NULL ? json_node_ref (root) : json_node_new (JSON_NODE_NULL);
    }
  if (error_line != NULL)
    *error_line = line;
  return root;
}

static JsonNode *
get_member (JsonObject *object, const char *name, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

const char *
weir_json_get_string (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

gint64
weir_json_get_size (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, G_TYPE_INT64);

  return node != NULL ? MAX (json_node_get_int (node), 0) : 0;
}

JsonObject *
weir_json_get_object (JsonObject *object, const char *name)
{
  JsonNode *node = get_member (object, name, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

GPtrArray *
weir_json_list_objects (JsonObject *object, const char *name)
{
  JsonNode *array = get_member (object, name, JSON_TYPE_ARRAY);
  JsonObject *map = weir_json_get_object (object, name);
  g_autoptr (GList) nodes =
      array != NULL ? json_array_get_elements (json_node_get_array (array)) : NULL;
  g_autoptr (GList) keys = map != NULL ? json_object_get_members (map) : NULL;
  GPtrArray *objects = g_ptr_array_new ();

  for (GList *node = nodes; node != NULL; node = node->next)
    if (JSON_NODE_HOLDS_OBJECT (node->data))
      g_ptr_array_add (objects, json_node_get_object (node->data));
  for (GList *key = keys; key != NULL; key = key->next)
    if (weir_json_get_object (map, key->data) != NULL)
      g_ptr_array_add (objects, weir_json_get_object (map, key->data));
  return objects;
}
