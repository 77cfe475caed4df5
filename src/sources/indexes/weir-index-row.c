#include "weir-index-row.h"

#include <string.h>

#include "weir-list-reader.h"

#define TIME "\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?: ?[ap]m\\b)?"
#define DAY                                                                                        \
  "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|"          \
  "\\d\\d?[- ]?[a-z]{3}[- ]?\\d{4}|[a-z]{3} +\\d\\d?,? +\\d{4}"
/* A number without a unit is a size only after the time of day, or as all that the row says. */
#define SIZE                                                                                       \
  "(?|(?<![\\w.:/-])(\\d+(?:\\.\\d+)? ?(?:[kmgt]i?b?|b|bytes))(?![\\w.])|" TIME                    \
  " +(\\d+)(?= |$)|^ *(\\d+) *$)"
#define FOLDER "<dir(?:ectory)?>|\\[dir\\]|(?:^| )d[-r][-w][-xs]"

enum
{
  DATE_PATTERN,
  SIZE_PATTERN,
  FOLDER_PATTERN,
  N_PATTERNS,
};

static gpointer
compile_patterns (gpointer unused)
{
  static const char *const texts[N_PATTERNS] = { TIME "|" DAY, SIZE, FOLDER };
  static GRegex *patterns[N_PATTERNS];

  for (gsize i = 0; i < N_PATTERNS; i++)
    patterns[i] = g_regex_new (texts[i], G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  return patterns;
}

WeirIndexRow
weir_index_row_parse (const char *text)
{
  static GOnce once = G_ONCE_INIT;
  GRegex **patterns = g_once (&once, compile_patterns, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  WeirIndexRow row = { 0 };

  if (text[strspn (text, " ")] == '\0')
    return row;

  row.has_date = g_regex_match (patterns[DATE_PATTERN], text, 0, NULL);
  row.says_folder = g_regex_match (patterns[FOLDER_PATTERN], text, 0, NULL);
  row.has_size = g_regex_match (patterns[SIZE_PATTERN], text, 0, &match);
  if (row.has_size)
    {
      g_autofree char *size = g_match_info_fetch (match, 1);
      WeirEntry sized = { 0 };

      weir_list_reader_parse_size (&sized, size, 1);
      row.size = sized.size;
    }
  return row;
}

static gboolean
is_shortened (const char *text, const char *name)
{
  static const char *const marks[] = { "..", "…" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      const char *mark = strstr (text, marks[i]);

      if (mark != NULL && mark - text >= 8 && strncmp (text, name, mark - text) == 0)
        return TRUE;
    }
  return strlen (text) >= 24 && g_str_has_prefix (name, text);
}

gboolean
weir_index_row_shows_name (const char *text, const char *name)
{
  const char *dot = strrchr (name, '.');
  gsize length;

  name += strspn (name, " ");
  length = strlen (name);
  if (length == 0)
    return FALSE;

  /* An icon's name may stand before the name, and a size or a date after it. */
  for (const char *found = strstr (text, name); found != NULL; found = strstr (found + 1, name))
    if ((found == text || strchr (" /", found[-1]) != NULL) &&
        strchr (" /@", found[length]) != NULL)
      return TRUE;

  return (dot != NULL && dot - name >= 8 && strlen (text) == (gsize) (dot - name) &&
          strncmp (text, name, dot - name) == 0) ||
         is_shortened (text, name);
}
