#include "config.h"

#include "weir-arguments.h"

#include <glib/gi18n.h>

#include "weir-demo.h"
#include "weir-header.h"
#include "weir-option-table.h"

#define MAX_DEPTH 256
#define MAX_SHARDS 100000

/* The text that was typed for options whose values are checked after parsing. */
typedef struct
{
  GPtrArray *numbers; /* (owned) There is a string or NULL for each row of the option table. */
  char *shard;        /* (owned) (nullable) */
  char *depth;        /* (owned) (nullable) */
} Typed;

static gboolean
read_count (const char *text, guint most, guint *count)
{
  guint64 value = 0;

  g_ascii_string_to_unsigned (text, 10, 1, most, &value, NULL);
  *count = value;
  return value > 0;
}

static gboolean
parse_values (const Typed *typed, WeirArguments *arguments, GError **error)
{
  WeirOptions *options = arguments->options;
  g_auto (GStrv) shard = typed->shard != NULL ? g_strsplit (typed->shard, "/", -1) : NULL;
  g_autofree char *depths = g_strdup_printf (_ ("a whole number from %u to %u"), 1, MAX_DEPTH);
  gint64 usual_patience = options->patience;

  for (gsize i = 0; options->headers != NULL && options->headers[i] != NULL; i++)
    if (!weir_header_check_at ((const char *const *) options->headers, i, error))
      return FALSE;

  options->patience = -1;
  for (guint i = 0; i < typed->numbers->len; i++)
    if (typed->numbers->pdata[i] != NULL &&
        !weir_option_parse (&weir_option_table[i], options, typed->numbers->pdata[i], error))
      return FALSE;
  if (options->patience < 0)
    options->patience = options->retries > 0 ? usual_patience : 0;

  if (shard != NULL &&
      !(g_strv_length (shard) == 2 && read_count (shard[1], MAX_SHARDS, &options->n_shards) &&
        read_count (shard[0], options->n_shards, &options->shard)))
    return weir_option_refuse ("shard", typed->shard, _ ("K/N with K from 1 to N, such as 2/4"),
                               error);
  return typed->depth == NULL ||
         read_count (typed->depth, MAX_DEPTH, &arguments->selection->depth) ||
         weir_option_refuse ("depth", typed->depth, depths, error);
}

static gboolean
check_sources (const WeirArguments *arguments, GError **error)
{
  gboolean has_source = arguments->urls != NULL || arguments->lists != NULL;
  gboolean has_task = has_source || arguments->demo || arguments->measure || arguments->verify ||
                      arguments->update || arguments->dry_run || arguments->manifest != NULL ||
                      arguments->report != NULL || arguments->failed != NULL;
  const char *fault;

  if (arguments->measure + arguments->verify + (arguments->update || arguments->dry_run) > 1)
    fault =
        _ ("--measure and --verify each need a run of their own, without --update or --dry-run");
  else if (arguments->verify && (arguments->report != NULL || arguments->failed != NULL))
    fault = _ ("--verify writes no --report or --failed; --json lists what it finds");
  else if (arguments->forget != NULL && (has_task || arguments->status || arguments->no_record))
    fault = _ ("--forget needs a run of its own, and writes to the folder’s record");
  else if (arguments->status && has_task)
    fault = _ ("--status only looks at the folder, so it takes no URLs and no other task");
  else if (arguments->options->remove_gone && !arguments->update)
    fault = _ ("--remove-gone works only with --update");
  else if (arguments->from_folder &&
           (arguments->selection->include != NULL || arguments->selection->exclude != NULL ||
            arguments->selection->depth > 0 || arguments->selection->opens_zips))
    fault = _ (
        "Without an address, --update uses the choices that the folder was fetched with. Give the address to use others.");
  else if (arguments->selection->opens_zips && !arguments->recursive)
    fault = _ ("--zip-members works only with -r");
  else if (arguments->demo && has_source)
    fault = _ ("--demo brings its own URLs, so it takes no others");
  else if (!arguments->demo && !arguments->version && !has_source && !arguments->verify &&
           !arguments->status && !arguments->update && arguments->manifest == NULL &&
           arguments->forget == NULL)
    fault = _ ("Nothing to download. Give URLs, or a list with -i FILE.");
  else
    return TRUE;

  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, fault);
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

