#include "config.h"

#include "weir-importer.h"

#include <glib/gi18n-lib.h>

#include "weir-access.h"
#include "weir-checksum-file.h"
#include "weir-ftp-wildcard.h"
#include "weir-intake.h"
#include "weir-late-sums.h"
#include "weir-list-formats.h"
#include "weir-moved-folder.h"
#include "weir-mover.h"
#include "weir-path.h"
#include "weir-size-counter.h"
#include "weir-source-removal.h"
#include "weir-source.h"
#include "weir-status.h"
#include "weir-update.h"
#include "weir-url.h"
#include "weir-verifier.h"
#include "weir-whereabouts.h"
#include "weir-zip-import.h"

#define PERMILLE 1000

struct _WeirImporter
{
  WeirListTools *tools; /* (unowned) */
  /* (owned) The importer has its own worker, so that an open pipe holds up nothing else. */
  WeirWorker *worker;
  GQueue line; /* (owned) Reading. The first one is under way. */
};

typedef struct
{
  WeirImporter *importer;    /* (unowned) */
  GTask *task;               /* (owned) (nullable) */
  WeirOptions *options;      /* (owned) */
  GCancellable *cancellable; /* (owned) Cancelled when the caller cancels or the engine closes. */
  WeirImportReport *report;  /* (owned) */
  WeirIntake intake;
  WeirTaskKind kind;
  GHashTable *relisted; /* (owned) (nullable) The addresses that have been listed again. */
  int is_piped;         /* Atomic. */
  gulong handlers[2];

  int n_read;   /* Atomic. */
  int permille; /* Atomic. */
} Reading;

/* ---- Lists ---- */

/* Over HTTP, a folder has a web page that can be saved. With any other protocol, a folder has
 * none. */
static gboolean
is_folder_without_page (const char *address, const char *url)
{
  return (url != address || weir_url_is_ftp (url) || weir_url_is_sftp (url)) &&
         weir_source_is_evident (url);
}

/* A listing request that failed is no file. Its source is listed again from the start, since a
 * bucket's token for its next page does not last. Files that are saved are not fetched again. */
static gboolean
list_source_again (Reading *reading, const WeirEntry *failed, GError **error)
{
  g_autoptr (WeirSelection) selection = weir_selection_parse (failed->source_selection);
  WeirEntry address = { .url = failed->source_address, .line = failed->line };

  if (reading->relisted == NULL)
    reading->relisted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return !g_hash_table_add (reading->relisted, g_strdup (address.url)) ||
         weir_intake_add_source (&reading->intake, &address, selection, error);
}

/* Without -r, a wildcard stands for the files that it matches, and no folder is entered. */
static gboolean
expand_wildcard (Reading *reading, const WeirEntry *entry, const WeirImport *import, GError **error)
{
  g_autoptr (WeirSelection) selection = weir_selection_copy (import->selection);

  selection->depth = 1;
  return weir_intake_add_source (&reading->intake, entry, selection, error);
}

static gboolean
on_entry (const WeirEntry *given, gpointer user_data, GError **error)
{
  Reading *reading = user_data;
  const WeirImport *import = g_task_get_task_data (reading->task);
  char *s3_url = weir_intake_dup_s3_url (&reading->intake, given->url, FALSE);
  g_autofree char *url = s3_url != NULL ? s3_url : weir_source_dup_file_url (given->url);
  WeirEntry entry = *given;

  g_atomic_int_inc (&reading->n_read);
  if (import->zip_path != NULL)
    return weir_zip_import_open (&reading->intake, given->url, import->zip_path, error);
  if (given->source_address != NULL)
    return list_source_again (reading, given, error);
  if (import->recursive && given->provenance.named_by == WEIR_NAMED_BY_USER)
    return weir_intake_add_source (&reading->intake, given, import->selection, error);

  entry.url = url != NULL ? url : given->url;
  if (import->replaces != 0)
    return weir_intake_replace_link (&reading->intake, import->replaces, &entry, error);

  if (entry.provenance.named_by == WEIR_NAMED_BY_USER && entry.name == NULL &&
      entry.checksum == NULL && entry.mirrors == NULL && weir_ftp_wildcard_find (entry.url) != NULL)
    return expand_wildcard (reading, &entry, import, error);

  if (is_folder_without_page (given->url, entry.url))
    weir_import_report_note (reading->report, WEIR_NOTE_REFUSED, entry.line,
                             _ ("a folder, whose files -r fetches"), given->url);
  else if (weir_source_needs_listing (entry.url))
    weir_import_report_note (reading->report, WEIR_NOTE_REFUSED, entry.line,
                             _ ("a dataset’s web page, whose files -r fetches"), given->url);
  else if (weir_selection_wants_link (import->selection, entry.url, entry.name))
    return weir_intake_add (&reading->intake, &entry, error);
  else
    reading->report->unwanted++;
  return weir_intake_commit_if_due (&reading->intake, error);
}

