#include "config.h"

#include "weir-plain-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-aria2.h"
#include "weir-heading.h"
#include "weir-prose.h"
#include "weir-script.h"
#include "weir-url.h"

/* A URL that starts this near the end of the window may go on beyond it. */
#define WINDOW_MARGIN (2 * WEIR_MAX_URL_LENGTH)

typedef enum
{
  TABS_UNDECIDED,
  TABS_JOIN_MIRRORS,
  TABS_JOIN_DOWNLOADS,
} Tabs;

typedef struct
{
  WeirListReader *reader; /* (unowned) */
  WeirScript *script;     /* (owned) */
  GString *held; /* (owned) This line of URLs is held back, because aria2 options may follow it. */
  guint64 held_line; /* This is the number of the held line, or 0 if no line is held. */
  WeirAria2Options options;
  Tabs tabs;
} Plain;

static void
add_resolved (WeirListReader *reader, guint64 line, const char *base, const char *reference)
{
  g_autofree char *url = weir_url_resolve (base, reference);

  weir_list_reader_add (reader, &(WeirEntry){ .url = url, .line = line });
}

/* Returns why @text, which was meant as a URL, is not one. Returns NULL if @text does not look like
 * a URL at all. */
static const char *
explain_near_miss (const char *text)
{
  const char *rest = text;

  if (g_ascii_strncasecmp (text, "http", 4) == 0)
    rest += g_ascii_tolower (text[4]) == 's' ? 5 : 4;
  if (rest > text && strspn (rest, ":;/\\") > 0 && strchr (rest, ' ') == NULL &&
      strchr (rest, '.') != NULL)
    return _ ("a URL must start with http:// or https://");
  if (weir_prose_is_schemeless (text) && strchr (text, ' ') == NULL)
    return _ ("the URL has no scheme; put https:// in front");
  return NULL;
}

void
weir_plain_list_read_argument (WeirListReader *reader, const char *argument)
{
  g_autofree char *copy = g_strdup (argument);
  const char *text = weir_prose_trim (copy);
  const char *near_miss = explain_near_miss (text);

  if (weir_url_scheme_length (text) > 0)
    weir_list_reader_add (reader, &(WeirEntry){ .url = text });
  else if (reader->import->base != NULL && text[0] != '\0')
    add_resolved (reader, 0, reader->import->base, text);
  else if (g_file_test (argument, G_FILE_TEST_IS_REGULAR))
    weir_list_reader_refuse (reader, 0, _ ("a file, not a URL; to read it as a list, use -i"),
                             text);
  else
    weir_list_reader_refuse (
        reader, 0, near_miss != NULL ? near_miss : _ ("a URL must start with http:// or https://"),
        text);
}

static gboolean
is_comment (const char *text)
{
  return text[0] == '#' || text[0] == ';' ||
         (text[0] == '/' && text[1] == '/' && !weir_prose_is_schemeless (text + 2));
}

static void
cut_comment (char *text)
{
  for (char *hash = strchr (text, '#'); hash != NULL; hash = strchr (hash + 1, '#'))
    {
      /* "Track #1.mp3" is a name and "file #2: https://…" is a label, so neither holds a
       * comment. */
      if (hash > text && g_ascii_isspace (hash[-1]) && !g_ascii_isdigit (hash[1]))
        {
          *hash = '\0';
          weir_prose_trim (text);
          return;
        }
    }
}

static char *
unquote (char *text)
{
  gsize length = strlen (text);

  if (length < 2 || (text[0] != '"' && text[0] != '\'') || text[length - 1] != text[0])
    return text;
  text[length - 1] = '\0';
  return text + 1;
}

/* Returns whether @text is a path and not a title or a column's header. */
static gboolean
is_path (WeirListReader *reader, const char *text)
{
  gsize length = strlen (text);

  if (weir_prose_has_extension (text))
    return TRUE;
  if (length == 0 || text[length - 1] == ':' || text[strspn (text, "-=*_")] == '\0')
    return FALSE;
  if (strchr (text, '/') != NULL)
    return strcspn (text, "/") < strcspn (text, " ");
  return strchr (text, ' ') == NULL &&
         (reader->added > 0 || weir_heading_parse (text).role == WEIR_HEADING_OTHER);
}

static void
read_without_url (WeirListReader *reader, guint64 line, char *text)
{
  const char *near_miss;

  text = unquote (text);
  near_miss = explain_near_miss (text);
  if (reader->import->base != NULL && is_path (reader, text))
    add_resolved (reader, line, reader->import->base, text);
  else if (near_miss != NULL)
    weir_list_reader_refuse (reader, line, near_miss, text);
  else if (text[strspn (text, ",;\"")] != '\0')
    weir_list_reader_skip (reader, line, NULL, text);
}

/* A spreadsheet with one column quotes a cell that holds a comma, and doubles the quotes inside
 * it. */
static gboolean
read_quoted_cell (WeirListReader *reader, guint64 line, const char *text)
{
  g_autoptr (GString) cell = NULL;

  if (text[0] != '"' || !weir_prose_starts_with_url (text + 1) || strstr (text, "\"\"") == NULL ||
      !g_str_has_suffix (text, "\"") || weir_prose_has_second_url (text + 1))
    return FALSE;
  cell = g_string_new_len (text + 1, strlen (text) - 2);
  g_string_replace (cell, "\"\"", "\"", 0);
  weir_list_reader_add (reader, &(WeirEntry){ .url = cell->str, .line = line });
  return TRUE;
}

