/* This file reads the assets of STAC items, alone or in an item collection. It knows the "file" and
 * "alternate-assets" extensions. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-manifest.h"

static gboolean
is_item (JsonObject *object)
{
  g_autoptr (GPtrArray) assets = weir_json_list_objects (object, "assets");

  return weir_json_get_object (object, "assets") != NULL &&
         (json_object_has_member (object, "stac_version") ||
          (g_strcmp0 (weir_json_get_string (object, "type"), "Feature") == 0 && assets->len > 0 &&
           json_object_has_member (assets->pdata[0], "href")));
}

static gboolean
is_object (JsonObject *object)
{
  g_autoptr (GPtrArray) features = weir_json_list_objects (object, "features");

  return is_item (object) || (features->len > 0 && is_item (features->pdata[0]));
}

/* A multihash starts with its algorithm and its length. */
static char *
parse_multihash (const char *text)
{
  static const char *const starts[][2] = {
    { "d50110", "md5" },  { "d510", "md5" },    { "1114", "sha1" },
    { "1220", "sha256" }, { "2030", "sha384" }, { "1340", "sha512" },
  };
  char *checksum = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (starts) && checksum == NULL; i++)
    if (g_ascii_strncasecmp (text, starts[i][0], strlen (starts[i][0])) == 0)
      checksum = weir_checksum_parse_named (starts[i][1], text + strlen (starts[i][0]));
  return checksum;
}

static gboolean
is_http (const char *url)
{
  return url != NULL && g_str_has_prefix (url, "http") && strchr (url, '\t') == NULL;
}

static void
read_asset (WeirListReader *reader, JsonObject *asset, const char *base, const char *folder)
{
  const char *key =
      json_object_has_member (asset, "file:checksum") ? "file:checksum" : "checksum:multihash";
  const char *multihash = weir_json_get_string (asset, key);
  g_autofree char *checksum = multihash != NULL ? parse_multihash (multihash) : NULL;
  g_autofree char *name =
      weir_list_reader_join_name (folder, weir_json_get_string (asset, "file:local_path"));
  g_autoptr (GPtrArray) alternates = weir_json_list_objects (asset, "alternate");
  g_autoptr (GString) mirrors = g_string_new (NULL);
  WeirEntry entry = { .url = weir_json_get_string (asset, "href"),
                      .name = name,
                      .checksum = checksum,
                      .size = weir_json_get_size (asset, "file:size") };

  if (entry.url == NULL)
    return;
  if (multihash != NULL && checksum == NULL)
    weir_list_reader_mention (reader, key, FALSE);

  for (guint i = 0; i < alternates->len; i++)
    {
      const char *url = weir_json_get_string (alternates->pdata[i], "href");

      if (is_http (url) && !is_http (entry.url) && strstr (entry.url, "://") != NULL)
        entry.url = url;
      else if (is_http (url))
        g_string_append_printf (mirrors, mirrors->len > 0 ? "\t%s" : "%s", url);
    }
  entry.mirrors = mirrors->len > 0 ? mirrors->str : NULL;
  weir_list_reader_add_relative (reader, base, entry);
}

static void
read_item (WeirListReader *reader, JsonObject *item, gboolean among_others)
{
  g_autoptr (GPtrArray) links = weir_json_list_objects (item, "links");
  g_autoptr (GPtrArray) assets = weir_json_list_objects (item, "assets");
  const char *base = NULL;

  for (guint i = 0; i < links->len; i++)
    {
      const char *relation = weir_json_get_string (links->pdata[i], "rel");

      if (g_strcmp0 (relation, "self") == 0)
        base = weir_json_get_string (links->pdata[i], "href");
      else if (g_strcmp0 (relation, "next") == 0 && assets->len == 0)
        weir_list_reader_warn (reader, 0, _ ("this is only one page of the results"), "next");
    }

  /* Items often share file names, such as B04.tif, so each item gets a folder. */
  for (guint i = 0; i < assets->len; i++)
    read_asset (reader, assets->pdata[i], base,
                among_others ? weir_json_get_string (item, "id") : NULL);
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  g_autoptr (GPtrArray) features = weir_json_list_objects (object, "features");

  read_item (reader, object, among_others);
  for (guint i = 0; i < features->len; i++)
    read_item (reader, features->pdata[i], TRUE);
}

const WeirManifest weir_manifest_stac = { .name = N_ ("STAC catalogue"),
                                          .is_object = is_object,
                                          .read_object = read_object };
