#include "config.h"

#include "weir-importer.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum-file.h"
#include "weir-error.h"
#include "weir-host.h"
#include "weir-known-rows.h"
#include "weir-list-formats.h"
#include "weir-queue-registry.h"
#include "weir-signed-link.h"
#include "weir-url.h"
#include "weir-worker.h"

/* The longest that downloads and the window's pages wait for the queue during an import. */
#define TURN (10 * G_TIME_SPAN_MILLISECOND)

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
  WeirStore *store;
  GTask *task; /* Owned, as are the next four. */
  WeirOptions *options;
  GCancellable *cancellable; /* Follows the caller's, and the engine's closing. */
  WeirImportReport *report;
  WeirKnownRows *known;
  gboolean checksums;
  gulong handlers[2];

  gint64 turn_ends;  /* 0 outside a transaction. */
  guint last_old_id; /* Later rows are this import's. */
  guint room;        /* Rows that the list can still take. */
  int n_read;        /* Atomic, as is the next. */
  int permille;
} Reading;

/* ---- Turns at the queue ---- */

static void
announce_rows (gpointer data)
{
  WeirImporter *self = data;

  g_atomic_int_set (&self->announcing, FALSE);
  self->setup.funcs->changed (self->setup.owner);
}

/* Begins a turn unless one is under way. */
static WeirStore *
take_turn (Reading *reading)
{
  if (reading->turn_ends == 0)
    {
      weir_store_begin (reading->store);
      reading->turn_ends = g_get_monotonic_time () + TURN;
    }
  return reading->store;
}

static gboolean
end_turn (Reading *reading, GError **error)
{
  WeirImporter *self = reading->importer;

  if (reading->turn_ends == 0)
    return TRUE;

  reading->turn_ends = 0;
  if (!weir_store_commit (reading->store, error) ||
      !weir_known_rows_flush (reading->known, reading->cancellable, error))
    return FALSE;

  if (g_atomic_int_compare_and_exchange (&self->announcing, FALSE, TRUE))
    weir_mailbox_post (self->setup.home, announce_rows, self);
  while (weir_publisher_is_behind (self->setup.publisher) &&
         !g_cancellable_is_cancelled (reading->cancellable))
    g_usleep (TURN);
  return TRUE;
}

/* Also fails if the import was cancelled. */
static gboolean
end_turn_if_due (Reading *reading, GError **error)
{
  gboolean due =
      g_get_monotonic_time () >= reading->turn_ends || weir_known_rows_is_full (reading->known);

  return (!due || end_turn (reading, error)) &&
         !g_cancellable_set_error_if_cancelled (reading->cancellable, error);
}

/* ---- Lists ---- */

static void
add_entry (Reading *reading, const WeirEntry *entry, WeirFile *known)
{
  WeirImporter *self = reading->importer;
  g_autoptr (GError) problem = NULL;
  g_autoptr (WeirUrl) url =
      known == NULL || known->name == NULL ? weir_url_parse (entry->url, &problem) : NULL;
  g_autofree char *host = known == NULL && url != NULL ? weir_url_dup_authority (url) : NULL;

  if (problem != NULL && entry->mirrors == NULL)
    weir_import_report_note (reading->report, WEIR_NOTE_UNFETCHABLE, entry->line, problem->message,
                             entry->url);

  if (known != NULL)
    weir_known_rows_add (reading->known, WEIR_KNOWN_RELISTED, known, entry);
  else
    weir_import_report_add_row (reading->report,
                                weir_store_add (reading->store, entry, host != NULL ? host : ""));

  if (self->setup.mode == WEIR_ENGINE_DRY_RUN)
    {
      WeirEvent *event = weir_event_new (WEIR_EVENT_LISTED, entry->url, entry->checksum);

      event->path = g_strdup (entry->name);
      weir_publisher_add_event (self->setup.publisher, event);
    }
}

static void
renew (Reading *reading, WeirFile *file, const WeirEntry *entry)
{
  g_autofree char *host = weir_host_dup_name (entry->url);

  weir_store_set_link (reading->store, file, entry, host);
  reading->report->renewed++;
}

static gboolean
replace_link (Reading *reading, guint id, const WeirEntry *entry, GError **error)
{
  gboolean listed = FALSE;
  g_autoptr (WeirUrl) url = weir_url_parse (entry->url, error);
  g_autoptr (WeirFile) other = weir_store_find (take_turn (reading), entry->url, &listed);
  g_autoptr (WeirFile) file = weir_store_get (reading->store, id);

  if (url != NULL && other != NULL && other->id != id && listed)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST, _ ("Another row has that link"));
  else if (url != NULL && file != NULL)
    renew (reading, file, entry);
  return url != NULL && (other == NULL || other->id == id || !listed);
}

static gboolean
is_for_other_shard (const WeirOptions *options, const char *url)
{
  g_autofree char *identity = options->n_shards > 0 ? weir_signed_link_dup_identity (url) : NULL;

  return identity != NULL && weir_url_hash (identity) % options->n_shards != options->shard - 1;
}

/* A link that differs only after "#" is no fresher. */
static gboolean
is_renewal (const Reading *reading, const WeirFile *known, const char *url)
{
  gsize length = strcspn (url, "#");

  return known->id <= reading->last_old_id && (strcspn (known->links.url, "#") != length ||
                                               strncmp (known->links.url, url, length) != 0);
}

