#include "config.h"

#include "weir-replacement.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-file-format.h"
#include "weir-web-page.h"

/* A version of at most this many lines and bytes is as short as an error message. */
#define FEW_LINES 5
#define FEW_BYTES 1024
/* A short version has shrunk if the old one was this many times larger. */
#define SHRINK_FACTOR 4
/* A version with an unstated end may lose a tenth of its size before the old one is kept too. */
#define TOLERATED_LOSS 10
/* Two versions that share this many first bytes are of one kind, whatever follows. */
#define SHARED_START 16
/* A line's shape is made of this many runs of digits, runs of letters and other characters. */
#define SHAPE_LENGTH 6
/* A text that is whole mostly ends in one of these bytes. */
#define CLOSING_BYTES "\n]}>"
#define MAX_COLUMNS 256

#define SPACE "\xef\xbb\xbf \t\r\n"

typedef enum
{
  KIND_BINARY,
  KIND_IMAGE,
  KIND_WEB_PAGE,
  KIND_XML,
  KIND_JSON,
  KIND_TABLE,
  KIND_TEXT,
} Kind;

/* ---- Lines ---- */

static const char *
next_line (const char *line)
{
  line += strcspn (line, "\r\n");
  return line + strspn (line, "\r\n");
}

static guint
count_lines (const char *text)
{
  guint count = 0;

  for (const char *line = text; *line != '\0'; line = next_line (line))
    count++;
  return count;
}

/* "12:05 started" has the shape "9:9 a". */
static char *
dup_shape (const char *line)
{
  GString *shape = g_string_new (NULL);

  for (const char *p = line; strchr ("\r\n", *p) == NULL && shape->len < SHAPE_LENGTH; p++)
    {
      char sign = g_ascii_isdigit (*p) ? '9' : g_ascii_isalpha (*p) ? 'a' : *p;

      if (!g_ascii_isalnum (sign) || shape->len == 0 || shape->str[shape->len - 1] != sign)
        g_string_append_c (shape, sign);
    }
  return g_string_free (shape, FALSE);
}

/* A log has no header line, and its lines begin alike, with a time or a number. Sentences have a
 * common shape too, but no digits in it. */
static gboolean
continues_log (const char *old, const char *new)
{
  g_autofree char *first = dup_shape (old);
  g_autofree char *second = dup_shape (next_line (old));
  g_autofree char *fresh = dup_shape (new);

  return strchr (first, '9') != NULL && g_str_equal (first, second) && g_str_equal (first, fresh);
}

/* ---- Kinds ---- */

static gboolean
is_text (const WeirVersion *version)
{
  for (gsize i = 0; i < version->start_size; i++)
    if ((guchar) version->start[i] < ' ' && !g_ascii_isspace (version->start[i]) &&
        version->start[i] != '\033')
      return FALSE;
  return !weir_format_has_signature ((const guint8 *) version->start, version->start_size);
}

static gboolean
is_image (const char *start)
{
  return g_str_has_prefix (start, "\x89PNG") || g_str_has_prefix (start, "\xff\xd8\xff") ||
         g_str_has_prefix (start, "GIF8");
}

/* A log's lines may begin with a bracket too, as in "[2020-01-01 12:00]". */
static gboolean
is_json (const char *text)
{
  const char *inside = text + strspn (text, "[{" SPACE);
  const char *after_number = inside + strspn (inside, G_CSET_DIGITS "." SPACE);

  if (text[0] != '[' && text[0] != '{')
    return FALSE;
  return *inside == '"' || *inside == '}' || *after_number == ',' ||
         (*after_number == ']' && strchr (",]\r\n", after_number[1]) != NULL);
}

static guint
count_delimiters (const char *line, char delimiter)
{
  gboolean quoted = FALSE;
  guint count = 0;

  for (const char *p = line; strchr ("\r\n", *p) == NULL; p++)
    {
      quoted ^= *p == '"';
      count += !quoted && *p == delimiter;
    }
  return MIN (count, MAX_COLUMNS - 1);
}

/* In a table, most lines have one and the same number of cells. */
static gboolean
is_table (const char *text)
{
  for (const char *delimiter = ",;\t|"; *delimiter != '\0'; delimiter++)
    {
      guint lines_by_count[MAX_COLUMNS] = { 0 };
      guint n_lines = 0;
      guint most = 0;

      for (const char *line = text; *line != '\0'; line = next_line (line))
        if (line[0] != '#')
          {
            guint count = count_delimiters (line, *delimiter);

            n_lines++;
            lines_by_count[count]++;
            most = MAX (most, count > 0 ? lines_by_count[count] : 0);
          }
      if (most >= 2 && 3 * most >= 2 * n_lines)
        return TRUE;
    }
  return FALSE;
}

static Kind
find_kind (const WeirVersion *version)
{
  const char *text = version->start + strspn (version->start, SPACE);

  if (is_image (version->start))
    return KIND_IMAGE;
  if (!is_text (version))
    return KIND_BINARY;
  if (weir_web_page_detect (text))
    return KIND_WEB_PAGE;
  if (text[0] == '<')
    return KIND_XML;
  if (is_json (text))
    return KIND_JSON;
  return is_table (text) ? KIND_TABLE : KIND_TEXT;
}

/* ---- The rule ---- */

static gboolean
is_short (const WeirVersion *version)
{
  return version->size <= FEW_BYTES &&
         (!is_text (version) || count_lines (version->start) <= FEW_LINES);
}

