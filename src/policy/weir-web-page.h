#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions look at the first bytes of a reply, which may be a web page or a message.
 * @text is NUL-terminated. */

/* Returns whether @text starts as HTML does, even if only with a heading. */
gboolean weir_web_page_detect (const char *text);

/* Returns whether @text starts as a whole HTML document. */
gboolean weir_web_page_is_document (const char *text);

/* Returns one short line that is safe to show: the title or first heading of @text, or the words
 * of an HTML fragment or of a JSON error. Returns NULL if there are none. */
char *weir_web_page_dup_gist (const char *text);

/* Returns whether the web page at @url is for signing in, and does not merely have a sign-in
 * box. */
gboolean weir_web_page_is_sign_in (const char *text, const char *url);

/* Returns whether a web page has a field for a password and calls itself a sign-in page. That is
 * evidence enough even where no redirect has led to the page. */
gboolean weir_web_page_is_sign_in_form (const char *text);

/* Returns whether all of @text is one line, or one error in JSON, in the English words with which
 * servers turn a request away. */
gboolean weir_web_page_is_refusal (const char *text);

G_END_DECLS
