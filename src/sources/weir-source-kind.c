#include "weir-source-kind.h"

#include "weir-checksum.h"
#include "weir-manifest.h"

gint64
weir_source_kind_get_number (JsonObject *object, const char *name)
{
  const char *text = weir_manifest_get_string (object, name);

  return text != NULL ? MAX (g_ascii_strtoll (text, NULL, 10), 0)
                      : weir_manifest_get_size (object, name);
}

gboolean
weir_source_kind_is_true (JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  if (node != NULL && json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    return json_node_get_boolean (node);
  return g_strcmp0 (weir_manifest_get_string (object, name), "true") == 0;
}

gint64
weir_source_kind_parse_time (const char *text)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) time = text != NULL ? g_date_time_new_from_iso8601 (text, utc) : NULL;

  return time != NULL ? g_date_time_to_unix (time) : 0;
}

const char *
weir_source_kind_parse_checksum (WeirListing *listing, const char *algorithm, const char *value)
{
  if (algorithm == NULL || value == NULL)
    return NULL;
  return weir_listing_keep (listing, weir_checksum_parse_named (algorithm, value));
}
