#include "config.h"

#include "weir-multistatus.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define STATUS_MULTISTATUS 207

void
weir_multistatus_ask (WeirRequest *request, gboolean with_children)
{
  static const char question[] =
      "<?xml version=\"1.0\" encoding=\"utf-8\"?>"
      "<propfind xmlns=\"DAV:\"><prop><resourcetype/><displayname/><getcontentlength/>"
      "<getlastmodified/><getetag/><checksums xmlns=\"http://owncloud.org/ns\"/></prop></propfind>";
  /* A Nextcloud share may refuse a request without the first header. An account on the same server
   * would answer it with a kind of login that only browsers know. */
  static const char *const headers[2][4] = {
    { "X-Requested-With: XMLHttpRequest", "Content-Type: application/xml", "Depth: 0" },
    { "X-Requested-With: XMLHttpRequest", "Content-Type: application/xml", "Depth: 1" },
  };
  static GBytes *body;

  if (g_once_init_enter (&body))
    g_once_init_leave (&body, g_bytes_new_static (question, strlen (question)));
  request->method = "PROPFIND";
  request->headers =
      headers[with_children != FALSE] + (strstr (request->url, "/public.php/") == NULL);
  request->body = body;
}

gboolean
weir_multistatus_wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply)
{
  return reply->status == STATUS_MULTISTATUS ||
         (reply->content_type != NULL && strcasestr (reply->content_type, "/xml") != NULL);
}

/* Returns the unescaped names in the path of @link, which is a URL or an absolute path. */
static GStrv
split_path (const char *link)
{
  gsize scheme = weir_url_scheme_length (link);
  const char *path = scheme > 0 ? strchrnul (link + scheme + strlen ("://"), '/') : link;
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gsize i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *plain = weir_url_unescape (parts[i]);

      if (parts[i][0] != '\0')
        g_strv_builder_add (names, plain);
    }
  return g_strv_builder_end (names);
}

gboolean
weir_multistatus_begin (WeirMultistatus *self, WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);
  g_autofree char *bare = g_strndup (url, strcspn (url, "?#"));

  self->asked = split_path (bare);
  return listing->body != NULL && weir_xml_body_begin (&self->body, listing, " multistatus ");
}

void
weir_multistatus_clear (WeirMultistatus *self)
{
  weir_xml_body_clear (&self->body);
  g_strfreev (self->asked);
}

/* Returns whether the nullable @status, such as "HTTP/1.1 200 OK", names a failure. */
static gboolean
is_failure (const xmlNode *status)
{
  g_autofree char *text = weir_xml_dup_text (status);

  return text != NULL && !g_str_has_prefix (strchrnul (text, ' '), " 2");
}

/* Returns the property @name, if the server has it. Each group of properties has its own status. */
static const xmlNode *
find_property (const xmlNode *response, const char *name)
{
  for (const xmlNode *group = response->children; group != NULL; group = group->next)
    {
      const xmlNode *property = weir_xml_is (group, "propstat")
                                    ? weir_xml_find (weir_xml_find (group, "prop"), name)
                                    : NULL;

      if (property != NULL && !is_failure (weir_xml_find (group, "status")))
        return property;
    }
  return NULL;
}

/* ownCloud writes "SHA1:hex MD5:hex ADLER32:hex". */
static char *
dup_strongest_checksum (const xmlNode *checksums)
{
  g_autofree char *text = weir_xml_dup_text (weir_xml_find (checksums, "checksum"));
  char *strongest = NULL;

  for (char *rest = text; rest != NULL;)
    {
      char *value = strsep (&rest, " ");
      const char *algorithm = strsep (&value, ":");
      g_autofree char *checksum =
          value != NULL ? weir_checksum_parse_named (algorithm, value) : NULL;

      if (checksum != NULL && weir_checksum_is_stronger (checksum, strongest))
        {
          g_free (strongest);
          strongest = g_steal_pointer (&checksum);
        }
    }
  return strongest;
}

