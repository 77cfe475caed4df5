#include "config.h"

#include "weir-index-listing.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-file-name.h"
#include "weir-rough-date.h"
#include "weir-source-kind.h"
#include "weir-url.h"
#include "weir-verbose.h"

#define CADDY_LIMIT 10000

static gboolean
is_first_page (const WeirListing *listing, WeirWebNote note)
{
  return listing->request->depth == 1 && note.first_page == NULL && note.entry == NULL;
}

static gboolean
names_its_folder (const WeirIndex *index)
{
  g_autofree char *name = g_path_get_basename (index->place->folder);
  const WeirPageLinks *page = index->page;

  return (page->title != NULL && strstr (page->title, name) != NULL) ||
         (page->heading != NULL && strstr (page->heading, name) != NULL);
}

/* A subfolder's index must be as plain an index as the one above it, since the server may have
 * sent a maintenance page, or the folder's own index.html. */
gboolean
weir_index_listing_is_index (const WeirIndex *index, const WeirListing *listing, WeirWebNote note)
{
  if (index->n_detailed_children > 0 || index->n_query_children > 0)
    return TRUE;
  if (is_first_page (listing, note))
    return index->is_marked ||
           (weir_index_place_is_folder (index->place) &&
            (index->n_shown_folders > 0 || (index->n_children > 0 && index->n_other_files == 0)));
  if (index->is_marked || (note.flags & WEIR_WEB_MARKED))
    return index->is_marked;
  if (index->n_children > 0)
    return index->n_shown_children > 0 || !(note.flags & WEIR_WEB_SHOWN);
  return index->has_parent_link || index->n_detailed_others > 0 || index->n_namesake_files > 0 ||
         (note.entry == NULL && names_its_folder (index) && index->page->links->len == 0 &&
          index->page->heading != NULL && strchr (index->page->heading, '/') != NULL);
}

gboolean
weir_index_listing_may_lack_slash (const char *url)
{
  g_autoptr (WeirIndexPlace) place = weir_index_place_new (url, NULL);

  return strpbrk (url, "?#") == NULL && !weir_index_place_is_folder (place) &&
         g_str_has_prefix (place->folder, place->page);
}

/* Adds @next with @note. A URL that may lack its last slash is also tried with one. */
static void
add_request (WeirListing *listing, WeirNextRequest next, WeirWebNote note)
{
  if (weir_index_listing_may_lack_slash (next.url))
    {
      note.flags |= WEIR_WEB_MAY_ADD_SLASH;
      next.flags = WEIR_LISTING_OPTIONAL;
    }
  next.note = weir_web_note_print (listing, note);
  weir_listing_add_request (listing, next);
}

void
weir_index_listing_add_folder (WeirListing *listing,
                               const char *url,
                               const char *name,
                               WeirWebFlags flags)
{
  add_request (listing, (WeirNextRequest){ .url = url, .subfolder = name },
               (WeirWebNote){ .flags = flags });
}

static void
add_next_page (const WeirIndex *index, WeirListing *listing, const char *url, WeirWebFlags flags)
{
  g_autofree char *first_page = weir_url_strip_login (index->place->url);
  WeirWebNote note = { .flags = flags, .first_page = first_page };

  weir_listing_add_request (listing, (WeirNextRequest){ .url = url,
                                                        .note = weir_web_note_print (listing, note),
                                                        .flags = WEIR_LISTING_CONTINUES });
}

/* A page with a date or an ETag of its own may be a stored one, whose rows do not follow the files.
 */
char *
weir_index_listing_dup_tag (const WeirListing *listing, gint64 minute)
{
  if (minute == 0 || listing->reply->time >= 0 || listing->reply->validator != NULL)
    return NULL;
  return weir_rough_date_dup_tag ((WeirRoughDate){ .start = minute, .span = WEIR_ROUGH_MINUTE });
}

