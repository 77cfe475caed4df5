#include "config.h"

#include "weir-script.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-downloader-args.h"
#include "weir-prose.h"

/* This limit is twice the length that Linux allows a command. */
#define MAX_COMMAND (4 << 20)
#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct _WeirScript
{
  WeirListReader *reader; /* (unowned) */
  gboolean is_shell;
  gboolean has_commands;
  GStrv loop_variables; /* (owned) (nullable) These are the variables of the latest loop. */
  /* The script lists its files as ESGF does, so its other URLs are not downloads. */
  gboolean has_manifest;
  GString *command; /* (owned) This string collects the lines of a continued command. */
  guint64 command_line;
  gboolean is_cmd;    /* The command is written for Windows' cmd.exe. */
  char *document_end; /* (owned) (nullable) This word ends the current here-document. */
  gboolean document_expands;
};

static gboolean
is_assignment (const char *text)
{
  gsize length = strspn (text, IDENTIFIER);

  return length > 0 && text[length] == '=';
}

/* Returns the index of the word that names the program. */
static guint
find_program (GArray *words)
{
  static const char *const prefixes[] = { "$",     "%",    "!",    "{",       "-",
                                          "if",    "then", "else", "do",      "while",
                                          "until", "sudo", "time", "command", "exec",
                                          "nohup", "nice", "env",  "RUN",     NULL };
  guint i = 0;

  while (i < words->len && (g_strv_contains (prefixes, g_array_index (words, WeirWord, i).text) ||
                            is_assignment (g_array_index (words, WeirWord, i).text)))
    i++;
  return i;
}

static gboolean
calls_downloader (const char *text)
{
  if (strstr (text, "wget") == NULL && strstr (text, "curl") == NULL &&
      strstr (text, "aria2c") == NULL)
    return FALSE;
  if (weir_prose_starts_with_url (text))
    return FALSE;

  for (GArray *next; (next = weir_shell_next_command (&text)) != NULL;)
    {
      g_autoptr (GArray) words = next;
      guint program = find_program (words);
      const WeirWord *word = &g_array_index (words, WeirWord, program);

      /* The word "curl" with no arguments is a table cell or a title. */
      if (program + 1 < words->len && !weir_prose_starts_with_url (word->text) &&
          strchr (word->text, ',') == NULL && weir_downloader_args_is_downloader (word->text))
        return TRUE;
    }
  return FALSE;
}

gboolean
weir_script_detect (const char *sample)
{
  g_autofree char *copy = g_strdup (sample);

  if (g_str_has_prefix (sample + strspn (sample, " \t\r\n"), "#!"))
    return TRUE;
  for (char *rest = copy; rest != NULL;)
    {
      const char *text = weir_prose_trim (strsep (&rest, "\r\n"));

      /* A table may have a command in one of its cells. */
      if (strchr (text, '\t') == NULL && strcspn (text, ",;") > strcspn (text, " ") &&
          calls_downloader (text))
        return TRUE;
    }
  return FALSE;
}

WeirScript *
weir_script_new (WeirListReader *reader, const char *sample)
{
  WeirScript *script = g_new0 (WeirScript, 1);

  script->reader = reader;
  script->is_shell = g_str_has_prefix (sample + strspn (sample, " \t\r\n"), "#!");
  script->has_commands = weir_script_detect (sample);
  script->command = g_string_new (NULL);
  return script;
}

void
weir_script_free (WeirScript *script)
{
  g_string_free (script->command, TRUE);
  g_free (script->document_end);
  g_strfreev (script->loop_variables);
  g_free (script);
}

gboolean
weir_script_is_shell (WeirScript *script)
{
  return script->is_shell;
}

static gboolean
only_mentions_urls (const char *program)
{
  static const char *const programs[] = { "echo",  "printf",   "export", "local", "declare", "git",
                                          "pip",   "xdg-open", "open",   "[",     "[[",      "test",
                                          "conda", "readonly", "set",    "grep",  "sed",     NULL };

  return g_strv_contains (programs, program);
}

/* A single URL in a variable is only a part of other URLs. Several URLs in a variable are a
 * list. */
static void
read_assignment (WeirScript *script, guint64 line, const WeirWord *word)
{
  const char *value = strchr (word->text, '=') + 1;

  if (weir_prose_starts_with_url (value) && !word->variable &&
      (word->unclosed || weir_prose_has_second_url (value)))
    weir_list_reader_add_prose (script->reader, line, value);
}

static void
remember_loop (WeirScript *script, const WeirWord *words, guint n_words)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 1; i < n_words && !g_str_equal (words[i].text, "in"); i++)
    g_strv_builder_add (names, words[i].text);
  g_strfreev (script->loop_variables);
  script->loop_variables = g_strv_builder_end (names);
}

static void
read_command (WeirScript *script, guint64 line, GArray *words)
{
  guint first = find_program (words);
  const WeirWord *program = &g_array_index (words, WeirWord, first);

  if (first < words->len)
    {
      if (g_str_equal (program->text, "read") || g_str_equal (program->text, "for"))
        remember_loop (script, program, words->len - first);
      if (!only_mentions_urls (program->text))
        weir_downloader_args_read (script->reader, line, program, words->len - first,
                                   script->loop_variables);
    }
  else if (first > 0 && is_assignment (program[-1].text))
    read_assignment (script, line, program - 1);
}

