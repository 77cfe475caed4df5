/* This kind lists a tree on an FTP server. It reads MLSD, and LIST as Unix and Windows write it. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-ftp-wildcard.h"
#include "weir-rough-date.h"
#include "weir-source-kind.h"
#include "weir-text.h"
#include "weir-url.h"

/* The groups of both patterns are the type, the size, the date and the name. */
#define UNIX_LINE                                                                                  \
  "^([-dl])\\S{9,}\\s.*?(?<!\\d)(\\d++)\\s++([a-z]{3}\\s+\\d{1,2}\\s+(?:\\d{4}|\\d{1,2}:\\d\\d)|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d) (.+)$"
#define WINDOWS_LINE                                                                               \
  "^(?=\\S+\\s+\\S+\\s+(?:<(d)ir>|(\\d+)))(\\d\\d-\\d\\d-\\d{2,4}\\s+\\d\\d:\\d\\d(?:[ap]m)?)\\s+(?:<dir>|\\d+)\\s+(.+)$"

/* No name comes near this length, even with a link's target beside it. */
#define LONGEST_LINE 16384

typedef struct
{
  /* The type is 'd' for a folder, '-' for a file, and 'l' for a link to either. Any other item is
   * ignored. */
  char type;
  const char *name; /* (unowned) (nullable) */
  gint64 size;
  gint64 time; /* MLSD gives an exact time, and LIST a rough date. */
  WeirRoughDate date;
  const char *target; /* (unowned) (nullable) Only a link has a target. */
} Item;

/* A Search is for the names in a folder that match a wildcard. */
typedef struct
{
  const char *wildcard;   /* (unowned) */
  const char *exact_name; /* (unowned) This is the wildcard, read as a plain name. */
  char exact_type;        /* An item of this type has that name, unless the type is NUL. */
  gboolean has_match;
} Search;

/* A request's note is one of these:
 *
 *   (empty)    The request lists a folder.
 *   /WILDCARD  It lists a folder, of which only the matching names are wanted.
 *   NAME       It tries to enter a link, since only that shows whether the link leads to a folder.
 *   NAME/      It does the same for a link that is saved with no folder. */
static const char *
get_wildcard (const WeirListingRequest *request)
{
  return request->note[0] == '/' ? request->note + 1 : NULL;
}

static gboolean
is_probe (const WeirListingRequest *request)
{
  return request->note[0] != '\0' && get_wildcard (request) == NULL;
}

/* Matches of a wildcard that are one level deep form no tree, so they are saved with no folder. */
static gboolean
is_flat (const WeirListing *listing)
{
  return get_wildcard (listing->request) != NULL &&
         weir_selection_get_depth (listing->selection) == 1;
}

static void
begin_folder (WeirListing *listing, const char *address, const char *note)
{
  g_autofree char *path = weir_file_name_dup_url_path (address);
  gboolean is_folder = g_str_has_suffix (address, "/");

  weir_listing_add_request (
      listing,
      (WeirNextRequest){ .url = weir_listing_print (listing, "%s%s", address, is_folder ? "" : "/"),
                         .note = note,
                         .flags = is_folder && note == NULL ? 0 : WEIR_LISTING_OPTIONAL,
                         .kind = "ftp",
                         .top = weir_listing_get_last_part (listing, path, "ftp") });
}

static gboolean
begin (WeirListing *listing, const char *address)
{
  const char *wildcard = weir_ftp_wildcard_find (address);

  if (!weir_url_is_ftp (address) || !weir_url_check (address, NULL))
    return FALSE;

  if (wildcard == NULL)
    begin_folder (listing, address, NULL);
  else
    begin_folder (listing,
                  weir_listing_print (listing, "%.*s", (int) (wildcard - address), address),
                  weir_listing_print (listing, "/%.*s", (int) strcspn (wildcard, "#"), wildcard));
  return TRUE;
}

static const char *
find_fact (const char *facts, const char *name)
{
  const char *found = strcasestr (facts, name);

  return found != NULL ? found + strlen (name) : "";
}

