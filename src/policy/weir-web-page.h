#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What the first bytes of a reply show about a page or a message. @text is NUL-terminated. */

/* Whether it starts as HTML does, be it only with a heading. */
gboolean weir_web_page_detect (const char *text);

/* Whether it starts as a whole HTML document. */
gboolean weir_web_page_is_document (const char *text);

/* Its title or first heading, or the words of a fragment or of a JSON error: one short line that
 * is fit to show. NULL if there is none. */
char *weir_web_page_dup_gist (const char *text);

/* Whether signing in is what the page at @url is for, and not a box in its corner. */
gboolean weir_web_page_is_sign_in (const char *text, const char *url);

G_END_DECLS
