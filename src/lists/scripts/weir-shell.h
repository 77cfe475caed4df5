#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions split shell text into commands and words. Nothing is expanded or run. */

typedef struct
{
  char *text;        /* (owned) The text has lost its quotes. */
  gboolean variable; /* A shell would substitute something in the word. */
  gboolean quoted;
  gboolean unclosed; /* The word's quote goes on in the next line. */
} WeirWord;

/* Returns the words of the command at @cursor, or NULL at the end, and moves @cursor to the next
 * command. A redirection such as ">" or "<<" is a word of its own. */
GArray *weir_shell_next_command (const char **cursor);
/* Returns whether a substitution starts at @text. */
gboolean weir_shell_is_substitution (const char *text);

/* Returns whether the first line of a command is written for Windows' cmd.exe, where a caret
 * escapes the next character or continues the line. */
gboolean weir_shell_is_cmd (const char *line);
/* Returns a @line for cmd.exe, as a browser writes it, in the form that a POSIX shell reads. */
char *weir_shell_translate_cmd (const char *line);

G_END_DECLS
