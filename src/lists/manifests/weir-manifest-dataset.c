/* This file reads JSON of no known format that describes a dataset and has a list of its files, as
 * CKAN's and Figshare's does. The files are read as any other JSON is. The links outside that list
 * lead to licences, authors and home pages. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-json-records.h"
#include "weir-manifest.h"
#include "weir-prose.h"

static const char *const file_lists[] = { "files", "resources", "distribution", "distributions" };

/* An API may wrap its answer in one of these members. */
static JsonObject *
unwrap (JsonObject *object)
{
  JsonObject *inside = weir_json_get_object (object, "result");

  if (inside == NULL)
    inside = weir_json_get_object (object, "data");
  for (gsize i = 0; i < G_N_ELEMENTS (file_lists); i++)
    if (json_object_has_member (object, file_lists[i]))
      return object;
  return inside != NULL ? inside : object;
}

/* A name alone shows nothing, since a plain list may have one too. */
static gboolean
describes_dataset (JsonObject *object)
{
  static const char *const signs[] = { "license",     "licenses",    "licence", "license_id",
                                       "license_url", "homepage",    "doi",     "citation",
                                       "authors",     "creators",    "creator", "publisher",
                                       "keywords",    "landingPage", "@context" };

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    if (json_object_has_member (object, signs[i]))
      return TRUE;
  return FALSE;
}

static gboolean
has_link (JsonObject *file)
{
  g_autoptr (GList) keys = json_object_get_members (file);

  for (GList *key = keys; key != NULL; key = key->next)
    if (weir_json_get_string (file, key->data) != NULL &&
        weir_prose_starts_with_url (weir_json_get_string (file, key->data)))
      return TRUE;
  return FALSE;
}

static gboolean
is_object (JsonObject *object)
{
  JsonObject *dataset = unwrap (object);

  for (gsize i = 0; i < G_N_ELEMENTS (file_lists) && describes_dataset (dataset); i++)
    {
      g_autoptr (GPtrArray) files = weir_json_list_objects (dataset, file_lists[i]);

      if (files->len > 0 && has_link (files->pdata[0]))
        return TRUE;
    }
  return FALSE;
}

static void
read_object (WeirListReader *reader, JsonObject *object, gboolean among_others)
{
  JsonObject *dataset = unwrap (object);

  for (gsize i = 0; i < G_N_ELEMENTS (file_lists); i++)
    if (json_object_has_member (dataset, file_lists[i]))
      weir_json_records_read (reader, 0, json_object_get_member (dataset, file_lists[i]));
}

const WeirManifest weir_manifest_dataset = { .name = N_ ("Description of a dataset"),
                                             .is_object = is_object,
                                             .read_object = read_object };
