#include "config.h"

#include "weir-source-kind.h"

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-url.h"

#include <glib/gi18n-lib.h>
#include <string.h>

JsonObject *
weir_source_kind_parse_json (WeirListing *listing)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root =
      listing->body != NULL
          ? weir_json_parse (listing->body->str, WEIR_JSON_REPLY_LIMITS, NULL, &error)
          : NULL;
  JsonObject *object;

  if (error != NULL && error->domain == WEIR_ERROR)
    weir_listing_abandon (listing, g_steal_pointer (&error));
  if (root == NULL || !JSON_NODE_HOLDS_ARRAY (root))
    return root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_dup_object (root) : NULL;

  object = json_object_new ();
  json_object_set_array_member (object, WEIR_SOURCE_ARRAY, json_node_dup_array (root));
  return object;
}

gint64
weir_source_kind_get_number (JsonObject *object, const char *name)
{
  const char *text = weir_json_get_string (object, name);

  return text != NULL ? MAX (g_ascii_strtoll (text, NULL, 10), 0)
                      : weir_json_get_size (object, name);
}

gboolean
weir_source_kind_is_true (JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  if (node != NULL && json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    return json_node_get_boolean (node);
  return g_strcmp0 (weir_json_get_string (object, name), "true") == 0;
}

/* HTTP writes "Tue, 02 Jan 2024 03:04:05 GMT". Some servers drop a zero, or write an offset. */
static char *
dup_as_iso8601 (const char *text)
{
  static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
  g_auto (GStrv) words = g_strsplit (text, " ", 6);
  const char *month = g_strv_length (words) == 6 ? strstr (months, words[2]) : NULL;

  if (month == NULL)
    return g_strdup (text);
  return g_strdup_printf (
      "%s-%02d-%s%sT%s%s", words[3], (int) (month - months) / 3 + 1,
      strlen (words[1]) == 1 ? "0" : "", words[1], words[4],
      g_str_equal (words[5], "GMT") || g_str_equal (words[5], "UTC") ? "Z" : words[5]);
}

gint64
weir_source_kind_parse_time (const char *text)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autofree char *iso = text != NULL && g_ascii_isalpha (text[0]) ? dup_as_iso8601 (text) : NULL;
  g_autoptr (GDateTime) time =
      text != NULL ? g_date_time_new_from_iso8601 (iso != NULL ? iso : text, utc) : NULL;

  return time != NULL ? g_date_time_to_unix (time) : 0;
}

const char *
weir_source_kind_get_tag (WeirListing *listing, const char *text)
{
  if (text == NULL || text[strspn (text, "\"")] == '\0' || g_str_has_prefix (text, "W/"))
    return NULL;
  return weir_listing_print (listing, text[0] == '"' ? "%s" : "\"%s\"", text);
}

const char *
weir_source_kind_get_checksum (WeirListing *listing,
                               const char *algorithm,
                               JsonObject *object,
                               const char *name)
{
  const char *value = weir_json_get_string (object, name);

  if (algorithm == NULL || value == NULL)
    return NULL;
  return weir_listing_keep (listing, weir_checksum_parse_named (algorithm, value));
}

void
weir_source_kind_require_files (WeirListing *listing)
{
  if (listing->files->len == 0)
    weir_listing_fail (listing, _ ("the record shows no files; they may be restricted"));
}

void
weir_source_kind_fail_shape (WeirListing *listing)
{
  weir_listing_fail (listing, _ ("the reply is not a list of files"));
}

void
weir_source_kind_fail_overlap (WeirListing *listing)
{
  weir_listing_fail (listing, _ ("the listing repeats some entries, so it may lack others"));
}

void
weir_source_kind_fail_elsewhere (WeirListing *listing, const char *url)
{
  g_autofree char *shown = weir_url_mask_secrets (url);

  weir_listing_fail (listing, _ ("the folder leads elsewhere, to %s, and was not followed"), shown);
}

GPtrArray *
weir_source_kind_list_entries (WeirListing *listing, JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;
  gboolean is_array = node != NULL && JSON_NODE_HOLDS_ARRAY (node);
  GPtrArray *entries = weir_json_list_objects (is_array ? object : NULL, name);

  if (!is_array || entries->len != json_array_get_length (json_node_get_array (node)))
    weir_source_kind_fail_shape (listing);
  return entries;
}

void
weir_source_kind_check_total (WeirListing *listing, gint64 n_found, gint64 total)
{
  if (n_found < total)
    /* Translators: both values are numbers of files, or of items in a collection. */
    weir_listing_fail (listing, _ ("the listing has only %s of the %s that the server counts"),
                       weir_listing_print (listing, "%" G_GINT64_FORMAT, n_found),
                       weir_listing_print (listing, "%" G_GINT64_FORMAT, total));
}

guint
weir_source_kind_count_files (const WeirListing *listing)
{
  g_autoptr (GHashTable) urls = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < listing->files->len; i++)
    g_hash_table_add (urls, (gpointer) g_array_index (listing->files, WeirListedFile, i).url);
  return g_hash_table_size (urls);
}

void
weir_source_kind_try_as_file (WeirListing *listing, const char *url)
{
  /* A refusal does not show that the name is no folder, so no saved file may be called gone. */
  if (listing->reply->failure != NULL)
    listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
  weir_listing_add_lone_file (listing, url);
}

void
weir_source_kind_add_share_link (WeirListing *listing, const char *url)
{
  weir_listing_add_lone_file (listing, url);
  /* Any reply so far was the link's web page, whose size is not the file's. */
  g_array_index (listing->files, WeirListedFile, listing->files->len - 1).size = 0;
}

const char *
weir_source_kind_get_name (WeirListing *listing, const char *title)
{
  return title != NULL ? weir_listing_keep (listing, g_strdelimit (g_strdup (title), "/", '_'))
                       : NULL;
}
