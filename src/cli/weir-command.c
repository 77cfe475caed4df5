#include "config.h"

#include "weir-command.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "weir-command-paths.h"
#include "weir-demo.h"
#include "weir-engine.h"
#include "weir-error.h"
#include "weir-header.h"
#include "weir-printer.h"

typedef struct
{
  WeirArguments *arguments; /* (unowned) */
  WeirPrinter *printer;     /* (owned) */
  WeirDemo *demo;           /* (owned) (nullable) */
  WeirEngine *engine;       /* (owned) (nullable) */
  GCancellable *stopping;   /* (owned) */
  WeirProgress *progress;   /* (owned) (nullable) */
  WeirSummary summary;
  guint n_imports;
  gboolean running;
  gboolean cut_short; /* Some of what the lists hold was never tried. */
  gboolean trouble_told;
  gboolean was_denied;    /* A server has denied access. */
  gboolean found_nothing; /* An address has led nowhere. */
  gboolean was_refused;   /* A header did not say which of the list's sites it is for. */
  int status;
} Command;

typedef struct
{
  Command *command;   /* (unowned) */
  const char *source; /* (unowned) (nullable) */
} Import;

typedef struct
{
  Command *command; /* (unowned) */
  int number;
  guint source;
} Signal;

static void
raise_status (Command *command, int status)
{
  command->status = MAX (command->status, status);
}

/* Prints only the first trouble, because the run and an import may both meet a full disk. */
static void
tell_trouble (Command *command, const char *message)
{
  if (!command->trouble_told)
    weir_printer_say (command->printer, "%s", message);
  command->trouble_told = TRUE;
  raise_status (command, WEIR_EXIT_INCOMPLETE);
}

/* @source is the file that was being read, or NULL. */
static void
complain (Command *command, const char *source, const GError *error, int status)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_DISK))
    {
      tell_trouble (command, error->message);
      return;
    }

  if (source != NULL)
    weir_printer_say (command->printer, "%s: %s", source, error->message);
  else
    weir_printer_say (command->printer, "%s", error->message);
  raise_status (command, status);
}

static void
stop (Command *command)
{
  if (command->running)
    weir_engine_cancel (command->engine);
  g_cancellable_cancel (command->stopping);
}

/* The source is removed, so a second Ctrl-C ends the process at once. The queue survives that too.
 */
static gboolean
on_signal (gpointer user_data)
{
  Signal *received = user_data;

  received->source = 0;
  weir_printer_hurry (received->command->printer);
  raise_status (received->command, WEIR_EXIT_SIGNAL + received->number);
  stop (received->command);
  return G_SOURCE_REMOVE;
}

