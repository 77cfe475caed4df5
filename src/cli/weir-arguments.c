#include "config.h"

#include "weir-arguments.h"

#include <glib/gi18n.h>

#include "weir-demo.h"
#include "weir-header.h"

#define MAX_SECONDS 1e9
#define MAX_RATE 1e15
#define MAX_RETRIES 1000000
#define MAX_DEPTH 256
#define MAX_SHARDS 100000

/* The options with a value that is checked, as typed. */
typedef struct
{
  char *jobs;
  char *per_host;
  char *split;
  char *retries;
  char *patience;
  char *timeout;
  char *max_time;
  char *wait;
  char *limit_rate;
  char *existing;
  char *shard;
  char *depth;
} Typed;

static void
clear_typed (Typed *typed)
{
  g_free (typed->jobs);
  g_free (typed->per_host);
  g_free (typed->split);
  g_free (typed->retries);
  g_free (typed->patience);
  g_free (typed->timeout);
  g_free (typed->max_time);
  g_free (typed->wait);
  g_free (typed->limit_rate);
  g_free (typed->existing);
  g_free (typed->shard);
  g_free (typed->depth);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Typed, clear_typed)

static gboolean
refuse (GError **error, const char *option, const char *value, const char *expected)
{
  /* Translators: an option such as --jobs, what it takes, and what was typed. */
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s takes %s, not “%s”"), option,
               expected, value);
  return FALSE;
}

static gboolean
read_number (const char *text, guint least, guint most, guint *number)
{
  guint64 value;

  if (!g_ascii_string_to_unsigned (text, 10, least, most, &value, NULL))
    return FALSE;
  *number = value;
  return TRUE;
}

static gboolean
parse_number (
    const char *option, const char *text, guint least, guint most, guint *number, GError **error)
{
  g_autofree char *expected = NULL;

  if (text == NULL || read_number (text, least, most, number))
    return TRUE;
  expected = g_strdup_printf (_ ("a whole number from %u to %u"), least, most);
  return refuse (error, option, text, expected);
}

static gboolean
parse_jobs (const char *text, guint *jobs, GError **error)
{
  if (text != NULL && g_ascii_strcasecmp (text, "auto") == 0)
    *jobs = WEIR_JOBS_AUTO;
  else if (text != NULL && !read_number (text, 1, WEIR_MAX_JOBS, jobs))
    return refuse (error, "--jobs", text, _ ("a number from 1 to 256, or “auto”"));
  return TRUE;
}

/* Digits and a point only, where strtod alone would also take "nan", hex and a sign. */
static double
read_decimal (const char *text, const char **rest)
{
  g_autofree char *digits = g_strndup (text, strspn (text, G_CSET_DIGITS "."));
  char *end;
  double value = g_ascii_strtod (digits, &end);

  *rest = text + (end - digits);
  return end == digits ? -1 : value;
}

static gboolean
parse_seconds (const char *option, const char *text, gint64 *time, GError **error)
{
  const char *rest;
  double seconds;

  if (text == NULL)
    return TRUE;
  seconds = read_decimal (text, &rest);
  if (seconds < 0 || seconds > MAX_SECONDS || *rest != '\0')
    return refuse (error, option, text, _ ("a number of seconds, such as 30 or 0.5"));
  *time = seconds > 0 ? MAX ((gint64) (seconds * G_USEC_PER_SEC), 1) : 0;
  return TRUE;
}

static gboolean
parse_rate (const char *text, guint64 *rate, GError **error)
{
  static const char units[] = "kmg";
  const char *rest;
  const char *unit;
  double bytes;

  if (text == NULL)
    return TRUE;
  bytes = read_decimal (text, &rest);
  unit = *rest != '\0' ? strchr (units, g_ascii_tolower (*rest)) : NULL;
  if (unit != NULL)
    {
      bytes *= (double) (G_GUINT64_CONSTANT (1024) << (10 * (unit - units)));
      rest++;
    }
  if (bytes < 0 || (bytes > 0 && bytes < 1) || bytes > MAX_RATE || *rest != '\0')
    return refuse (error, "--limit-rate", text, _ ("bytes a second, such as 500k or 2M"));
  *rate = (guint64) bytes;
  return TRUE;
}

