#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions find where URLs start and end in text that people wrote. */

typedef struct
{
  const char *start; /* (unowned) */
  gsize length;
  const char *next; /* (unowned) The search goes on from here. */
} WeirProseMatch;

/* Finds the first URL in @text from @match->next on. */
gboolean weir_prose_next (const char *text, WeirProseMatch *match);

/* Cuts white space from both ends of @text, including the invisible kinds. */
char *weir_prose_trim (char *text);
gboolean weir_prose_starts_with_url (const char *text);
/* Returns whether @text, which starts with a URL, goes on to another URL that is not part of the
 * first. */
gboolean weir_prose_has_second_url (const char *text);
/* Returns whether all of @text is one URL, which may hold spaces, and not a URL followed by
 * words. */
gboolean weir_prose_is_one_url (const char *text);
/* Returns whether @text starts as "host/path", with no scheme. */
gboolean weir_prose_is_schemeless (const char *text);
/* Returns whether @text ends with something that looks like a file extension. */
gboolean weir_prose_has_extension (const char *text);

G_END_DECLS