static Item
parse_facts (WeirListing *listing, const char *line)
{
  gsize length = strcspn (line, " ");
  const char *link_end = strstr (line, "; ");
  g_autofree char *facts = NULL;
  const char *type;
  const char *time;
  Item item = { 0 };

  /* A link's target may have spaces. */
  if (link_end != NULL)
    length = link_end + 1 - line;
  facts = g_strdup_printf (";%.*s;", (int) length, line);
  type = find_fact (facts, ";type=");
  time = find_fact (facts, ";modify=");
  if (line[length] == '\0' || type[0] == '\0')
    return item;

  item.name = line + length + 1;
  item.size = MAX (g_ascii_strtoll (find_fact (facts, ";size="), NULL, 10), 0);
  if (strspn (time, G_CSET_DIGITS) == strlen ("20200101120000"))
    item.time = weir_source_kind_parse_time (
        weir_listing_print (listing, "%.8sT%.6s", time, time + strlen ("20200101")));
  if (g_ascii_strncasecmp (type, "file;", strlen ("file;")) == 0)
    item.type = '-';
  else if (g_ascii_strncasecmp (type, "dir;", strlen ("dir;")) == 0)
    item.type = 'd';
  else if (strcasestr (type, "link") != NULL)
    item.type = 'l';
  if (item.type == 'l' && type[strcspn (type, ":;")] == ':')
    item.target = weir_listing_keep (
        listing, g_strndup (strchr (type, ':') + 1, strcspn (strchr (type, ':') + 1, ";")));
  return item;
}

static Item
parse_columns (WeirListing *listing, GRegex *regex, const char *line)
{
  g_autoptr (GMatchInfo) match = NULL;
  Item item = { 0 };
  char *name;
  char *arrow;
  g_autofree char *date = NULL;

  if (!g_regex_match (regex, line, 0, &match))
    return item;

  item.type = g_ascii_tolower (weir_listing_keep (listing, g_match_info_fetch (match, 1))[0]);
  item.size =
      g_ascii_strtoll (weir_listing_keep (listing, g_match_info_fetch (match, 2)), NULL, 10);
  date = g_match_info_fetch (match, 3);
  item.date = weir_rough_date_parse (date, listing->reply->now);
  item.name = name = (char *) weir_listing_keep (listing, g_match_info_fetch (match, 4));
  if (item.type == '\0')
    item.type = '-';

  arrow = item.type == 'l' ? strstr (name, " -> ") : NULL;
  if (arrow == NULL)
    return item;

  *arrow = '\0';
  item.target = arrow + strlen (" -> ");
  return item;
}

static gboolean
leads_back (WeirListing *listing, const char *target)
{
  g_autofree char *url = weir_url_resolve (
      listing->url,
      weir_listing_print (listing, "%s%s", weir_listing_escape (listing, target, FALSE),
                          g_str_has_suffix (target, "/") ? "" : "/"));

  return g_str_has_prefix (listing->url, url);
}

static gboolean
is_sought (const WeirListing *listing, Search *search, Item item)
{
  gboolean matches = weir_ftp_wildcard_matches (search->wildcard, item.name) &&
                     !(item.type == 'd' && is_flat (listing));

  if (g_str_equal (item.name, search->exact_name))
    search->exact_type = item.type;
  search->has_match |= matches;
  return matches;
}

static void
add_flat_file (WeirListing *listing, const char *url, const char *tag, Item item)
{
  WeirListedFile *file;

  weir_listing_add_lone_file (listing, url);
  file = &g_array_index (listing->files, WeirListedFile, listing->files->len - 1);
  file->size = item.size;
  file->size_is_rough = FALSE;
  file->time = item.time;
  file->tag = weir_listing_keep (listing, g_strdup (tag));
}