static gboolean
on_entry (const WeirEntry *entry, gpointer user_data, GError **error)
{
  Reading *reading = user_data;
  const WeirImport *import = g_task_get_task_data (reading->task);
  g_autoptr (WeirFile) known = NULL;
  gboolean listed = FALSE;
  gboolean gathered;

  g_atomic_int_inc (&reading->n_read);
  if (import->replaces != 0)
    return replace_link (reading, import->replaces, entry, error);
  if (is_for_other_shard (reading->options, entry->url))
    {
      reading->report->other_shards++;
      return end_turn_if_due (reading, error);
    }

  known = weir_store_find (take_turn (reading), entry->url, &listed);
  listed = listed && known != NULL;
  gathered = known != NULL && weir_known_rows_contains (reading->known, known->id);

  if (listed && !gathered && is_renewal (reading, known, entry->url))
    renew (reading, known, entry);
  /* In a command's list a done row has only just been looked at. */
  else if (listed && !gathered && reading->importer->setup.mode == WEIR_ENGINE_INTERACTIVE &&
           (known->state == WEIR_STATE_DONE || known->state == WEIR_STATE_SKIPPED))
    weir_known_rows_add (reading->known, WEIR_KNOWN_REPEATED, g_steal_pointer (&known), entry);
  else if (listed || gathered)
    weir_import_report_note (reading->report, WEIR_NOTE_REPEAT, entry->line,
                             _ ("already in the list"), entry->url);
  else if (reading->room-- > 0)
    add_entry (reading, entry, g_steal_pointer (&known));
  else
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST,
                   _ ("The list would hold more than the limit of %'u URLs. Split it."),
                   WEIR_MAX_URLS);
      return FALSE;
    }
  return end_turn_if_due (reading, error);
}

static gboolean
on_progress (double fraction, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  /* The list is about to be read from, which the queue must not wait for. */
  g_atomic_int_set (&reading->permille, (int) (fraction * PERMILLE));
  return end_turn (reading, error) &&
         !g_cancellable_set_error_if_cancelled (reading->cancellable, error);
}

static gboolean
read_list (Reading *reading, const WeirImport *import, GError **error)
{
  static const WeirListSink sink = { on_entry, on_progress };
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (reading->store));

  reading->last_old_id = weir_store_get_last_id (take_turn (reading));
  reading->room = WEIR_MAX_URLS;
  for (gsize i = 0; i < G_N_ELEMENTS (counts.of); i++)
    reading->room -= MIN (counts.of[i], reading->room);
  return weir_list_read (import, &sink, reading, reading->report, reading->cancellable, error);
}

/* ---- Checksums ---- */

static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  Reading *reading = user_data;

  weir_store_add_sum (take_turn (reading), name, checksum);
  reading->report->added++;
  return end_turn_if_due (reading, error);
}

/* A file that lands from now on is checked as it does. One that is landing already is waited for.
 */
static gboolean
check_saved_files (Reading *reading, GError **error)
{
  guint last_id = weir_store_get_last_id (take_turn (reading));

  for (guint id = 1; id <= last_id;)
    {
      g_autoptr (WeirFile) file = weir_store_get (take_turn (reading), id);

      if (file != NULL && file->state == WEIR_STATE_LANDING)
        {
          if (!end_turn (reading, error))
            return FALSE;
          g_usleep (TURN);
        }
      else
        id++;

      if (file != NULL && file->state == WEIR_STATE_DONE)
        weir_known_rows_add (reading->known, WEIR_KNOWN_CHECKED, g_steal_pointer (&file), NULL);
      if (!end_turn_if_due (reading, error))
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

static void
read_input (gpointer data)
{
  Reading *reading = data;
  const WeirImport *import = g_task_get_task_data (reading->task);
  GError **error = &reading->report->error;
  gboolean read = !g_cancellable_set_error_if_cancelled (reading->cancellable, error) &&
                  (reading->checksums ? read_sums (reading, import->path, error)
                                      : read_list (reading, import, error));

  end_turn (reading, read ? error : NULL);
  weir_queue_registry_count_unread_list (reading->importer->setup.registry, -1);
}

/* On the caller's thread. */
static void
return_report (gpointer data)
{
  g_autofree Reading *reading = data;
  g_autoptr (GTask) task = reading->task;

  weir_known_rows_free (reading->known);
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
weir_importer_add (WeirImporter *self, GTask *task, gboolean checksums, const WeirOptions *options)
{
  const WeirImporterSetup *setup = &self->setup;
  Reading *reading = g_new (Reading, 1);

  *reading = (Reading){ self,
                        setup->store,
                        task,
                        weir_options_copy (options),
                        g_cancellable_new (),
                        weir_import_report_new (),
                        .checksums = checksums,
                        .permille = -1 };
  reading->known = weir_known_rows_new (setup->store, setup->publisher, reading->report,
                                        reading->options->folder, setup->mode == WEIR_ENGINE_BATCH);
  reading->handlers[0] = follow (reading, setup->closing);
  reading->handlers[1] = follow (reading, g_task_get_cancellable (task));
  g_task_set_check_cancellable (task, FALSE);

  g_queue_push_tail (&self->line, reading);
  weir_queue_registry_count_unread_list (setup->registry, 1);
  weir_worker_push (self->worker, read_input, on_read, reading);
}

gboolean
weir_importer_is_busy (WeirImporter *self)
{
  return self->line.length > 0;
}

void
weir_importer_describe (WeirImporter *self, WeirProgress *progress)
{
  Reading *reading = g_queue_peek_head (&self->line);
  int permille = reading != NULL ? g_atomic_int_get (&reading->permille) : -1;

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