static void
on_sign_in (const WeirSignIn *sign_in, gpointer reading)
{
  weir_access_post_sign_in (((Reading *) reading)->importer->tools, sign_in);
}

static gboolean
on_progress (double fraction, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  /* Reading more of the list may block, so the batch is committed first and the queue is free
   * meanwhile. */
  g_atomic_int_set (&reading->permille, (int) (fraction * PERMILLE));
  return weir_intake_commit (&reading->intake, error) &&
         !g_cancellable_set_error_if_cancelled (reading->cancellable, error);
}

/* ---- Checksums ---- */

static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  weir_store_add_sum (weir_intake_begin_batch (&reading->intake), name, checksum);
  reading->report->added++;
  return weir_intake_commit_if_due (&reading->intake, error);
}

/* A file that is renamed from now on is checked at its rename. This function waits for the rows
 * that are already committing. */
static gboolean
check_saved_files (Reading *reading, GError **error)
{
  guint last_id = weir_store_get_last_id (weir_intake_begin_batch (&reading->intake));

  for (guint id = 1; id <= last_id;)
    {
      g_autoptr (WeirFile) file = weir_store_get (weir_intake_begin_batch (&reading->intake), id);

      if (file != NULL && file->state == WEIR_STATE_COMMITTING)
        {
          if (!weir_intake_commit (&reading->intake, error))
            return FALSE;
          g_usleep (WEIR_INTAKE_BATCH_TIME);
        }
      else
        id++;

      if (file != NULL && file->state == WEIR_STATE_DONE)
        weir_known_rows_add (reading->intake.known, WEIR_KNOWN_CHECKED, g_steal_pointer (&file),
                             NULL);
      if (!weir_intake_commit_if_due (&reading->intake, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_sums (Reading *reading, const char *path, GError **error)
{
  /* A command's list is imported later, and its saved files are checked during that import. */
  return weir_checksum_file_read (path, on_sum, reading, reading->cancellable, error) &&
         (reading->importer->tools->mode != WEIR_ENGINE_INTERACTIVE ||
          check_saved_files (reading, error));
}

/* ---- Life cycle ---- */

static gboolean
work (Reading *reading, const WeirImport *import, GError **error)
{
  static const WeirListSink sink = { on_entry, on_progress, on_sign_in };
  WeirIntake *intake = &reading->intake;

  switch (reading->kind)
    {
    case WEIR_TASK_LOAD_CHECKSUMS:
      return read_sums (reading, import->path, error);
    case WEIR_TASK_BEGIN_UPDATE:
    case WEIR_TASK_BEGIN_CHECK:
      return weir_update_begin (intake, error);
    case WEIR_TASK_REMOVE_SOURCE:
      return weir_source_removal_forget (intake, import->text, error);
    case WEIR_TASK_RESTORE_SOURCE:
      return weir_source_removal_undo (intake, import->text, error);
    case WEIR_TASK_COUNT_MOVE:
      return weir_whereabouts_find (intake, error);
    case WEIR_TASK_ACCEPT_FOLDER:
      return weir_whereabouts_accept (intake, error);
    case WEIR_TASK_MOVE:
      return weir_mover_run (intake, &reading->n_read, &reading->permille, error);
    case WEIR_TASK_SUM_UP:
      if (reading->options->purpose != WEIR_PURPOSE_MEASURE)
        return weir_update_end (intake, error);
      return weir_intake_commit (intake, error) &&
             weir_size_counter_count (intake->tools->store, reading->options->folder,
                                      &reading->report->findings.sizes, reading->cancellable,
                                      error);
    case WEIR_TASK_SETTLE_SUMS:
      return weir_late_sums_settle (intake, error) && weir_intake_join_run (intake, error);
    case WEIR_TASK_VERIFY:
      return weir_verifier_run (&(WeirVerification){ .intake = intake,
                                                     .manifest = import->path,
                                                     .n_read = &reading->n_read,
                                                     .permille = &reading->permille,
                                                     .rows = import->rows },
                                error);
    case WEIR_TASK_FIND_STATUS:
      return weir_status_find (intake, error);
    case WEIR_TASK_IMPORT:
    default:
      if (import->from_folder)
        return weir_update_take_folder (intake, error);
      intake->starts = import->starts;
      return weir_list_read (import, &sink, reading, reading->report, reading->cancellable,
                             error) &&
             (!import->starts || weir_intake_join_run (intake, error));
    }
}

static void
read_input (gpointer data)
{
  Reading *reading = data;
  const WeirImport *import =
      reading->task != NULL ? g_task_get_task_data (reading->task) : &(WeirImport){ 0 };
  GError **error = &reading->report->error;
  gboolean is_piped = import->path != NULL &&
                      (g_str_equal (import->path, "-") || weir_path_is_stream (import->path));
  gboolean read;

  g_atomic_int_set (&reading->is_piped, is_piped);
  while (weir_task_needs_rest (reading->kind) &&
         g_atomic_int_get (&reading->importer->tools->n_edits) > 0 &&
         !g_cancellable_is_cancelled (reading->cancellable))
    g_usleep (WEIR_INTAKE_BATCH_TIME);
  /* The user may have moved the files, and another program may have worked in the folder. */
  if (reading->importer->tools->mode == WEIR_ENGINE_INTERACTIVE)
    weir_moved_folder_follow (reading->importer->tools->store, reading->options->folder,
                              reading->importer->tools->part_suffix, NULL);
  if (weir_engine_mode_saves (reading->importer->tools->mode))
    weir_record_catch_up (reading->importer->tools->record, reading->cancellable);
  weir_intake_init (&reading->intake, reading->importer->tools, reading->options,
                    reading->cancellable, reading->report);
  reading->intake.is_piped = is_piped;
  read = !g_cancellable_set_error_if_cancelled (reading->cancellable, error) &&
         work (reading, import, error);
  weir_intake_commit (&reading->intake, read ? error : NULL);
  weir_intake_clear (&reading->intake);
  g_clear_pointer (&reading->relisted, g_hash_table_unref);
  g_atomic_int_add (&reading->importer->tools->registry->n_unread_lists, -1);
}

/* This function runs on the caller's thread. */
static void
return_report (gpointer data)
{
  g_autofree Reading *reading = data;
  g_autoptr (GTask) task = reading->task;

  weir_options_free (reading->options);
  g_object_unref (reading->cancellable);
  if (task != NULL)
    g_task_return_pointer (task, reading->report, (GDestroyNotify) weir_import_report_free);
  else
    weir_import_report_free (reading->report);
}

/* Tells the runner what the task has shown of where the files are. Returns whether that is why the
 * task has failed. A count of files that are still elsewhere leaves the obstacle as it was. */
static gboolean
report_obstacle (const Reading *reading)
{
  WeirListTools *tools = reading->importer->tools;
  const GError *error = reading->report->error;
  gboolean begins =
      reading->kind == WEIR_TASK_BEGIN_UPDATE || reading->kind == WEIR_TASK_BEGIN_CHECK;
  gboolean counts = reading->kind == WEIR_TASK_COUNT_MOVE;

  if ((begins || counts) && weir_whereabouts_is_obstacle (error))
    {
      tools->on_obstacle (tools, error->message, begins);
      return TRUE;
    }
  if (error == NULL &&
      (begins || reading->kind == WEIR_TASK_MOVE || reading->kind == WEIR_TASK_ACCEPT_FOLDER ||
       (counts && reading->report->findings.move.files == 0)))
    tools->on_obstacle (tools, NULL, FALSE);
  return FALSE;
}

static void
on_read (gpointer data)
{
  Reading *reading = data;
  WeirListTools *tools = reading->importer->tools;
  const WeirImportReport *report = reading->report;
  gboolean is_obstructed = report_obstacle (reading);

  g_cancellable_disconnect (tools->closing, reading->handlers[0]);
  if (reading->task != NULL)
    g_cancellable_disconnect (g_task_get_cancellable (reading->task), reading->handlers[1]);
  else if (report->error != NULL && !is_obstructed && !g_cancellable_is_cancelled (tools->closing))
    tools->on_trouble (tools, report->error->message, 0);
  if (reading->kind == WEIR_TASK_SUM_UP)
    {
      tools->totals.summary.findings = report->findings;
      tools->totals.summary.has_findings = report->error == NULL;
    }
  weir_list_tools_count_report (tools, report);
  g_queue_remove (&reading->importer->line, reading);
  tools->n_imports--;

  /* The caller sees the import's rows before it gets the report. */
  tools->on_change (tools, WEIR_CHANGE_IMPORT_ENDED);
  weir_publisher_send_call (tools->publisher, return_report, reading);
  tools->on_change (tools, WEIR_CHANGE_LIST);
}

static void
pass_on_cancel (GCancellable *leader, gpointer follower)
{
  g_cancellable_cancel (follower);
}

static gulong
follow (Reading *reading, GCancellable *leader)
{
  return leader != NULL ? g_cancellable_connect (leader, G_CALLBACK (pass_on_cancel),
                                                 reading->cancellable, NULL)
                        : 0;
}

void
weir_importer_add (WeirImporter *self, WeirTaskKind kind, GTask *task)
{
  Reading *reading = g_new (Reading, 1);

  *reading = (Reading){ .importer = self,
                        .kind = kind,
                        .task = task,
                        .options = weir_options_copy (self->tools->options),
                        .cancellable = g_cancellable_new (),
                        .report = weir_import_report_new (),
                        .permille = -1 };
  if (kind == WEIR_TASK_BEGIN_UPDATE)
    reading->options->purpose = WEIR_PURPOSE_UPDATE;
  else if (kind == WEIR_TASK_BEGIN_CHECK)
    reading->options->purpose = WEIR_PURPOSE_COMPARE;
  reading->handlers[0] = follow (reading, self->tools->closing);
  if (task != NULL)
    {
      reading->handlers[1] = follow (reading, g_task_get_cancellable (task));
      g_task_set_check_cancellable (task, FALSE);
    }
  g_queue_push_tail (&self->line, reading);
  self->tools->n_imports++;
  g_atomic_int_inc (&self->tools->registry->n_unread_lists);
  weir_worker_push (self->worker, read_input, on_read, reading);
}

gboolean
weir_importer_has_file_to_read (WeirImporter *self)
{
  for (GList *link = self->line.head; link != NULL; link = link->next)
    if (!g_atomic_int_get (&((Reading *) link->data)->is_piped))
      return TRUE;
  return FALSE;
}

gboolean
weir_importer_holds_rows (WeirImporter *self)
{
  for (GList *link = self->line.head; link != NULL; link = link->next)
    if (weir_task_needs_rest (((Reading *) link->data)->kind))
      return TRUE;
  return FALSE;
}

/* The task was added when the line was empty, so it is the first for as long as it lasts. */
gboolean
weir_importer_is_summing_up (WeirImporter *self)
{
  return self->line.head != NULL && ((Reading *) self->line.head->data)->kind == WEIR_TASK_SUM_UP;
}

void
weir_importer_describe (WeirImporter *self, WeirProgress *progress)
{
  Reading *reading = g_queue_peek_head (&self->line);
  int permille = reading != NULL ? g_atomic_int_get (&reading->permille) : -1;

  progress->is_verifying = reading != NULL && reading->kind == WEIR_TASK_VERIFY;
  progress->is_moving = reading != NULL && reading->kind == WEIR_TASK_MOVE;
  progress->is_importing =
      reading != NULL && (reading->kind == WEIR_TASK_IMPORT || self->line.length > 1);
  progress->imports = self->line.length;
  progress->imported = reading != NULL ? g_atomic_int_get (&reading->n_read) : 0;
  progress->import_fraction = permille >= 0 ? (double) permille / PERMILLE : -1;
}

WeirImporter *
weir_importer_new (WeirListTools *tools)
{
  WeirImporter self = { .tools = tools, .worker = weir_worker_new (tools->home) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_importer_free (WeirImporter *self)
{
  weir_worker_free (self->worker);
  g_free (self);
}
