#include "config.h"

#include "weir-late-sums.h"

#include <glib/gi18n-lib.h>

#include "weir-file-audit.h"
#include "weir-saved-file.h"
#include "weir-source-files.h"
#include "weir-store-source-sums.h"
#include "weir-store-sources.h"
#include "weir-url.h"

#define ROWS_PER_BATCH 256

typedef enum
{
  REMEDY_NONE,
  REMEDY_DELETE,
  REMEDY_SET_ASIDE,
  REMEDY_UPDATE,
} Remedy;

/* A Check is a row with a late checksum. */
typedef struct
{
  WeirFile *file;  /* (owned) */
  gint64 standing; /* The row had this standing in the queue when it was loaded. */
  gboolean changed;
} Check;

static void
clear_check (gpointer data)
{
  weir_file_free (((Check *) data)->file);
}

/* Decides what becomes of a saved file that does not match its checksum. Only bytes that this run
 * has written are deleted, since they would never have got their name had the checksum come first.
 */
static Remedy
choose_remedy (gboolean is_edited, gboolean is_own_download, gboolean updates)
{
  if (is_edited)
    return REMEDY_NONE;
  if (is_own_download)
    return REMEDY_DELETE;
  return updates ? REMEDY_UPDATE : REMEDY_SET_ASIDE;
}

static gboolean
is_from_this_run (const WeirIntake *intake, const WeirFile *file)
{
  return file->saved.fetched_at >= intake->tools->run_began_at;
}

static void
withdraw (WeirIntake *intake, Check *check)
{
  WeirFile *file = check->file;
  const char *why;
  WeirIntegrity integrity = weir_file_audit (file, NULL, &why, intake->cancellable);
  gboolean is_new = is_from_this_run (intake, file);
  Remedy remedy = choose_remedy (
      integrity != WEIR_INTEGRITY_INTACT && weir_saved_file_look (file) != WEIR_FOUND_UNCHANGED,
      is_new && integrity == WEIR_INTEGRITY_INTACT && !(file->flags & WEIR_FILE_ADOPTED),
      weir_purpose_seeks_changes (intake->options->purpose) && !is_new &&
          integrity != WEIR_INTEGRITY_DAMAGED);
  g_autoptr (GPtrArray) removed = g_ptr_array_new ();

  if (remedy == REMEDY_NONE || g_cancellable_is_cancelled (intake->cancellable))
    return;

  check->changed = TRUE;
  intake->report->late.completed_wrongly += is_new;
  intake->report->late.skipped_wrongly += !is_new;
  intake->report->late.checked -= is_new && file->saved.checksum != NULL;
  weir_publisher_add_event (intake->tools->publisher,
                            weir_event_new (WEIR_EVENT_RETRYING, file->links.url,
                                            _ ("the saved file does not match its checksum")));
  if (remedy == REMEDY_UPDATE)
    weir_file_outdate (file);
  else if (!weir_purpose_saves (intake->options->purpose) ||
           (remedy == REMEDY_DELETE ? !weir_saved_file_remove (file, NULL, FALSE, NULL)
                                    : !weir_saved_file_vacate (file)))
    weir_saved_file_plan_mending (file, WEIR_FILE_MISMATCHED);
  else
    {
      g_ptr_array_add (removed, file);
      weir_record_note_removed (intake->tools->record, removed);
      weir_file_start_over (file);
    }
}

static gboolean
compare (WeirIntake *intake, Check *check, GError **error)
{
  WeirFile *file = check->file;
  const char *checksum = file->expected.checksum;
  g_autoptr (WeirFile) verified = NULL;

  /* A file that was skipped for its name alone can now be judged by its bytes. */
  if (file->state == WEIR_STATE_SKIPPED)
    {
      intake->report->late.skipped_wrongly++;
      weir_file_give_up_name (file);
      check->changed = TRUE;
    }
  if (file->state != WEIR_STATE_DONE || file->saved.contested != NULL ||
      g_strcmp0 (file->saved.checksum, checksum) == 0 ||
      weir_saved_file_look (file) == WEIR_FOUND_MISSING)
    return TRUE;

  verified = weir_file_copy (file);
  if (!weir_saved_file_verify (verified, checksum, intake->cancellable, error))
    return FALSE;
  if (verified->state != WEIR_STATE_DONE)
    {
      withdraw (intake, check);
      return !g_cancellable_set_error_if_cancelled (intake->cancellable, error);
    }

  intake->report->late.checked += is_from_this_run (intake, file) && file->saved.checksum == NULL;
  intake->report->verified += intake->tools->mode == WEIR_ENGINE_BATCH;
  weir_file_free (file);
  check->file = g_steal_pointer (&verified);
  check->changed = TRUE;
  return TRUE;
}