static void
keep_result (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static GAsyncResult *
await (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *result;
}

/* ---- Before anything is fetched ---- */

static gboolean
prepare (Command *command, GError **error)
{
  WeirArguments *arguments = command->arguments;
  gboolean temporary = arguments->demo && arguments->options->folder == NULL;

  if (arguments->demo && (command->demo = weir_demo_new (error)) == NULL)
    return FALSE;
  if (temporary && !arguments->dry_run)
    {
      arguments->options->folder = g_dir_make_tmp ("weir-demo-XXXXXX", error);
      if (arguments->options->folder == NULL)
        return FALSE;
      if (!arguments->quiet)
        weir_printer_say (command->printer, _ ("Saving the demo’s files in %s"),
                          arguments->options->folder);
    }
  else if ((!arguments->dry_run || arguments->update) &&
           !weir_command_paths_make_folder (arguments, error))
    return FALSE;
  return weir_command_paths_check (arguments, error);
}

/* ---- The run ---- */

static void
on_events (Command *command, GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    {
      WeirCause cause = ((const WeirEvent *) events->pdata[i])->cause;

      command->was_denied |= cause == WEIR_CAUSE_SIGN_IN || cause == WEIR_CAUSE_FORBIDDEN;
      command->found_nothing |= cause == WEIR_CAUSE_NOT_FOUND || cause == WEIR_CAUSE_NETWORK;
    }

  /* Downloads go on when nobody reads the log. A dry run stops, since its output is all it
   * makes. */
  if (!weir_printer_print_events (command->printer, events) && command->arguments->dry_run)
    {
      raise_status (command, WEIR_EXIT_INCOMPLETE);
      stop (command);
    }
}

static void
refuse_unbound_header (Command *command, const WeirProgress *progress)
{
  g_autofree char *name = weir_header_dup_name (
      weir_headers_find_unbound ((const char *const *) command->arguments->options->headers));

  command->was_refused = TRUE;
  /* Translators: a header's name, two hosts, the first host again, and the name twice. */
  weir_printer_say (
      command->printer,
      _ ("The %s header may hold a secret, and the list has several sites, such as %s and %s. Nothing was sent. "
         "Say where it goes: --header '@%s %s: …' for one host, or --header '@* %s: …' for all."),
      name, progress->first_site, progress->second_site, progress->first_site, name, name);
  raise_status (command, WEIR_EXIT_WRONG_CALL);
  stop (command);
}

static void
on_progress (Command *command, WeirProgress *progress)
{
  g_clear_pointer (&command->progress, weir_progress_unref);
  command->progress = weir_progress_ref (progress);
  weir_printer_draw_progress (command->printer, progress);

  if (progress->sites_are_final && progress->second_site != NULL && !command->was_refused)
    refuse_unbound_header (command, progress);
  if (progress->trouble != NULL)
    {
      tell_trouble (command, progress->trouble);
      stop (command);
    }
}

static void
on_problem (Command *command, const char *message)
{
  weir_printer_say (command->printer, "%s", message);
  if (command->arguments->forget != NULL)
    raise_status (command, WEIR_EXIT_INCOMPLETE);
}

static void
on_finished (Command *command, const WeirSummary *summary)
{
  const WeirChanges *changes = &summary->findings.changes;

  command->running = FALSE;
  command->cut_short |= summary->ending != WEIR_ENDING_FINISHED;
  command->summary = *summary;
  if (weir_purpose_saves (summary->purpose) ? command->progress->done < command->progress->total
                                            : command->progress->failed > 0)
    raise_status (command, WEIR_EXIT_INCOMPLETE);
  if (summary->stale > 0 && summary->purpose == WEIR_PURPOSE_DOWNLOAD)
    raise_status (command, WEIR_EXIT_INCOMPLETE);
  if (summary->has_findings && changes->of[WEIR_FILE_OUTCOME_CONFLICT] +
                                       changes->of[WEIR_FILE_OUTCOME_UNCHECKED] +
                                       changes->unremoved >
                                   0)
    raise_status (command, WEIR_EXIT_INCOMPLETE);
  /* After --fail-fast a list may still be coming in. */
  stop (command);
}

static gboolean
has_left_out_urls (const WeirImportReport *report, gboolean recursive)
{
  for (guint i = 0; i < report->notes->len; i++)
    {
      const WeirNote *note = &g_array_index (report->notes, WeirNote, i);

      if (note->kind == WEIR_NOTE_NO_URL && strstr (note->excerpt, "://") != NULL)
        return TRUE;
    }
  return recursive || report->other_shards + report->unwanted > 0 || report->refused > 0 ||
         report->skipped > WEIR_MAX_IMPORT_NOTES;
}

static void
on_imported (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autofree Import *import = user_data;
  Command *command = import->command;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);

  command->n_imports--;
  weir_printer_print_import (command->printer, import->source, report);
  command->cut_short |= has_left_out_urls (report, command->arguments->recursive);
  if (report->refused > 0 || report->unfetchable > 0)
    raise_status (command, WEIR_EXIT_INCOMPLETE);

  if (report->error != NULL)
    {
      command->cut_short = TRUE;
      complain (command, import->source, report->error, WEIR_EXIT_WRONG_CALL);
      if (report->columns != NULL)
        weir_printer_say (command->printer, "%s",
                          _ ("Choose with --column NAME or --column NUMBER, once for each."));
      stop (command);
    }
  else if (report->added + report->repeats + report->renewed + report->other_shards +
               report->sources + report->unwanted ==
           0)
    {
      raise_status (command, WEIR_EXIT_WRONG_CALL);
      if (import->source != NULL && !report->wants_base)
        weir_printer_say (command->printer,
                          _ ("%s holds no URL. URLs start with http:// or https://; for bare "
                             "paths, give --base."),
                          import->source);
    }
}

