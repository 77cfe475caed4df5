#pragma once

#include "weir-read-budget.h"

G_BEGIN_DECLS

/* The one reader of HTML, for saved lists and for servers' pages. It builds no tree, so its memory
 * does not grow with the page. */

/* Sloppy indexes leave a tag open in each row, so honest pages can be thousands of levels deep. */
#define WEIR_MAX_HTML_DEPTH 50000

typedef struct _WeirHtmlInput WeirHtmlInput;

/* Names are in lower case, and all text is UTF-8. Scripts and styles give no text. */
typedef struct
{
  void (*start) (WeirHtmlInput *input, const char *element, gpointer user_data);
  void (*end) (WeirHtmlInput *input, const char *element, gpointer user_data);
  void (*text) (WeirHtmlInput *input, const char *text, gsize length, gpointer user_data);
} WeirHtmlFuncs;

/* Bytes in @html that are not UTF-8 are read as U+FFFD. */
gboolean weir_html_read (const char *html,
                         gsize size,
                         WeirReadBudget budget,
                         const WeirHtmlFuncs *funcs,
                         gpointer user_data,
                         GError **error);

/* The rest are for those functions. */

/* In start(): an attribute as browsers read a link, trimmed and without line ends; or NULL. */
char *weir_html_input_dup_attribute (WeirHtmlInput *input, const char *name);
gboolean weir_html_input_has_attribute (WeirHtmlInput *input, const char *name);
guint64 weir_html_input_get_line (WeirHtmlInput *input);

/* Ends the reading, which then fails with @error. It takes that over. */
void weir_html_input_stop (WeirHtmlInput *input, GError *error);

G_END_DECLS
