#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Where URLs start and end in text that people wrote. */

typedef struct
{
  const char *start;
  gsize length;
  const char *next; /* Where the search goes on. */
} WeirProseMatch;

/* Finds the first URL in @text from @match->next on. */
gboolean weir_prose_next (const char *text, WeirProseMatch *match);

/* Cuts white space, the invisible kinds too, from both ends. */
char *weir_prose_trim (char *text);
gboolean weir_prose_starts_with_url (const char *text);
/* Whether @text, which starts with a URL, goes on to another that is no part of the first. */
gboolean weir_prose_has_second_url (const char *text);
/* Whether all of @text is one URL, spaces and all, and not a URL followed by words. */
gboolean weir_prose_is_one_url (const char *text);
/* Whether @text starts as "host/path", with no scheme. */
gboolean weir_prose_is_schemeless (const char *text);
/* Returns whether @text ends with something that looks like a file extension. */
gboolean weir_prose_has_extension (const char *text);

G_END_DECLS
