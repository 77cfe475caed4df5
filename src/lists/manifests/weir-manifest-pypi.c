/* This file reads the JSON of a Python package index: a project or a release from PyPI's own API,
 * or a project's page in the simple API (PEP 691). */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-manifest.h"

static gboolean
is_object (JsonObject *object)
{
  g_autoptr (GPtrArray) files = weir_json_list_objects (object, "files");
  JsonObject *info = weir_json_get_object (object, "info");

  if (files->len > 0)
    return weir_json_get_object (files->pdata[0], "hashes") != NULL &&
           json_object_has_member (files->pdata[0], "filename") &&
           weir_json_get_string (files->pdata[0], "url") != NULL;
  return info != NULL && json_object_has_member (info, "name") &&
         (json_object_has_member (object, "last_serial") ||
          json_object_has_member (info, "package_url") ||
          weir_json_get_object (object, "releases") != NULL);
}

static char *
dup_strongest_checksum (WeirListReader *reader, JsonObject *digests)
{
  static const char *const names[] = { "sha512", "sha384", "sha256", "sha1", "md5" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (weir_json_get_string (digests, names[i]) != NULL)
      return weir_list_reader_parse_checksum (reader, 0, weir_json_get_string (digests, names[i]),
                                              TRUE);
  return NULL;
}

static void
read_files (WeirListReader *reader, JsonObject *object, const char *member)
{
  g_autoptr (GPtrArray) files = weir_json_list_objects (object, member);

  for (guint i = 0; i < files->len; i++)
    {
      JsonObject *file = files->pdata[i];
      const char *digests = json_object_has_member (file, "hashes") ? "hashes" : "digests";
      g_autofree char *checksum =
          dup_strongest_checksum (reader, weir_json_get_object (file, digests));
      WeirEntry entry = { .url = weir_json_get_string (file, "url"),
                          .name = weir_json_get_string (file, "filename"),
                          .checksum = checksum,
                          .size = weir_json_get_size (file, "size") };

      if (entry.url != NULL)
        weir_list_reader_add_relative (reader, NULL, entry);
      else
        weir_list_reader_refuse (reader, 0, _ ("a file with no URL"),
                                 entry.name != NULL ? entry.name : member);
    }
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  JsonObject *releases = weir_json_get_object (object, "releases");
  g_autoptr (GList) versions = releases != NULL ? json_object_get_members (releases) : NULL;

  read_files (reader, object, "files");
  for (GList *version = versions; version != NULL; version = version->next)
    read_files (reader, releases, version->data);
  /* These are the files of one release, which the releases have too. */
  if (versions == NULL)
    read_files (reader, object, "urls");
}

const WeirManifest weir_manifest_pypi = { .name = N_ ("Python package index"),
                                          .is_object = is_object,
                                          .read_object = read_object };