static void
start_import (Command *command, const char *path, const char *const *urls)
{
  const WeirArguments *arguments = command->arguments;
  WeirImport what = { .path = path,
                      .urls = urls,
                      .base = arguments->base,
                      .columns = (const char *const *) arguments->columns,
                      .glob = arguments->glob,
                      .recursive = arguments->recursive,
                      .selection = arguments->selection };
  Import import = { command, g_strcmp0 (path, "-") == 0 ? _ ("Standard input") : path };

  command->n_imports++;
  weir_engine_import_async (command->engine, &what, command->stopping, on_imported,
                            g_memdup2 (&import, sizeof import));
}

static gboolean
load_checksums (Command *command, const char *path)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirImportReport) report = NULL;

  weir_engine_import_async (command->engine, &(WeirImport){ .path = path, .holds_checksums = TRUE },
                            command->stopping, keep_result, &result);
  report = weir_engine_import_finish (command->engine, await (&result));
  if (report->error != NULL)
    complain (command, path, report->error, WEIR_EXIT_WRONG_CALL);
  return report->error == NULL;
}

static void
sum_up (Command *command)
{
  const WeirArguments *arguments = command->arguments;

  if (arguments->recursive && command->progress->total == 0 &&
      command->status == WEIR_EXIT_SUCCESS && arguments->options->n_shards == 0)
    weir_printer_say (command->printer, "%s", _ ("No file was found, or none matches."));

  if (arguments->from_folder && command->was_denied)
    weir_printer_say (
        command->printer, "%s",
        _ ("The folder’s record holds no login, signature or key. Give the address again, with those that are valid now."));
  if (arguments->from_folder && command->found_nothing &&
      command->summary.findings.changes.of[WEIR_FILE_OUTCOME_UNCHECKED] > 0)
    weir_printer_say (
        command->printer, "%s",
        _ ("If a source has moved, give its new address with -r and --update. If it has gone for good, use --forget ADDRESS."));
  /* The end of the run cancelled the imports. Only a signal may cancel the work that follows. */
  if (command->status < WEIR_EXIT_WRONG_CALL)
    g_cancellable_reset (command->stopping);
  if (arguments->measure && command->summary.has_findings &&
      !weir_sizes_fit (&command->summary.findings.sizes))
    raise_status (command, WEIR_EXIT_INCOMPLETE);

  command->summary.is_complete &= command->status == WEIR_EXIT_SUCCESS;
  if (command->status != WEIR_EXIT_WRONG_CALL ||
      command->summary.completed + command->summary.failed > 0)
    weir_printer_print_summary (command->printer, &command->summary, command->progress);
}

static void
audit (Command *command, const char *manifest)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirImportReport) report = NULL;
  const WeirAudit *found;

  weir_engine_verify_async (command->engine, manifest, NULL, command->stopping, keep_result,
                            &result);
  report = weir_engine_import_finish (command->engine, await (&result));
  found = &report->findings.audit;
  if (report->error != NULL)
    {
      complain (command, NULL, report->error, WEIR_EXIT_INCOMPLETE);
      return;
    }

  if (found->damaged + found->missing > 0)
    raise_status (command, WEIR_EXIT_INCOMPLETE);
  if (found->intact + found->unknown + found->damaged + found->missing == 0)
    {
      weir_printer_say (
          command->printer, "%s",
          _ ("Weir knows of no saved file in this folder. Give its address or its list once, and Weir takes over the files that are there."));
      raise_status (command,
                    command->status == WEIR_EXIT_SUCCESS ? WEIR_EXIT_WRONG_CALL : command->status);
    }
  else if (manifest == NULL || found->damaged + found->missing > 0)
    weir_printer_print_audit (command->printer, found, manifest != NULL);
}

