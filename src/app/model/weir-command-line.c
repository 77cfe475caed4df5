#include "weir-command-line.h"

#include <string.h>

#include "weir-header.h"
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

/* Paths differ on the other machine. */
static void
add_file (GString *line, const char *option, const char *path)
{
  g_autofree char *name = path != NULL ? g_path_get_basename (path) : NULL;

  add_text (line, option, name);
}

static void
add_number (GString *line, const char *option, double value, double usual)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (value != usual)
    add_text (line, option, g_ascii_formatd (text, sizeof text, "%.15g", value));
}

static void
add_seconds (GString *line, const char *option, gint64 span, gint64 usual)
{
  add_number (line, option, (double) span / G_USEC_PER_SEC, (double) usual / G_USEC_PER_SEC);
}

static void
add_flag (GString *line, const char *option, gboolean is_set)
{
  if (is_set)
    add_word (line, option);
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
  static const char *const existing[] = {
    [WEIR_EXISTING_SKIP] = "skip", [WEIR_EXISTING_REPLACE] = "replace"
  };
  g_autoptr (WeirOptions) usual = weir_options_new ();
  GString *line = g_string_new ("weir-cli");

  add_file (line, "-d", options->folder);
  if (options->jobs == WEIR_JOBS_AUTO)
    add_text (line, "-j", "auto");
  else
    add_number (line, "-j", options->jobs, usual->jobs);
  add_number (line, "--per-host", options->per_host, usual->per_host);
  add_number (line, "--split", options->split, usual->split);
  add_number (line, "--limit-rate", (double) options->limit_rate, 0);
  add_number (line, "--retries", options->retries, usual->retries);
  add_seconds (line, "--wait", options->wait, usual->wait);
  add_seconds (line, "--timeout", options->timeout, usual->timeout);
  add_seconds (line, "--max-time", options->max_time, usual->max_time);
  add_seconds (line, "--patience", options->patience, options->retries > 0 ? usual->patience : 0);
  add_flag (line, "--fail-fast", options->fail_fast);
  add_text (line, "--existing", existing[options->existing]);
  add_flag (line, "--keep-paths", options->keep_paths);
  add_flag (line, "--accept-html", options->keep_anyway);
  add_file (line, "--ca-certificate", options->ca_file);
  add_file (line, "--netrc-file", options->netrc_file);
  add_file (line, "--load-cookies", options->cookie_file);
  add_text (line, "--user-agent", options->user_agent);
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
  add_number (line, "--depth", selection->depth, 0);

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