/* @search is nullable. */
static void
add_item (WeirListing *listing, Search *search, Item item)
{
  g_autofree char *escaped = NULL;
  g_autofree char *url = NULL;
  g_autofree char *tag = weir_rough_date_dup_tag (item.date);

  if (item.type == '\0' || item.name[strspn (item.name, ".")] == '\0' ||
      strchr (item.name, '/') != NULL || (search != NULL && !is_sought (listing, search, item)))
    return;

  if (item.target != NULL && item.target[0] != '\0' && leads_back (listing, item.target))
    {
      g_free (listing->remark);
      listing->remark =
          g_strdup_printf (_ ("“%s” leads back in a loop, and was not followed"), item.name);
      return;
    }

  escaped = g_uri_escape_string (item.name, NULL, FALSE);
  url = g_strconcat (listing->url, escaped, item.type == '-' ? "" : "/", NULL);
  if (item.type == '-' && is_flat (listing))
    add_flat_file (listing, url, tag, item);
  else if (item.type == '-')
    weir_listing_add_file (
        listing,
        (WeirEntry){
            .url = url, .name = item.name, .size = item.size, .time = item.time, .tag = tag });
  else if (item.type == 'd')
    weir_listing_add_request (listing, (WeirNextRequest){ .url = url, .subfolder = item.name });
  else
    weir_listing_add_request (
        listing, (WeirNextRequest){ .url = url,
                                    .note = weir_listing_print (listing, "%s%s", item.name,
                                                                is_flat (listing) ? "/" : ""),
                                    .flags = WEIR_LISTING_OPTIONAL });
}

/* Fails a listing of @n_lines unless the server's @closing reply agrees that it is whole. Pure-FTPd
 * and vsftpd report success, and say the rest in words. */
static void
check_closing (WeirListing *listing, const char *closing, guint n_lines)
{
  g_auto (GStrv) broken = weir_listing_match ("(?m)^[45]\\d\\d .*", closing);
  g_auto (GStrv) cut =
      weir_listing_match ("(?m)^.*\\b(truncated|failed|aborted|incomplete)\\b.*", closing);
  g_auto (GStrv) total = weir_listing_match ("(?m)^226[- ](\\d+) matches total", closing);
  GStrv words = broken != NULL ? broken : cut;

  if (words == NULL && total != NULL && g_ascii_strtoull (total[1], NULL, 10) != n_lines)
    words = total;
  if (words == NULL)
    return;

  g_clear_error (&listing->error);
  weir_listing_fail (listing, _ ("the server did not list the whole folder: %s"),
                     weir_listing_keep (listing, weir_text_printable (words[0])));
  if (words[0][0] == '4')
    listing->error->code = WEIR_ERROR_TEMPORARY;
}

/* FTP never tells the server's time. But LIST shows a day only if that is months from the server's
 * time, and shows a minute only if it is recent, so the clock has reached the @latest of those. */
static void
mark_past_dates (WeirListing *listing, gint64 latest)
{
  for (guint i = 0; i < listing->files->len; i++)
    {
      WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);
      WeirRoughDate date = weir_rough_date_from_tag (file->tag);

      date.is_past = date.span == WEIR_ROUGH_DAY || latest > date.start + WEIR_LONGEST_CLOCK_CHANGE;
      file->tag = weir_listing_keep (listing, weir_rough_date_dup_tag (date));
    }
}

