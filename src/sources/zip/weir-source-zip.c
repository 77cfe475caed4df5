#include "config.h"

#include "weir-source-zip.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-ftp-wildcard.h"
#include "weir-source-kind.h"
#include "weir-source.h"
#include "weir-url.h"
#include "weir-zip-directory.h"
#include "weir-zip-link.h"

#define KIND "zip"
#define TAKES_ALL "all"

/* Adds the request for the zip at @url if the selection opens it, and returns whether it does. The
 * zip is the whole source if @path has no folder. */
static gboolean
open_zip (WeirListing *listing, const char *url, const char *path)
{
  g_autofree char *folder = weir_zip_link_dup_folder (path);
  WeirNextRequest next = { .kind = KIND };

  if (folder == NULL || weir_zip_link_find (url) != NULL ||
      !weir_selection_opens_zip (listing->selection, folder))
    return FALSE;

  folder[strlen (folder) - 1] = '\0';
  next.url = weir_listing_keep (listing, weir_zip_link_new (url, ""));
  if (strchr (folder, '/') == NULL)
    next.top = folder;
  else if (g_str_has_prefix (folder, listing->request->folder))
    next.subfolder = folder + strlen (listing->request->folder);
  else
    {
      weir_source_kind_fail_shape (listing);
      return FALSE;
    }
  weir_listing_add_request (listing, next);
  return TRUE;
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autofree char *translated = weir_source_dup_file_url (address);
  const char *url = translated != NULL ? translated : address;
  g_autofree char *path = weir_file_name_dup_url_path (url);

  return path != NULL && weir_ftp_wildcard_find (url) == NULL &&
         open_zip (listing, url, weir_file_name_get_base (path));
}

/* An address that has turned out to be one file has no name but the one in the reply. */
static char *
dup_path (const WeirListing *listing, const WeirListedFile *file)
{
  WeirFileNameHints hints = { .url = file->url };
  g_autofree char *name = NULL;

  if (file->name != NULL && !g_str_has_suffix (file->name, "/"))
    return g_strdup (file->name);
  if (file->name == NULL)
    {
      hints.final_url = listing->reply->final_url;
      hints.suggested_name = listing->reply->suggested_name;
    }
  name = weir_file_name_choose (&hints, "");
  return g_strconcat (file->name != NULL ? file->name : "", name, NULL);
}

void
weir_source_zip_open_found (WeirListing *listing)
{
  guint n_kept = 0;

  if (!weir_selection_opens_zip (listing->selection, NULL))
    return;
  for (guint i = 0; i < listing->files->len; i++)
    {
      WeirListedFile file = g_array_index (listing->files, WeirListedFile, i);
      g_autofree char *path = dup_path (listing, &file);

      /* A zip with a path stays, since the selection knows whether it is also wanted whole. */
      if (!open_zip (listing, file.url, path) || file.name != NULL)
        g_array_index (listing->files, WeirListedFile, n_kept++) = file;
    }
  g_array_set_size (listing->files, n_kept);
}

char *
weir_source_zip_dup_request (const char *path, const char *url, gboolean is_foreign)
{
  g_autoptr (WeirUrl) parsed = is_foreign ? NULL : weir_url_parse (url, NULL);
  g_autofree char *origin = parsed != NULL ? weir_url_dup_origin (parsed) : g_strdup ("");
  g_autofree char *folder = weir_zip_link_dup_folder (path);
  char kind[] = KIND;
  char note[] = TAKES_ALL;
  char empty[] = "";
  WeirListingRequest request = {
    .kind = kind, .origin = origin, .folder = folder, .ancestors = empty, .note = note
  };

  return folder != NULL ? weir_listing_request_to_string (&request) : NULL;
}

gboolean
weir_source_zip_is_request (const WeirListingRequest *request)
{
  return g_str_equal (request->kind, KIND);
}

gboolean
weir_source_zip_takes_all (const WeirListingRequest *request)
{
  return weir_source_zip_is_request (request) && g_str_equal (request->note, TAKES_ALL);
}

static char *
describe_left_out (const WeirZipDirectory *directory)
{
  g_autofree char *links = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u symbolic link in the zip is not made",
                   "%u symbolic links in the zip are not made", directory->n_links),
      directory->n_links);
  g_autofree char *replaced = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u file is left out, because a later one has its path",
                   "%u files are left out, because later ones have their paths",
                   directory->n_replaced),
      directory->n_replaced);

  if (directory->n_links > 0)
    return g_strjoin ("; ", links, directory->n_replaced > 0 ? replaced : NULL, NULL);
  return directory->n_replaced > 0 ? g_steal_pointer (&replaced) : NULL;
}

static void
read_directory (WeirListing *listing)
{
  g_autoptr (WeirZipDirectory) directory = NULL;

  g_return_if_fail (listing->body != NULL);
  directory = weir_zip_directory_read ((const guint8 *) listing->body->str, listing->body->len,
                                       &listing->error);
  if (directory == NULL)
    return;

  listing->remark = describe_left_out (directory);
  for (guint i = 0; i < directory->members->len && weir_listing_goes_on (listing); i++)
    {
      const WeirZipMember *member = &g_array_index (directory->members, WeirZipMember, i);
      g_autofree char *url = weir_zip_link_new (listing->url, member->path);
      g_autofree char *checksum = weir_zip_member_dup_checksum (member);

      weir_listing_add_file (listing, (WeirEntry){ .url = url,
                                                   .name = member->path,
                                                   .checksum = checksum,
                                                   .size = member->size });
    }
}

const WeirSourceKind weir_source_zip = { .name = KIND, .begin = begin, .read = read_directory };
