/* This kind lists a tree on an FTP server. It reads MLSD, and LIST as Unix and Windows write it. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-source-kind.h"
#include "weir-url.h"

#define UNIX_LINE                                                                                  \
  "^([-dl])\\S{9,}\\s.*?(?<!\\d)(\\d++)\\s++(?:[a-z]{3}\\s+\\d{1,2}\\s+(?:\\d{4}|\\d{1,2}:\\d\\d)|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d) (.+)$"
#define WINDOWS_LINE                                                                               \
  "^\\d\\d-\\d\\d-\\d{2,4}\\s+\\d\\d:\\d\\d(?:[ap]m)?\\s+(?:<(d)ir>|(\\d+))\\s+(.+)$"

/* No name comes near this length, even with a link's target beside it. */
#define LONGEST_LINE 16384

typedef struct
{
  /* The type is 'd' for a folder, '-' for a file, and 'l' for a link to either. Any other item is
   * ignored. */
  char type;
  const char *name; /* (unowned) (nullable) */
  gint64 size;
  gint64 time;
  const char *target; /* (unowned) (nullable) Only a link has a target. */
} Item;

static gboolean
begin (WeirListing *listing, const char *address)
{
  g_autoptr (WeirUrl) url = weir_url_is_ftp (address) ? weir_url_parse (address, NULL) : NULL;
  gboolean is_folder = g_str_has_suffix (address, "/");

  if (url != NULL)
    weir_listing_add_request (
        listing, (WeirNextRequest){
                     .url = weir_listing_print (listing, "%s%s", address, is_folder ? "" : "/"),
                     .flags = is_folder ? 0 : WEIR_LISTING_OPTIONAL,
                     .kind = "ftp",
                     .top = weir_listing_get_last_part (
                         listing, weir_listing_unescape (listing, url->path), url->host) });
  return url != NULL;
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

  if (!g_regex_match (regex, line, 0, &match))
    return item;

  item.type = g_ascii_tolower (weir_listing_keep (listing, g_match_info_fetch (match, 1))[0]);
  item.size =
      g_ascii_strtoll (weir_listing_keep (listing, g_match_info_fetch (match, 2)), NULL, 10);
  item.name = name = (char *) weir_listing_keep (listing, g_match_info_fetch (match, 3));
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

static void
add_item (WeirListing *listing, Item item)
{
  g_autofree char *escaped = NULL;
  g_autofree char *url = NULL;

  if (item.type == '\0' || item.name[strspn (item.name, ".")] == '\0' ||
      strchr (item.name, '/') != NULL)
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
  if (item.type == '-')
    weir_listing_add_file (
        listing,
        (WeirEntry){ .url = url, .name = item.name, .size = item.size, .time = item.time });
  else if (item.type == 'd')
    weir_listing_add_request (listing, (WeirNextRequest){ .url = url, .subfolder = item.name });
  else
    weir_listing_add_request (
        listing,
        (WeirNextRequest){ .url = url, .note = item.name, .flags = WEIR_LISTING_OPTIONAL });
}

static void
read_lines (WeirListing *listing)
{
  gboolean has_facts = g_strcmp0 (listing->reply->content_type, WEIR_TYPE_OF_MLSD) == 0;
  g_autoptr (GRegex) regex =
      g_regex_new ("(?|" UNIX_LINE "|" WINDOWS_LINE ")", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  const char *rest = listing->body->str;

  while (*(rest += strspn (rest, "\r\n")) != '\0' && weir_listing_goes_on (listing))
    {
      gsize length = strcspn (rest, "\r\n");
      g_autofree char *line = g_strndup (rest, MIN (length, LONGEST_LINE));
      Item item = { 0 };

      rest += length;
      if (length < LONGEST_LINE)
        item = has_facts ? parse_facts (listing, line) : parse_columns (listing, regex, line);
      add_item (listing, item);
      if (item.name == NULL && !g_str_has_prefix (line, "total ") &&
          (has_facts || strchr ("bcps", line[0]) == NULL))
        weir_listing_fail (listing, _ ("a line of the listing cannot be read: %.80s"), line);
    }
}

/* Only an attempt to enter a link shows whether it leads to a folder. The note of such a request is
 * the link's name. */
static void
read_reply (WeirListing *listing)
{
  const char *link = listing->request->note;
  const char *as_file =
      weir_listing_print (listing, "%.*s", (int) strlen (listing->url) - 1, listing->url);

  if (listing->body != NULL && link[0] != '\0')
    weir_listing_add_request (listing, (WeirNextRequest){ .url = listing->url, .subfolder = link });
  else if (listing->body != NULL)
    read_lines (listing);
  else if (link[0] != '\0')
    weir_listing_add_file (listing, (WeirEntry){ .url = as_file, .name = link });
  else
    weir_listing_add_lone_file (listing, as_file);
}

static gboolean
is_probe (const WeirListingRequest *request)
{
  return request->note[0] != '\0';
}

const WeirSourceKind weir_source_ftp = {
  .name = "ftp", .begin = begin, .read = read_reply, .is_probe = is_probe, .may_loop = TRUE
};
