#include "config.h"

#include "weir-html-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-html-input.h"
#include "weir-prose.h"
#include "weir-url.h"

typedef struct
{
  WeirListReader *reader; /* (unowned) */
  guint64 line;
  char *base; /* (owned) (nullable) */
  gboolean has_base_element;
  gboolean is_index;   /* The web page is a server's index of a folder. */
  gboolean reads_text; /* URLs count even where they are not links. */
  gboolean in_link;
  GString *text; /* (owned) This text has come since the last tag. */
} Page;

static guint
count_occurrences (const char *text, const char *part)
{
  guint count = 0;

  for (const char *p = text; *p != '\0'; p++)
    count += g_ascii_tolower (*p) == part[0] && g_ascii_strncasecmp (p, part, strlen (part)) == 0;
  return count;
}

gboolean
weir_html_list_detect (const char *sample)
{
  const char *start = sample + strspn (sample, " \t\r\n");
  gsize name = start[0] == '<' ? strspn (start + 1, "!?-") : 0;

  if (start[0] != '<')
    return count_occurrences (sample, "<a href=") * 2 > count_occurrences (sample, "://");
  if (strstr (sample, "</") == NULL && strcasestr (sample, "href") == NULL &&
      strcasestr (sample, "html>") == NULL)
    return FALSE;
  if (name > 0)
    return TRUE;

  /* Neither "<https://…>" nor "<name@example.org>" is a tag. */
  while (g_ascii_isalnum (start[1 + name]))
    name++;
  return name > 0 && start[1 + name] != '\0' && strchr ("> \t\r\n/", start[1 + name]) != NULL;
}

