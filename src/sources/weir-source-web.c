/* A web server's index and the tree below it, or the files that any other page links to. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define CADDY_LIMIT 10000

/* The note of a folder whose parent had the words of an index. */
#define MARKED "marked"

/* That of an address that has been tried as another kind. */
#define SETTLED "settled"

gboolean
weir_source_web_is_marked_index (const GString *html)
{
  static const char *const marks[] = {
    ">Index of ", ">Directory listing for ", "Parent Directory", "caddyserver.com", "?C=N",
    "?sort=name"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strcasestr (html->str, marks[i]) != NULL)
      return TRUE;
  return FALSE;
}

static const char *
get_path (WeirListing *listing, const char *text)
{
  g_autoptr (WeirUrl) url = weir_url_parse (text, NULL);

  return url != NULL ? weir_listing_unescape (listing, url->path) : "/";
}

/* A page's folder has no ending such as ".html". */
static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autoptr (WeirUrl) url = weir_url_parse (address, NULL);
  g_auto (GStrv) named = weir_listing_match (
      "(?s)^(.*?)(?:(?:/index)?\\.(?:s?html?|php|aspx?|jsp))?$", get_path (listing, address));

  weir_listing_add_page (
      listing, (WeirRequestedPage){
                   address, listing->page->kind[0] != '\0' ? SETTLED : NULL, .kind = "web",
                   weir_listing_get_last_part (listing, named[1], url != NULL ? url->host : "") });
  return TRUE;
}

/* The name, with a folder's slash, of what lies exactly one level below @folder; else NULL. */
static const char *
get_child_name (WeirListing *listing,
                const char *folder,
                const char *folder_path,
                const WeirPageLink *link,
                gboolean any_case)
{
  const char *path;
  const char *name;
  gsize length;

  if (link->relation != NULL || strchr (link->url, '?') != NULL ||
      !weir_url_is_same_origin (link->url, folder))
    return NULL;

  /* Windows servers ignore the case that the user typed, and link in their own. */
  path = get_path (listing, link->url);
  if (any_case ? g_ascii_strncasecmp (path, folder_path, strlen (folder_path)) != 0
               : !g_str_has_prefix (path, folder_path))
    return NULL;

  name = path + strlen (folder_path);
  length = strcspn (name, "/");
  return length > 0 && (name[length] == '\0' || name[length + 1] == '\0') &&
                 !(length <= 2 && strspn (name, ".") == length)
             ? name
             : NULL;
}

static void
read_index (WeirListing *listing,
            const WeirPageLinks *page,
            const GPtrArray *names,
            gboolean marked)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = names->len; i > 0; i--)
    if (names->pdata[i - 1] != NULL && !g_hash_table_contains (seen, names->pdata[i - 1]))
      g_hash_table_insert (seen, names->pdata[i - 1],
                           &g_array_index (page->links, WeirPageLink, i - 1));

  /* An icon may have a link of its own, and the size stands beside the last. */
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      const WeirPageLink *link = &g_array_index (page->links, WeirPageLink, i);

      if (name == NULL || g_hash_table_lookup (seen, name) != link)
        continue;
      if (g_str_has_suffix (name, "/"))
        weir_listing_add_page (
            listing, (WeirRequestedPage){ link->url, marked ? MARKED : NULL,
                                          .subfolder = weir_listing_print (
                                              listing, "%.*s", (int) strlen (name) - 1, name) });
      else
        weir_listing_add_file (listing, (WeirEntry){ link->url, NULL, name, .size = link->size,
                                                     .size_is_rough = TRUE });
    }

  if (g_hash_table_size (seen) == CADDY_LIMIT &&
      strstr (listing->body->str, "caddyserver.com") != NULL)
    weir_listing_fail (listing, _ ("this server shows only the first 10,000 names in a folder"));
}