/* Returns whether @new has a JSON member or an XML element for an error, which @old has not. */
static gboolean
reports_error (const WeirVersion *old, const WeirVersion *new)
{
  static const char *const marks[] = { "\"error\"", "\"errors\"", "\"message\"", "\"detail\"",
                                       "<Error",    "<error",     "Exception" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks) && new->size < WEIR_VERSION_SAMPLE; i++)
    if (g_strstr_len (new->start, FEW_BYTES / 4, marks[i]) != NULL &&
        strcasestr (old->start, marks[i]) == NULL)
      return TRUE;
  return FALSE;
}

static gboolean
share_start (const WeirVersion *old, const WeirVersion *new, gsize size)
{
  return MIN (old->start_size, new->start_size) >= size &&
         memcmp (old->start, new->start, size) == 0;
}

static gboolean
is_other_kind (const WeirVersion *old, const WeirVersion *new)
{
  Kind was = find_kind (old);
  Kind is = find_kind (new);

  if ((is == KIND_JSON || is == KIND_XML) && reports_error (old, new))
    return TRUE;
  if (was == is || (was == KIND_TEXT && is == KIND_TABLE))
    return FALSE;
  if (is == KIND_WEB_PAGE)
    return TRUE;

  /* The old version may itself be a message that was saved in place of the file. */
  if (was >= KIND_XML && was != KIND_TABLE && is_short (old) && new->size > old->size)
    return FALSE;
  return !share_start (old, new, SHARED_START) && !continues_log (old->start, new->start);
}

static gboolean
has_shrunk (const WeirVersion *old, const WeirVersion *new)
{
  const char *key_end = strchr (new->start, ':');
  gsize value = key_end != NULL ? key_end + 1 + strspn (key_end + 1, " ") - new->start : 0;

  if (!is_short (new) || old->size <= SHRINK_FACTOR * new->size)
    return FALSE;
  /* JSON may be one line however much it holds. Its first key, and the type of that key's value,
   * say what it is about. */
  if (find_kind (new) == KIND_JSON)
    return key_end == NULL || !share_start (old, new, value) ||
           (old->start[value] != new->start[value] &&
            !(g_ascii_isdigit (old->start[value]) && g_ascii_isdigit (new->start[value])));
  return !is_text (new) || !continues_log (old->start, new->start);
}

/* A script that dies at the same place each time cuts two replies alike. */
static gboolean
looks_cut (const WeirVersion *old, const WeirVersion *new)
{
  if (!is_text (new))
    return new->size < old->size;
  return strchr (CLOSING_BYTES, old->last_byte) != NULL && new->last_byte != old->last_byte;
}

WeirReplacement
weir_replacement_decide (const WeirReplacementClues *clues)
{
  const WeirVersion *old = &clues->old;
  const WeirVersion *new = &clues->new;
  gboolean is_smaller = new->size < old->size - old->size / TOLERATED_LOSS;

  if (clues->new_is_proven || old->size == 0)
    return WEIR_REPLACEMENT_ALLOWED;
  if (new->size == 0)
    return WEIR_REPLACEMENT_EMPTY;
  if (!clues->old_is_damaged && is_other_kind (old, new))
    return WEIR_REPLACEMENT_OTHER_KIND;
  if (has_shrunk (old, new))
    return WEIR_REPLACEMENT_SHRUNK;

  /* A server states the length of a file that is still being uploaded to it, too. */
  if (clues->end == WEIR_END_STATED)
    return is_smaller && is_text (new) && looks_cut (old, new) &&
                   strchr (CLOSING_BYTES, new->last_byte) == NULL
               ? WEIR_REPLACEMENT_CUT
               : WEIR_REPLACEMENT_ALLOWED;
  if (clues->end == WEIR_END_IN_DOUBT)
    return WEIR_REPLACEMENT_CONFIRM_END;
  if (looks_cut (old, new))
    return WEIR_REPLACEMENT_CUT;
  return is_smaller ? WEIR_REPLACEMENT_KEEP_OLD : WEIR_REPLACEMENT_ALLOWED;
}

GError *
weir_replacement_explain (WeirReplacement verdict, const WeirVersion *new)
{
  static const char *const reasons[] = {
    [WEIR_REPLACEMENT_CONFIRM_END] =
        N_ ("the saved file is kept, because the reply has no length and may have been cut"),
    [WEIR_REPLACEMENT_EMPTY] = N_ ("the saved file is kept, because the server sent an empty one"),
    [WEIR_REPLACEMENT_OTHER_KIND] =
        N_ ("the saved file is kept, because the server sent another kind of thing"),
    [WEIR_REPLACEMENT_SHRUNK] =
        N_ ("the saved file is kept, because the server sent only a few lines"),
    [WEIR_REPLACEMENT_CUT] =
        N_ ("the saved file is kept, because the new version seems to have been cut short"),
  };
  const char *reason = reasons[verdict] != NULL ? _ (reasons[verdict]) : NULL;
  WeirError code =
      verdict == WEIR_REPLACEMENT_CONFIRM_END ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_WRONG_CONTENT;
  g_autofree char *gist = NULL;

  if (reason == NULL)
    return NULL;
  if (code == WEIR_ERROR_WRONG_CONTENT && is_text (new))
    gist = weir_web_page_dup_gist (new->start);
  return gist != NULL ? g_error_new (WEIR_ERROR, code, "%s: “%s”", reason, gist)
                      : g_error_new_literal (WEIR_ERROR, code, reason);
}
