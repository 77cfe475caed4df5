/* This file has the engine's calls that only read the queue. They run on workers, beside any
 * downloads. */

#include "weir-engine-private.h"
#include "weir-export.h"
#include "weir-failure-groups.h"
#include "weir-queries.h"
#include "weir-sorter.h"
#include "weir-store-sources.h"

typedef struct _Query Query;
struct _Query
{
  gpointer (*run) (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error);
  GDestroyNotify free_result;

  /* The following members hold the arguments of any query. */
  GArray *rows; /* (owned) (nullable) */
  char *text;   /* (owned) (nullable) */
  int kind;
  gboolean descending;
};

static void
free_query (gpointer data)
{
  g_autofree Query *query = data;

  g_clear_pointer (&query->rows, g_array_unref);
  g_free (query->text);
}

static void
run_query (gpointer data)
{
  g_autoptr (GTask) task = data;
  const Query *query = g_task_get_task_data (task);
  GError *error = NULL;
  gpointer result = query->run (WEIR_ENGINE (g_task_get_source_object (task))->given.store, query,
                                g_task_get_cancellable (task), &error);

  if (error == NULL)
    g_task_return_pointer (task, result, query->free_result);
  else
    g_task_return_error (task, error);
}

static gpointer
load_rows (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return weir_query_rows (store, query->rows, cancellable, error);
}

static void
start_query (WeirEngine *self,
             Query query,
             GCancellable *cancellable,
             GAsyncReadyCallback callback,
             gpointer user_data)
{
  GTask *task;

  if (query.rows != NULL)
    g_array_ref (query.rows);
  task = weir_engine_new_task (self, g_memdup2 (&query, sizeof query), free_query, cancellable,
                               callback, user_data);
  if (task != NULL)
    weir_worker_push (query.run == load_rows ? self->worker : self->scan_worker, run_query, NULL,
                      task);
}

gpointer
weir_engine_query_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

void
weir_engine_load_rows_async (WeirEngine *self,
                             GArray *rows,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  start_query (
      self,
      (Query){ .run = load_rows, .free_result = (GDestroyNotify) g_ptr_array_unref, .rows = rows },
      cancellable, callback, user_data);
}

static gpointer
load_partial (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return weir_query_partial (store, query->rows, FALSE, cancellable, error);
}

void
weir_engine_load_partial_async (WeirEngine *self,
                                GArray *rows,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  start_query (self,
               (Query){ .run = load_partial,
                        .free_result = (GDestroyNotify) g_ptr_array_unref,
                        .rows = rows },
               NULL, callback, user_data);
}

static gpointer
search (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return (weir_failure_groups_is_search (query->text)
              ? weir_failure_groups_search
              : weir_query_search) (store, query->text, cancellable, error);
}

void
weir_engine_search_async (WeirEngine *self,
                          const char *text,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  start_query (self,
               (Query){ .run = search,
                        .free_result = (GDestroyNotify) g_array_unref,
                        .text = g_strdup (text) },
               cancellable, callback, user_data);
}

static gpointer
sort_rows (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return weir_sorter_run (store, query->kind, query->descending, cancellable, error);
}

void
weir_engine_sort_async (WeirEngine *self,
                        WeirSort sort,
                        gboolean descending,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  start_query (self,
               (Query){ .run = sort_rows,
                        .free_result = (GDestroyNotify) weir_order_free,
                        .kind = sort,
                        .descending = descending },
               cancellable, callback, user_data);
}

static gpointer
group_failures (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return weir_failure_groups_find (store, cancellable, error);
}

void
weir_engine_group_failures_async (WeirEngine *self,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  start_query (self,
               (Query){ .run = group_failures, .free_result = (GDestroyNotify) g_ptr_array_unref },
               NULL, callback, user_data);
}

static gpointer
find_origins (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeirOrigins) origins = weir_origins_new ();

  weir_store_begin (store);
  weir_store_find_origins (store, origins);
  return weir_store_commit (store, error) ? g_steal_pointer (&origins) : NULL;
}

void
weir_engine_find_origins_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  start_query (self,
               (Query){ .run = find_origins, .free_result = (GDestroyNotify) weir_origins_free },
               NULL, callback, user_data);
}

static gboolean
is_missing (gpointer listed_path, gpointer path, gpointer unused)
{
  return !g_file_test (path, G_FILE_TEST_EXISTS);
}

static gpointer
find_saved (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) saved = NULL;

  weir_store_begin (store);
  saved = weir_store_map_saved_files (store, query->text);
  if (!weir_store_commit (store, error))
    return NULL;
  g_hash_table_foreach_remove (saved, is_missing, NULL);
  return g_steal_pointer (&saved);
}

void
weir_engine_find_saved_async (WeirEngine *self,
                              const char *address,
                              GAsyncReadyCallback callback,
                              gpointer user_data)
{
  start_query (self,
               (Query){ .run = find_saved,
                        .free_result = (GDestroyNotify) g_hash_table_unref,
                        .text = g_strdup (address) },
               NULL, callback, user_data);
}

static gpointer
export_rows (WeirStore *store, const Query *query, GCancellable *cancellable, GError **error)
{
  return weir_export_rows (store, query->kind, query->rows, query->text, error) ? store : NULL;
}

void
weir_engine_export_async (WeirEngine *self,
                          WeirExport what,
                          GArray *rows,
                          const char *path,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  start_query (self,
               (Query){ .run = export_rows, .rows = rows, .text = g_strdup (path), .kind = what },
               NULL, callback, user_data);
}

gboolean
weir_engine_export_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return weir_engine_query_finish (self, result, error) != NULL;
}
