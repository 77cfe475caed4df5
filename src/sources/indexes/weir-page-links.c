#include "config.h"

#include "weir-page-links.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-html-input.h"
#include "weir-index-row.h"
#include "weir-rough-date.h"
#include "weir-url.h"
#include "weir-xml-input.h"

#define LONGEST_TEXT 512
#define MAX_LINKS 2000000
/* The length of the URLs is limited too, because a long <base> makes each short link a long URL
 * that takes time to work out. */
#define MAX_URL_BYTES (192 << 20)
/* A line with more links than this is no row about one file. */
#define MOST_LINKS_IN_ROW 8
#define MOST_NESTED_BLOCKS 16

typedef struct
{
  WeirPageLinks *found; /* (unowned) */
  const char *base;     /* (unowned) */
  gsize base_length;
  gsize n_url_bytes;
  gint64 now; /* This is the server's time in seconds. */

  guint blocks[MOST_NESTED_BLOCKS]; /* These are the tables and lists that are open. */
  guint n_open_blocks;
  guint n_blocks;

  guint row;
  guint first_in_row;  /* This is the index that the row's first link has, or will have. */
  int name_link;       /* This is the index of the row's first link with a text, or -1. */
  gboolean is_in_cell; /* In a table or a list, the end of a line does not end a row. */
  gboolean hints_folder;
  GString *details; /* (unowned) This is the text of the row, without the name. */

  int open_link;      /* This is the index of the link whose text is being read, or -1. */
  GString *link_text; /* (unowned) */
  /* (owned) (nullable) A server that does not escape a name such as "run:1" makes it look like a
   * URL. If the open link's text shows this name, the link gets this target. */
  char *colon_name;
  char *colon_target; /* (owned) (nullable) */
  gsize n_details_before_link;
  gboolean is_in_name;   /* The text that is being read is the row's name. */
  gboolean follows_link; /* No text has come since a link ended. */
  GString *caption;      /* (unowned) This is the text of the title or of the first heading. */
  char **caption_target; /* (unowned) (nullable) The caption goes here when its element ends. */
} Reader;

static WeirPageLink *
get_link (Reader *reader, guint index)
{
  return &g_array_index (reader->found->links, WeirPageLink, index);
}

static void
end_link (Reader *reader)
{
  if (reader->open_link >= 0)
    {
      WeirPageLink *link = get_link (reader, reader->open_link);
      const char *text = g_strstrip (reader->link_text->str);

      if (reader->colon_name != NULL && weir_index_row_shows_name (text, reader->colon_name))
        link->target = g_string_chunk_insert (reader->found->strings, reader->colon_target);
      link->text = text[0] != '\0' ? g_string_chunk_insert (reader->found->strings, text) : "";
      reader->follows_link = TRUE;
    }
  g_clear_pointer (&reader->colon_name, g_free);
  g_clear_pointer (&reader->colon_target, g_free);
  reader->open_link = -1;
  reader->is_in_name = FALSE;
  g_string_truncate (reader->link_text, 0);
}

static void
read_prose (Reader *reader)
{
  WeirPageLinks *found = reader->found;
  const char *text = reader->details->str;

  if (reader->details->len < strlen ("Error:"))
    return;
  if (found->error_line == NULL && weir_index_row_reports_error (text))
    found->error_line = g_strchomp (g_strdup (text));
  if (found->more_line == NULL && weir_index_row_reports_more (text))
    found->more_line = g_strchomp (g_strdup (text));
}

/* In a pager, the number of the current page stands beside the links to the others. */
static gboolean
is_page_number (const WeirPageLink *link, WeirIndexRow row)
{
  return !row.has_date && strchr (link->target, '?') != NULL &&
         link->text[strspn (link->text, G_CSET_DIGITS)] == '\0';
}

