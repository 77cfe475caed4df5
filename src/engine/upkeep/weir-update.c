#include "config.h"

#include "weir-update.h"

#include <glib/gi18n-lib.h>

#include "weir-queries.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"

#define ROWS_PER_BATCH 256

static void
collect (const char *address, const char *selection, gpointer strings)
{
  g_ptr_array_add (strings, g_strdup (address));
  g_ptr_array_add (strings, g_strdup (selection));
}

static gboolean
list_sources_again (WeirIntake *intake, GError **error)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);

  weir_store_each_source (weir_intake_begin_batch (intake), collect, strings);
  for (guint i = 0; i < strings->len; i += 2)
    {
      g_autoptr (WeirSelection) selection = weir_selection_parse (strings->pdata[i + 1]);

      if (!weir_intake_add_source (intake, &(WeirEntry){ .url = strings->pdata[i] }, selection,
                                   error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
recheck_other_files (WeirIntake *intake, GError **error)
{
  for (guint id = 1; id <= intake->last_old_id; id++)
    {
      g_autoptr (WeirFile) file = weir_store_get (weir_intake_begin_batch (intake), id);

      if (file != NULL && file->state == WEIR_STATE_DONE && file->expected.source == 0)
        weir_known_rows_add (intake->known, WEIR_KNOWN_RELISTED, g_steal_pointer (&file), NULL);
      if (!weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
weir_update_begin (WeirIntake *intake, GError **error)
{
  return weir_intake_commit (intake, error) &&
         weir_query_each_span (intake->tools->store, NULL, weir_store_forget_changes, NULL,
                               intake->cancellable, error) &&
         (intake->tools->mode != WEIR_ENGINE_INTERACTIVE ||
          (list_sources_again (intake, error) && recheck_other_files (intake, error)));
}

/* A file that the selection leaves out was not looked for, so it is not known to have gone. */
static gboolean
was_sought (WeirStore *store, const WeirFile *file)
{
  g_autofree char *stored = weir_store_dup_selection (store, file->expected.source);
  g_autoptr (WeirSelection) selection = weir_selection_parse (stored);

  return file->expected.name == NULL || weir_selection_wants_file (selection, file->expected.name);
}

gboolean
weir_update_end (WeirIntake *intake, GError **error)
{
  WeirChanges *changes = &intake->report->findings.changes;

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= intake->last_old_id;
       span.first += span.count)
    {
      WeirStore *store = weir_intake_begin_batch (intake);
      g_autoptr (GPtrArray) files = weir_files_new ();

      weir_store_load_unseen (store, span, files);
      for (guint i = 0; i < files->len; i++)
        {
          WeirFile *file = files->pdata[i];

          if (!(file->flags & WEIR_FILE_GONE) && !was_sought (store, file))
            continue;
          file->flags |= WEIR_FILE_GONE;
          weir_store_set_flags (store, file);
          weir_publisher_add_event (
              intake->tools->publisher,
              weir_event_new_about (WEIR_EVENT_GONE, file,
                                    _ ("no longer on the server; nothing was deleted")));
          changes->gone++;
        }

      weir_store_count_changes (store, span, changes);
      if (!weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}
