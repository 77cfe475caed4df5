/* This kind lists a web server's index and the tree below it, or the files that any other web page
 * links to. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-source-kind.h"
#include "weir-url.h"

#define CADDY_LIMIT 10000

/* A request has this note if its parent folder had the words of an index. */
#define MARKED "marked"

/* A request has this note if its address has already been tried as another kind. */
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

/* Returns the unescaped path, or NULL if @text is not a valid URL. A path with a bare percent sign
 * stays escaped. */
static char *
dup_path (const char *text)
{
  g_autoptr (WeirUrl) url = weir_url_parse (text, NULL);
  char *plain = url != NULL ? g_uri_unescape_string (url->path, NULL) : NULL;

  return url != NULL && plain == NULL ? g_steal_pointer (&url->path) : plain;
}

static const char *
get_path (WeirListing *listing, const char *text)
{
  const char *path = weir_listing_keep (listing, dup_path (text));

  return path != NULL ? path : "/";
}

/* The folder is named after the web page, without an ending such as ".html". */
void
weir_source_web_begin (WeirListing *listing, const char *address)
{
  g_autoptr (WeirUrl) url = weir_url_parse (address, NULL);
  g_auto (GStrv) named = weir_listing_match (
      "(?s)^(.*?)(?:(?:/index)?\\.(?:s?html?|php|aspx?|jsp))?$", get_path (listing, address));

  WeirNextRequest next = { .url = address, .kind = "web" };

  next.note = listing->request->kind[0] != '\0' ? SETTLED : NULL;
  next.top = weir_listing_get_last_part (listing, named[1], url != NULL ? url->host : "");
  weir_listing_add_request (listing, next);
}

/* A Folder is the folder that a web page may be the index of. */
typedef struct
{
  const char *url;  /* (unowned) */
  const char *path; /* (unowned) */
  /* Windows servers ignore the case that the user typed, and link in their own. */
  gboolean any_case;
} Folder;

/* A Target is one link with its whole URL. Only one is held at a time, since a web page may have a
 * million links. */
typedef struct
{
  const WeirPageLink *link; /* (unowned) */
  char *url;                /* (owned) */
  char *path;               /* (owned) (nullable) The path is NULL if the URL is not valid. */
} Target;