static void
say_folder_is_unknown (Command *command)
{
  weir_printer_say (
      command->printer,
      _ ("Weir knows nothing of the folder “%s”. Give its address or its list once, and Weir takes over the files that are there."),
      command->arguments->options->folder);
  raise_status (command, WEIR_EXIT_WRONG_CALL);
}

static void
show_status (Command *command)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirImportReport) report = NULL;
  const WeirFolderStatus *status;

  weir_engine_find_status_async (command->engine, command->stopping, keep_result, &result);
  report = weir_engine_import_finish (command->engine, await (&result));
  status = report->status;
  if (report->error != NULL)
    complain (command, NULL, report->error, WEIR_EXIT_INCOMPLETE);
  else if (status->files + status->unfinished + status->sources->len + status->runs->len == 0)
    say_folder_is_unknown (command);
  else
    {
      weir_printer_print_status (command->printer, status);
      raise_status (command, weir_folder_status_is_complete (status) ? WEIR_EXIT_SUCCESS
                                                                     : WEIR_EXIT_INCOMPLETE);
    }
}

static void
forget_source (Command *command)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirImportReport) report = NULL;

  weir_engine_remove_source_async (command->engine, command->arguments->forget, keep_result,
                                   &result);
  report = weir_engine_import_finish (command->engine, await (&result));
  if (report->error != NULL)
    complain (command, "--forget", report->error, WEIR_EXIT_WRONG_CALL);
  else if (!command->arguments->quiet)
    weir_printer_say (command->printer, "%s",
                      _ ("The folder no longer follows that source. Its files stay."));
}

/* This is done before the run starts, so that a mistyped folder gets no record. */
static gboolean
take_folder (Command *command)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirImportReport) report = NULL;

  weir_engine_import_async (command->engine, &(WeirImport){ .from_folder = TRUE },
                            command->stopping, keep_result, &result);
  report = weir_engine_import_finish (command->engine, await (&result));
  if (report->error != NULL)
    complain (command, NULL, report->error, WEIR_EXIT_INCOMPLETE);
  else if (report->lacks_list)
    {
      weir_printer_say (
          command->printer, "%s",
          _ ("A download of a list into this folder has not finished, and only that list has the rest. Give the list again."));
      raise_status (command, WEIR_EXIT_INCOMPLETE);
    }
  else if (report->added + report->sources == 0 && command->arguments->options->n_shards == 0)
    say_folder_is_unknown (command);
  return report->error == NULL && command->status < WEIR_EXIT_WRONG_CALL;
}

static void
download (Command *command)
{
  const WeirArguments *arguments = command->arguments;
  gboolean runs;

  if (command->demo != NULL)
    start_import (command, NULL, weir_demo_get_urls (command->demo));
  if (arguments->urls != NULL)
    start_import (command, NULL, (const char *const *) arguments->urls);
  for (gsize i = 0; arguments->lists != NULL && arguments->lists[i] != NULL; i++)
    start_import (command, arguments->lists[i], NULL);

  command->running = (!arguments->dry_run || arguments->recursive || arguments->update) &&
                     !g_cancellable_is_cancelled (command->stopping);
  runs = command->running;
  if (runs)
    weir_engine_start (command->engine);
  while (command->running || command->n_imports > 0)
    g_main_context_iteration (NULL, TRUE);
  if (runs)
    sum_up (command);
}

