#include "weir-row-feed.h"

#include "weir-spans.h"

/* A search or a sort is repeated as rows change, but may take no more than a small share of the
 * time. */
#define MIN_SEARCH_REST_MS 500
#define SEARCH_REST_FACTOR 5

/* A query that the feed puts to the engine again and again, but only once at a time. */
typedef struct
{
  WeirRowFeed *feed; /* (unowned) */
  /* Set while the engine works on the query. */
  GCancellable *cancellable; /* (owned) (nullable) */
  GSourceOnceFunc start;     /* (nullable) Set while a search or a sort is in force. */
  guint source;
  gint64 started;
  guint rest_ms;
  gboolean is_new;   /* The user has changed the query since its last answer. */
  gboolean is_stale; /* The rows have changed since the query last started. */
} Query;

struct _WeirRowFeed
{
  GObject parent_instance;

  WeirEngine *engine;  /* (owned) */
  WeirRowModel *model; /* (owned) */

  Query loading;
  Query searching;
  Query sorting;
  char *search_text; /* (owned) (nullable) */
  WeirSort sort;
  gboolean descending;
};

G_DEFINE_FINAL_TYPE (WeirRowFeed, weir_row_feed, G_TYPE_OBJECT)

static void load_soon (WeirRowFeed *self);

static GCancellable *
begin (Query *query)
{
  query->cancellable = g_cancellable_new ();
  query->source = 0;
  query->is_stale = FALSE;
  query->started = g_get_monotonic_time ();
  return query->cancellable;
}

/* Stores the engine's answer, which is NULL after a failure, and returns the feed. The engine holds
 * no reference to the feed, so a cancelled @query may have been freed. Then this returns NULL. */
static WeirRowFeed *
finish (Query *query, GObject *engine, GAsyncResult *result, gpointer *answer)
{
  g_autoptr (GError) error = NULL;

  *answer = weir_engine_query_finish (WEIR_ENGINE (engine), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return NULL;
  g_clear_object (&query->cancellable);
  query->rest_ms = weir_row_feed_choose_rest (query->started);
  return query->feed;
}

static void
repeat_soon (Query *query)
{
  query->is_stale = TRUE;
  if (query->start != NULL && query->cancellable == NULL && query->source == 0)
    query->source = g_timeout_add_once (query->rest_ms, query->start, query->feed);
}

static void
repeat_if_stale (Query *query)
{
  query->is_new = FALSE;
  if (query->is_stale)
    repeat_soon (query);
}

/* Cancels @query, and begins it anew with @start unless that is NULL. */
static void
restart (Query *query, GSourceOnceFunc start)
{
  g_cancellable_cancel (query->cancellable);
  g_clear_object (&query->cancellable);
  g_clear_handle_id (&query->source, g_source_remove);
  query->start = start;
  query->is_new = TRUE;
  if (start != NULL)
    start (query->feed);
}

static void
on_loaded (GObject *engine, GAsyncResult *result, gpointer query)
{
  g_autoptr (GPtrArray) row_batch = NULL;
  WeirRowFeed *self = finish (query, engine, result, (gpointer *) &row_batch);

  if (self == NULL)
    return;
  if (row_batch != NULL)
    weir_row_model_fill (self->model, row_batch);
  load_soon (self);
}

static gboolean
load (gpointer data)
{
  WeirRowFeed *self = data;
  g_autoptr (GArray) rows = weir_row_model_take_wanted (self->model);

  self->loading.source = 0;
  if (rows != NULL)
    weir_engine_load_rows_async (self->engine, rows, begin (&self->loading), on_loaded,
                                 &self->loading);
  return G_SOURCE_REMOVE;
}

/* Only one row batch is loaded at a time, so that answers come in order and rows that were
 * scrolled past are never requested. */
static void
load_soon (WeirRowFeed *self)
{
  if (self->loading.source == 0 && self->loading.cancellable == NULL)
    self->loading.source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, load, self, NULL);
}

