#include "config.h"

#include "weir-html-input.h"

#include <glib/gi18n-lib.h>
#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <string.h>

#include "weir-error.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#define LONGEST_CHARACTER 4

struct _WeirHtmlInput
{
  const char *rest; /* (unowned) The parser has not yet been given the text from here on. */
  const char *end;  /* (unowned) */
  WeirReadBudget budget;
  const WeirHtmlFuncs *funcs; /* (unowned) */
  gpointer user_data;         /* (unowned) */

  htmlParserCtxtPtr parser; /* (owned) */
  /* (unowned) (nullable) These are the attributes of the element that has just started. */
  const xmlChar **attributes;
  guint depth;
  GError *error; /* (owned) (nullable) */
};

void
weir_html_input_stop (WeirHtmlInput *input, GError *error)
{
  if (input->error == NULL)
    input->error = error;
  else
    g_error_free (error);
}

static const xmlChar **
find_attribute (WeirHtmlInput *input, const char *name)
{
  for (const xmlChar **pair = input->attributes; pair != NULL && pair[0] != NULL; pair += 2)
    if (g_str_equal (pair[0], name))
      return pair;
  return NULL;
}

gboolean
weir_html_input_has_attribute (WeirHtmlInput *input, const char *name)
{
  return find_attribute (input, name) != NULL;
}

char *
weir_html_input_dup_attribute (WeirHtmlInput *input, const char *name)
{
  const xmlChar **pair = find_attribute (input, name);
  GString *value;

  if (pair == NULL || pair[1] == NULL)
    return NULL;

  value = g_string_new (NULL);
  for (const xmlChar *p = pair[1]; *p != '\0'; p++)
    if (*p != '\t' && *p != '\r' && *p != '\n')
      g_string_append_c (value, *p);
  return g_strstrip (g_string_free (value, FALSE));
}

guint64
weir_html_input_get_line (WeirHtmlInput *input)
{
  return MAX (xmlSAX2GetLineNumber (input->parser), 0);
}

static void
on_start (void *data, const xmlChar *element, const xmlChar **attributes)
{
  WeirHtmlInput *input = data;

  if (++input->depth > WEIR_MAX_HTML_DEPTH && input->error == NULL)
    g_set_error (&input->error, WEIR_ERROR, WEIR_ERROR_FAILED,
                 _ ("the page is nested deeper than the limit of %'u levels"), WEIR_MAX_HTML_DEPTH);
  input->attributes = attributes;
  if (input->error == NULL)
    input->funcs->start (input, (const char *) element, input->user_data);
}

static void
on_end (void *data, const xmlChar *element)
{
  WeirHtmlInput *input = data;

  input->depth -= input->depth > 0;
  if (input->error == NULL)
    input->funcs->end (input, (const char *) element, input->user_data);
}

static void
on_text (void *data, const xmlChar *text, int length)
{
  WeirHtmlInput *input = data;

  if (input->error == NULL)
    input->funcs->text (input, (const char *) text, length, input->user_data);
}

/* Without this handler, libxml2 would give scripts and styles to on_text(). */
static void
on_script (void *data, const xmlChar *text, int length)
{
}

/* Gives the parser more text. Bytes that are not UTF-8 are replaced, because they would make
 * libxml2 guess at another encoding for the rest. */
static int
feed (void *data, char *buffer, int size)
{
  WeirHtmlInput *input = data;
  int filled = 0;

  if (input->error != NULL || !weir_read_budget_spend (&input->budget, size, &input->error))
    return 0;

  while (input->rest < input->end && size - filled >= LONGEST_CHARACTER)
    {
      const char *valid_end;

      g_utf8_validate_len (input->rest, MIN (input->end - input->rest, size - filled), &valid_end);
      if (valid_end > input->rest)
        filled = (char *) mempcpy (buffer + filled, input->rest, valid_end - input->rest) - buffer;
      else
        filled = (char *) mempcpy (buffer + filled, REPLACEMENT_CHARACTER,
                                   strlen (REPLACEMENT_CHARACTER)) -
                 buffer;
      input->rest = MAX (valid_end, input->rest + 1);
    }
  return filled;
}

gboolean
weir_html_read (const char *html,
                gsize size,
                WeirReadBudget budget,
                const WeirHtmlFuncs *funcs,
                gpointer user_data,
                GError **error)
{
  htmlSAXHandler handler = { .startElement = on_start,
                             .endElement = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_script };
  WeirHtmlInput input = {
    .rest = html, .end = html + size, .budget = budget, .funcs = funcs, .user_data = user_data
  };

  xmlInitParser ();
#if LIBXML_VERSION >= 21100
  input.parser = htmlNewSAXParserCtxt (&handler, &input);
#else
  input.parser = htmlNewParserCtxt ();
  *input.parser->sax = handler;
  input.parser->userData = &input;
#endif
  xmlFreeDoc (htmlCtxtReadIO (input.parser, feed, NULL, &input, NULL, "UTF-8",
                              HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                  HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE));
  htmlFreeParserCtxt (input.parser);
  if (input.error == NULL)
    return TRUE;
  g_propagate_error (error, input.error);
  return FALSE;
}