static void
clear_target (Target *target)
{
  g_free (target->url);
  g_free (target->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Target, clear_target)

static Target
resolve (const WeirPageLinks *page, guint index)
{
  Target target = { .link = &g_array_index (page->links, WeirPageLink, index) };

  target.url = weir_page_link_dup_url (target.link);
  target.path = dup_path (target.url);
  return target;
}

/* GLib's tables hold numbers as pointers. */
static gpointer
as_pointer (guint64 number)
{
  return GSIZE_TO_POINTER (number); /* NOLINT(performance-no-int-to-ptr) */
}

/* Returns the name of @target if it lies exactly one level below @folder, or else NULL. A folder's
 * name keeps its slash. */
static const char *
get_child_name (const Folder *folder, const Target *target)
{
  const char *folder_path = folder->path;
  const char *path = target->path;
  const char *name;
  gsize length;

  if (path == NULL || !g_str_has_suffix (folder_path, "/") || target->link->relation != NULL ||
      strchr (target->url, '?') != NULL || !weir_url_is_same_origin (target->url, folder->url))
    return NULL;
  if (folder->any_case ? g_ascii_strncasecmp (path, folder_path, strlen (folder_path)) != 0
                       : !g_str_has_prefix (path, folder_path))
    return NULL;

  name = path + strlen (folder_path);
  length = strcspn (name, "/");
  return length > 0 && (name[length] == '\0' || name[length + 1] == '\0') &&
                 !(length <= 2 && strspn (name, ".") == length)
             ? name
             : NULL;
}

/* @last_links maps the hash of each child's name to the number of its last link, counted from 1. An
 * icon may have a link of its own, and the size stands beside the last link. */
static void
read_index (WeirListing *listing,
            const WeirPageLinks *page,
            const Folder *folder,
            GHashTable *last_links,
            gboolean marked)
{
  for (guint i = 0; i < page->links->len && weir_listing_goes_on (listing); i++)
    {
      g_auto (Target) target = resolve (page, i);
      const char *name = get_child_name (folder, &target);

      if (name == NULL ||
          g_hash_table_lookup (last_links, as_pointer (weir_url_hash (name))) != as_pointer (i + 1))
        continue;
      if (g_str_has_suffix (name, "/"))
        {
          g_autofree char *subfolder = g_strndup (name, strlen (name) - 1);

          weir_listing_add_request (listing, (WeirNextRequest){ .url = target.url,
                                                                .note = marked ? MARKED : NULL,
                                                                .subfolder = subfolder });
        }
      else
        weir_listing_add_file (listing, (WeirEntry){ .url = target.url,
                                                     .name = name,
                                                     .size = target.link->size,
                                                     .size_is_rough = TRUE });
    }

  if (g_hash_table_size (last_links) == CADDY_LIMIT &&
      strstr (listing->body->str, "caddyserver.com") != NULL)
    weir_listing_fail (listing, _ ("this server shows only the first 10,000 names in a folder"));
}

static void
read_other_page (WeirListing *listing, const WeirPageLinks *page)
{
  for (guint i = 0; i < page->links->len && weir_listing_goes_on (listing); i++)
    {
      g_auto (Target) target = resolve (page, i);
      const char *name = target.path != NULL ? weir_file_name_get_base (target.path) : NULL;
      gboolean is_file = name != NULL && weir_file_name_is_data_file (name);

      if (name != NULL && target.link->relation == NULL && (is_file || target.link->is_download))
        weir_listing_add_file (listing, (WeirEntry){ .url = target.url,
                                                     .name = is_file ? name : NULL,
                                                     .name_may_repeat = TRUE });
    }
  if (listing->files->len + listing->requests->len == 0)
    weir_listing_fail (listing, _ ("the page links to no files"));
}

/* Some servers never close their pages, so a page with a stated length is used all the same. */
static void
check_end (WeirListing *listing)
{
  gboolean is_opened = strcasestr (listing->body->str, "<html") != NULL;

  if (strcasestr (listing->body->str, "</html>") != NULL ||
      !(is_opened || listing->reply->unframed))
    return;
  listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
  if (is_opened && listing->reply->unframed)
    weir_listing_fail (listing, _ ("the listing was cut short"));
}

static void
read_links (WeirListing *listing, const char *url)
{
  g_autoptr (WeirPageLinks) page = weir_page_links_read (listing, url);
  g_autoptr (GHashTable) last_links = g_hash_table_new (NULL, NULL);
  gboolean marked = weir_source_web_is_marked_index (listing->body);
  const char *path = get_path (listing, url);
  Folder folder = { .url = url,
                    .path = path,
                    .any_case = strstr (listing->body->str, "[To Parent Directory]") != NULL };
  guint n_below = 0;
  guint n_folders = 0;
  guint n_others = 0;

  if (page == NULL)
    return;

  for (guint i = 0; i < page->links->len && weir_listing_goes_on (listing); i++)
    {
      g_auto (Target) target = resolve (page, i);
      const char *name = get_child_name (&folder, &target);

      if (name != NULL)
        g_hash_table_insert (last_links, as_pointer (weir_url_hash (name)), as_pointer (i + 1));
      n_below += name != NULL;
      n_folders += name != NULL && g_str_has_suffix (name, "/");
      n_others += name == NULL && target.link->relation == NULL && target.path != NULL &&
                  weir_file_name_is_data_file (target.path);
    }

  if (listing->request->depth == 1)
    listing->title = g_strdup (page->title);
  if (listing->request->depth > 1 || (marked && g_str_has_suffix (path, "/")) ||
      (n_below > 0 && n_others == 0))
    read_index (listing, page, &folder, last_links, marked);
  else if (!weir_source_signposting_read (listing, page))
    read_other_page (listing, page);

  if (!marked &&
      (listing->request->depth > 1 ? n_below == 0 || g_str_equal (listing->request->note, MARKED)
                                   : n_others > 0 && n_folders > 0))
    {
      listing->remark =
          g_strdup (_ ("this page is no server’s index, so there may be more files below it"));
      listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
    }
  check_end (listing);
  if (!marked)
    listing->doubts |= WEIR_DOUBT_MAY_BE_OTHER_PAGE;

  if (!marked && g_str_equal (listing->request->note, MARKED))
    weir_listing_add_file (listing, (WeirEntry){ .url = listing->url, .name = "index.html" });
}

static void
read_bucket (WeirListing *listing, const char *url)
{
  g_auto (GStrv) parts =
      weir_listing_match ("^([^?#]*?)/?(?:\\?(?:(?:.*&)?prefix=([^&#]*))?.*)?$", url);

  if (parts != NULL)
    weir_source_s3_begin_bucket (
        listing, parts[1], weir_listing_unescape (listing, parts[2]),
        weir_listing_get_last_part (listing, listing->request->folder, "bucket"));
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
read_reply (WeirListing *listing)
{
  const char *url = weir_listing_get_final_url (listing);
  gboolean is_top = listing->request->depth == 1;
  gboolean is_xml = listing->body != NULL && g_str_has_prefix (listing->body->str, "<?xml") &&
                    strcasestr (listing->body->str, "<html") == NULL;

  if (is_top && url != listing->url && !g_str_equal (listing->request->note, SETTLED) &&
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

static gboolean
wants_web_page (const WeirListingRequest *request)
{
  return TRUE;
}

const WeirSourceKind weir_source_web = { .name = "web",
                                         .read = read_reply,
                                         .wants_web_page = wants_web_page };
