#include "weir-formula.h"

#include <string.h>

#include "weir-url.h"

#define CALL "HYPERLINK("
#define MAX_DEPTH 16

typedef struct
{
  WeirCellFunc func;
  gpointer data; /* (unowned) */
  GString *link; /* (unowned) */
} Evaluation;

static const char *parse_joined (const Evaluation *evaluation, const char *text, guint depth);

gboolean
weir_formula_is_link (const char *formula)
{
  return formula != NULL && strcasestr (formula, CALL) != NULL;
}

const char *
weir_formula_parse_cell (const char *text, guint64 *row, guint *column, gboolean *fixed_row)
{
  const char *p = text + (text[0] == '$');
  gsize letters = strspn (p, G_CSET_A_2_Z);
  char *end;

  *column = 0;
  for (gsize i = 0; i < MIN (letters, 3); i++)
    *column = *column * 26 + (p[i] - 'A' + 1);
  p += letters;
  *fixed_row = *p == '$';
  p += *fixed_row;
  if (letters == 0 || letters > 3 || !g_ascii_isdigit (*p) || *p == '0')
    return NULL;

  *column -= 1;
  *row = g_ascii_strtoull (p, &end, 10) - 1;
  return end;
}

static const char *
parse_string (GString *link, const char *text)
{
  for (text++; *text != '"' || text[1] == '"'; text++)
    {
      if (*text == '\0')
        return NULL;
      g_string_append_c (link, *text);
      text += *text == '"';
    }
  return text + 1;
}

static const char *
parse_reference (const Evaluation *evaluation, const char *text)
{
  gboolean bracketed = g_str_has_prefix (text, "[.");
  const char *value = NULL;
  gboolean fixed_row;
  guint64 row;
  guint column;

  text = weir_formula_parse_cell (text + (bracketed ? 2 : 0), &row, &column, &fixed_row);
  if (text != NULL && (!bracketed || *text++ == ']'))
    value = evaluation->func (row, column, fixed_row, evaluation->data);
  if (value == NULL || evaluation->link->len > WEIR_MAX_URL_LENGTH)
    return NULL;

  g_string_append (evaluation->link, value);
  return text;
}

static const char *
parse_value (const Evaluation *evaluation, const char *text, guint depth)
{
  gsize name = strspn (text, G_CSET_A_2_Z G_CSET_a_2_z "_.");
  const char *concat = g_strstr_len (text, (gssize) name, "CONCAT");

  if (*text == '"')
    return parse_string (evaluation->link, text);
  if (text[name] != '(')
    return parse_reference (evaluation, text);
  if (concat == NULL || depth == MAX_DEPTH)
    return NULL;

  text += name;
  do
    text = parse_joined (evaluation, text + 1, depth + 1);
  while (text != NULL && (*text == ',' || *text == ';'));
  return text != NULL && *text == ')' ? text + 1 : NULL;
}

static const char *
parse_joined (const Evaluation *evaluation, const char *text, guint depth)
{
  for (;; text++)
    {
      text = parse_value (evaluation, text + strspn (text, " "), depth);
      if (text == NULL)
        return NULL;
      text += strspn (text, " ");
      if (*text != '&')
        return text;
    }
}

char *
weir_formula_dup_link (const char *formula, WeirCellFunc func, gpointer data)
{
  const char *call = strcasestr (formula, CALL);
  g_autoptr (GString) link = g_string_new (NULL);
  const char *end = NULL;

  /* A HYPERLINK inside another function might not apply at all. */
  if (memchr (formula, '(', call - formula) == NULL)
    end = parse_joined (&(Evaluation){ func, data, link }, call + strlen (CALL), 0);
  return end != NULL && (*end == ',' || *end == ';' || *end == ')') ? g_strdup (link->str) : NULL;
}
