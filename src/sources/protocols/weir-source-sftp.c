/* This kind lists a tree on an SFTP server, and follows its links.
 *
 * A link is a loop if it leads to a folder that the walk has come through, or to one above such a
 * folder. So a request's note holds the real path of each folder that the walk has left by a link.
 * Each path is escaped, and has a space before it and a slash after it. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-sftp-entry.h"
#include "weir-source-kind.h"
#include "weir-text.h"
#include "weir-url.h"

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autoptr (WeirUrl) url = weir_url_is_sftp (address) ? weir_url_parse (address, NULL) : NULL;
  g_autofree char *path = url != NULL ? weir_file_name_dup_url_path (address) : NULL;
  g_autofree char *bare = g_strndup (address, strcspn (address, "#"));
  gboolean is_folder = g_str_has_suffix (bare, "/");
  const char *top;

  if (url == NULL)
    return FALSE;

  top = weir_listing_get_last_part (listing, path, url->host);
  weir_listing_add_request (
      listing,
      (WeirNextRequest){ .url = weir_listing_print (listing, "%s%s", bare, is_folder ? "" : "/"),
                         .flags = is_folder ? 0 : WEIR_LISTING_OPTIONAL,
                         .kind = "sftp",
                         .top = g_str_equal (top, "~") ? url->host : top });
  return TRUE;
}

static const char *
mark (WeirListing *listing, const char *real_path)
{
  return weir_listing_print (listing, " %s%s", weir_listing_escape (listing, real_path, FALSE),
                             g_str_has_suffix (real_path, "/") ? "" : "/");
}

/* Returns the request's note with the listed folder added to it. */
static const char *
find_way_here (WeirListing *listing)
{
  for (const char *cursor = listing->body->str;;)
    {
      g_auto (WeirSftpEntry) entry = { 0 };

      if (!weir_sftp_entry_read (&entry, &cursor))
        return listing->request->note;
      if (g_str_equal (entry.name, ".") && entry.real_path != NULL)
        return weir_listing_print (listing, "%s%s", listing->request->note,
                                   mark (listing, entry.real_path));
    }
}

/* Takes over @remark. */
static void
set_remark (WeirListing *listing, char *remark)
{
  g_autofree char *text = remark;

  g_free (listing->remark);
  listing->remark = weir_text_printable (text);
}

static void
add_entry (WeirListing *listing, const WeirSftpEntry *entry, const char *way_here)
{
  const char *name = entry->name;
  gboolean is_folder = entry->type == WEIR_SFTP_ENTRY_FOLDER;
  gboolean is_link = entry->real_path != NULL;
  g_autofree char *escaped = g_uri_escape_string (name, NULL, FALSE);
  /* At the root, a plain tilde would mean the home folder. */
  g_autofree char *url = g_strconcat (listing->url, g_str_equal (name, "~") ? "%7E" : escaped,
                                      is_folder ? "/" : "", NULL);

  if (g_str_equal (name, ".") || g_str_equal (name, ".."))
    return;

  if (name[0] == '\0' || strchr (name, '/') != NULL)
    weir_source_kind_fail_shape (listing);
  else if (entry->type == WEIR_SFTP_ENTRY_FILE)
    weir_listing_add_file (
        listing, (WeirEntry){ .url = url, .name = name, .size = entry->size, .time = entry->time });
  else if (is_folder && is_link && strstr (way_here, mark (listing, entry->real_path)) != NULL)
    set_remark (listing,
                g_strdup_printf (_ ("“%s” leads back in a loop, and was not followed"), name));
  else if (is_folder)
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = url,
                                    .note = is_link ? way_here : listing->request->note,
                                    .subfolder = name });
  else if (entry->type == WEIR_SFTP_ENTRY_DANGLING)
    set_remark (listing, g_strdup_printf (_ ("“%s” is a link to nothing, and was left out"), name));
  else if (entry->type == WEIR_SFTP_ENTRY_SPECIAL)
    set_remark (listing, g_strdup_printf (
                             _ ("“%s” is a device, a pipe or a socket, and was left out"), name));
  else
    weir_listing_fail (listing, _ ("the server does not say what “%s” is, or where it leads"),
                       weir_listing_keep (listing, weir_text_printable (name)));
}

static void
read_entries (WeirListing *listing)
{
  const char *way_here = find_way_here (listing);
  const char *cursor = listing->body->str;

  while (cursor < listing->body->str + listing->body->len && weir_listing_goes_on (listing))
    {
      g_auto (WeirSftpEntry) entry = { 0 };

      if (!weir_sftp_entry_read (&entry, &cursor))
        {
          weir_source_kind_fail_shape (listing);
          return;
        }
      add_entry (listing, &entry, way_here);
    }
}

static void
read_reply (WeirListing *listing)
{
  const char *as_file =
      weir_listing_print (listing, "%.*s", (int) strlen (listing->url) - 1, listing->url);

  if (listing->body != NULL)
    read_entries (listing);
  else if (listing->reply->status == 404)
    weir_listing_add_lone_file (listing, as_file);
  else
    weir_source_kind_try_as_file (listing, as_file);
}

/* The general guard against loops serves for a server that does not resolve links. */
const WeirSourceKind weir_source_sftp = {
  .name = "sftp", .begin = begin, .read = read_reply, .may_loop = TRUE
};
