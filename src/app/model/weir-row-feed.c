#include "weir-row-feed.h"

#include "weir-spans.h"

/* A search or a sort is repeated as rows change, but may take no more than a small share of the
 * time. */
#define MIN_SEARCH_REST_MS 500
#define SEARCH_REST_FACTOR 5

struct _WeirRowFeed
{
  GObject parent_instance;

  WeirEngine *engine;  /* Owned. */
  WeirRowModel *model; /* Owned. */

  /* Calls hold no reference to the feed. It cancels them when it dies. */
  GCancellable *loading;   /* Owned; NULL unless rows are being loaded. */
  GCancellable *searching; /* Owned; NULL unless a search is under way. */
  guint load_source;
  guint search_source;

  char *search_text; /* NULL unless the list is narrowed by a search. */
  gint64 search_started;
  guint search_rest_ms;
  gboolean search_is_new;
  gboolean search_is_stale;

  GCancellable *sorting; /* Owned; NULL unless a sort is under way. */
  guint sort_source;
  WeirSort sort;
  gboolean descending;
  gboolean sort_is_new;
  gboolean sort_is_stale;
  gint64 sort_started;
  guint sort_rest_ms;
};

typedef struct
{
  WeirRowFeed *feed;         /* Not owned: only good while the cancellable has not fired. */
  GCancellable *cancellable; /* Owned. */
} Call;

G_DEFINE_FINAL_TYPE (WeirRowFeed, weir_row_feed, G_TYPE_OBJECT)

static void load_soon (WeirRowFeed *self);
static void search_again_soon (WeirRowFeed *self);
static void sort_again_soon (WeirRowFeed *self);

static Call *
begin_call (WeirRowFeed *self, GCancellable **slot)
{
  Call call = { self, g_cancellable_new () };

  g_set_object (slot, call.cancellable);
  return g_memdup2 (&call, sizeof call);
}

/* NULL if the answer is no longer wanted. */
static WeirRowFeed *
end_call (Call *call)
{
  WeirRowFeed *self = g_cancellable_is_cancelled (call->cancellable) ? NULL : call->feed;

  g_object_unref (call->cancellable);
  g_free (call);
  return self;
}

static void
on_loaded (GObject *engine, GAsyncResult *result, gpointer call)
{
  g_autoptr (GPtrArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);
  WeirRowFeed *self = end_call (call);

  if (self == NULL)
    return;
  g_clear_object (&self->loading);
  if (rows != NULL)
    weir_row_model_fill (self->model, rows);
  load_soon (self);
}

static gboolean
load (gpointer data)
{
  WeirRowFeed *self = data;
  g_autoptr (GArray) rows = weir_row_model_take_wanted (self->model);

  self->load_source = 0;
  if (rows != NULL)
    {
      Call *call = begin_call (self, &self->loading);

      weir_engine_load_rows_async (self->engine, rows, self->loading, on_loaded, call);
    }
  return G_SOURCE_REMOVE;
}

/* One load at a time, so that answers come in order and rows scrolled past are never asked for. */
static void
load_soon (WeirRowFeed *self)
{
  if (self->load_source == 0 && self->loading == NULL)
    self->load_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, load, self, NULL);
}

guint
weir_row_feed_choose_rest (gint64 started)
{
  gint64 took_ms = (g_get_monotonic_time () - started) / G_TIME_SPAN_MILLISECOND;

  return MAX (MIN_SEARCH_REST_MS, took_ms * SEARCH_REST_FACTOR);
}

static void
on_found (GObject *engine, GAsyncResult *result, gpointer call)
{
  g_autoptr (GArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);
  WeirRowFeed *self = end_call (call);

  if (self == NULL)
    return;
  g_clear_object (&self->searching);
  self->search_rest_ms = weir_row_feed_choose_rest (self->search_started);
  /* After a failure, no rows are better than those of another search. */
  if (rows == NULL && self->search_is_new)
    rows = weir_spans_new ();
  if (rows != NULL)
    weir_row_model_set_matches (self->model, rows, self->search_is_new);
  self->search_is_new = FALSE;
  if (self->search_is_stale)
    search_again_soon (self);
}

static void
search (gpointer data)
{
  WeirRowFeed *self = data;
  Call *call = begin_call (self, &self->searching);

  self->search_source = 0;
  self->search_is_stale = FALSE;
  self->search_started = g_get_monotonic_time ();
  weir_engine_search_async (self->engine, self->search_text, self->searching, on_found, call);
}

