#include "config.h"

#include "weir-status.h"

#include <glib/gi18n-lib.h>

#include "weir-conflict.h"
#include "weir-file-audit.h"
#include "weir-saved-file.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"

#define ROWS_PER_BATCH 2048

static void
tell (
    WeirIntake *intake, WeirEventKind kind, const WeirFile *file, const char *reason, guint *count)
{
  weir_publisher_add_event (intake->tools->publisher, weir_event_new_about (kind, file, reason));
  ++*count;
}

static void
look_at_saved (WeirIntake *intake, WeirFile *file, WeirFolderStatus *status)
{
  WeirFound found = weir_saved_file_look (file);

  status->files++;
  status->from_lists += file->expected.source == 0;
  status->bytes += found != WEIR_FOUND_MISSING ? file->saved.size : 0;

  if (file->saved.contested != NULL && found != WEIR_FOUND_MISSING)
    {
      weir_conflict_mark (file);
      tell (intake, WEIR_EVENT_CONFLICT, file, file->reason, &status->conflicts);
    }
  else if (file->saved.contested == NULL &&
           (found == WEIR_FOUND_MISSING || found == WEIR_FOUND_EMPTIED))
    tell (intake, WEIR_EVENT_MISSING, file, NULL, &status->missing);
  else if (file->saved.contested == NULL &&
           (file->flags & (WEIR_FILE_DAMAGED | WEIR_FILE_OUTDATED)))
    tell (intake, WEIR_EVENT_UNFINISHED, file,
          file->flags & WEIR_FILE_DAMAGED ? _ ("it is damaged, and has not been fetched again yet")
                                          : _ ("its new version has not been fetched yet"),
          &status->unfinished);
  else if (file->saved.contested != NULL ||
           (found == WEIR_FOUND_CHANGED && !weir_file_audit_recognise (file, intake->cancellable)))
    tell (intake, WEIR_EVENT_EDITED, file, NULL, &status->edited);
}

gboolean
weir_status_find (WeirIntake *intake, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  WeirFolderStatus *status = intake->report->status = g_new0 (WeirFolderStatus, 1);
  gint64 last_list = weir_store_find_last_list (store);
  g_autoptr (GPtrArray) parts = NULL;
  gboolean is_read;

  status->sources = weir_store_load_sources_of (store, intake->options->folder);
  is_read = weir_intake_commit (intake, error);
  status->runs = weir_record_load_runs (intake->tools->record);

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH };
       is_read && span.first <= intake->last_old_id; span.first += span.count)
    {
      g_autoptr (GPtrArray) saved = weir_files_new ();
      g_autoptr (GPtrArray) unfinished = weir_files_new ();

      weir_store_load_saved (weir_intake_begin_batch (intake), span, intake->options->folder,
                             saved);
      weir_store_load_unfinished (store, span, last_list, unfinished);
      is_read = weir_intake_commit (intake, error) && weir_intake_commit_if_due (intake, error);
      for (guint i = 0; i < saved->len; i++)
        look_at_saved (intake, saved->pdata[i], status);
      for (guint i = 0; i < unfinished->len; i++)
        tell (intake, WEIR_EVENT_UNFINISHED, unfinished->pdata[i],
              ((WeirFile *) unfinished->pdata[i])->reason, &status->unfinished);
    }

  /* Another program's queue is out of reach, but the record tells of its part files. */
  parts =
      status->unfinished == 0 ? weir_record_load_parts (intake->tools->record) : weir_files_new ();
  for (guint i = 0; i < parts->len; i++)
    tell (intake, WEIR_EVENT_UNFINISHED, parts->pdata[i], NULL, &status->unfinished);
  return is_read;
}
