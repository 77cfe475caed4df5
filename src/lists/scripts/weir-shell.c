#include "weir-shell.h"

#include <string.h>

gboolean
weir_shell_is_substitution (const char *text)
{
  return text[0] == '`' || (text[0] == '$' && text[1] != '\0' &&
                            (g_ascii_isalnum (text[1]) || strchr ("_{(@*", text[1]) != NULL));
}

/* Copies "$(…)" or "`…`" whole, since spaces and quotes inside a substitution do not end the
 * word. */
static const char *
copy_substitution (const char *start, GString *text)
{
  const char *p = start + 1;

  if (*start == '`')
    {
      p += strcspn (p, "`");
      p += *p != '\0';
    }
  else if (*p == '(')
    {
      guint depth = 0;

      do
        depth += (*p == '(') - (*p == ')');
      while (*++p != '\0' && depth > 0);
    }
  g_string_append_len (text, start, p - start);
  return p;
}

/* People leave URLs unquoted, and then mean "&", ";" and parentheses as part of the URL. */
static gboolean
belongs_to_url (const char *p, gboolean is_url, guint *depth)
{
  if (!is_url)
    return FALSE;
  if (*p == '(')
    return ++*depth > 0;
  if (*p == ')')
    return *depth > 0 && (*depth)-- > 0;
  return (*p == '&' || *p == ';') && g_ascii_isalnum (p[1]) && !g_str_has_prefix (p + 1, "wget ") &&
         !g_str_has_prefix (p + 1, "curl ") && !g_str_has_prefix (p, ";do ") &&
         !g_str_has_prefix (p, ";done");
}

/* Reads up to @most digits at @cursor, and moves it past them. */
static gunichar
read_number (const char **cursor, int base, int most)
{
  gunichar number = 0;

  for (; most > 0 && g_ascii_isxdigit (**cursor) && g_ascii_xdigit_value (**cursor) < base; most--)
    number = number * base + g_ascii_xdigit_value (*(*cursor)++);
  return number;
}

/* Appends what the escape after a backslash in $'…' stands for, and returns the escape's end. */
static const char *
copy_escape (const char *p, GString *text)
{
  static const char letters[] = "nrt\\'\"";
  const char *letter = strchr (letters, *p);
  gboolean is_unicode = *p == 'u';
  gunichar code = '\\';

  if (letter != NULL)
    {
      code = (guchar) "\n\r\t\\'\""[letter - letters];
      p++;
    }
  else if (*p >= '0' && *p <= '7')
    code = read_number (&p, 8, 3) & G_MAXUINT8;
  else if (*p == 'x' || is_unicode)
    {
      p++;
      code = read_number (&p, 16, is_unicode ? 4 : 2);
    }

  /* A NUL would cut the word short, so it becomes a character that no URL or header may have. */
  if (code == 0)
    g_string_append_c (text, '\n');
  else if (is_unicode)
    g_string_append_unichar (text, code);
  else
    g_string_append_c (text, (char) code);
  return p;
}

/* Copies the inside of $'…', and returns its end. */
static const char *
copy_escaped (const char *p, GString *text)
{
  while (*p != '\0' && *p != '\'')
    if (p[0] == '\\' && p[1] != '\0')
      p = copy_escape (p + 1, text);
    else
      g_string_append_c (text, *p++);
  return p;
}

static const char *
read_word (const char *p, WeirWord *word)
{
  GString *text = g_string_new (NULL);
  gboolean is_url = FALSE;
  guint depth = 0;
  char quote = '\0';

  while (*p != '\0')
    {
      if (quote == '\0' && strchr (" \t;&|()<>", *p) != NULL && !belongs_to_url (p, is_url, &depth))
        break;

      if (*p == quote || (quote == '\0' && (*p == '"' || *p == '\'')))
        {
          quote = quote == '\0' ? *p : '\0';
          word->quoted = TRUE;
          p++;
        }
      else if (quote == '\0' && p[0] == '$' && p[1] == '\'')
        {
          quote = '\'';
          p = copy_escaped (p + 2, text);
        }
      else if (quote != '\'' && weir_shell_is_substitution (p))
        {
          word->variable = TRUE;
          p = copy_substitution (p, text);
        }
      else
        {
          p += *p == '\\' && p[1] != '\0' &&
               (quote == '\0' || (quote == '"' && strchr ("$`\"\\", p[1]) != NULL));
          is_url |= strncmp (p, "://", 3) == 0;
          g_string_append_c (text, *p++);
        }
    }

  word->unclosed = quote != '\0';
  word->text = g_string_free (text, FALSE);
  return p;
}

gboolean
weir_shell_is_cmd (const char *line)
{
  const char *quote = strpbrk (line, "'\"");

  return g_str_has_suffix (line, " ^") || (quote != NULL && quote > line && quote[-1] == '^');
}

char *
weir_shell_translate_cmd (const char *line)
{
  GString *text = g_string_new (NULL);
  gboolean is_escaped = FALSE;

  for (const char *p = line; *p != '\0'; p++)
    {
      if (*p == '^' && *++p == '\0')
        return g_string_free (g_string_append_c (text, '\\'), FALSE);
      if (!is_escaped && (*p == '$' || *p == '`'))
        g_string_append_c (text, '\\');
      g_string_append_c (text, *p);
      is_escaped = *p == '\\' && !is_escaped;
    }
  return g_string_free (text, FALSE);
}

static void
clear_word (gpointer word)
{
  g_free (((WeirWord *) word)->text);
}

static gsize
redirection_length (const char *p)
{
  gsize prefix = g_ascii_isdigit (*p) || *p == '&';
  gsize arrows = strspn (p + prefix, "<>");

  return arrows > 0 ? prefix + arrows + (p[prefix + arrows] == '&') : 0;
}

GArray *
weir_shell_next_command (const char **cursor)
{
  const char *p = *cursor + strspn (*cursor, " \t;&|()");
  GArray *words;

  if (*p == '\0' || *p == '#')
    return NULL;

  words = g_array_new (FALSE, FALSE, sizeof (WeirWord));
  g_array_set_clear_func (words, clear_word);
  while (*p != '\0' && (redirection_length (p) > 0 || strchr (";&|()#", *p) == NULL))
    {
      gsize length = redirection_length (p);
      WeirWord word = { 0 };

      if (length > 0)
        word.text = g_strndup (p, length);
      p = length > 0 ? p + length : read_word (p, &word);
      p += strspn (p, " \t");
      g_array_append_val (words, word);
    }
  *cursor = p;
  return words;
}