static void
end_row (Reader *reader)
{
  guint n_links = reader->found->links->len - reader->first_in_row;
  WeirIndexRow row = { 0 };
  WeirRoughDate date = { 0 };

  end_link (reader);
  if (n_links <= MOST_LINKS_IN_ROW && (n_links > 0 || reader->is_in_cell))
    row = weir_index_row_parse (reader->details->str);
  if (row.has_date)
    date = weir_rough_date_parse (reader->details->str, reader->now);
  else
    read_prose (reader);
  reader->found->n_unlinked_rows += n_links == 0 && row.has_date && row.has_size;

  for (guint i = reader->first_in_row; i < reader->found->links->len; i++)
    {
      WeirPageLink *link = get_link (reader, i);

      link->has_details =
          (row.has_date || row.has_size || row.says_folder) && !is_page_number (link, row);
      link->row = n_links <= MOST_LINKS_IN_ROW ? reader->row : ++reader->row;
      if (reader->name_link >= 0 &&
          !g_str_equal (link->target, get_link (reader, reader->name_link)->target))
        continue;
      link->size = MIN (row.size, G_GINT64_CONSTANT (1) << 56);
      link->minute = date.span == WEIR_ROUGH_MINUTE ? date.start : 0;
      link->says_folder |= row.says_folder;
      link->hints_folder = reader->hints_folder;
    }

  reader->row++;
  reader->first_in_row = reader->found->links->len;
  reader->name_link = -1;
  reader->hints_folder = reader->follows_link = FALSE;
  g_string_truncate (reader->details, 0);
}

static void
append_bounded (GString *text, char byte)
{
  if (text->len < LONGEST_TEXT && (byte != ' ' || text->len > 0))
    g_string_append_c (text, byte);
}

static void
add_detail (Reader *reader, char byte)
{
  GString *details = reader->details;

  if (g_ascii_isgraph (byte))
    append_bounded (details, byte);
  else if (details->len > 0 && details->str[details->len - 1] != ' ')
    append_bounded (details, ' ');
}

static void
read_byte (Reader *reader, char byte)
{
  if (byte == '/' && reader->follows_link)
    get_link (reader, reader->found->links->len - 1)->says_folder = TRUE;
  reader->follows_link = FALSE;
  if (reader->caption_target != NULL)
    append_bounded (reader->caption, byte);

  if (reader->open_link >= 0)
    append_bounded (reader->link_text, byte);
  if (reader->open_link >= 0 && reader->name_link < 0 && byte != ' ')
    {
      reader->name_link = reader->open_link;
      reader->is_in_name = TRUE;
    }
  if (!reader->is_in_name && reader->caption_target == NULL)
    add_detail (reader, byte);
}

static void
on_text (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data)
{
  static const char no_break_space[] = "\xc2\xa0";
  Reader *reader = user_data;

  for (gsize i = 0; i < length; i++)
    {
      gboolean is_no_break = i + 1 < length && memcmp (text + i, no_break_space, 2) == 0;

      if (text[i] == '\n' && reader->open_link < 0 && !reader->is_in_cell)
        end_row (reader);
      if (is_no_break || g_ascii_isspace (text[i]))
        read_byte (reader, ' ');
      else
        read_byte (reader, text[i]);
      i += is_no_break;
    }
}

/* The cells of a table are apart even where no space stands between their tags. */
static void
end_word (Reader *reader)
{
  reader->is_in_name = FALSE;
  add_detail (reader, ' ');
  if (reader->open_link >= 0)
    append_bounded (reader->link_text, ' ');
}

static gboolean
is_fetchable (const char *reference)
{
  g_autofree char *target = g_strchomp (g_strndup (reference, strcspn (reference, "#")));
  gboolean has_scheme = weir_url_scheme_length (target) > 0 ||
                        (target[0] != ':' && target[strspn (target, G_CSET_a_2_z)] == ':');

  return has_scheme ? weir_url_check (target, NULL) : strlen (target) <= WEIR_MAX_URL_LENGTH;
}

static void
read_base (Reader *reader, char *target)
{
  g_autofree char *url = NULL;

  target[strcspn (target, "#")] = '\0';
  url = weir_url_resolve (reader->base, target);
  if (!weir_url_check (url, NULL))
    return;
  reader->base = g_string_chunk_insert (reader->found->strings, url);
  reader->base_length = strlen (url);
}