static void
search_again_soon (WeirRowFeed *self)
{
  self->search_is_stale = TRUE;
  if (self->search_text != NULL && self->searching == NULL && self->search_source == 0)
    self->search_source = g_timeout_add_once (self->search_rest_ms, search, self);
}

static void
end_search (WeirRowFeed *self)
{
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
  g_clear_handle_id (&self->search_source, g_source_remove);
  g_clear_pointer (&self->search_text, g_free);
}

static void
on_sorted (GObject *engine, GAsyncResult *result, gpointer call)
{
  g_autoptr (WeirOrder) order = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);
  WeirRowFeed *self = end_call (call);

  if (self == NULL)
    return;
  g_clear_object (&self->sorting);
  self->sort_rest_ms = weir_row_feed_choose_rest (self->sort_started);
  weir_row_model_set_order (self->model, g_steal_pointer (&order), self->sort_is_new);
  self->sort_is_new = FALSE;
  if (self->sort_is_stale)
    sort_again_soon (self);
}

static void
sort_rows (gpointer data)
{
  WeirRowFeed *self = data;
  Call *call = begin_call (self, &self->sorting);

  self->sort_source = 0;
  self->sort_is_stale = FALSE;
  self->sort_started = g_get_monotonic_time ();
  weir_engine_sort_async (self->engine, self->sort, self->descending, self->sorting, on_sorted,
                          call);
}

static void
sort_again_soon (WeirRowFeed *self)
{
  self->sort_is_stale = TRUE;
  if (self->sort != WEIR_N_SORTS && self->sorting == NULL && self->sort_source == 0)
    self->sort_source = g_timeout_add_once (self->sort_rest_ms, sort_rows, self);
}

static void
end_sort (WeirRowFeed *self)
{
  g_cancellable_cancel (self->sorting);
  g_clear_object (&self->sorting);
  g_clear_handle_id (&self->sort_source, g_source_remove);
}

static void
on_rows_changed (WeirRowFeed *self, GArray *spans)
{
  const GtkBitset *all = weir_row_model_get_rows (self->model, WEIR_FILTER_ALL);
  guint64 before = gtk_bitset_get_size (all);

  weir_row_model_move_rows (self->model, spans);
  search_again_soon (self);
  if (gtk_bitset_get_size (all) > before)
    sort_again_soon (self);
}

static void
on_progress (WeirRowFeed *self, WeirProgress *progress)
{
  weir_row_model_set_progress (self->model, progress);
}

static void
weir_row_feed_finalize (GObject *object)
{
  WeirRowFeed *self = WEIR_ROW_FEED (object);

  end_search (self);
  end_sort (self);
  g_cancellable_cancel (self->loading);
  g_clear_object (&self->loading);
  g_clear_handle_id (&self->load_source, g_source_remove);
  g_object_unref (self->engine);
  g_object_unref (self->model);
  G_OBJECT_CLASS (weir_row_feed_parent_class)->finalize (object);
}

static void
weir_row_feed_class_init (WeirRowFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_row_feed_finalize;
}

static void
weir_row_feed_init (WeirRowFeed *self)
{
  self->sort = WEIR_N_SORTS;
}

WeirRowFeed *
weir_row_feed_new (WeirEngine *engine, WeirRowModel *model)
{
  WeirRowFeed *self = g_object_new (WEIR_TYPE_ROW_FEED, NULL);

  self->engine = g_object_ref (engine);
  self->model = g_object_ref (model);
  g_signal_connect_object (engine, "rows-changed", G_CALLBACK (on_rows_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "progress", G_CALLBACK (on_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "finished", G_CALLBACK (sort_again_soon), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "rows-wanted", G_CALLBACK (load_soon), self, G_CONNECT_SWAPPED);
  return self;
}

void
weir_row_feed_search (WeirRowFeed *self, const char *text)
{
  if (g_str_equal (text, self->search_text != NULL ? self->search_text : ""))
    return;
  end_search (self);
  if (*text == '\0')
    weir_row_model_set_matches (self->model, NULL, TRUE);
  else
    {
      self->search_text = g_strdup (text);
      self->search_is_new = TRUE;
      weir_row_model_expect_matches (self->model);
      search (self);
    }
}

void
weir_row_feed_sort (WeirRowFeed *self, WeirSort sort, gboolean descending)
{
  end_sort (self);
  self->sort = sort;
  self->descending = descending;
  self->sort_is_new = TRUE;
  if (sort == WEIR_N_SORTS)
    weir_row_model_set_order (self->model, NULL, TRUE);
  else
    {
      weir_row_model_expect_order (self->model);
      sort_rows (self);
    }
}
