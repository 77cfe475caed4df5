#include "config.h"

#include "weir-importer.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum-file.h"
#include "weir-error.h"
#include "weir-intake.h"
#include "weir-list-formats.h"
#include "weir-path.h"
#include "weir-size-counter.h"
#include "weir-source.h"
#include "weir-update.h"
#include "weir-url.h"
#include "weir-verifier.h"
#include "weir-worker.h"

#define PERMILLE 1000

struct _WeirImporter
{
  WeirImporterSetup setup;
  WeirWorker *worker; /* Owned: a pipe that stays open holds up nothing else. */
  GQueue line;        /* Reading, owned; the one under way first. */
  int announcing;     /* Atomic. */
};

typedef struct
{
  WeirImporter *importer;
  GTask *task; /* Owned, as are the next three. */
  WeirOptions *options;
  GCancellable *cancellable; /* Follows the caller's, and the engine's closing. */
  WeirImportReport *report;
  WeirIntake intake;
  WeirChore chore;
  GHashTable
      *relisted; /* (owned) (nullable) The addresses that the list has asked to list again. */
  int is_piped;  /* Atomic. */
  gulong handlers[2];

  int n_read; /* Atomic, as is the next. */
  int permille;
} Reading;

static void
announce_rows (gpointer data)
{
  WeirImporter *self = data;

  g_atomic_int_set (&self->announcing, FALSE);
  self->setup.funcs->changed (self->setup.owner);
}

static void
on_committed (gpointer data)
{
  WeirImporter *self = data;

  if (g_atomic_int_compare_and_exchange (&self->announcing, FALSE, TRUE))
    weir_mailbox_post (self->setup.home, announce_rows, self);
}

/* ---- Lists ---- */

/* Over http a folder has a page, which can be saved. In any other way it has none. */
static gboolean
is_folder_without_page (const char *address, const char *url)
{
  return (url != address || weir_url_is_ftp (url)) && weir_source_is_evident (url);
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

static gboolean
on_entry (const WeirEntry *given, gpointer user_data, GError **error)
{
  Reading *reading = user_data;
  const WeirImport *import = g_task_get_task_data (reading->task);
  g_autofree char *url = weir_source_dup_file_url (given->url);
  WeirEntry entry = *given;

  g_atomic_int_inc (&reading->n_read);
  if (given->source_address != NULL)
    return list_source_again (reading, given, error);
  if (import->recursive && given->provenance.named_by == WEIR_NAMED_BY_USER)
    return weir_intake_add_source (&reading->intake, given, import->selection, error);

  entry.url = url != NULL ? url : given->url;
  if (import->replaces != 0)
    return weir_intake_replace_link (&reading->intake, import->replaces, &entry, error);

  if (is_folder_without_page (given->url, entry.url))
    weir_import_report_note (reading->report, WEIR_NOTE_REFUSED, entry.line,
                             _ ("a folder, whose files -r fetches"), given->url);
  else if (weir_selection_wants_link (import->selection, entry.url, entry.name))
    return weir_intake_add (&reading->intake, &entry, error);
  else
    reading->report->unwanted++;
  return weir_intake_end_turn_if_due (&reading->intake, error);
}

static gboolean
on_progress (double fraction, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  /* The list is about to be read from, which the queue must not wait for. */
  g_atomic_int_set (&reading->permille, (int) (fraction * PERMILLE));
  return weir_intake_end_turn (&reading->intake, error) &&
         !g_cancellable_set_error_if_cancelled (reading->cancellable, error);
}

static gboolean
read_list (Reading *reading, const WeirImport *import, GError **error)
{
  static const WeirListSink sink = { on_entry, on_progress };

  return weir_list_read (import, &sink, reading, reading->report, reading->cancellable, error);
}

/* ---- Checksums ---- */

static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  weir_store_add_sum (weir_intake_take_turn (&reading->intake), name, checksum);
  reading->report->added++;
  return weir_intake_end_turn_if_due (&reading->intake, error);
}

/* A file that lands from now on is checked as it does. One that is landing already is waited for.
 */