static void
read_properties (WeirListing *listing, const xmlNode *response, WeirResource *resource)
{
  g_autofree char *size = weir_xml_dup_text (find_property (response, "getcontentlength"));
  g_autofree char *time = weir_xml_dup_text (find_property (response, "getlastmodified"));
  g_autofree char *tag = weir_xml_dup_text (find_property (response, "getetag"));
  g_autofree char *microsofts = weir_xml_dup_text (find_property (response, "iscollection"));

  resource->is_folder =
      weir_xml_find (find_property (response, "resourcetype"), "collection") != NULL ||
      (microsofts != NULL && (microsofts[0] == '1' || g_ascii_tolower (microsofts[0]) == 't'));
  resource->title =
      weir_listing_keep (listing, weir_xml_dup_text (find_property (response, "displayname")));
  resource->file = (WeirEntry){
    .size = size != NULL ? MAX (g_ascii_strtoll (size, NULL, 10), 0) : 0,
    .time = weir_source_kind_parse_time (time),
    .tag = weir_source_kind_get_tag (listing, tag),
    .checksum =
        weir_listing_keep (listing, dup_strongest_checksum (find_property (response, "checksums"))),
  };
}

/* Returns how many levels the path in @names lies below the one that was asked for, or -1 if it
 * lies elsewhere. Servers on Windows answer in their own letter case. */
static int
count_levels (const WeirMultistatus *self, GStrv names)
{
  guint depth = 0;

  for (; self->asked[depth] != NULL; depth++)
    if (names[depth] == NULL || g_ascii_strcasecmp (self->asked[depth], names[depth]) != 0)
      return -1;
  return (int) g_strv_length (names + depth);
}

static gboolean
is_name (const char *name)
{
  return !g_str_equal (name, ".") && !g_str_equal (name, "..") && strchr (name, '/') == NULL;
}

static gboolean
read_response (WeirMultistatus *self, const xmlNode *response, WeirResource *resource)
{
  WeirListing *listing = self->body.listing;
  g_autofree char *link = weir_xml_dup_text (weir_xml_find (response, "href"));
  g_autofree char *resolved = link != NULL && link[0] != '/' && weir_url_scheme_length (link) == 0
                                  ? weir_url_resolve (weir_listing_get_final_url (listing), link)
                                  : g_strdup (link);
  g_auto (GStrv) names = resolved != NULL ? split_path (resolved) : NULL;
  int levels = names != NULL ? count_levels (self, names) : -1;
  const char *name = levels > 0 ? names[g_strv_length (self->asked)] : NULL;

  if (link == NULL)
    weir_source_kind_fail_shape (listing);
  else if (levels < 0 || (name != NULL && !is_name (name)))
    weir_source_kind_fail_elsewhere (listing, link);
  /* A server that has cut a long listing short says so in this way too. */
  else if (is_failure (weir_xml_find (response, "status")) ||
           (find_property (response, "resourcetype") == NULL &&
            find_property (response, "getcontentlength") == NULL &&
            find_property (response, "iscollection") == NULL))
    weir_listing_fail (listing, _ ("the server could not list all of “%s%s”"),
                       listing->request->folder, name != NULL ? name : "");
  /* What lies deeper is found when its own folder is listed. */
  else if (levels <= 1)
    {
      resource->name = weir_listing_keep (listing, g_strdup (name));
      read_properties (listing, response, resource);
      return TRUE;
    }
  return FALSE;
}

gboolean
weir_multistatus_next (WeirMultistatus *self, WeirResource *resource)
{
  const xmlNode *response;

  while ((response = weir_xml_body_next (&self->body, " response ", "")) != NULL)
    if (read_response (self, response, resource))
      return TRUE;
  return FALSE;
}

void
weir_multistatus_add_lone_file (WeirListing *listing, const WeirResource *resource)
{
  WeirListedFile *file;

  weir_listing_add_lone_file (listing, listing->url);
  file = &g_array_index (listing->files, WeirListedFile, listing->files->len - 1);
  file->size = resource->file.size;
  file->checksum = resource->file.checksum;
}