static void
write_export (Command *command, WeirExport what, const char *path)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  /* A command that achieved nothing leaves the previous run's export alone. */
  if (path == NULL || command->arguments->dry_run || command->was_refused ||
      (command->status != WEIR_EXIT_SUCCESS && command->progress->total == 0))
    return;
  if ((command->cut_short || command->arguments->columns != NULL) &&
      weir_command_paths_is_list (command->arguments, path))
    {
      weir_printer_say (command->printer,
                        _ ("%s is left as it was, because some of its URLs were not tried"), path);
      return;
    }
  weir_engine_export_async (command->engine, what, NULL, path, keep_result, &result);
  if (!weir_engine_export_finish (command->engine, await (&result), &error))
    complain (command, NULL, error, WEIR_EXIT_INCOMPLETE);
}

static void
on_update (double fraction, gpointer unused)
{
  static int told = -1;
  int quarter = (int) (fraction * 4);
  g_autofree char *message = NULL;

  if (quarter == told)
    return;

  told = quarter;
  message = g_strdup_printf (_ ("Updating the queue from an earlier version: %d%%"), quarter * 25);
  weir_print_message (message);
}

static gboolean
open_engine (Command *command, GError **error)
{
  const WeirArguments *arguments = command->arguments;
  g_autofree char *queue = weir_command_paths_dup_queue (arguments);
  g_autoptr (GAsyncResult) result = NULL;

  weir_engine_open_async (
      NULL, queue,
      arguments->dry_run && !arguments->update ? WEIR_ENGINE_DRY_RUN : WEIR_ENGINE_BATCH,
      arguments->options, arguments->quiet ? NULL : on_update, keep_result, &result);
  command->engine = weir_engine_open_finish (await (&result), error);
  if (command->engine == NULL)
    return FALSE;

  g_signal_connect_swapped (command->engine, "events", G_CALLBACK (on_events), command);
  g_signal_connect_swapped (command->engine, "progress", G_CALLBACK (on_progress), command);
  g_signal_connect_swapped (command->engine, "problem", G_CALLBACK (on_problem), command);
  g_signal_connect_swapped (command->engine, "finished", G_CALLBACK (on_finished), command);
  return TRUE;
}

static void
use_engine (Command *command)
{
  const WeirArguments *arguments = command->arguments;
  g_autoptr (GAsyncResult) result = NULL;
  gboolean has_work = arguments->verify || arguments->urls != NULL || arguments->lists != NULL ||
                      arguments->demo || arguments->from_folder;

  if (has_work && arguments->checksums != NULL)
    has_work = load_checksums (command, arguments->checksums);
  if (has_work && arguments->from_folder)
    has_work = take_folder (command);

  if (arguments->status)
    show_status (command);
  else if (arguments->forget != NULL)
    forget_source (command);
  else if (has_work && arguments->verify)
    audit (command, NULL);
  else if (has_work)
    {
      download (command);
      write_export (command, WEIR_EXPORT_FAILED, arguments->failed);
      write_export (command, WEIR_EXPORT_REPORT, arguments->report);
    }

  if (arguments->manifest != NULL && !arguments->dry_run && !arguments->measure &&
      command->status < WEIR_EXIT_WRONG_CALL)
    audit (command, arguments->manifest);
  weir_engine_close_async (command->engine, keep_result, &result);
  weir_engine_close_finish (command->engine, await (&result), NULL);
}

int
weir_command_run (WeirArguments *arguments)
{
  Command command = { .arguments = arguments,
                      .printer = weir_printer_new (arguments),
                      .stopping = g_cancellable_new () };
  Signal signals[] = { { .command = &command, .number = SIGINT },
                       { .command = &command, .number = SIGTERM } };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    signals[i].source = g_unix_signal_add (signals[i].number, on_signal, &signals[i]);

  if (prepare (&command, &error) && open_engine (&command, &error))
    use_engine (&command);
  else
    complain (&command, NULL, error, WEIR_EXIT_WRONG_CALL);

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_clear_handle_id (&signals[i].source, g_source_remove);
  g_clear_pointer (&command.progress, weir_progress_unref);
  g_clear_object (&command.engine);
  g_clear_pointer (&command.demo, weir_demo_free);
  g_object_unref (command.stopping);
  weir_printer_free (command.printer);
  return command.status;
}