/* Returns the next batch of rows after the row @id, and moves @id on. It is 0 after the last row.
 */
static GArray *
load_checks (WeirStore *store, guint source, guint *id)
{
  GArray *checks = g_array_new (FALSE, FALSE, sizeof (Check));

  g_array_set_clear_func (checks, clear_check);
  while (checks->len < ROWS_PER_BATCH && (*id = weir_store_next_late_sum (store, source, *id)) != 0)
    {
      Check check = { .file = weir_store_get (store, *id),
                      .standing = weir_store_get_standing (store, *id) };

      if (check.file == NULL)
        continue;
      g_free (check.file->expected.checksum);
      check.file->expected.checksum = weir_store_find_late_sum (store, source, *id);
      g_array_append_val (checks, check);
    }
  return checks;
}

static void
write_checks (WeirIntake *intake, guint source, const GArray *checks)
{
  g_autoptr (GPtrArray) matched = g_ptr_array_new ();
  WeirStore *store;

  for (guint i = 0; i < checks->len; i++)
    {
      const Check *check = &g_array_index (checks, Check, i);

      if (check->changed && check->file->state == WEIR_STATE_DONE)
        g_ptr_array_add (matched, check->file);
    }
  if (matched->len > 0)
    weir_record_note_files (intake->tools->record, matched);

  store = weir_intake_begin_batch (intake);
  for (guint i = 0; i < checks->len; i++)
    {
      const Check *check = &g_array_index (checks, Check, i);

      /* The user may have edited the row while its file was read, and that edit stands. */
      if (check->changed && weir_store_get_standing (store, check->file->id) == check->standing)
        {
          g_autofree char *host = weir_url_dup_host (check->file->links.url);

          weir_store_write (store, check->file, WEIR_COLUMNS_NAME);
          weir_store_relist (store, check->file, host);
        }
      weir_store_remove_late_sum (store, source, check->file->id);
    }
}

static gboolean
check_saved_files (WeirIntake *intake, guint source, GError **error)
{
  guint id = 0;
  gboolean goes_on;

  do
    {
      g_autoptr (GArray) checks = load_checks (weir_intake_begin_batch (intake), source, &id);
      guint n_compared = 0;

      if (!weir_intake_commit (intake, error))
        return FALSE;
      while (n_compared < checks->len &&
             compare (intake, &g_array_index (checks, Check, n_compared), error))
        n_compared++;
      goes_on = n_compared == checks->len;
      write_checks (intake, source, g_array_set_size (checks, n_compared));
    }
  while (goes_on && id != 0);
  return goes_on;
}

static gboolean
settle_source (WeirIntake *intake, guint number, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  g_autoptr (WeirSourceFacts) source = weir_store_load_source (store, number);
  WeirSourceFiles files = { .intake = intake,
                            .source = number,
                            .top = source != NULL ? source->top : NULL,
                            .is_listing_over = TRUE };
  gboolean saves = weir_engine_mode_saves (intake->tools->mode) &&
                   (weir_purpose_saves (intake->options->purpose) ||
                    (intake->tools->mode == WEIR_ENGINE_INTERACTIVE &&
                     intake->options->purpose == WEIR_PURPOSE_COMPARE));

  weir_store_give_up_unread_sums (store, number);
  return (!saves || check_saved_files (intake, number, error)) &&
         weir_source_files_release (&files, "", error);
}

gboolean
weir_late_sums_settle (WeirIntake *intake, GError **error)
{
  g_autoptr (GArray) sources = weir_store_find_unsettled_sources (weir_intake_begin_batch (intake));

  for (guint i = 0; i < sources->len; i++)
    if (!settle_source (intake, g_array_index (sources, guint, i), error))
      return FALSE;
  return TRUE;
}