/* Returns whether link number @number is an entry of the folder. */
static gboolean
follow_link (const WeirIndex *index, WeirListing *listing, guint number, WeirWebFlags flags)
{
  const WeirPageLink *link = &g_array_index (index->page->links, WeirPageLink, number);
  WeirIndexTarget target = g_array_index (index->targets, WeirIndexTarget, number);
  WeirLinkVerdict verdict = index->verdicts[number];
  g_autofree char *checksum = weir_checksum_find_in_link (link->target, NULL);
  g_autofree char *name = NULL;
  g_autofree char *url = NULL;
  g_autofree char *shown = NULL;
  g_autofree char *tag = NULL;
  WeirEntry file = { .size = link->size, .size_is_rough = TRUE, .checksum = checksum };

  if (verdict == WEIR_LINK_NAVIGATION && !weir_verbose_is_enabled ())
    return FALSE;
  if (verdict == WEIR_LINK_UNKNOWN && checksum != NULL)
    verdict = WEIR_LINK_FILE;
  file.url = url = weir_index_dup_link (index, number, &name);
  weir_verbose (url, "this link is %s", weir_link_verdict_describe (verdict));

  /* A link may pass through folders that are no part of the tree, such as a script's "files/". */
  file.name = strstr (link->text, name) != NULL ? name : weir_file_name_get_base (name);
  file.name_may_repeat = target.is_deeper || target.is_named_by_text;
  switch (verdict)
    {
    case WEIR_LINK_OUTSIDE_FILE:
      file.name = target.has_file_name || target.is_shown || !link->is_download
                      ? weir_file_name_get_base (name)
                      : NULL;
      file.name_may_repeat = TRUE;
      weir_listing_add_file (listing, file);
      return TRUE;
    case WEIR_LINK_FILE:
      tag = weir_index_listing_dup_tag (listing, index->is_marked ? link->minute : 0);
      file.tag = tag;
      weir_listing_add_file (listing, file);
      return TRUE;
    case WEIR_LINK_FOLDER:
      weir_index_listing_add_folder (listing, url, file.name, flags);
      return TRUE;
    case WEIR_LINK_UNKNOWN:
      add_request (listing, (WeirNextRequest){ .url = url },
                   (WeirWebNote){ .flags = flags, .entry = file.name });
      return TRUE;
    case WEIR_LINK_NEXT_PAGE:
      add_next_page (index, listing, url, flags);
      return FALSE;
    case WEIR_LINK_STRAY:
      shown = link->target[0] == '#' ? g_utf8_make_valid (link->text, -1) : weir_url_redact (url);
      weir_listing_fail (listing, _ ("the index has a row that Weir cannot follow, such as %s"),
                         shown);
      return FALSE;
    case WEIR_LINK_NAVIGATION:
    case WEIR_LINK_ACTION:
    case WEIR_LINK_REPEAT:
    default:
      return FALSE;
    }
}

static gboolean
is_left_open (const char *html, const char *opening, const char *closing)
{
  return strcasestr (html, opening) != NULL && strcasestr (html, closing) == NULL;
}

/* Some servers never close their pages, so a page with a stated length needs two signs of a cut. */
static void
check_end (WeirListing *listing)
{
  const char *html = listing->body->str;
  const char *last_tag = strrchr (html, '<');
  gboolean page_is_open = is_left_open (html, "<html", "</html>");
  gboolean list_is_open = is_left_open (html, "<table", "</table>") ||
                          is_left_open (html, "<pre", "</pre>") ||
                          is_left_open (html, "<ul", "</ul>");
  gboolean tag_is_open = last_tag != NULL && strchr (last_tag, '>') == NULL &&
                         (g_ascii_isalpha (last_tag[1]) || last_tag[1] == '/');

  if (strcasestr (html, "</html>") != NULL ||
      (strcasestr (html, "</body>") != NULL && !listing->reply->unframed))
    return;
  if (page_is_open || listing->reply->unframed)
    listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
  if (tag_is_open || (list_is_open && strcasestr (html, "<!doctype") != NULL) ||
      page_is_open + list_is_open + (listing->reply->unframed != 0) >= 2)
    weir_listing_fail (listing, _ ("the listing was cut short"));
}

static gboolean
may_be_drawn_by_script (const WeirIndex *index, const WeirListing *listing)
{
  return index->page->has_script && (!(index->has_parent_link || index->has_sort_link) ||
                                     strstr (listing->body->str, "\"name\":") != NULL);
}