static void
read_link (Reader *reader, WeirHtmlInput *input, const char *element, const char *target)
{
  GStringChunk *strings = reader->found->strings;
  g_autofree char *given = weir_html_input_dup_attribute (input, "rel");
  g_autofree char *relation = g_ascii_strdown (given != NULL ? given : "", -1);
  guint n_blocks = MIN (reader->n_open_blocks, MOST_NESTED_BLOCKS);
  WeirPageLink link = { .base = reader->base,
                        .target = g_string_chunk_insert (strings, target),
                        .text = "",
                        .block = n_blocks > 0 ? reader->blocks[n_blocks - 1] : 0,
                        .is_download = weir_html_input_has_attribute (input, "download"),
                        .is_next = g_str_has_prefix (relation, "next") ||
                                   strstr (relation, " next") != NULL };

  end_link (reader);
  if (g_str_equal (element, "link"))
    link.relation = g_string_chunk_insert (strings, relation);
  else if (g_str_equal (element, "a"))
    reader->open_link = (int) reader->found->links->len;
  reader->follows_link = FALSE;
  reader->n_details_before_link = reader->details->len;
  g_array_append_val (reader->found->links, link);
}

static void
read_reference (Reader *reader, WeirHtmlInput *input, const char *element)
{
  g_autofree char *target = weir_html_input_dup_attribute (
      input, weir_html_input_has_attribute (input, "href") ? "href" : "data-href");
  g_autofree char *unfetchable = NULL;

  /* A link that Weir cannot follow is kept, since it may be a row of an index. */
  if (g_str_equal (element, "a") &&
      (target != NULL ? !is_fetchable (target) && !g_str_has_prefix (target, "mailto:")
                      : weir_html_input_has_attribute (input, "onclick")))
    {
      unfetchable = g_steal_pointer (&target);
      target = g_strdup ("#");
    }
  if (target == NULL)
    return;

  reader->n_url_bytes += reader->base_length + strlen (target);
  if (reader->found->links->len == MAX_LINKS || reader->n_url_bytes > MAX_URL_BYTES)
    weir_html_input_stop (
        input, g_error_new_literal (
                   WEIR_ERROR, WEIR_ERROR_FAILED,
                   _ ("the page is past the limit of two million links, or of 192 MiB of them")));
  else if (is_fetchable (target) && g_str_equal (element, "base"))
    read_base (reader, target);
  else if (is_fetchable (target))
    read_link (reader, input, element, target);

  if (unfetchable != NULL && strstr (unfetchable, "//") == NULL &&
      strlen (unfetchable) < LONGEST_TEXT && reader->colon_target == NULL)
    {
      reader->colon_name = g_uri_unescape_segment (unfetchable, strchr (unfetchable, '/'), NULL);
      reader->colon_target = g_strconcat ("./", unfetchable, NULL);
    }
}

static gboolean
hints_folder (WeirHtmlInput *input, const char *attribute)
{
  g_autofree char *value = weir_html_input_dup_attribute (input, attribute);
  g_autofree char *words = value != NULL ? g_strconcat (" ", value, " ", NULL) : NULL;

  return value != NULL &&
         (strcasestr (value, "folder") != NULL || weir_xml_is_among ("[DIR]", words) ||
          weir_xml_is_among ("dir", words) || weir_xml_is_among ("directory", words));
}

static void
begin_caption (Reader *reader, char **target)
{
  if (*target != NULL || reader->caption_target != NULL)
    return;
  g_string_truncate (reader->caption, 0);
  reader->caption_target = target;
}

static void
end_caption (Reader *reader)
{
  if (reader->caption_target != NULL)
    *reader->caption_target = g_strstrip (g_utf8_make_valid (reader->caption->str, -1));
  reader->caption_target = NULL;
}

#define BLOCKS " table ul ol pre "
#define HEADINGS " h1 h2 h3 "

