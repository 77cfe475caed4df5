#include "config.h"

#include "weir-page-links.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-html-input.h"
#include "weir-list-reader.h"
#include "weir-url.h"
#include "weir-xml-input.h"

#define LONGEST_LINE 512
#define LONGEST_TITLE 1024
#define MAX_LINKS 2000000
/* The length of the URLs is limited too, because a long <base> makes each short link a long URL
 * that takes time to work out. */
#define MAX_URL_BYTES (192 << 20)

typedef struct
{
  WeirPageLinks *found; /* (unowned) */
  const char *base;     /* (unowned) */
  gsize base_length;
  gsize n_url_bytes;
  GString *line; /* (unowned) This text stands beside the latest link. */
  int on_line;   /* This is the index of the link on the current line, or -1. */
  /* (owned) (nullable) The title is set only while the web page's first title is being read. */
  GString *title;
} Reader;

/* Every server's index puts the size after the time of day. */
static void
end_line (Reader *reader)
{
  const char *colon = reader->on_line >= 0 ? strrchr (reader->line->str, ':') : NULL;

  if (colon != NULL)
    {
      const char *rest = colon + strspn (colon, ":" G_CSET_DIGITS);
      g_autofree char *word = NULL;
      WeirEntry sized = { 0 };

      rest += strspn (rest, " APM");
      word = g_strndup (rest, strcspn (rest, " "));
      weir_list_reader_parse_size (&sized, word, 1);
      g_array_index (reader->found->links, WeirPageLink, reader->on_line).size = sized.size;
    }
  reader->on_line = -1;
  g_string_truncate (reader->line, 0);
}

static void
on_text (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data)
{
  Reader *reader = user_data;

  if (reader->title != NULL && reader->title->len < LONGEST_TITLE)
    g_string_append_len (reader->title, text, (gssize) length);
  for (gsize i = 0; i < length; i++)
    if (text[i] == '\n')
      end_line (reader);
    else if (reader->line->len < LONGEST_LINE)
      g_string_append_c (reader->line, g_ascii_isgraph (text[i]) ? text[i] : ' ');
}

/* The cells of a table are apart even where no space stands between their tags. */
static void
end_word (Reader *reader)
{
  if (reader->line->len > 0 && reader->line->len < LONGEST_LINE)
    g_string_append_c (reader->line, ' ');
}

static gboolean
is_fetchable (const char *target)
{
  gboolean has_scheme =
      target[strcspn (target, ":/?")] == ':' && target[strspn (target, G_CSET_a_2_z)] == ':';

  return has_scheme ? weir_url_check (target, NULL) : strlen (target) <= WEIR_MAX_URL_LENGTH;
}

static void
read_base (Reader *reader, const char *target)
{
  g_autofree char *url = weir_url_resolve (reader->base, target);

  if (!weir_url_check (url, NULL))
    return;
  reader->base = g_string_chunk_insert (reader->found->strings, url);
  reader->base_length = strlen (url);
}

static void
read_link (Reader *reader, WeirHtmlInput *input, const char *element, const char *target)
{
  GStringChunk *strings = reader->found->strings;
  WeirPageLink link = { .base = reader->base,
                        .target = g_string_chunk_insert (strings, target),
                        .is_download = weir_html_input_has_attribute (input, "download") };

  if (g_str_equal (element, "link"))
    {
      g_autofree char *relation = weir_html_input_dup_attribute (input, "rel");
      g_autofree char *lowered = g_ascii_strdown (relation != NULL ? relation : "", -1);

      link.relation = g_string_chunk_insert (strings, lowered);
    }
  reader->on_line = (int) reader->found->links->len;
  g_array_append_val (reader->found->links, link);
}

static void
on_start (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Reader *reader = user_data;
  g_autofree char *target = weir_xml_is_among (element, " a area link base ")
                                ? weir_html_input_dup_attribute (input, "href")
                                : NULL;

  end_word (reader);
  if (weir_xml_is_among (element, " tr br li "))
    end_line (reader);
  if (g_str_equal (element, "title") && reader->found->title == NULL && reader->title == NULL)
    reader->title = g_string_new (NULL);
  if (target == NULL)
    return;

  target[strcspn (target, "#")] = '\0';
  reader->n_url_bytes += reader->base_length + strlen (target);
  if (reader->found->links->len == MAX_LINKS || reader->n_url_bytes > MAX_URL_BYTES)
    weir_html_input_stop (
        input, g_error_new_literal (
                   WEIR_ERROR, WEIR_ERROR_FAILED,
                   _ ("the page is past the limit of two million links, or of 192 MiB of them")));
  else if (is_fetchable (g_strchomp (target)) && g_str_equal (element, "base"))
    read_base (reader, target);
  else if (is_fetchable (target))
    read_link (reader, input, element, target);
}

static void
end_title (Reader *reader)
{
  if (reader->title != NULL)
    reader->found->title = g_strstrip (g_string_free (g_steal_pointer (&reader->title), FALSE));
}

static void
on_end (WeirHtmlInput *input, const char *element, gpointer reader)
{
  end_word (reader);
  end_title (reader);
}

WeirPageLinks *
weir_page_links_read (WeirListing *listing, const char *url)
{
  static const WeirHtmlFuncs funcs = { .start = on_start, .end = on_end, .text = on_text };
  g_autoptr (WeirPageLinks) found = g_new0 (WeirPageLinks, 1);
  g_autoptr (GString) line = g_string_new (NULL);
  Reader reader = { .found = found, .base_length = strlen (url), .line = line, .on_line = -1 };
  GError *error = NULL;

  found->links = g_array_new (FALSE, FALSE, sizeof (WeirPageLink));
  found->strings = g_string_chunk_new (4096);
  reader.base = g_string_chunk_insert (found->strings, url);
  if (!weir_html_read (listing->body->str, listing->body->len,
                       weir_read_budget_start (listing->cancellable), &funcs, &reader, &error))
    weir_listing_abandon (listing, error);
  end_line (&reader);
  end_title (&reader);
  return listing->is_abandoned ? NULL : g_steal_pointer (&found);
}

void
weir_page_links_free (WeirPageLinks *self)
{
  g_array_unref (self->links);
  g_string_chunk_free (self->strings);
  g_free (self->title);
  g_free (self);
}

char *
weir_page_link_dup_url (const WeirPageLink *link)
{
  g_autofree char *url = weir_url_resolve (link->base, link->target);

  return weir_url_remove_dots (url);
}