static void
add_table (GOptionContext *context, WeirOptions *options, GPtrArray *numbers)
{
  while (weir_option_table[numbers->len].flag != NULL)
    g_ptr_array_add (numbers, NULL);
  for (guint i = 0; i < numbers->len; i++)
    {
      const WeirOption *option = &weir_option_table[i];
      gboolean is_flag = option->type == WEIR_OPTION_FLAG;
      gpointer place = is_flag || option->type >= WEIR_OPTION_TEXT
                           ? G_STRUCT_MEMBER_P (options, option->offset)
                           : &numbers->pdata[i];
      GOptionEntry entries[] = { VALUE (option->flag, option->letter, place, option->help,
                                        option->value),
                                 G_OPTION_ENTRY_NULL };

      entries[0].arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME;
      g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
    }
}

static gboolean
read_command_line (char **argv, WeirArguments *arguments, Typed *typed, GError **error)
{
  WeirOptions *options = arguments->options;
  const GOptionEntry entries[] = {
    VALUES ("input-file", 'i', &arguments->lists,
            N_ ("Read URLs from a list; repeatable; “-” is standard input"), N_ ("FILE")),
    FLAG ("recursive", 'r', &arguments->recursive,
          N_ ("Fetch the files in each folder, bucket, record or DOI")),
    VALUES ("include", 0, &arguments->selection->include,
            N_ ("Take only files that match; repeatable"), "GLOB"),
    VALUES ("exclude", 0, &arguments->selection->exclude,
            N_ ("Leave out files that match; repeatable"), "GLOB"),
    VALUE ("depth", 0, &typed->depth, N_ ("Levels to list; 1 is the folder itself (default: 32)"),
           "N"),
    FLAG ("zip-members", 0, &arguments->selection->opens_zips,
          N_ ("With -r, take each zip as a folder, and fetch only its wanted members")),
    VALUE ("checksums", 0, &arguments->checksums,
           N_ ("Verify against a file from md5sum, sha256sum or the like"), N_ ("FILE")),
    FLAG ("measure", 0, &arguments->measure,
          N_ ("Print the size of what is still to fetch, and save nothing")),
    FLAG ("update", 0, &arguments->update,
          N_ ("Also fetch saved files that have changed on the server")),
    FLAG ("verify", 0, &arguments->verify,
          N_ ("Check the saved files for damage, without the network")),
    FLAG ("status", 0, &arguments->status,
          N_ ("Say what the folder follows and how it stands, without the network")),
    FLAG ("remove-gone", 0, &options->remove_gone,
          N_ ("With --update, remove unedited files that a whole listing no longer has")),
    VALUE ("forget", 0, &arguments->forget, N_ ("Stop following this source, and keep its files"),
           N_ ("ADDRESS")),
    FLAG ("no-record", 0, &arguments->no_record,
          N_ ("Write nothing to the folder’s record, DIR/.weir")),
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
  add_table (context, options, typed->numbers);
  return g_option_context_parse_strv (context, &words, error);
}

static void
clear_typed (Typed *typed)
{
  g_ptr_array_unref (typed->numbers);
  g_free (typed->shard);
  g_free (typed->depth);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Typed, clear_typed)

/* A few single links are no job that needs a record of its own. */
static WeirRecordUse
choose_record_use (const WeirArguments *arguments)
{
  if (arguments->no_record || arguments->demo)
    return WEIR_RECORD_READ_ONLY;
  return arguments->lists != NULL || arguments->recursive || arguments->glob ||
                 arguments->from_folder ||
                 (arguments->options->n_shards > 0 && arguments->urls != NULL)
             ? WEIR_RECORD_ALWAYS
             : WEIR_RECORD_IF_PRESENT;
}

WeirArguments *
weir_arguments_parse (char **argv, GError **error)
{
  g_autoptr (WeirArguments) arguments = g_new0 (WeirArguments, 1);
  g_auto (Typed) typed = { .numbers = g_ptr_array_new_with_free_func (g_free) };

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
  arguments->from_folder =
      arguments->update && !arguments->demo && arguments->urls == NULL && arguments->lists == NULL;
  if (!parse_values (&typed, arguments, error) || !check_sources (arguments, error))
    return NULL;
  if (arguments->update)
    arguments->options->purpose = arguments->dry_run ? WEIR_PURPOSE_COMPARE : WEIR_PURPOSE_UPDATE;
  else if (arguments->measure)
    arguments->options->purpose = WEIR_PURPOSE_MEASURE;
  else if (arguments->status)
    arguments->options->purpose = WEIR_PURPOSE_STATUS;
  arguments->options->has_list =
      !arguments->recursive && (arguments->lists != NULL || arguments->glob);
  arguments->options->record = choose_record_use (arguments);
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
  g_free (arguments->forget);
  g_free (arguments);
}
