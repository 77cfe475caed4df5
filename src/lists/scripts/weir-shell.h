#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Splits shell text into commands and words. Nothing is expanded or run. */

typedef struct
{
  char *text;        /* Without its quotes. */
  gboolean variable; /* A shell would substitute something in it. */
  gboolean quoted;
  gboolean unclosed; /* Its quote goes on in the next line. */
} WeirWord;

/* The words of the command at @cursor, which moves on to the next; NULL at the end. A redirection
 * is a word of its own, such as ">" or "<<". */
GArray *weir_shell_next_command (const char **cursor);
/* Whether a substitution starts at @text. */
gboolean weir_shell_is_substitution (const char *text);

G_END_DECLS