static void
read_lines (WeirListing *listing, Search *search)
{
  gboolean has_facts = g_strcmp0 (listing->reply->content_type, WEIR_TYPE_OF_MLSD) == 0;
  g_autoptr (GRegex) regex =
      g_regex_new ("(?|" UNIX_LINE "|" WINDOWS_LINE ")", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  const char *rest = listing->body->str;
  const char *end = memrchr (rest, '\0', listing->body->len);
  const char *closing = end != NULL ? end + 1 : "";
  gboolean broke_off = g_regex_match_simple ("(?m)^[45]\\d\\d ", closing, G_REGEX_RAW, 0);
  guint n_lines = 0;
  gint64 latest = 0;

  while (*(rest += strspn (rest, "\r\n")) != '\0' && weir_listing_goes_on (listing))
    {
      gsize length = strcspn (rest, "\r\n");
      g_autofree char *line = g_strndup (rest, MIN (length, LONGEST_LINE));
      Item item = { 0 };

      rest += length;
      /* The last name of a listing that broke off may be only the start of a name. */
      if (*rest == '\0' && (broke_off || (end != NULL && rest != end)))
        break;
      n_lines += !g_str_has_prefix (line, "total ");
      if (length < LONGEST_LINE)
        item = has_facts ? parse_facts (listing, line) : parse_columns (listing, regex, line);
      if (item.date.span == WEIR_ROUGH_MINUTE &&
          item.date.start < listing->reply->now + WEIR_ROUGH_DAY)
        latest = MAX (latest, item.date.start);
      add_item (listing, search, item);
      if (item.name == NULL && !g_str_has_prefix (line, "total ") &&
          (has_facts || strchr ("bcps", line[0]) == NULL))
        weir_listing_fail (listing, _ ("a line of the listing cannot be read: %.80s"), line);
    }

  if (!weir_listing_goes_on (listing))
    return;
  mark_past_dates (listing, latest);
  if (end != NULL && rest != end)
    weir_listing_fail (listing, _ ("a line of the listing cannot be read: %.80s"), "\\0");
  check_closing (listing, closing, n_lines);
}

static void
read_probe (WeirListing *listing, const char *as_file)
{
  const char *link = listing->request->note;
  gboolean has_no_folder = g_str_has_suffix (link, "/");

  if (listing->body != NULL && !has_no_folder)
    weir_listing_add_request (listing, (WeirNextRequest){ .url = listing->url, .subfolder = link });
  else if (listing->body == NULL && has_no_folder)
    weir_listing_add_lone_file (listing, as_file);
  else if (listing->body == NULL)
    weir_listing_add_file (listing, (WeirEntry){ .url = as_file, .name = link });
}

/* A name that only looks like a wildcard means that one file or folder. */
static void
read_matches (WeirListing *listing, const char *wildcard)
{
  Search search = { .wildcard = wildcard, .exact_name = weir_listing_unescape (listing, wildcard) };
  g_autoptr (GString) address = g_string_new (wildcard);

  /* A bare question mark would begin a query, which is no part of a file's name. */
  g_string_replace (address, "?", "%3F", 0);
  g_string_prepend (address, listing->url);
  if (listing->body != NULL)
    read_lines (listing, &search);
  if (!weir_listing_goes_on (listing))
    return;

  if (search.exact_type != '\0')
    {
      g_array_set_size (listing->files, 0);
      g_array_set_size (listing->requests, 0);
      g_clear_error (&listing->error);
    }
  /* A folder that cannot be listed may still hand out a file. */
  if (listing->body == NULL || search.exact_type == '-' ||
      (search.exact_type != '\0' && is_flat (listing)))
    weir_listing_add_lone_file (listing, address->str);
  else if (search.exact_type != '\0')
    begin_folder (listing,
                  weir_listing_print (listing, "%s%s", listing->url,
                                      weir_listing_escape (listing, search.exact_name, TRUE)),
                  NULL);
  else if (!search.has_match)
    weir_listing_fail (listing, _ ("no file matches “%s”"),
                       weir_listing_keep (listing, weir_text_printable (search.exact_name)));
}

static void
read_reply (WeirListing *listing)
{
  const char *as_file =
      weir_listing_print (listing, "%.*s", (int) strlen (listing->url) - 1, listing->url);

  if (is_probe (listing->request))
    read_probe (listing, as_file);
  else if (get_wildcard (listing->request) != NULL)
    read_matches (listing, get_wildcard (listing->request));
  else if (listing->body != NULL)
    read_lines (listing, NULL);
  else
    weir_listing_add_lone_file (listing, as_file);
}

const WeirSourceKind weir_source_ftp = {
  .name = "ftp", .begin = begin, .read = read_reply, .is_probe = is_probe, .may_loop = TRUE
};