static guint
read_field (WeirListReader *reader, guint64 line, const char *text)
{
  if (weir_prose_is_one_url (text))
    weir_list_reader_add (reader, &(WeirEntry){ .url = text, .line = line });
  else if (!read_quoted_cell (reader, line, text))
    return weir_list_reader_add_prose (reader, line, text);
  return 1;
}

static void
read_text (WeirListReader *reader, guint64 line, char *text)
{
  guint found = 0;

  if (strstr (text, "://") == NULL)
    {
      cut_comment (text);
      read_without_url (reader, line, text);
      return;
    }

  if (weir_prose_starts_with_url (text))
    cut_comment (text);
  for (char *rest = text; rest != NULL;)
    found += read_field (reader, line, weir_prose_trim (strsep (&rest, "\t")));
  if (found == 0)
    weir_list_reader_skip (reader, line, NULL, text);
}

/* Skips to the end of a word that outgrew the window. */
static gboolean
skip_endless_word (WeirListReader *reader, WeirLine *line)
{
  gsize length = line->length;

  while (line->unfinished && length == line->length)
    {
      if (!weir_line_input_continue_line (reader->input, length))
        return FALSE;
      length = strcspn (line->text, " \t");
    }
  return weir_line_input_continue_line (reader->input, length);
}

/* Adds the URLs that are sure to end inside the window, and moves the window on. */
static gboolean
read_window (WeirListReader *reader, WeirLine *line)
{
  const char *end = line->text + line->length;
  const char *limit = end - WINDOW_MARGIN;
  const char *used = line->text;
  WeirProseMatch match = { .next = line->text };

  while (weir_prose_next (line->text, &match) && match.start < limit)
    {
      g_autofree char *url = g_strndup (match.start, match.length);

      weir_list_reader_add (reader, &(WeirEntry){ .url = url, .line = line->number });
      used = match.next;
    }

  if (used == end)
    return skip_endless_word (reader, line);
  /* The next URL keeps its opening quote, which may be several bytes. */
  return weir_line_input_continue_line (reader->input, MAX (used, limit - 4) - line->text);
}

static void
read_long_line (WeirListReader *reader, WeirLine *line)
{
  g_autofree char *start = g_strndup (line->text, WINDOW_MARGIN);
  guint before = reader->added + reader->report->refused;

  if (!is_comment (weir_prose_trim (start)))
    {
      while (line->unfinished)
        if (!read_window (reader, line))
          return;
      weir_list_reader_add_prose (reader, line->number, line->text);
    }
  if (reader->added + reader->report->refused == before)
    weir_list_reader_skip (reader, line->number, NULL, start);
}

static void
release (Plain *plain)
{
  const char *tab = plain->held_line != 0 ? strchr (plain->held->str, '\t') : NULL;

  if (plain->held_line == 0)
    return;

  if (plain->options.any || (plain->tabs == TABS_JOIN_MIRRORS && tab != NULL &&
                             weir_prose_starts_with_url (tab + strspn (tab, "\t "))))
    weir_aria2_add (&plain->options, plain->reader, plain->held_line, plain->held->str);
  else
    read_text (plain->reader, plain->held_line, plain->held->str);
  plain->held_line = 0;
}

static void
hold (Plain *plain, guint64 line, const char *text)
{
  WeirLineInput *input = plain->reader->input;
  const char *tab = strchr (text, '\t');

  g_string_assign (plain->held, text);
  plain->held_line = line;

  /* Tabs join mirrors only in an aria2 file, whose first option line may be anywhere. */
  if (plain->tabs == TABS_UNDECIDED && tab != NULL && strstr (tab, "://") != NULL)
    plain->tabs = weir_line_input_has_later_line (input, weir_aria2_is_option)
                      ? TABS_JOIN_MIRRORS
                      : TABS_JOIN_DOWNLOADS;
  if (plain->tabs != TABS_JOIN_MIRRORS && weir_line_input_is_stalled (input))
    release (plain);
}

static void
read_option (Plain *plain, WeirLine *line)
{
  plain->tabs = TABS_JOIN_MIRRORS;
  if (plain->held_line != 0)
    weir_aria2_read_option (&plain->options, plain->reader, line);
  else
    weir_list_reader_skip (plain->reader, line->number,
                           _ ("an aria2 option that did not come right after a URL"),
                           weir_prose_trim (line->text));
}

static void
read_line (Plain *plain, WeirLine *line)
{
  char *text = weir_prose_trim (line->text);

  if (text[0] == '\0')
    return;
  if (is_comment (text))
    {
      weir_list_reader_skip (plain->reader, line->number, NULL, text);
      return;
    }

  release (plain);
  if (weir_script_read_line (plain->script, line->number, text))
    return;
  if (weir_prose_starts_with_url (text))
    hold (plain, line->number, text);
  else
    read_text (plain->reader, line->number, text);
}

void
weir_plain_list_read (WeirListReader *reader, const char *sample)
{
  g_autoptr (WeirScript) script = weir_script_new (reader, sample);
  g_autoptr (GString) held = g_string_new (NULL);
  Plain plain = { .reader = reader, .script = script, .held = held };
  WeirLine *line;

  while ((line = weir_line_input_read_line (reader->input)) != NULL)
    {
      if (line->unfinished)
        {
          release (&plain);
          weir_script_finish (script);
          read_long_line (reader, line);
        }
      else if (weir_aria2_is_option (line->text) &&
               (plain.held_line != 0 || !weir_script_is_shell (script)))
        read_option (&plain, line);
      else
        read_line (&plain, line);
    }
  release (&plain);
  weir_script_finish (script);
}
