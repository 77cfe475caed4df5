#pragma once

#include "weir-read-budget.h"

G_BEGIN_DECLS

/* This is the only reader of HTML, both for saved lists and for web pages from servers. It builds
 * no tree, so its memory does not grow with the web page. */

/* Sloppy indexes leave a tag open in each row, so an honest web page can be thousands of levels
 * deep. */
#define WEIR_MAX_HTML_DEPTH 50000

typedef struct _WeirHtmlInput WeirHtmlInput;

/* The reader calls these functions as it goes. Names are in lower case, and all text is UTF-8.
 * Scripts and styles give no text. */
typedef struct
{
  void (*start) (WeirHtmlInput *input, const char *element, gpointer user_data);
  void (*end) (WeirHtmlInput *input, const char *element, gpointer user_data);
  void (*text) (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data);
} WeirHtmlFuncs;

/* Reads @html and calls @funcs. Bytes that are not UTF-8 are read as U+FFFD. */
gboolean weir_html_read (const char *html,
                         gsize size,
                         WeirReadBudget budget,
                         const WeirHtmlFuncs *funcs,
                         gpointer user_data,
                         GError **error);

/* The functions below are to be called from within a WeirHtmlFuncs. */

/* Returns an attribute of the element that has just started, or NULL. The value is trimmed and has
 * no line ends, which is how browsers read a link. */
char *weir_html_input_dup_attribute (WeirHtmlInput *input, const char *name);
gboolean weir_html_input_has_attribute (WeirHtmlInput *input, const char *name);
guint64 weir_html_input_get_line (WeirHtmlInput *input);

/* Ends the reading, which then fails with @error. Takes over @error. */
void weir_html_input_stop (WeirHtmlInput *input, GError *error);

G_END_DECLS