static const char *
explain_if_no_file (Page *page, const char *link)
{
  gsize scheme = strspn (link, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

  if (link[0] == '\0' || link[0] == '#' || g_str_has_prefix (link, "?C=") ||
      (link[0] == '?' && page->is_index))
    return _ ("a link to the page itself");
  if (scheme > 0 && link[scheme] == ':' && weir_url_scheme_length (link) == 0)
    return _ ("not a link to a file");
  if (link[strspn (link, "./")] == '\0' || (page->is_index && g_str_has_suffix (link, "/")))
    return _ ("a link to a folder");
  return NULL;
}

static void
read_link (Page *page, char *link, const char *name)
{
  const char *reason = explain_if_no_file (page, link);
  const char *base = page->base;
  g_autofree char *url = NULL;
  g_autofree char *checksum = NULL;

  if (base == NULL && (g_str_has_prefix (link, "//") || weir_url_scheme_length (link) > 0))
    base = "https://";
  if (reason != NULL)
    weir_list_reader_skip (page->reader, page->line, reason, link);
  else if (base == NULL)
    weir_list_reader_refuse_relative (page->reader, page->line, link);
  else
    {
      checksum = weir_list_reader_parse_link_checksum (page->reader, page->line, link);
      link[strcspn (link, "#")] = '\0';
      url = weir_url_resolve (base, link);
      weir_list_reader_add (page->reader,
                            &(WeirEntry){ .url = url,
                                          .name = name != NULL && name[0] != '\0' ? name : NULL,
                                          .checksum = checksum,
                                          .line = page->line });
    }
}

static void
read_base (Page *page, const char *link)
{
  char *base;

  if (page->has_base_element || (page->base == NULL && weir_url_scheme_length (link) == 0))
    return;
  base = page->base != NULL ? weir_url_resolve (page->base, link) : g_strdup (link);
  g_free (page->base);
  page->base = base;
  page->has_base_element = TRUE;
}

static void
flush_text (Page *page)
{
  const char *text = weir_prose_trim (page->text->str);

  if (weir_prose_is_one_url (text) && strpbrk (text, "\r\n") == NULL)
    weir_list_reader_add (page->reader, &(WeirEntry){ .url = text, .line = page->line });
  else
    weir_list_reader_add_prose (page->reader, page->line, text);
  g_string_truncate (page->text, 0);
}

/* The text of a web page is read in pieces that run from one tag to the next. */
static void
note_tag (Page *page, WeirHtmlInput *input)
{
  page->line = weir_html_input_get_line (input);
  flush_text (page);
  if (page->reader->error != NULL)
    weir_html_input_stop (input, g_error_copy (page->reader->error));
}

static void
on_start (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Page *page = user_data;
  gboolean is_enclosure = g_str_equal (element, "enclosure");
  g_autofree char *link = weir_html_input_dup_attribute (input, is_enclosure ? "url" : "href");
  g_autofree char *name = weir_html_input_dup_attribute (input, "download");

  note_tag (page, input);
  if (link == NULL)
    return;
  if (g_str_equal (element, "base"))
    read_base (page, link);
  else if (g_str_equal (element, "a") || g_str_equal (element, "area") || is_enclosure)
    read_link (page, link, name);
  page->in_link |= g_str_equal (element, "a");
}

static void
on_end (WeirHtmlInput *input, const char *element, gpointer user_data)
{
  Page *page = user_data;

  note_tag (page, input);
  if (g_str_equal (element, "a"))
    page->in_link = FALSE;
}

static void
on_text (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data)
{
  Page *page = user_data;

  if (page->reads_text && !page->in_link)
    g_string_append_len (page->text, text, (gssize) length);
}

/* Returns all of the input as one string, or NULL after an error. */
static GString *
read_document (WeirListReader *reader)
{
  g_autoptr (GString) document = g_string_new (NULL);
  guint64 number = 1;
  WeirLine *line;

  weir_list_reader_check_document (reader, reader->size);
  while ((line = weir_line_input_read_line (reader->input)) != NULL &&
         weir_list_reader_check_document (reader, document->len + line->number - number))
    {
      for (; number < line->number; number++)
        g_string_append_c (document, '\n');
      g_string_append_len (document, line->text, line->length);
      while (weir_list_reader_check_document (reader, document->len) && line->unfinished &&
             weir_line_input_continue_line (reader->input, line->length))
        g_string_append_len (document, line->text, line->length);
    }

  return reader->error == NULL ? g_steal_pointer (&document) : NULL;
}

/* People leave the last slash off a folder's address. Without that slash, the folder's files would
 * be sought one level up. */
static char *
dup_base (const char *base, gboolean is_index)
{
  gboolean lacks_slash =
      base != NULL && is_index &&
      !g_regex_match_simple ("[?#]|/$|\\.(s?html?|php|aspx?|jsp|cgi)$", base, G_REGEX_CASELESS, 0);

  return lacks_slash ? g_strconcat (base, "/", NULL) : g_strdup (base);
}

void
weir_html_list_read (WeirListReader *reader, const char *sample)
{
  static const WeirHtmlFuncs funcs = { .start = on_start, .end = on_end, .text = on_text };
  g_autoptr (GString) document = read_document (reader);
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  Page page = { .reader = reader, .text = text };

  if (document == NULL)
    return;
  reader->report->form = strcasestr (sample, "href") != NULL ? _ ("Web page") : "XML";
  page.is_index = strcasestr (sample, ">Index of ") != NULL ||
                  strcasestr (sample, ">Directory listing for ") != NULL ||
                  strcasestr (sample, "Parent Directory") != NULL;
  page.base = dup_base (reader->import->base, page.is_index);
  page.reads_text =
      strcasestr (sample, "<html") == NULL ||
      (strcasestr (document->str, "<a ") == NULL && strcasestr (document->str, "<a\n") == NULL);
  if (weir_html_read (document->str, document->len,
                      (WeirReadBudget){ .cancellable = reader->cancellable }, &funcs, &page,
                      &error))
    flush_text (&page);
  else if (reader->error == NULL)
    reader->error = g_steal_pointer (&error);
  g_free (page.base);
}