static gboolean
parse_existing (const char *text, WeirExisting *existing, GError **error)
{
  static const char *const names[] = {
    [WEIR_EXISTING_RENAME] = "rename",
    [WEIR_EXISTING_SKIP] = "skip",
    [WEIR_EXISTING_REPLACE] = "replace",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names) && text != NULL; i++)
    if (g_ascii_strcasecmp (text, names[i]) == 0)
      {
        *existing = i;
        return TRUE;
      }
  /* Translators: keep the three words in English. */
  return text == NULL || refuse (error, "--existing", text, _ ("“rename”, “skip” or “replace”"));
}

static gboolean
parse_shard (const char *text, WeirOptions *options, GError **error)
{
  g_auto (GStrv) numbers = text != NULL ? g_strsplit (text, "/", -1) : NULL;

  if (text == NULL || (g_strv_length (numbers) == 2 &&
                       read_number (numbers[1], 1, MAX_SHARDS, &options->n_shards) &&
                       read_number (numbers[0], 1, options->n_shards, &options->shard)))
    return TRUE;
  return refuse (error, "--shard", text, _ ("K/N with K from 1 to N, such as 2/4"));
}

static gboolean
parse_values (const Typed *typed, WeirOptions *options, GError **error)
{
  for (gsize i = 0; options->headers != NULL && options->headers[i] != NULL; i++)
    if (!weir_header_check_at ((const char *const *) options->headers, i, error))
      return FALSE;

  return parse_jobs (typed->jobs, &options->jobs, error) &&
         parse_number ("--per-host", typed->per_host, 1, WEIR_MAX_JOBS, &options->per_host,
                       error) &&
         parse_number ("--split", typed->split, 1, WEIR_MAX_JOBS, &options->split, error) &&
         parse_number ("--retries", typed->retries, 0, MAX_RETRIES, &options->retries, error) &&
         parse_seconds ("--patience", typed->patience, &options->patience, error) &&
         parse_seconds ("--timeout", typed->timeout, &options->timeout, error) &&
         parse_seconds ("--max-time", typed->max_time, &options->max_time, error) &&
         parse_seconds ("--wait", typed->wait, &options->wait, error) &&
         parse_rate (typed->limit_rate, &options->limit_rate, error) &&
         parse_existing (typed->existing, &options->existing, error) &&
         parse_shard (typed->shard, options, error);
}

static gboolean
check_sources (const WeirArguments *arguments, GError **error)
{
  gboolean has_source = arguments->urls != NULL || arguments->lists != NULL;

  if (arguments->measure + arguments->verify + (arguments->update || arguments->dry_run) > 1)
    g_set_error_literal (
        error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
        _ ("--measure and --verify each need a run of their own, without --update or --dry-run"));
  else if (arguments->verify && (arguments->report != NULL || arguments->failed != NULL))
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                         _ ("--verify writes no --report or --failed; --json lists what it finds"));
  else if (arguments->demo && has_source)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                         _ ("--demo brings its own URLs, so it takes no others"));
  else if (!arguments->demo && !arguments->version && !has_source && !arguments->verify &&
           (arguments->manifest == NULL || arguments->update))
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                         _ ("Nothing to download. Give URLs, or a list with -i FILE."));
  else
    return TRUE;
  return FALSE;
}

/* People type -j8, as they do for make, and GLib does not know that form. */
static GStrv
split_jobs (char **argv)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (gsize i = 0; argv[i] != NULL; i++)
    {
      gboolean joined = g_str_has_prefix (argv[i], "-j") && g_ascii_isalnum (argv[i][2]);

      if (joined)
        g_strv_builder_add (words, "-j");
      g_strv_builder_add (words, joined ? argv[i] + 2 : argv[i]);
    }
  return g_strv_builder_end (words);
}

/* Values are taken as file names, which GLib passes on as bytes whatever the locale. */
#define VALUE(name, letter, field, help, what)                                                     \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_FILENAME, field, help, what                                      \
  }
