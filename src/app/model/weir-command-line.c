#include "weir-command-line.h"

#include <string.h>

#include "weir-header.h"
#include "weir-option-table.h"
#include "weir-selection.h"
#include "weir-url.h"

#define PLAIN G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_./:@%+=,"

/* cron takes a percent sign for the end of the command, unless it follows a backslash. Outside
 * quotation marks, a shell drops that backslash too. Bytes that are not UTF-8 are
 * left to printf. */
static void
add_word (GString *line, const char *word)
{
  gboolean is_plain = *word != '\0' && word[strspn (word, PLAIN)] == '\0';
  const char *quote = is_plain ? "" : "'";

  g_string_append_printf (line, " %s", quote);
  for (const char *p = word; *p != '\0';)
    {
      gboolean is_valid = g_unichar_validate (g_utf8_get_char_validated (p, -1));
      const char *next = is_valid ? g_utf8_next_char (p) : p + 1;

      if (*p == '%' || *p == '\'')
        g_string_append_printf (line, "%s\\%c%s", quote, *p, quote);
      else if (!is_valid)
        g_string_append_printf (line, "'\"$(printf '\\%03o')\"'", (guchar) *p);
      else
        g_string_append_len (line, p, next - p);
      p = next;
    }
  g_string_append (line, quote);
}

static void
add_text (GString *line, const char *option, const char *value)
{
  if (value == NULL)
    return;
  add_word (line, option);
  add_word (line, value);
}

static void
add_option (GString *line, const WeirOption *option, const WeirOptions *options)
{
  g_autofree char *flag = option->letter != '\0' ? g_strdup_printf ("-%c", option->letter)
                                                 : g_strconcat ("--", option->flag, NULL);
  char **text = weir_option_find_text (option, options);
  g_autofree char *value =
      text != NULL ? g_strdup (*text) : weir_option_format_number (option, options);

  if (option->type != WEIR_OPTION_FLAG)
    add_text (line, flag, value);
  else if (value != NULL)
    add_word (line, flag);
}

/* The shell stops with a message if the variable is not set. */
static void
add_header (GString *line, const char *header, guint number)
{
  const char *name = weir_header_get_line (header);
  g_autofree char *start = g_strndup (header, name - header + strcspn (name, ":"));
  g_autofree char *prefix = g_strconcat (start, ": ", NULL);

  add_text (line, "--header", prefix);
  g_string_append_printf (line, "\"${WEIR_HEADER_%u:?}\"", number);
}

static char *
dup_start (const WeirOptions *options)
{
  GString *line = g_string_new ("weir-cli");

  for (const WeirOption *option = weir_option_table; option->flag != NULL; option++)
    add_option (line, option, options);
  for (guint i = 0; options->headers != NULL && options->headers[i] != NULL; i++)
    add_header (line, options->headers[i], i + 1);
  if (options->record == WEIR_RECORD_READ_ONLY)
    add_word (line, "--no-record");
  add_word (line, "--update");
  return g_string_free (line, FALSE);
}

static void
add_glob (GString *line, const char *option, const char *prefix, const char *text)
{
  g_autoptr (GString) glob = g_string_new (prefix);

  for (const char *p = text; *p != '\0'; p++)
    g_string_append_printf (glob, "%s%c", strchr ("*?[\\", *p) != NULL ? "\\" : "", *p);
  add_text (line, option, glob->str);
}

/* FALSE if options cannot say it. */
static gboolean
add_selection (GString *line, const WeirSelection *selection)
{
  gboolean is_only = selection->only_types != NULL && selection->only_types[0] != NULL;

  for (GStrv glob = selection->include; glob != NULL && *glob != NULL; glob++)
    add_text (line, "--include", *glob);
  for (GStrv glob = selection->exclude; glob != NULL && *glob != NULL; glob++)
    add_text (line, "--exclude", *glob);
  if (selection->depth > 0)
    g_string_append_printf (line, " --depth %u", selection->depth);
  if (selection->opens_zips)
    add_word (line, "--zip-members");
  else if (selection->opened_zips != NULL && selection->opened_zips[0] != NULL)
    return FALSE;

  for (GStrv type = is_only ? selection->only_types : selection->left_out_types;
       type != NULL && *type != NULL; type++)
    {
      if (**type == '\0' ||
          (is_only && selection->include != NULL && selection->include[0] != NULL))
        return FALSE;
      add_glob (line, is_only ? "--include" : "--exclude", "*.", *type);
    }
  for (GStrv choice = selection->choices; choice != NULL && *choice != NULL; choice++)
    {
      if (**choice == '+')
        return FALSE;
      add_glob (line, "--exclude", "/", *choice + 1);
    }
  return TRUE;
}

static void
add_link (GString *line, const char *url)
{
  g_autofree char *bare = weir_url_strip_login (url);

  add_word (line, bare);
}

static gboolean
may_hold_secret (GPtrArray *urls)
{
  for (guint i = 0; i < urls->len; i++)
    if (strchr (urls->pdata[i], '?') != NULL)
      return TRUE;
  return FALSE;
}

/* Each command runs even if the one before it has failed. */
static void
begin_command (GString *line, const char *start, guint *n_commands)
{
  g_string_append_printf (line, "%s%s", (*n_commands)++ > 0 ? "; " : "", start);
}

/* Returns the number of commands, or 0 if arguments cannot say what the list has. */
static guint
add_origins (GString *line, const char *start, const WeirOrigins *origins)
{
  gboolean is_whole = !origins->has_more;
  guint n_commands = 0;

  if (origins->urls->len > 0)
    begin_command (line, start, &n_commands);
  for (guint i = 0; i < origins->urls->len; i++)
    add_link (line, origins->urls->pdata[i]);
  for (guint i = 0; i < origins->addresses->len; i++)
    for (const WeirSelection *selection = origins->selections->pdata[i]; selection != NULL;
         selection = selection->other)
      {
        begin_command (line, start, &n_commands);
        add_word (line, "-r");
        is_whole &= add_selection (line, selection);
        add_link (line, origins->addresses->pdata[i]);
      }
  return is_whole ? n_commands : 0;
}

char *
weir_command_line_new (const WeirOptions *options,
                       const WeirOrigins *origins,
                       gboolean is_recorded,
                       gboolean *needs_file)
{
  g_autofree char *start = dup_start (options);
  g_autoptr (GString) line = g_string_new (NULL);
  guint n_commands = add_origins (line, start, origins);

  /* Neither a command line nor the record is a place for a secret. */
  *needs_file = may_hold_secret (origins->urls) || may_hold_secret (origins->addresses) ||
                (n_commands == 0 && !is_recorded);
  if (*needs_file)
    return g_strdup_printf ("%s -i %s", start, WEIR_URLS_FILE);
  return g_strdup (n_commands != 1 && is_recorded ? start : line->str);
}
