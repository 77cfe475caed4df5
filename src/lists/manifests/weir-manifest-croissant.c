/* This file reads the "distribution" of a dataset in Croissant, in the schema.org vocabulary that
 * Croissant extends, or in DCAT. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-manifest.h"
#include "weir-prose.h"
#include "weir-url.h"

static const char *
get_link (JsonObject *file)
{
  return weir_json_get_string (file, json_object_has_member (file, "contentUrl") ? "contentUrl"
                                                                                 : "downloadURL");
}

/* JSON-LD writes a list of one without its brackets. */
static GPtrArray *
list_files (JsonObject *dataset)
{
  JsonObject *only = weir_json_get_object (dataset, "distribution");
  GPtrArray *files = weir_json_list_objects (only == NULL ? dataset : NULL, "distribution");

  if (only != NULL)
    g_ptr_array_add (files, only);
  return files;
}

static gboolean
is_object (JsonObject *object)
{
  g_autoptr (GPtrArray) files = list_files (object);

  for (guint i = 0; i < files->len; i++)
    if (get_link (files->pdata[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
read_file (WeirListReader *reader, JsonObject *file, const char *link)
{
  const char *name = weir_json_get_string (file, "name");
  const char *sha256 = weir_json_get_string (file, "sha256");
  g_autofree char *checksum = weir_list_reader_parse_checksum (
      reader, 0, sha256 != NULL ? sha256 : weir_json_get_string (file, "md5"), TRUE);
  g_autofree char *path = g_uri_unescape_string (link, NULL);
  WeirEntry entry = { .url = link, .checksum = checksum };

  /* Publishers round this size, or give it in a unit that they do not name. */
  weir_list_reader_parse_size (&entry, weir_json_get_string (file, "contentSize"), 0);
  entry.size_is_rough = entry.size > 0;
  if (weir_url_scheme_length (link) == 0 && link[0] != '/' && strpbrk (link, "?#") == NULL)
    {
      entry.name = path != NULL ? path : link;
      weir_list_reader_add_path (reader, entry);
      return;
    }

  if (name != NULL && !weir_file_name_is_data_file (link) && weir_file_name_is_data_file (name) &&
      weir_prose_has_extension (name))
    entry.name = name;
  weir_list_reader_add_relative (reader, NULL, entry);
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  g_autoptr (GPtrArray) files = list_files (object);

  for (guint i = 0; i < files->len; i++)
    {
      JsonObject *file = files->pdata[i];
      const char *link = get_link (file);
      const char *page = weir_json_get_string (file, "accessURL");

      /* Such a file comes with the archive or the repository that contains it. */
      if (json_object_has_member (file, "containedIn"))
        continue;
      if (link != NULL &&
          g_strcmp0 (weir_json_get_string (file, "encodingFormat"), "git+https") == 0)
        weir_list_reader_refuse (reader, 0, _ ("a repository, not a file"), link);
      else if (link != NULL)
        read_file (reader, file, link);
      else if (page != NULL)
        weir_list_reader_skip (reader, 0, _ ("not a link to a file"), page);
    }
}

const WeirManifest weir_manifest_croissant = { .name = N_ ("Croissant, schema.org or DCAT dataset"),
                                               .is_object = is_object,
                                               .read_object = read_object };
