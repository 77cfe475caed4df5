#include "weir-queries.h"

#define ROWS_PER_BATCH 2048

typedef struct
{
  const char *text; /* (unowned) */
  GArray *found;    /* (unowned) */
} Search;

gboolean
weir_query_each_span (WeirStore *store,
                      GArray *rows,
                      WeirSpanFunc func,
                      gpointer user_data,
                      GCancellable *cancellable,
                      GError **error)
{
  guint left_in_batch = ROWS_PER_BATCH;
  WeirSpan all;

  weir_store_begin (store);
  all = (WeirSpan){ .first = 1, .count = weir_store_get_last_id (store) };
  for (guint i = 0; i < (rows != NULL ? rows->len : 1); i++)
    for (WeirSpan rest = rows != NULL ? g_array_index (rows, WeirSpan, i) : all; rest.count > 0;)
      {
        WeirSpan piece = { .first = rest.first, .count = MIN (rest.count, left_in_batch) };

        func (store, piece, user_data);
        rest = (WeirSpan){ .first = rest.first + piece.count, .count = rest.count - piece.count };
        left_in_batch -= piece.count;
        if (left_in_batch > 0)
          continue;

        if (!weir_store_commit (store, error) ||
            g_cancellable_set_error_if_cancelled (cancellable, error))
          return FALSE;
        weir_store_begin (store);
        left_in_batch = ROWS_PER_BATCH;
      }
  return weir_store_commit (store, error);
}

static GPtrArray *
collect (
    WeirStore *store, GArray *rows, WeirSpanFunc func, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = weir_files_new ();

  return weir_query_each_span (store, rows, func, files, cancellable, error)
             ? g_steal_pointer (&files)
             : NULL;
}

GPtrArray *
weir_query_rows (WeirStore *store, GArray *rows, GCancellable *cancellable, GError **error)
{
  return collect (store, rows, (WeirSpanFunc) weir_store_load, cancellable, error);
}

static void
load_any_partial (WeirStore *store, WeirSpan span, gpointer files)
{
  weir_store_load_partial (store, span, FALSE, files);
}

static void
load_removed_partial (WeirStore *store, WeirSpan span, gpointer files)
{
  weir_store_load_partial (store, span, TRUE, files);
}

GPtrArray *
weir_query_partial (
    WeirStore *store, GArray *rows, gboolean removed, GCancellable *cancellable, GError **error)
{
  return collect (store, rows, removed ? load_removed_partial : load_any_partial, cancellable,
                  error);
}

static void
search_span (WeirStore *store, WeirSpan span, gpointer user_data)
{
  Search *search = user_data;

  weir_store_search (store, span, search->text, search->found);
}

GArray *
weir_query_search (WeirStore *store, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) found = weir_spans_new ();
  Search search = { text, found };

  if (!weir_query_each_span (store, NULL, search_span, &search, cancellable, error))
    return NULL;
  return g_steal_pointer (&found);
}

gboolean
weir_query_each_file (WeirStore *store,
                      WeirLoadFunc load,
                      WeirFileFunc func,
                      gpointer user_data,
                      GCancellable *cancellable,
                      GError **error)
{
  guint last_id = 1;

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= last_id;
       span.first += span.count)
    {
      g_autoptr (GPtrArray) files = weir_files_new ();

      weir_store_begin (store);
      last_id = weir_store_get_last_id (store);
      load (store, span, files);
      if (!weir_store_commit (store, error) ||
          g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      for (guint i = 0; i < files->len; i++)
        func (files->pdata[i], user_data);
    }
  return TRUE;
}