static void
on_start (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Reader *reader = user_data;
  gboolean is_row = weir_xml_is_among (element, " tr li ");
  gboolean is_block = weir_xml_is_among (element, BLOCKS);

  end_word (reader);
  if (is_row || is_block || (weir_xml_is_among (element, " br hr p ") && reader->open_link < 0))
    end_row (reader);
  if (is_row || is_block)
    reader->is_in_cell = is_row;
  if (is_block && reader->n_open_blocks++ < MOST_NESTED_BLOCKS)
    reader->blocks[reader->n_open_blocks - 1] = ++reader->n_blocks;

  if (g_str_equal (element, "title"))
    begin_caption (reader, &reader->found->title);
  else if (weir_xml_is_among (element, HEADINGS))
    begin_caption (reader, &reader->found->heading);
  else if (weir_xml_is_among (element, " a area link base "))
    read_reference (reader, input, element);

  reader->found->has_script |= g_str_equal (element, "script");
  reader->hints_folder |= hints_folder (input, "class") ||
                          (g_str_equal (element, "img") &&
                           (hints_folder (input, "src") || hints_folder (input, "alt")));
}

/* Some indexes have no element for a row, and put the name, the size and the date in one link. */
static gboolean
is_row_inside_link (Reader *reader)
{
  const char *details = reader->details->str;
  gboolean is_inside = reader->open_link >= 0 && reader->open_link == reader->name_link &&
                       reader->n_details_before_link == 0 && strchr (details, ':') != NULL;

  return is_inside && weir_index_row_parse (details).has_date;
}

static void
on_end (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Reader *reader = user_data;

  end_word (reader);
  if (g_str_equal (element, "a") && is_row_inside_link (reader))
    end_row (reader);
  else if (g_str_equal (element, "a"))
    end_link (reader);
  if (weir_xml_is_among (element, " title" HEADINGS))
    end_caption (reader);
  if (weir_xml_is_among (element, " tr li" BLOCKS))
    {
      end_row (reader);
      reader->is_in_cell = FALSE;
    }
  if (weir_xml_is_among (element, BLOCKS) && reader->n_open_blocks > 0)
    reader->n_open_blocks--;
}

WeirPageLinks *
weir_page_links_read (WeirListing *listing, const char *url)
{
  static const WeirHtmlFuncs funcs = { .start = on_start, .end = on_end, .text = on_text };
  g_autoptr (WeirPageLinks) found = g_new0 (WeirPageLinks, 1);
  g_autoptr (GString) details = g_string_new (NULL);
  g_autoptr (GString) link_text = g_string_new (NULL);
  g_autoptr (GString) caption = g_string_new (NULL);
  Reader reader = { .found = found,
                    .base_length = strlen (url),
                    .now = listing->reply->now,
                    .name_link = -1,
                    .details = details,
                    .open_link = -1,
                    .link_text = link_text,
                    .caption = caption };
  GError *error = NULL;

  found->links = g_array_new (FALSE, FALSE, sizeof (WeirPageLink));
  found->strings = g_string_chunk_new (4096);
  reader.base = g_string_chunk_insert (found->strings, url);
  if (!weir_html_read (listing->body->str, listing->body->len,
                       weir_read_budget_start (listing->cancellable), &funcs, &reader, &error))
    weir_listing_abandon (listing, error);
  end_row (&reader);
  end_caption (&reader);
  return listing->is_abandoned ? NULL : g_steal_pointer (&found);
}

void
weir_page_links_free (WeirPageLinks *self)
{
  g_array_unref (self->links);
  g_string_chunk_free (self->strings);
  g_free (self->title);
  g_free (self->heading);
  g_free (self->error_line);
  g_free (self->more_line);
  g_free (self);
}

char *
weir_page_link_dup_url (const WeirPageLink *link)
{
  g_autofree char *target = g_strchomp (g_strndup (link->target, strcspn (link->target, "#")));
  g_autofree char *url = weir_url_resolve (link->base, target);

  return weir_url_remove_dots (url);
}
