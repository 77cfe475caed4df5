/* This kind lists an item in the Internet Archive. The note of a request is the address of the
 * item's files. If only a part of the item is wanted, a tab and the path of that part follow. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s://archive.org/metadata/%s",
                                                       parts[1], parts[2]),
                            .note = weir_listing_print (listing, "%s://archive.org/download/%s\t%s",
                                                        parts[1], parts[2], parts[3]),
                            .top = parts[2] };
}

/* A link may have a plus sign for a space, so the two count as the same. */
static char *
dup_comparable (const char *path)
{
  return g_strdelimit (g_strdup (path), "+", ' ');
}

/* Returns whether @part is the path of the file @name. Unless @exactly, @part may also be a folder
 * above the file, or the name of a book that the file belongs to. */
static gboolean
is_named_by (const char *name, const char *part, gboolean exactly)
{
  g_autofree char *path = dup_comparable (name);

  if (exactly)
    return g_str_equal (path, part);
  return part[0] == '\0' ||
         (g_str_has_prefix (path, part) && strspn (path + strlen (part), "/._") > 0);
}

static GPtrArray *
choose_files (GPtrArray *files, const char *part, gboolean exactly)
{
  GPtrArray *chosen = g_ptr_array_new ();

  for (guint i = 0; i < files->len; i++)
    {
      const char *name = weir_json_get_string (files->pdata[i], "name");

      if (name != NULL && is_named_by (name, part, exactly))
        g_ptr_array_add (chosen, files->pdata[i]);
    }
  return chosen;
}

static guint
count_names (GPtrArray *files)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < files->len; i++)
    if (weir_json_get_string (files->pdata[i], "name") != NULL)
      g_hash_table_add (names, (gpointer) weir_json_get_string (files->pdata[i], "name"));
  return g_hash_table_size (names);
}

static void
read_file (WeirListing *listing, JsonObject *file, const char *folder_url)
{
  const char *name = weir_json_get_string (file, "name");
  const char *item = weir_listing_get_last_part (listing, folder_url, "");
  WeirEntry entry = { .name = name,
                      .size = weir_source_kind_get_number (file, "size"),
                      .time = weir_source_kind_get_number (file, "mtime") };

  /* The list of files cannot hold its own checksum. */
  if (!g_str_equal (name, weir_listing_print (listing, "%s_files.xml", item)))
    entry.checksum = weir_source_kind_get_checksum (listing, "md5", file, "md5");
  entry.url =
      weir_listing_print (listing, "%s/%s", folder_url, weir_listing_escape (listing, name, FALSE));
  weir_listing_add_file (listing, entry);
}

/* A private file is asked for only by its own address, since few logins open it. */
static void
read_files (WeirListing *listing, GPtrArray *files, const char *folder_url, const char *part)
{
  g_autoptr (GPtrArray) named = choose_files (files, part, TRUE);
  g_autoptr (GPtrArray) chosen =
      named->len > 0 ? g_ptr_array_ref (named) : choose_files (files, part, FALSE);
  guint n_private = 0;

  for (guint i = 0; i < chosen->len && weir_listing_goes_on (listing); i++)
    if (named->len == 0 && weir_source_kind_is_true (chosen->pdata[i], "private"))
      n_private++;
    else
      read_file (listing, chosen->pdata[i], folder_url);

  if (n_private > 0)
    {
      listing->remark = g_strdup_printf (
          ngettext ("%u private file was left out", "%u private files were left out", n_private),
          n_private);
      listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
    }
  if (chosen->len == 0)
    weir_listing_fail (listing, _ ("the item has no file named “%s”"), part);
  weir_source_kind_require_files (listing);
}

static void
read_item (WeirListing *listing, JsonObject *object)
{
  g_auto (GStrv) note = weir_listing_match ("(?s)^([^\t]*)\t?(.*)", listing->request->note);
  g_autofree char *part = dup_comparable (weir_listing_unescape (listing, note[2]));
  g_autoptr (GPtrArray) files = weir_source_kind_list_entries (listing, object, "files");

  weir_source_kind_check_total (
      listing, count_names (files),
      MAX (weir_source_kind_get_number (object, "files_count"), files->len));
  if (files->len > 0)
    read_files (listing, files, note[1], part);
  weir_source_kind_require_files (listing);
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  listing->title =
      g_strdup (weir_json_get_string (weir_json_get_object (object, "metadata"), "title"));
  if (weir_source_kind_is_true (object, "is_collection"))
    weir_listing_fail (listing, _ ("this is a collection; give the addresses of its items"));
  else if (!json_object_has_member (object, "files"))
    weir_listing_fail (listing, _ ("there is no such item, or it is not public"));
  else
    read_item (listing, object);
}

/* The book reader adds its own state to the path, as in "/page/n5/mode/2up". */
const WeirSourceKind weir_source_internet_archive = {
  .name = "internet-archive",
  .is_evident = TRUE,
  .pattern = "^(https?)://(?:www\\.)?archive\\.org/(?|download/([^/?#]+)/?$|details/([^/?#]+)"
             "(?:/([^?#]*?))?\?(?:/(?:page|mode|search)/[^?#]*)?/?(?:[?#].*)?$)",
  .make_first_request = make_first_request,
  .read_json = read_json
};