static void
watch_for_document (WeirScript *script, const char *text)
{
  const char *arrows = strstr (text, "<<");
  g_autoptr (GArray) words = NULL;
  const char *end;

  if (arrows == NULL || arrows[2] == '<')
    return;
  end = arrows + 2 + strspn (arrows + 2, "- \t");
  words = weir_shell_next_command (&end);
  if (words == NULL || words->len == 0 ||
      !g_ascii_isalpha (*g_array_index (words, WeirWord, 0).text))
    return;
  script->document_end = g_strdup (g_array_index (words, WeirWord, 0).text);
  script->document_expands = !g_array_index (words, WeirWord, 0).quoted;
}

/* Notes a skipped command by its first word only, since scripts hold passwords. */
static void
skip_command (WeirScript *script, guint64 line, const char *text)
{
  gsize length = strcspn (text, " \t=");
  g_autofree char *start = g_strdup_printf ("%.*s%s", (int) length, text, text[length] ? " …" : "");

  weir_list_reader_skip (
      script->reader, line,
      strstr (text, "://") != NULL ? _ ("the script does not download this URL") : NULL, start);
}

void
weir_script_finish (WeirScript *script)
{
  WeirListReader *reader = script->reader;
  guint before = reader->added + reader->report->refused;
  const char *cursor = script->command->str;

  if (script->command->len == 0)
    return;
  for (GArray *words; !script->has_manifest && (words = weir_shell_next_command (&cursor)) != NULL;)
    {
      read_command (script, script->command_line, words);
      g_array_unref (words);
    }

  if (reader->added + reader->report->refused == before)
    skip_command (script, script->command_line, script->command->str);
  watch_for_document (script, script->command->str);
  g_string_truncate (script->command, 0);
}

/* ESGF's scripts list 'name' 'URL' 'algorithm' 'checksum'. */
static gboolean
read_manifest_line (WeirScript *script, guint64 line, const char *text)
{
  g_autoptr (GArray) array = text[0] == '\'' ? weir_shell_next_command (&text) : NULL;
  const WeirWord *words = array != NULL ? (WeirWord *) array->data : NULL;
  g_autofree char *checksum = NULL;

  if (words == NULL || array->len != 4 || weir_prose_starts_with_url (words[0].text) ||
      !weir_prose_starts_with_url (words[1].text))
    return FALSE;

  script->has_manifest = script->is_shell;
  checksum = weir_list_reader_parse_checksum (script->reader, line, words[3].text, TRUE);
  weir_list_reader_add (script->reader, &(WeirEntry){ .url = words[1].text,
                                                      .name = words[0].text,
                                                      .checksum = checksum,
                                                      .line = line });
  return TRUE;
}

static gboolean
has_substitution (const char *text)
{
  for (const char *p = strpbrk (text, "$`"); p != NULL; p = strpbrk (p + 1, "$`"))
    if (weir_shell_is_substitution (p))
      return TRUE;
  return FALSE;
}

static gboolean
read_document_line (WeirScript *script, guint64 line, const char *text)
{
  gboolean is_url = weir_prose_starts_with_url (text + (text[0] == '"' || text[0] == '\''));

  if (g_str_equal (text, script->document_end))
    g_clear_pointer (&script->document_end, g_free);
  else if (script->document_expands && !script->has_manifest && has_substitution (text) &&
           (is_url || (text[0] == '$' && strcspn (text, "/") < strcspn (text, " "))))
    {
      weir_downloader_args_refuse_variable (script->reader, line, text);
      return TRUE;
    }
  /* A line that starts with "url" is in curl's own list format. */
  else if ((is_url || g_str_has_prefix (text, "url")) && !script->has_manifest)
    return FALSE;

  skip_command (script, line, text);
  return TRUE;
}

static gboolean
is_command (WeirScript *script, const char *text)
{
  if (script->is_shell || script->command->len > 0 || calls_downloader (text))
    return TRUE;
  return script->has_commands &&
         (is_assignment (text) || g_str_has_prefix (text, "echo ") ||
          g_str_has_prefix (text, "export ") || g_str_has_prefix (text, "git ") ||
          g_str_has_prefix (text, "while read ") ||
          (g_str_has_prefix (text, "for ") && g_str_has_suffix (text, "do")));
}

gboolean
weir_script_read_line (WeirScript *script, guint64 line, const char *text)
{
  GString *command = script->command;
  g_autofree char *translated = NULL;

  if (read_manifest_line (script, line, text))
    return TRUE;
  if (script->document_end != NULL)
    return read_document_line (script, line, text);
  if (!is_command (script, text))
    return FALSE;

  if (command->len == 0)
    {
      script->command_line = line;
      script->is_cmd = !script->is_shell && weir_shell_is_cmd (text);
    }
  if (script->is_cmd)
    {
      translated = weir_shell_translate_cmd (text);
      text = translated;
    }
  g_string_append (command, text);
  if (g_str_has_suffix (text, "\\"))
    g_string_truncate (command, command->len - 1);
  if (!g_str_has_suffix (text, "\\") || command->len > MAX_COMMAND)
    weir_script_finish (script);
  else if (!g_str_has_suffix (command->str, "/"))
    g_string_append_c (command, ' ');
  return TRUE;
}
