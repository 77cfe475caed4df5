#include "config.h"

#include "weir-index-data.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"
#include "weir-xml-body.h"

#define CADDY_LIMIT 10000

typedef struct
{
  WeirListing *listing; /* (unowned) */
  const char *url;      /* (unowned) This is the folder's URL, with a slash and no query. */
  const char *note;     /* (unowned) */
} Folder;

gboolean
weir_index_data_is_possible (const WeirListing *listing)
{
  const char *start = listing->body->str + strspn (listing->body->str, " \t\r\n");

  return start[0] == '[' || start[0] == '{' ||
         (g_str_has_prefix (start, "<?xml") && strcasestr (start, "<html") == NULL);
}

static void
add_entry (const Folder *folder, const char *given, gboolean is_folder, WeirEntry file)
{
  WeirListing *listing = folder->listing;
  gsize length = given != NULL ? strcspn (given, "/") : 0;
  g_autofree char *name = g_strndup (given, length);
  g_autofree char *escaped = NULL;
  g_autofree char *url = NULL;

  if (length == 0 || name[strspn (name, ".")] == '\0' || strlen (given) > length + 1)
    {
      weir_listing_fail (listing, _ ("the listing has a link that cannot be fetched"));
      return;
    }

  escaped = g_uri_escape_string (name, NULL, FALSE);
  url = g_strconcat (folder->url, escaped, is_folder ? "/" : "", NULL);
  file.url = url;
  file.name = name;
  if (is_folder)
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = url, .note = folder->note, .subfolder = name });
  else
    weir_listing_add_file (listing, file);
}

static gboolean
is_json_entry (JsonObject *item)
{
  return weir_json_get_string (item, "name") != NULL &&
         ((json_object_has_member (item, "type") && json_object_has_member (item, "mtime")) ||
          json_object_has_member (item, "is_dir"));
}

static gboolean
read_json (const Folder *folder)
{
  g_autoptr (JsonObject) root = weir_source_kind_parse_json (folder->listing);
  g_autoptr (GPtrArray) items = weir_json_list_objects (root, WEIR_SOURCE_ARRAY);
  const char *body = folder->listing->body->str;

  if (root == NULL || body[strcspn (body, "[{")] != '[' ||
      items->len != json_array_get_length (json_object_get_array_member (root, WEIR_SOURCE_ARRAY)))
    return FALSE;
  for (guint i = 0; i < items->len; i++)
    if (!is_json_entry (items->pdata[i]))
      return FALSE;

  for (guint i = 0; i < items->len && weir_listing_goes_on (folder->listing); i++)
    {
      JsonObject *item = items->pdata[i];
      const char *type = weir_json_get_string (item, "type");
      const char *time = weir_json_get_string (item, type != NULL ? "mtime" : "mod_time");

      /* nginx calls a socket, a device or a broken link "other". */
      if (g_strcmp0 (type, "other") != 0)
        add_entry (folder, weir_json_get_string (item, "name"),
                   g_strcmp0 (type, "directory") == 0 || weir_source_kind_is_true (item, "is_dir"),
                   (WeirEntry){ .size = weir_json_get_size (item, "size"),
                                .size_is_rough = weir_source_kind_is_true (item, "is_symlink"),
                                .time = weir_source_kind_parse_time (time) });
    }
  if (items->len == CADDY_LIMIT && json_object_has_member (items->pdata[0], "is_dir"))
    weir_listing_fail (folder->listing,
                       _ ("this server shows only the first 10,000 names in a folder"));
  return TRUE;
}

static gboolean
read_xml (const Folder *folder)
{
  g_auto (WeirXmlBody) body = { 0 };
  const xmlNode *element;

  if (!weir_xml_body_begin (&body, folder->listing, " list "))
    return FALSE;

  while ((element = weir_xml_body_next (&body, " directory file ", "")) != NULL)
    {
      g_autofree char *name = weir_xml_dup_exact_text (element);
      const char *size = weir_xml_get (element, "size");

      add_entry (
          folder, name, weir_xml_is (element, "directory"),
          (WeirEntry){ .size = size != NULL ? MAX (g_ascii_strtoll (size, NULL, 10), 0) : 0,
                       .time = weir_source_kind_parse_time (weir_xml_get (element, "mtime")) });
    }
  return TRUE;
}

gboolean
weir_index_data_read (WeirListing *listing, const char *url, const char *note)
{
  int length = (int) strcspn (url, "?#");
  Folder folder = { .listing = listing,
                    .url = weir_listing_print (listing, "%.*s%s", length, url,
                                               url[length - 1] == '/' ? "" : "/"),
                    .note = note };
  const char *start = listing->body->str + strspn (listing->body->str, " \t\r\n");

  return start[0] == '<' ? read_xml (&folder) : read_json (&folder);
}
