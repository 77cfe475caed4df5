#include "weir-command-line.h"

#include <string.h>

#include "weir-header.h"
#include "weir-option-table.h"
#include "weir-selection.h"
#include "weir-url.h"

#define PLAIN G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_./:@%+=,"

static void
add_word (GString *line, const char *word)
{
  g_autofree char *valid = g_utf8_make_valid (word, -1);
  g_autofree char *quoted = g_shell_quote (valid);

  g_string_append_printf (line, " %s",
                          *word != '\0' && word[strspn (word, PLAIN)] == '\0' ? word : quoted);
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
  /* Paths differ on the other machine. */
  g_autofree char *name =
      value != NULL && option->type == WEIR_OPTION_PATH ? g_path_get_basename (value) : NULL;

  if (option->type != WEIR_OPTION_FLAG)
    add_text (line, flag, name != NULL ? name : value);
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

/* FALSE if it may hold a secret. */
static gboolean
add_link (GString *line, const char *url)
{
  g_autofree char *bare = weir_url_strip_login (url);

  add_word (line, bare);
  return strchr (url, '?') == NULL;
}

static gboolean
add_origins (GString *lines, const char *start, const WeirOrigins *origins)
{
  gboolean is_whole = !origins->has_more;

  if (origins->urls->len > 0)
    g_string_append (lines, start);
  for (guint i = 0; i < origins->urls->len; i++)
    is_whole &= add_link (lines, origins->urls->pdata[i]);
  for (guint i = 0; i < origins->addresses->len; i++)
    {
      g_string_append_printf (lines, "%s%s -r", lines->len > 0 ? "\n" : "", start);
      is_whole &= add_selection (lines, origins->selections->pdata[i]);
      is_whole &= add_link (lines, origins->addresses->pdata[i]);
    }
  return is_whole && lines->len > 0;
}

char *
weir_command_line_new (const WeirOptions *options, const WeirOrigins *origins, gboolean *needs_file)
{
  g_autofree char *start = dup_start (options);
  GString *lines = g_string_new (NULL);

  *needs_file = !add_origins (lines, start, origins);
  if (*needs_file)
    g_string_printf (lines, "%s -i %s", start, WEIR_URLS_FILE);
  return g_string_free (lines, FALSE);
}
