/* This file reads the datapackage.json of a Frictionless Data Package. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-manifest.h"
#include "weir-url.h"

static gboolean
is_object (JsonObject *object)
{
  g_autoptr (GPtrArray) resources = weir_json_list_objects (object, "resources");

  /* Beside a URL, a path says where to save the file, as in many lists of other kinds. */
  for (guint i = 0; i < resources->len; i++)
    if (json_object_has_member (resources->pdata[i], "path"))
      return !json_object_has_member (resources->pdata[i], "url");
  return FALSE;
}

static void
add_path (WeirListReader *reader, JsonNode *path, WeirEntry entry)
{
  const char *text =
      json_node_get_value_type (path) == G_TYPE_STRING ? json_node_get_string (path) : "";

  if (text[0] == '\0')
    weir_list_reader_refuse (reader, 0, _ ("a file with no URL"), "path");
  else if (weir_url_scheme_length (text) > 0)
    {
      entry.url = text;
      weir_list_reader_add (reader, &entry);
    }
  else
    {
      entry.name = text;
      weir_list_reader_add_path (reader, entry);
    }
}

static void
read_resource (WeirListReader *reader, JsonObject *resource)
{
  /* Drafts of the format had "url" in place of "path". */
  JsonNode *path =
      json_object_get_member (resource, json_object_has_member (resource, "path") ? "path" : "url");
  JsonArray *parts =
      path != NULL && JSON_NODE_HOLDS_ARRAY (path) ? json_node_get_array (path) : NULL;
  guint count = parts != NULL ? json_array_get_length (parts) : 1;
  g_autofree char *checksum = NULL;
  WeirEntry entry = { 0 };

  /* The resource's data is in the package's own text. */
  if (path == NULL)
    return;

  /* The hash and the size of a resource in several files are those of all of them together. */
  if (count == 1)
    {
      checksum = weir_list_reader_parse_checksum (reader, 0,
                                                  weir_json_get_string (resource, "hash"), TRUE);
      entry.checksum = checksum;
      entry.size = weir_json_get_size (resource, "bytes");
    }
  for (guint i = 0; i < count; i++)
    add_path (reader, parts != NULL ? json_array_get_element (parts, i) : path, entry);
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  g_autoptr (GPtrArray) resources = weir_json_list_objects (object, "resources");

  for (guint i = 0; i < resources->len; i++)
    read_resource (reader, resources->pdata[i]);
}

const WeirManifest weir_manifest_frictionless = { .name = N_ ("Frictionless data package"),
                                                  .is_object = is_object,
                                                  .read_object = read_object };
