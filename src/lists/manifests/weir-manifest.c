#include "weir-manifest.h"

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
