/* This file has the engine's queries about sources, updates and past runs. They run on a worker,
 * beside any downloads. */

#include "weir-engine-private.h"
#include "weir-mover.h"
#include "weir-queries.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"

static void
start_query (WeirEngine *self, WeirCall run, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = weir_engine_new_task (self, &self->given, NULL, NULL, callback, user_data);

  if (task != NULL)
    weir_worker_push (self->scan_worker, run, NULL, task);
}

static void
return_result (GTask *task, gpointer result, GDestroyNotify free_result, GError *error)
{
  if (error == NULL)
    g_task_return_pointer (task, result, free_result);
  else
    {
      free_result (result);
      g_task_return_error (task, error);
    }
}

/* ---- Sources ---- */

/* An address that has turned out to be a single file has no folder, and is a link like any other.
 */
static void
add_standing (GPtrArray *standings, WeirSourceStanding *standing, WeirSourceStanding *links)
{
  if (standing->source->top != NULL || standing->files == 0)
    {
      g_ptr_array_add (standings, standing);
      return;
    }
  links->files += standing->files;
  links->saved += standing->saved;
  links->bytes += standing->bytes;
  weir_source_standing_free (standing);
}

static void
find_sources (gpointer data)
{
  g_autoptr (GTask) task = data;
  const WeirListTools *tools = g_task_get_task_data (task);
  GPtrArray *standings =
      g_ptr_array_new_with_free_func ((GDestroyNotify) weir_source_standing_free);
  g_autoptr (GHashTable) by_number = g_hash_table_new (g_int_hash, g_int_equal);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_autoptr (GPtrArray) sources = NULL;
  WeirSourceStanding links = { 0 };
  GError *error = NULL;

  weir_store_begin (tools->store);
  sources = weir_store_load_shown_sources (tools->store, weir_record_is_followed (tools->record));
  weir_store_commit (tools->store, &error);
  weir_record_load_checks (tools->record, sources);

  g_hash_table_insert (by_number, &(guint){ 0 }, &links);
  g_ptr_array_set_free_func (sources, NULL);
  for (guint i = 0; i < sources->len; i++)
    {
      WeirSourceStanding *standing = g_new0 (WeirSourceStanding, 1);

      standing->source = sources->pdata[i];
      g_ptr_array_add (found, standing);
      g_hash_table_insert (by_number, &standing->source->number, standing);
    }
  if (error == NULL && sources->len > 0)
    weir_query_each_span (tools->store, NULL, weir_store_add_up_sources, by_number, NULL, &error);

  for (guint i = 0; i < found->len; i++)
    add_standing (standings, found->pdata[i], &links);
  if (links.files > 0)
    g_ptr_array_add (standings, g_memdup2 (&links, sizeof links));
  return_result (task, standings, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_find_sources_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  start_query (self, find_sources, callback, user_data);
}

/* ---- What a check has found ---- */

static void
add_to_preview (const WeirFile *file, gpointer preview)
{
  if (file->expected.listing == NULL)
    weir_update_preview_add (preview, file);
}

static void
preview_update (gpointer data)
{
  g_autoptr (GTask) task = data;
  const WeirListTools *tools = g_task_get_task_data (task);
  WeirUpdatePreview *preview = weir_update_preview_new ();
  GError *error = NULL;

  weir_query_each_file (tools->store, weir_store_load, add_to_preview, preview, NULL, &error);
  return_result (task, preview, (GDestroyNotify) weir_update_preview_free, error);
}

void
weir_engine_preview_update_async (WeirEngine *self,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  start_query (self, preview_update, callback, user_data);
}

/* ---- Past runs ---- */

static void
load_runs (gpointer data)
{
  g_autoptr (GTask) task = data;
  const WeirListTools *tools = g_task_get_task_data (task);

  return_result (task, weir_record_load_runs (tools->record), (GDestroyNotify) g_array_unref, NULL);
}

void
weir_engine_load_runs_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  start_query (self, load_runs, callback, user_data);
}

/* ---- Moving ---- */

static void
find_unfinished_move (gpointer data)
{
  g_autoptr (GTask) task = data;
  const WeirListTools *tools = g_task_get_task_data (task);

  g_task_return_pointer (task, weir_mover_is_unfinished (tools->store) ? tools->store : NULL, NULL);
}

void
weir_engine_find_unfinished_move_async (WeirEngine *self,
                                        GAsyncReadyCallback callback,
                                        gpointer user_data)
{
  start_query (self, find_unfinished_move, callback, user_data);
}
