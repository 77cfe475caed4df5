/* This file reads JSON from Zenodo and InvenioRDM: a record, its list of files, or search
 * results. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-manifest.h"

/* Zenodo has an array of files, and InvenioRDM has an object with entries. */
static GPtrArray *
list_files (JsonObject *record)
{
  JsonObject *files = weir_json_get_object (record, "files");

  if (files == NULL && json_object_has_member (record, "files"))
    return weir_json_list_objects (record, "files");
  return weir_json_list_objects (files != NULL ? files : record, "entries");
}

static const char *
get_name (JsonObject *file)
{
  return weir_json_get_string (file, json_object_has_member (file, "key") ? "key" : "filename");
}

static gboolean
is_record (JsonObject *object)
{
  g_autoptr (GPtrArray) files = list_files (object);
  JsonObject *first = files->len > 0 ? files->pdata[0] : NULL;

  if (json_object_has_member (object, "conceptrecid") ||
      (json_object_has_member (object, "pids") && json_object_has_member (object, "files")))
    return TRUE;
  return first != NULL && get_name (first) != NULL && json_object_has_member (first, "checksum") &&
         (weir_json_get_object (first, "links") != NULL ||
          weir_json_get_string (weir_json_get_object (object, "links"), "files") != NULL);
}

static GPtrArray *
list_hits (JsonObject *object)
{
  return weir_json_list_objects (weir_json_get_object (object, "hits"), "hits");
}

static gboolean
is_object (JsonObject *object)
{
  g_autoptr (GPtrArray) hits = list_hits (object);

  return is_record (hits->len > 0 ? hits->pdata[0] : object);
}

/* If a file has a link to its content, its "self" link leads only to its description. */
static char *
dup_url (JsonObject *record, JsonObject *file)
{
  static const char *const relations[] = { "content", "download", "self" };
  const char *files = weir_json_get_string (weir_json_get_object (record, "links"), "files");
  g_autofree char *escaped = g_uri_escape_string (get_name (file), "/", FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (relations); i++)
    {
      const char *url = weir_json_get_string (weir_json_get_object (file, "links"), relations[i]);

      if (url != NULL)
        return g_strdup (url);
    }
  return files != NULL ? g_strconcat (files, "/", escaped, "/content", NULL) : NULL;
}

static void
read_file (WeirListReader *reader, JsonObject *record, JsonObject *file, const char *folder)
{
  g_autofree char *url = dup_url (record, file);
  g_autofree char *name = weir_list_reader_join_name (folder, get_name (file));
  g_autofree char *checksum =
      weir_list_reader_parse_checksum (reader, 0, weir_json_get_string (file, "checksum"), TRUE);
  WeirEntry entry = { .url = url, .name = name, .checksum = checksum };

  entry.size = MAX (weir_json_get_size (file, "size"), weir_json_get_size (file, "filesize"));
  if (url != NULL)
    weir_list_reader_add_relative (reader, NULL, entry);
  else
    weir_list_reader_refuse (reader, 0, _ ("a file with no URL"), get_name (file));
}

static void
read_record (WeirListReader *reader, JsonObject *record, gboolean among_others)
{
  g_autoptr (GPtrArray) files = list_files (record);
  const char *text_id = weir_json_get_string (record, "id");
  g_autofree char *id =
      text_id != NULL ? g_strdup (text_id)
                      : g_strdup_printf ("%" G_GINT64_FORMAT, weir_json_get_size (record, "id"));

  if (files->len == 0 && json_object_has_member (record, "id"))
    weir_list_reader_warn (reader, 0, _ ("a record that shows no files; they may be restricted"),
                           id);
  for (guint i = 0; i < files->len; i++)
    if (get_name (files->pdata[i]) != NULL)
      read_file (reader, record, files->pdata[i], among_others ? id : NULL);
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  g_autoptr (GPtrArray) hits = list_hits (object);

  read_record (reader, object, among_others);
  for (guint i = 0; i < hits->len; i++)
    read_record (reader, hits->pdata[i], TRUE);
  if (weir_json_get_string (weir_json_get_object (object, "links"), "next") != NULL)
    weir_list_reader_warn (reader, 0, _ ("this is only one page of the results"), "next");
}

const WeirManifest weir_manifest_invenio = { .name = N_ ("Zenodo or InvenioRDM record"),
                                             .is_object = is_object,
                                             .read_object = read_object };