static void
read_other_page (WeirListing *listing, const WeirPageLinks *page)
{
  for (guint i = 0; i < page->links->len; i++)
    {
      const WeirPageLink *link = &g_array_index (page->links, WeirPageLink, i);
      const char *name = weir_file_name_get_base (get_path (listing, link->url));
      gboolean is_file = weir_file_name_is_data_file (name);

      if (link->relation == NULL && (is_file || link->is_download))
        weir_listing_add_file (listing, (WeirEntry){ link->url, NULL, is_file ? name : NULL });
    }
  if (listing->files->len + listing->pages->len == 0)
    weir_listing_fail (listing, _ ("the page links to no files"));
}

static void
read_links (WeirListing *listing, const char *url)
{
  g_autoptr (WeirPageLinks) page = weir_page_links_read (listing->body, url);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  gboolean marked = weir_source_web_is_marked_index (listing->body);
  gboolean any_case = strstr (listing->body->str, "[To Parent Directory]") != NULL;
  const char *path = get_path (listing, url);
  guint n_below = 0;
  guint n_folders = 0;
  guint n_others = 0;

  for (guint i = 0; i < page->links->len; i++)
    {
      const WeirPageLink *link = &g_array_index (page->links, WeirPageLink, i);
      const char *name =
          g_str_has_suffix (path, "/") ? get_child_name (listing, url, path, link, any_case) : NULL;

      g_ptr_array_add (names, (gpointer) name);
      n_below += name != NULL;
      n_folders += name != NULL && g_str_has_suffix (name, "/");
      n_others += name == NULL && link->relation == NULL &&
                  weir_file_name_is_data_file (get_path (listing, link->url));
    }

  if (listing->page->depth == 1)
    listing->title = g_strdup (page->title);
  if (listing->page->depth > 1 || (marked && g_str_has_suffix (path, "/")) ||
      (n_below > 0 && n_others == 0))
    read_index (listing, page, names, marked);
  else if (!weir_source_signposting_read (listing, page))
    read_other_page (listing, page);

  if (!marked &&
      (listing->page->depth > 1 ? n_below == 0 || g_str_equal (listing->page->note, MARKED)
                                : n_others > 0 && n_folders > 0))
    listing->remark =
        g_strdup (_ ("this page is no server’s index, so there may be more files below it"));

  if (!marked && g_str_equal (listing->page->note, MARKED))
    weir_listing_add_file (listing, (WeirEntry){ listing->url, NULL, "index.html" });
}

static void
read_bucket (WeirListing *listing, const char *url)
{
  g_auto (GStrv) parts =
      weir_listing_match ("^([^?#]*?)/?(?:\\?(?:(?:.*&)?prefix=([^&#]*))?.*)?$", url);

  if (parts != NULL)
    weir_source_s3_begin_bucket (
        listing, parts[1], weir_listing_unescape (listing, parts[2]),
        weir_listing_get_last_part (listing, listing->page->folder, "bucket"));
}

/* A mirror may have the same folder under another path. */
static gboolean
has_stayed (WeirListing *listing, const char *url)
{
  const char *asked = get_path (listing, listing->url);
  const char *reached = get_path (listing, url);

  return weir_url_is_same_origin (url, listing->url) ? g_str_equal (asked, reached)
                                                     : g_str_has_suffix (reached, asked);
}

static void
read_page (WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);
  gboolean is_top = listing->page->depth == 1;
  gboolean is_xml = listing->body != NULL && g_str_has_prefix (listing->body->str, "<?xml") &&
                    strcasestr (listing->body->str, "<html") == NULL;

  if (is_top && url != listing->url && !g_str_equal (listing->page->note, SETTLED) &&
      weir_source_kind_begin_known (listing, url))
    return;

  if (is_top && listing->body != NULL &&
      g_strstr_len (listing->body->str, 256, "<ListBucketResult") != NULL)
    read_bucket (listing, url);
  else if (is_top && (listing->body == NULL || is_xml))
    weir_listing_add_lone_file (listing, listing->url);
  else if (listing->body == NULL || is_xml)
    weir_listing_fail (listing, _ ("the reply is not a folder’s index"));
  else if (!is_top && !has_stayed (listing, url))
    weir_listing_fail (listing, _ ("the folder leads elsewhere, to %s, and was not followed"), url);
  else
    read_links (listing, url);
}

const WeirSourceKind weir_source_web = { "web", begin, read_page };
