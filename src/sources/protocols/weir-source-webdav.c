/* This kind lists a WebDAV tree, with one PROPFIND for each folder. A request that only tries
 * whether a web address speaks WebDAV has a note: TRIAL, and then the note of the web request to
 * fall back on. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-multistatus.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define TRIAL '?'
#define OWN_SCHEME "^dav(s?://.*)$"
/* Nextcloud and ownCloud answer a plain request for these paths with a notice. */
#define CLOUD_PATH "^https?://[^?#]*/(?:remote|public)\\.php/(?:web)?dav(?:/[^?#]*)?$"

static char *
dup_file_url (const char *address)
{
  g_auto (GStrv) parts = weir_listing_match (OWN_SCHEME, address);

  return parts != NULL ? g_strconcat ("http", parts[1], NULL) : NULL;
}

void
weir_source_webdav_begin (WeirListing *listing, const char *url, const char *top)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);

  if (top == NULL && parsed != NULL)
    top = weir_listing_get_last_part (listing, weir_listing_unescape (listing, parsed->path),
                                      parsed->host);
  weir_listing_add_request (listing, (WeirNextRequest){ .url = url, .kind = "webdav", .top = top });
}

void
weir_source_webdav_try (WeirListing *listing, const char *url, const char *web_note)
{
  weir_listing_add_request (
      listing, (WeirNextRequest){ .url = url,
                                  .note = weir_listing_print (listing, "%c%s", TRIAL, web_note),
                                  .flags = WEIR_LISTING_OPTIONAL,
                                  .kind = "webdav" });
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autofree char *url = dup_file_url (address);
  g_auto (GStrv) cloud = weir_listing_match (CLOUD_PATH, address);

  if (url != NULL || cloud != NULL)
    weir_source_webdav_begin (listing, url != NULL ? url : address, NULL);
  return url != NULL || cloud != NULL;
}

static void
shape_request (WeirRequest *request)
{
  weir_multistatus_ask (request, TRUE);
}

/* The URL of an entry is made from its name, because servers escape their own links carelessly,
 * and a server behind a proxy may name a host that only the proxy can reach. */
static void
add_entry (WeirListing *listing, const WeirResource *entry)
{
  const char *folder = weir_listing_get_final_url (listing);
  int length = (int) strcspn (folder, "?#");
  const char *url = weir_listing_print (listing, "%.*s%s%s%s%s", length, folder,
                                        folder[length - 1] == '/' ? "" : "/",
                                        weir_listing_escape (listing, entry->name, TRUE),
                                        entry->is_folder ? "/" : "", folder + length);
  WeirEntry file = entry->file;

  file.url = url;
  file.name = entry->name;
  if (entry->is_folder)
    weir_listing_add_request (listing, (WeirNextRequest){ .url = url, .subfolder = entry->name });
  else
    weir_listing_add_file (listing, file);
}

/* A folder that a redirect has replaced by another would be saved under the wrong name. */
static gboolean
has_stayed (WeirListing *listing)
{
  g_autoptr (WeirUrl) asked = weir_url_parse (listing->url, NULL);
  g_autoptr (WeirUrl) reached = weir_url_parse (weir_listing_get_final_url (listing), NULL);

  return listing->request->depth == 1 ||
         (reached != NULL && g_str_has_suffix (weir_listing_unescape (listing, reached->path),
                                               weir_listing_unescape (listing, asked->path)));
}

static void
read_reply (WeirListing *listing)
{
  g_auto (WeirMultistatus) reply = { 0 };
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean has_folder = FALSE;
  WeirResource resource;

  if (!weir_multistatus_begin (&reply, listing))
    {
      if (listing->request->note[0] == TRIAL)
        weir_listing_add_request (listing, (WeirNextRequest){ .url = listing->url,
                                                              .note = listing->request->note + 1,
                                                              .kind = "web" });
      else
        weir_listing_fail (listing, _ ("the reply is not a WebDAV listing"));
      return;
    }
  if (!has_stayed (listing))
    {
      weir_source_kind_fail_elsewhere (listing, weir_listing_get_final_url (listing));
      return;
    }

  while (weir_multistatus_next (&reply, &resource))
    if (resource.name == NULL && resource.is_folder)
      has_folder = TRUE;
    else if (resource.name == NULL && listing->request->depth == 1)
      {
        weir_multistatus_add_lone_file (listing, &resource);
        return;
      }
    else if (resource.name == NULL)
      weir_source_kind_fail_shape (listing);
    else if (g_hash_table_add (names, (gpointer) resource.name))
      add_entry (listing, &resource);
    else
      weir_source_kind_fail_overlap (listing);

  /* Only the folder's own entry shows that a reply with nothing else is an empty folder. */
  if (!has_folder && g_hash_table_size (names) == 0)
    weir_source_kind_fail_shape (listing);
}

const WeirSourceKind weir_source_webdav = { .name = "webdav",
                                            .begin = begin,
                                            .shape_request = shape_request,
                                            .read = read_reply,
                                            .wants_body = weir_multistatus_wants_body,
                                            .may_loop = TRUE,
                                            .dup_file_url = dup_file_url };