#define VALUES(name, letter, field, help, what)                                                    \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, field, help, what                                \
  }
#define FLAG(name, letter, field, help)                                                            \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_NONE, field, help, NULL                                          \
  }

static gboolean
read_command_line (char **argv, WeirArguments *arguments, Typed *typed, GError **error)
{
  WeirOptions *options = arguments->options;
  const GOptionEntry entries[] = {
    VALUES ("input-file", 'i', &arguments->lists,
            N_ ("Read URLs from a list; repeatable; “-” is standard input"), N_ ("FILE")),
    VALUE ("dir", 'd', &options->folder, N_ ("Save in this folder (default: the current one)"),
           N_ ("DIR")),
    FLAG ("recursive", 'r', &arguments->recursive,
          N_ ("Fetch the files in each folder, bucket, record or DOI")),
    VALUES ("include", 0, &arguments->selection->include,
            N_ ("Take only files that match; repeatable"), "GLOB"),
    VALUES ("exclude", 0, &arguments->selection->exclude,
            N_ ("Leave out files that match; repeatable"), "GLOB"),
    VALUE ("depth", 0, &typed->depth, N_ ("Levels to list; 1 is the folder itself (default: 32)"),
           "N"),
    VALUE ("jobs", 'j', &typed->jobs, N_ ("Downloads at once, from 1 to 256 (default: 6)"),
           "N|auto"),
    VALUE ("per-host", 0, &typed->per_host, N_ ("Downloads at once from one host"), "N"),
    VALUE ("split", 0, &typed->split,
           N_ ("Connections for one large file; 1 never splits (default: 16)"), "N"),
    VALUE ("wait", 0, &typed->wait, N_ ("Least time between starts on one host"), N_ ("SECONDS")),
    VALUE ("limit-rate", 0, &typed->limit_rate, N_ ("Total speed, such as 500k or 2M"),
           N_ ("RATE")),
    VALUE ("timeout", 0, &typed->timeout,
           N_ ("End an attempt after this long without data (default: 30)"), N_ ("SECONDS")),
    VALUE ("max-time", 0, &typed->max_time, N_ ("End an attempt after this long in all"),
           N_ ("SECONDS")),
    VALUE ("retries", 0, &typed->retries,
           N_ ("Further attempts after a temporary failure (default: 5)"), "N"),
    VALUE ("patience", 0, &typed->patience,
           N_ ("How long to wait for a host that stops serving (default: 3600)"), N_ ("SECONDS")),
    FLAG ("fail-fast", 0, &options->fail_fast, N_ ("Stop everything at the first failure")),
    VALUE ("existing", 0, &typed->existing,
           N_ ("When a name is taken: rename (default), skip or replace"), N_ ("RULE")),
    FLAG ("keep-paths", 0, &options->keep_paths, N_ ("Save as host/path/name")),
    FLAG ("accept-html", 0, &options->keep_anyway,
          N_ ("Keep a web page or a message that arrives in place of the file")),
    VALUE ("checksums", 0, &arguments->checksums,
           N_ ("Verify against a file from md5sum, sha256sum or the like"), N_ ("FILE")),
    FLAG ("measure", 0, &arguments->measure,
          N_ ("Print the size of what is still to fetch, and save nothing")),
    FLAG ("update", 0, &arguments->update,
          N_ ("Also fetch saved files that have changed on the server")),
    FLAG ("verify", 0, &arguments->verify,
          N_ ("Check the saved files for damage, without the network")),
    VALUE ("manifest", 0, &arguments->manifest,
           N_ ("Write the saved files’ checksums, for sha256sum -c"), N_ ("FILE")),
    FLAG ("glob", 0, &arguments->glob, N_ ("Expand [001-100] and {a,b}")),
    VALUE ("base", 0, &arguments->base, N_ ("Resolve relative links and bare paths against this"),
           "URL"),
    VALUES ("column", 0, &arguments->columns, N_ ("A table column that holds URLs; repeatable"),
            N_ ("NAME|N")),
    VALUE ("shard", 0, &typed->shard, N_ ("Take only the K-th of N parts of the list"), "K/N"),
    FLAG ("dry-run", 0, &arguments->dry_run,
          N_ ("Print the URLs that were read, and fetch nothing")),
    VALUES ("header", 0, &options->headers, N_ ("Send this header; repeatable"),
            N_ ("'NAME: VALUE'")),
    VALUE ("user-agent", 0, &options->user_agent, N_ ("Send this user agent"), N_ ("TEXT")),
    VALUE ("netrc-file", 0, &options->netrc_file, N_ ("Logins by host (default: ~/.netrc)"),
           N_ ("FILE")),
    VALUE ("load-cookies", 0, &options->cookie_file, N_ ("Send the cookies in a cookies.txt"),
           N_ ("FILE")),
    VALUE ("ca-certificate", 0, &options->ca_file,
           N_ ("Trust these CA certificates instead of the system’s"), N_ ("FILE")),
    VALUE ("queue", 0, &arguments->queue,
           N_ ("Keep progress here (default: one file for each folder)"), N_ ("FILE")),
    VALUE ("failed", 0, &arguments->failed, N_ ("Write what failed, as a list that -i reads"),
           N_ ("FILE")),
    VALUE ("report", 0, &arguments->report, N_ ("Write every URL’s result as CSV"), N_ ("FILE")),
    FLAG ("json", 0, &arguments->json, N_ ("Print a JSON object for each event")),
    FLAG ("quiet", 'q', &arguments->quiet, N_ ("Print failures only")),
    FLAG ("verbose", 'v', &arguments->verbose,
          N_ ("Print each request, reply and decision on standard error")),
    FLAG ("demo", 0, &arguments->demo, N_ ("Download sample files from a built-in server")),
    FLAG ("version", 0, &arguments->version, N_ ("Print the version")),
    VALUES (G_OPTION_REMAINING, 0, &arguments->urls, NULL, "[URL…]"),
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) words = split_jobs (argv);

  g_option_context_set_summary (context, _ ("Downloads a list of URLs a few at a time. Run the "
                                            "same command again to fetch only\nwhat is missing."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return g_option_context_parse_strv (context, &words, error);
}

WeirArguments *
weir_arguments_parse (char **argv, GError **error)
{
  g_autoptr (WeirArguments) arguments = g_new0 (WeirArguments, 1);
  g_auto (Typed) typed = { NULL };

  arguments->options = weir_options_new ();
  arguments->selection = g_new0 (WeirSelection, 1);
  if (!read_command_line (argv, arguments, &typed, error))
    return NULL;

  if (arguments->demo)
    {
      arguments->options->jobs = WEIR_DEMO_JOBS;
      arguments->options->timeout = WEIR_DEMO_TIMEOUT;
      arguments->options->retries = WEIR_DEMO_RETRIES;
      arguments->options->no_proxy = TRUE;
    }
  else
    arguments->options->limits_file = weir_options_dup_limits_file ();
  if (!parse_values (&typed, arguments->options, error) || !check_sources (arguments, error) ||
      !parse_number ("--depth", typed.depth, 1, MAX_DEPTH, &arguments->selection->depth, error))
    return NULL;

  if (typed.patience == NULL && arguments->options->retries == 0)
    arguments->options->patience = 0;
  if (arguments->update)
    arguments->options->purpose = arguments->dry_run ? WEIR_PURPOSE_COMPARE : WEIR_PURPOSE_UPDATE;
  else if (arguments->measure)
    arguments->options->purpose = WEIR_PURPOSE_MEASURE;
  arguments->options->queue_follows_folder = arguments->queue == NULL;
  return g_steal_pointer (&arguments);
}

void
weir_arguments_free (WeirArguments *arguments)
{
  weir_options_free (arguments->options);
  weir_selection_free (arguments->selection);
  g_strfreev (arguments->urls);
  g_strfreev (arguments->lists);
  g_free (arguments->base);
  g_strfreev (arguments->columns);
  g_free (arguments->queue);
  g_free (arguments->checksums);
  g_free (arguments->failed);
  g_free (arguments->report);
  g_free (arguments->manifest);
  g_free (arguments);
}
