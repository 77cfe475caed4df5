#include "config.h"

#include "weir-opening.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weir-error.h"
#include "weir-moved-folder.h"
#include "weir-part-file.h"
#include "weir-queries.h"
#include "weir-recovery.h"

static void
note_site (gpointer url, gpointer sites)
{
  weir_sites_add (sites, url, FALSE);
}

static void
on_saved_by_other (const WeirFile *file, gpointer publisher)
{
  weir_publisher_add_event (
      publisher, weir_event_new_about (WEIR_EVENT_SKIPPED, file, _ ("already downloaded")));
}

gboolean
weir_opening_open (WeirListTools *tools,
                   const char *path,
                   const WeirOptions *options,
                   const WeirMigrationWatch *watch,
                   char **notice,
                   GError **error)
{
  g_autofree char *part_suffix = weir_options_dup_part_suffix (options);
  gboolean is_interactive = tools->mode == WEIR_ENGINE_INTERACTIVE;

  tools->store = weir_purpose_saves (options->purpose)
                     ? weir_store_open (path, watch, notice, error)
                     : weir_store_open_copy (path, watch, notice, error);
  /* The folder's record can tell how the folder stands while another program works in it. */
  if (options->purpose == WEIR_PURPOSE_STATUS && error != NULL &&
      g_error_matches (*error, WEIR_ERROR, WEIR_ERROR_QUEUE_IN_USE))
    {
      g_clear_error (error);
      tools->store = weir_store_open (NULL, watch, notice, error);
    }
  if (tools->store == NULL ||
      !weir_moved_folder_follow (tools->store, options->folder, part_suffix, error) ||
      !weir_recover (tools->store, options, error))
    return FALSE;

  weir_store_begin (tools->store);
  (is_interactive ? weir_store_continue_list : weir_store_start_list) (tools->store);
  weir_store_each_listed_host (tools->store, note_site, tools->sites);
  if (!weir_store_commit (tools->store, error))
    return FALSE;
  tools->lacked_folder =
      is_interactive && weir_moved_folder_is_gone (tools->store, options->folder);
  /* Only the last step of the path is made. The rest may be a drive that is not plugged in. */
  if (is_interactive && options->folder != NULL && !tools->lacked_folder)
    g_mkdir (options->folder, 0777);
  tools->record =
      weir_record_new (tools->store, options,
                       weir_engine_mode_saves (tools->mode) && weir_purpose_saves (options->purpose)
                           ? options->record
                           : WEIR_RECORD_READ_ONLY,
                       on_saved_by_other, tools->publisher);
  return TRUE;
}

void
weir_opening_erase (WeirStore *store)
{
  g_autofree char *path = g_strdup (weir_store_get_path (store));
  g_autofree char *suffix = weir_options_dup_part_suffix (&(WeirOptions){ 0 });
  g_autoptr (GPtrArray) unfinished = weir_query_partial (store, NULL, FALSE, NULL, NULL);

  for (guint i = 0; unfinished != NULL && i < unfinished->len; i++)
    {
      WeirFile *file = unfinished->pdata[i];

      weir_part_file_delete (file->folder, file->name, suffix, &file->partial);
    }
  weir_store_free (store);
  g_unlink (path);
}