static gboolean
check_saved_files (Reading *reading, GError **error)
{
  guint last_id = weir_store_get_last_id (weir_intake_take_turn (&reading->intake));

  for (guint id = 1; id <= last_id;)
    {
      g_autoptr (WeirFile) file = weir_store_get (weir_intake_take_turn (&reading->intake), id);

      if (file != NULL && file->state == WEIR_STATE_LANDING)
        {
          if (!weir_intake_end_turn (&reading->intake, error))
            return FALSE;
          g_usleep (WEIR_INTAKE_TURN);
        }
      else
        id++;

      if (file != NULL && file->state == WEIR_STATE_DONE)
        weir_known_rows_add (reading->intake.known, WEIR_KNOWN_CHECKED, g_steal_pointer (&file),
                             NULL);
      if (!weir_intake_end_turn_if_due (&reading->intake, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_sums (Reading *reading, const char *path, GError **error)
{
  /* A command's list is still to come, and its saved files are checked as it does. */
  return weir_checksum_file_read (path, on_sum, reading, reading->cancellable, error) &&
         (reading->importer->setup.mode != WEIR_ENGINE_INTERACTIVE ||
          check_saved_files (reading, error));
}

/* ---- Life cycle ---- */

static gboolean
work (Reading *reading, const WeirImport *import, GError **error)
{
  WeirIntake *intake = &reading->intake;

  switch (reading->chore)
    {
    case WEIR_CHORE_LOAD_CHECKSUMS:
      return read_sums (reading, import->path, error);
    case WEIR_CHORE_BEGIN_UPDATE:
      return weir_update_begin (intake, error);
    case WEIR_CHORE_END_UPDATE:
      return weir_update_end (intake, error);
    case WEIR_CHORE_COUNT_SIZES:
      return weir_intake_end_turn (intake, error) &&
             weir_size_counter_count (intake->setup.store, reading->options->folder,
                                      &reading->report->findings.sizes, reading->cancellable,
                                      error);
    case WEIR_CHORE_VERIFY:
    case WEIR_CHORE_WRITE_MANIFEST:
      return weir_verifier_run (&(WeirVerification){ intake, import->path, &reading->n_read,
                                                     &reading->permille, import->rows },
                                error);
    case WEIR_CHORE_NONE:
    default:
      return read_list (reading, import, error);
    }
}

static void
read_input (gpointer data)
{
  Reading *reading = data;
  const WeirImport *import = g_task_get_task_data (reading->task);
  GError **error = &reading->report->error;
  const WeirImporterSetup *setup = &reading->importer->setup;
  gboolean is_piped = import->path != NULL &&
                      (g_str_equal (import->path, "-") || weir_path_is_stream (import->path));
  gboolean read;

  g_atomic_int_set (&reading->is_piped, is_piped);
  weir_intake_init (&reading->intake,
                    &(WeirIntakeSetup){ setup->mode, setup->store, setup->publisher,
                                        reading->options, reading->cancellable, reading->report,
                                        on_committed, reading->importer, setup->sites, is_piped });
  read = !g_cancellable_set_error_if_cancelled (reading->cancellable, error) &&
         work (reading, import, error);
  weir_intake_end_turn (&reading->intake, read ? error : NULL);
  weir_intake_clear (&reading->intake);
  g_clear_pointer (&reading->relisted, g_hash_table_unref);
  g_atomic_int_add (&reading->importer->setup.registry->n_unread_lists, -1);
}

/* On the caller's thread. */
static void
return_report (gpointer data)
{
  g_autofree Reading *reading = data;
  g_autoptr (GTask) task = reading->task;

  weir_options_free (reading->options);
  g_object_unref (reading->cancellable);
  g_task_return_pointer (task, reading->report, (GDestroyNotify) weir_import_report_free);
}

static void
on_read (gpointer data)
{
  Reading *reading = data;
  WeirImporter *self = reading->importer;

  g_cancellable_disconnect (self->setup.closing, reading->handlers[0]);
  g_cancellable_disconnect (g_task_get_cancellable (reading->task), reading->handlers[1]);
  g_queue_remove (&self->line, reading);
  self->setup.funcs->done (reading->report, self->setup.owner);
  weir_publisher_send_call (self->setup.publisher, return_report, reading);
  self->setup.funcs->changed (self->setup.owner);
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
weir_importer_add (WeirImporter *self, GTask *task, WeirChore chore, const WeirOptions *options)
{
  const WeirImporterSetup *setup = &self->setup;
  Reading *reading = g_new (Reading, 1);

  *reading = (Reading){ self,
                        task,
                        weir_options_copy (options),
                        g_cancellable_new (),
                        weir_import_report_new (),
                        .chore = chore,
                        .permille = -1 };
  reading->handlers[0] = follow (reading, setup->closing);
  reading->handlers[1] = follow (reading, g_task_get_cancellable (task));
  g_task_set_check_cancellable (task, FALSE);

  g_queue_push_tail (&self->line, reading);
  g_atomic_int_inc (&setup->registry->n_unread_lists);
  weir_worker_push (self->worker, read_input, on_read, reading);
}

gboolean
weir_importer_is_busy (WeirImporter *self)
{
  return self->line.length > 0;
}

gboolean
weir_importer_has_file_to_read (WeirImporter *self)
{
  for (GList *link = self->line.head; link != NULL; link = link->next)
    if (!g_atomic_int_get (&((Reading *) link->data)->is_piped))
      return TRUE;
  return FALSE;
}

void
weir_importer_describe (WeirImporter *self, WeirProgress *progress)
{
  Reading *reading = g_queue_peek_head (&self->line);
  int permille = reading != NULL ? g_atomic_int_get (&reading->permille) : -1;

  progress->chore = reading != NULL ? reading->chore : WEIR_CHORE_NONE;
  progress->imports = self->line.length;
  progress->imported = reading != NULL ? g_atomic_int_get (&reading->n_read) : 0;
  progress->import_fraction = permille >= 0 ? (double) permille / PERMILLE : -1;
}

WeirImporter *
weir_importer_new (const WeirImporterSetup *setup)
{
  WeirImporter self = { *setup, weir_worker_new (setup->home) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_importer_free (WeirImporter *self)
{
  weir_worker_free (self->worker);
  g_free (self);
}