/* Finding nothing is a success only if the folder is plainly empty. */
static void
check_rows (const WeirIndex *index, WeirListing *listing, gboolean is_index, guint n_entries)
{
  const WeirPageLinks *page = index->page;
  g_autoptr (GPtrArray) next = weir_listing_list_links (listing, "next");
  const char *report = is_index && page->more_line != NULL && index->next_page < 0 && next->len == 0
                           ? page->more_line
                       : n_entries == 0 ? page->error_line
                                        : NULL;

  if (report != NULL)
    weir_listing_fail (listing, _ ("the server did not list the whole folder: %s"), report);
  else if (page->n_unlinked_rows > (n_entries > 0))
    weir_listing_fail (listing, _ ("the index has rows without a link, which may need a script"));
  else if (n_entries == 0 && may_be_drawn_by_script (index, listing))
    weir_listing_fail (
        listing, _ ("the page shows no files; it may be drawn by a script, which Weir cannot run"));
  else if (n_entries == 0 && !is_index)
    weir_listing_fail (listing, _ ("the page links to no files"));
  else if (n_entries == CADDY_LIMIT && strstr (listing->body->str, "caddyserver.com") != NULL)
    weir_listing_fail (listing, _ ("this server shows only the first 10,000 names in a folder"));
}

static void
follow_header (const WeirIndex *index, WeirListing *listing, WeirWebFlags flags)
{
  g_autoptr (GPtrArray) next = weir_listing_list_links (listing, "next");
  g_autofree char *name = NULL;
  WeirIndexTarget target;

  if (next->len == 0 || index->next_page >= 0)
    return;

  target = weir_index_place_locate (index->place, next->pdata[0], "", &name);
  if (!target.acts && (target.lead == WEIR_LEADS_HERE || target.lead == WEIR_LEADS_BELOW))
    add_next_page (index, listing, next->pdata[0], flags);
  else
    weir_source_kind_fail_elsewhere (listing, next->pdata[0]);
}

void
weir_index_listing_read (WeirIndex *index, WeirListing *listing, WeirWebNote note)
{
  gboolean is_first = is_first_page (listing, note);
  gboolean is_index = weir_index_listing_is_index (index, listing, note);
  gboolean has_rows = index->n_detailed_children + index->n_query_children > 0;
  gboolean has_frame =
      index->has_parent_link || index->has_sort_link ||
      index->n_children + index->n_detailed_others + index->page->n_unlinked_rows > 0;
  gboolean is_loose = !has_rows && !(index->is_marked && has_frame);
  WeirWebFlags flags = (index->is_marked ? WEIR_WEB_MARKED : 0) |
                       (index->n_shown_children > 0 ? WEIR_WEB_SHOWN : 0) |
                       (index->marks_folders ? WEIR_WEB_SLASHES : note.flags & WEIR_WEB_SLASHES);
  guint n_entries = 0;

  if (!index->is_marked)
    listing->doubts |= WEIR_DOUBT_MAY_BE_OTHER_PAGE;
  if (!is_index && !is_first)
    {
      weir_listing_fail (
          listing,
          may_be_drawn_by_script (index, listing) && index->n_children == 0
              ? _ ("the page shows no files; it may be drawn by a script, which Weir cannot run")
              : _ ("the reply is not a folder’s index, so the folder’s files are not known"));
      return;
    }
  if (!is_index && weir_source_signposting_read (listing, index->page))
    return;

  weir_index_judge_links (index, listing,
                          (WeirIndexFacts){ .is_index = is_index,
                                            .takes_any_file = !is_index || (is_first && is_loose),
                                            .marks_folders = (note.flags & WEIR_WEB_SLASHES) != 0,
                                            .has_pages = note.first_page != NULL });
  for (guint i = 0; i < index->targets->len && weir_listing_goes_on (listing); i++)
    n_entries += follow_link (index, listing, i, flags);
  if (is_index)
    follow_header (index, listing, flags);

  check_end (listing);
  check_rows (index, listing, is_index, n_entries);
  if (!is_index && (index->n_folders > 0 || index->next_page >= 0))
    {
      listing->remark =
          g_strdup (_ ("this page is no server’s index, so there may be more files below it"));
      listing->doubts |= WEIR_DOUBT_MAY_LACK_FILES;
    }
}
