/* The calls of the engine that only read the queue, on workers of their own. */

#include "weir-engine-private.h"
#include "weir-export.h"
#include "weir-failure-groups.h"
#include "weir-queries.h"
#include "weir-sorter.h"
#include "weir-store-sources.h"

static void
push (WeirWorker *worker, WeirCall work, GTask *task)
{
  if (task != NULL)
    weir_worker_push (worker, work, NULL, task);
}

static WeirStore *
get_store (GTask *task)
{
  return WEIR_ENGINE (g_task_get_source_object (task))->store;
}

/* Takes over all but @destroy. */
static void
return_pointer (GTask *task, gpointer result, GDestroyNotify destroy, GError *error)
{
  if (error == NULL)
    g_task_return_pointer (task, result, destroy);
  else
    g_task_return_error (task, error);
  g_object_unref (task);
}

static void
load_rows (gpointer task)
{
  GError *error = NULL;
  GPtrArray *files = weir_query_rows (get_store (task), g_task_get_task_data (task),
                                      g_task_get_cancellable (task), &error);

  return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_load_rows_async (WeirEngine *self,
                             GArray *rows,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  push (self->page_worker, load_rows,
        weir_engine_new_task (self, g_array_ref (rows), (GDestroyNotify) g_array_unref, cancellable,
                              callback, user_data));
}

static void
load_partial (gpointer task)
{
  GError *error = NULL;
  GPtrArray *files =
      weir_query_partial (get_store (task), g_task_get_task_data (task), FALSE, NULL, &error);

  return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_load_partial_async (WeirEngine *self,
                                GArray *rows,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  push (self->scan_worker, load_partial,
        weir_engine_new_task (self, g_array_ref (rows), (GDestroyNotify) g_array_unref, NULL,
                              callback, user_data));
}

GPtrArray *
weir_engine_load_rows_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
search (gpointer task)
{
  GError *error = NULL;
  const char *text = g_task_get_task_data (task);
  GArray *found =
      (weir_failure_groups_is_search (text) ? weir_failure_groups_search : weir_query_search) (
          get_store (task), text, g_task_get_cancellable (task), &error);

  return_pointer (task, found, (GDestroyNotify) g_array_unref, error);
}

void
weir_engine_search_async (WeirEngine *self,
                          const char *text,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  push (self->scan_worker, search,
        weir_engine_new_task (self, g_strdup (text), g_free, cancellable, callback, user_data));
}

GArray *
weir_engine_search_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

typedef struct
{
  WeirSort sort;
  gboolean descending;
} Sorting;

static void
sort_rows (gpointer task)
{
  const Sorting *sorting = g_task_get_task_data (task);
  GError *error = NULL;
  WeirOrder *order = weir_sorter_run (get_store (task), sorting->sort, sorting->descending,
                                      g_task_get_cancellable (task), &error);

  return_pointer (task, order, (GDestroyNotify) weir_order_free, error);
}

void
weir_engine_sort_async (WeirEngine *self,
                        WeirSort sort,
                        gboolean descending,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  Sorting sorting = { sort, descending };

  push (self->scan_worker, sort_rows,
        weir_engine_new_task (self, g_memdup2 (&sorting, sizeof sorting), g_free, cancellable,
                              callback, user_data));
}

WeirOrder *
weir_engine_sort_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
group_failures (gpointer task)
{
  GError *error = NULL;
  GPtrArray *groups =
      weir_failure_groups_find (get_store (task), g_task_get_cancellable (task), &error);

  return_pointer (task, groups, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_group_failures_async (WeirEngine *self,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  push (self->scan_worker, group_failures,
        weir_engine_new_task (self, NULL, NULL, NULL, callback, user_data));
}

GPtrArray *
weir_engine_group_failures_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
find_origins (gpointer task)
{
  g_autoptr (WeirOrigins) origins = weir_origins_new ();
  GError *error = NULL;

  weir_store_begin (get_store (task));
  weir_store_find_origins (get_store (task), origins);
  weir_store_commit (get_store (task), &error);
  return_pointer (task, error == NULL ? g_steal_pointer (&origins) : NULL,
                  (GDestroyNotify) weir_origins_free, error);
}

void
weir_engine_find_origins_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  push (self->scan_worker, find_origins,
        weir_engine_new_task (self, NULL, NULL, NULL, callback, user_data));
}

WeirOrigins *
weir_engine_find_origins_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

typedef struct
{
  WeirExport what;
  WeirImport *place; /* Owned: its path and its rows. */
} Export;

static void
free_export (gpointer data)
{
  g_autofree Export *export = data;

  weir_import_free (export->place);
}

static void
export_rows (gpointer task)
{
  const Export *export = g_task_get_task_data (task);
  GError *error = NULL;

  weir_export_rows (get_store (task), export->what, export->place->rows, export->place->path,
                    &error);
  return_pointer (task, task, NULL, error);
}

void
weir_engine_export_async (WeirEngine *self,
                          WeirExport what,
                          GArray *rows,
                          const char *path,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  Export export = { what, weir_import_copy (&(WeirImport){ .path = path, .rows = rows }) };

  push (self->scan_worker, export_rows,
        weir_engine_new_task (self, g_memdup2 (&export, sizeof export), free_export, NULL, callback,
                              user_data));
}

gboolean
weir_engine_export_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error) != NULL;
}
