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

#define ERROR                                                                                      \
  "\\b(?:error|warning|fatal) ?[:!\\d]|unavailable|denied|forbidden|maintenance|try again|\\b(?:could not|cannot|unable to|failed to) (?:read|open|list|connect|access)"
/* The groups are how far the page goes, and how far the listing goes. */
#define MORE                                                                                       \
  "(?:listing|results?|output) (?:is |was |has been )?truncated|\\b(?:page|showing|displaying)[a-z ]{0,12} (?:\\d+ ?(?:-|to)? ?\\b)?(\\d+)[a-z ]{0,10} of (\\d+)"

enum
{
  DATE_PATTERN,
  SIZE_PATTERN,
  FOLDER_PATTERN,
  ERROR_PATTERN,
  MORE_PATTERN,
  N_PATTERNS,
};

static gpointer
compile_patterns (gpointer unused)
{
  static const char *const texts[N_PATTERNS] = { TIME "|" DAY, SIZE, FOLDER, ERROR, MORE };
  static GRegex *patterns[N_PATTERNS];

  for (gsize i = 0; i < N_PATTERNS; i++)
    patterns[i] = g_regex_new (texts[i], G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  return patterns;
}

static GRegex **
get_patterns (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, compile_patterns, NULL);
}

gboolean
weir_index_row_reports_error (const char *text)
{
  return g_regex_match (get_patterns ()[ERROR_PATTERN], text, 0, NULL);
}

gboolean
weir_index_row_reports_more (const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *reached = NULL;
  g_autofree char *total = NULL;

  if (!g_regex_match (get_patterns ()[MORE_PATTERN], text, 0, &match))
    return FALSE;
  if (g_match_info_get_match_count (match) < 3)
    return TRUE;
  reached = g_match_info_fetch (match, 1);
  total = g_match_info_fetch (match, 2);
  return g_ascii_strtoull (reached, NULL, 10) < g_ascii_strtoull (total, NULL, 10);
}

WeirIndexRow
weir_index_row_parse (const char *text)
{
  GRegex **patterns = get_patterns ();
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