guint
weir_row_feed_choose_rest (gint64 started)
{
  gint64 took_ms = (g_get_monotonic_time () - started) / G_TIME_SPAN_MILLISECOND;

  return MAX (MIN_SEARCH_REST_MS, took_ms * SEARCH_REST_FACTOR);
}

static void
on_found (GObject *engine, GAsyncResult *result, gpointer query)
{
  g_autoptr (GArray) rows = NULL;
  WeirRowFeed *self = finish (query, engine, result, (gpointer *) &rows);

  if (self == NULL)
    return;
  /* If a new search fails, the list shows no rows rather than the matches of the previous
   * search. */
  if (rows == NULL && self->searching.is_new)
    rows = weir_spans_new ();
  if (rows != NULL)
    weir_row_model_set_matches (self->model, rows, self->searching.is_new);
  repeat_if_stale (&self->searching);
}

static void
search (gpointer data)
{
  WeirRowFeed *self = data;

  weir_engine_search_async (self->engine, self->search_text, begin (&self->searching), on_found,
                            &self->searching);
}

static void
on_sorted (GObject *engine, GAsyncResult *result, gpointer query)
{
  g_autoptr (WeirOrder) order = NULL;
  WeirRowFeed *self = finish (query, engine, result, (gpointer *) &order);

  if (self == NULL)
    return;
  weir_row_model_set_order (self->model, g_steal_pointer (&order), self->sorting.is_new);
  repeat_if_stale (&self->sorting);
}

static void
sort_rows (gpointer data)
{
  WeirRowFeed *self = data;

  weir_engine_sort_async (self->engine, self->sort, self->descending, begin (&self->sorting),
                          on_sorted, &self->sorting);
}

static void
on_rows_changed (WeirRowFeed *self, GArray *spans)
{
  const GtkBitset *all = weir_row_model_get_rows (self->model, WEIR_FILTER_ALL);
  guint64 before = gtk_bitset_get_size (all);

  weir_row_model_move_rows (self->model, spans);
  repeat_soon (&self->searching);
  if (gtk_bitset_get_size (all) > before)
    repeat_soon (&self->sorting);
}

static void
on_progress (WeirRowFeed *self, WeirProgress *progress)
{
  weir_row_model_set_progress (self->model, progress);
}

static void
on_finished (WeirRowFeed *self)
{
  repeat_soon (&self->sorting);
}

static void
weir_row_feed_finalize (GObject *object)
{
  WeirRowFeed *self = WEIR_ROW_FEED (object);

  restart (&self->loading, NULL);
  restart (&self->searching, NULL);
  restart (&self->sorting, NULL);
  g_free (self->search_text);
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
  self->loading.feed = self->searching.feed = self->sorting.feed = self;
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
  g_signal_connect_object (engine, "finished", G_CALLBACK (on_finished), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "rows-wanted", G_CALLBACK (load_soon), self, G_CONNECT_SWAPPED);
  return self;
}

void
weir_row_feed_search (WeirRowFeed *self, const char *text)
{
  if (g_str_equal (text, self->search_text != NULL ? self->search_text : ""))
    return;
  g_free (self->search_text);
  self->search_text = g_strdup (text);
  restart (&self->searching, *text != '\0' ? search : NULL);
  if (*text == '\0')
    weir_row_model_set_matches (self->model, NULL, TRUE);
  else
    weir_row_model_expect_matches (self->model);
}

void
weir_row_feed_sort (WeirRowFeed *self, WeirSort sort, gboolean descending)
{
  self->sort = sort;
  self->descending = descending;
  restart (&self->sorting, sort != WEIR_N_SORTS ? sort_rows : NULL);
  if (sort == WEIR_N_SORTS)
    weir_row_model_set_order (self->model, NULL, TRUE);
  else
    weir_row_model_expect_order (self->model);
}
