#include <libglib-testing/signal-logger.h>

#include "weir-row-model.h"
#include "weir-row-set.h"
#include "weir-spans.h"

#define MILLION 1000000

static void
move (WeirRowModel *model, guint first, guint count, WeirGroup group)
{
  g_autoptr (GArray) spans = weir_spans_new ();
  WeirSpan span = { first, count, group };

  g_array_append_val (spans, span);
  weir_row_model_move_rows (model, spans);
}

static guint
get_id_at (WeirRowModel *model, guint position)
{
  g_autoptr (WeirRowItem) item = g_list_model_get_item (G_LIST_MODEL (model), position);

  return weir_row_item_get_id (item);
}

static void
assert_items_changed (GtSignalLogger *logger, guint position, guint removed, guint added)
{
  g_autoptr (GtSignalLoggerEmission) emission = NULL;
  guint told[3];

  g_assert_true (gt_signal_logger_pop_emission (logger, NULL, NULL, NULL, &emission));
  gt_signal_logger_emission_get_params (emission, &told[0], &told[1], &told[2]);
  g_assert_cmpuint (told[0], ==, position);
  g_assert_cmpuint (told[1], ==, removed);
  g_assert_cmpuint (told[2], ==, added);
}

static void
test_signals (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (GtSignalLogger) logger = gt_signal_logger_new ();

  gt_signal_logger_connect (logger, model, "items-changed");
  move (model, 1, 10, WEIR_GROUP_WAITING);
  assert_items_changed (logger, 0, 0, 10);
  move (model, 3, 2, WEIR_GROUP_DONE);
  gt_signal_logger_assert_no_emissions (logger);

  weir_row_model_set_filter (model, WEIR_FILTER_WAITING);
  assert_items_changed (logger, 0, 10, 0);
  assert_items_changed (logger, 0, 0, 8);
  move (model, 7, 1, WEIR_GROUP_FAILED);
  assert_items_changed (logger, 4, 1, 0);
  move (model, 4, 1, WEIR_GROUP_WAITING);
  assert_items_changed (logger, 2, 0, 1);
  gt_signal_logger_assert_no_emissions (logger);
}

static void
test_scattered_changes_are_told_in_few_signals (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (GtSignalLogger) logger = gt_signal_logger_new ();
  g_autoptr (GArray) even_rows = weir_spans_new ();
  g_autoptr (WeirRowItem) in_view = NULL;

  move (model, 1, MILLION, WEIR_GROUP_WAITING);
  in_view = g_list_model_get_item (G_LIST_MODEL (model), 999);
  for (guint id = 2; id <= MILLION; id += 2)
    weir_spans_add (even_rows, id, 0);

  gt_signal_logger_connect (logger, model, "items-changed");
  weir_row_model_set_matches (model, even_rows, FALSE);
  assert_items_changed (logger, 1000, MILLION - 1001, 0);
  assert_items_changed (logger, 1000, 0, MILLION / 2 - 501);
  assert_items_changed (logger, 0, 999, 0);
  assert_items_changed (logger, 0, 0, 499);
  gt_signal_logger_assert_no_emissions (logger);
  g_assert_cmpuint (get_id_at (model, 499), ==, weir_row_item_get_id (in_view));
}

static void
assert_items_stand_for (WeirRowModel *model, GPtrArray *items, guint first_id)
{
  g_autoptr (GArray) wanted = weir_row_model_take_wanted (model);

  for (guint i = 0; i < items->len; i++)
    {
      g_autoptr (WeirRowItem) item = g_list_model_get_item (G_LIST_MODEL (model), i);

      g_assert_true (item == items->pdata[i]);
      g_assert_cmpuint (weir_row_item_get_id (item), ==, first_id + i);
    }
  g_assert_cmpuint (wanted->len, ==, 1);
  g_assert_cmpuint (g_array_index (wanted, WeirSpan, 0).first, ==, first_id);
  g_assert_cmpuint (g_array_index (wanted, WeirSpan, 0).count, ==, items->len);
}

static void
test_view_keeps_its_items_when_its_rows_go (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  move (model, 1, MILLION, WEIR_GROUP_WAITING);
  move (model, 1, 1000, WEIR_GROUP_DONE);
  for (guint position = 5000; position < 5200; position++)
    g_ptr_array_add (items, g_list_model_get_item (G_LIST_MODEL (model), position));

  weir_row_model_set_filter (model, WEIR_FILTER_WAITING);
  assert_items_stand_for (model, items, 1001);
  move (model, 1001, 150, WEIR_GROUP_DONE);
  assert_items_stand_for (model, items, 1151);
  weir_row_model_set_filter (model, WEIR_FILTER_DONE);
  assert_items_stand_for (model, items, 1);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (model)), ==, 1150);
}

static void
test_select_all_makes_no_items (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (GtSignalLogger) logger = gt_signal_logger_new ();
  g_autoptr (GArray) spans = NULL;

  move (model, 1, MILLION, WEIR_GROUP_WAITING);
  gt_signal_logger_connect (logger, model, "rows-wanted");
  gtk_selection_model_select_all (GTK_SELECTION_MODEL (model));
  gt_signal_logger_assert_no_emissions (logger);

  spans = weir_row_set_to_spans (weir_row_model_get_selected (model));
  g_assert_cmpuint (spans->len, ==, 1);
  g_assert_cmpuint (g_array_index (spans, WeirSpan, 0).first, ==, 1);
  g_assert_cmpuint (g_array_index (spans, WeirSpan, 0).count, ==, MILLION);
}

static void
fill (WeirRowModel *model, WeirState state, const char *error)
{
  g_autoptr (GArray) wanted = weir_row_model_take_wanted (model);
  g_autoptr (GPtrArray) downloads = g_ptr_array_new ();
  WeirFile file = { .id = 1,
                    .state = state,
                    .links.url = "https://ann:secret@example.org/a%20b.nc?token=1",
                    .reason = (char *) error };

  g_assert_nonnull (wanted);
  g_assert_null (weir_row_model_take_wanted (model));
  g_ptr_array_add (downloads, &file);
  weir_row_model_fill (model, downloads);
}

static void
test_placeholder_is_filled_and_refreshed (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (WeirRowItem) item = NULL;

  move (model, 1, 1, WEIR_GROUP_WAITING);
  item = g_list_model_get_item (G_LIST_MODEL (model), 0);
  g_assert_null (weir_row_item_get_look (item));
  fill (model, WEIR_STATE_WAITING, NULL);
  g_assert_cmpstr (weir_row_item_get_name (item), ==, "a b.nc");
  g_assert_cmpstr (weir_row_item_get_host (item), ==, "example.org");
  g_assert_cmpstr (weir_row_item_get_look (item)->status, ==, "Waiting");

  move (model, 1, 1, WEIR_GROUP_FAILED);
  fill (model, WEIR_STATE_FAILED, "404 Not Found");
  g_assert_cmpstr (weir_row_item_get_look (item)->status, ==, "Failed: 404 Not Found");
}

static void
test_waiting_row_tells_why (void)
{
  g_autoptr (WeirRowModel) model = weir_row_model_new ();
  g_autoptr (WeirProgress) host_rests = weir_progress_new ();
  g_autoptr (WeirProgress) row_rests = weir_progress_new ();
  g_autoptr (WeirRowItem) item = NULL;
  g_autoptr (GDateTime) until = g_date_time_new_local (2030, 1, 1, 14, 3, 7);
  WeirHostStatus host = { .name = g_strdup ("example.org"),
                          .rest_reason = g_strdup ("429"),
                          .rest_until = g_date_time_to_unix (until) * G_USEC_PER_SEC };
  WeirActivity activity = { .id = 1, .phase = WEIR_PHASE_RESTING, .reason = g_strdup ("a login") };

  g_array_append_val (host_rests->hosts, host);
  g_array_append_val (row_rests->activities, activity);
  move (model, 1, 1, WEIR_GROUP_WAITING);
  item = g_list_model_get_item (G_LIST_MODEL (model), 0);
  fill (model, WEIR_STATE_WAITING, NULL);

  weir_row_model_set_progress (model, host_rests);
  g_assert_cmpstr (weir_row_item_get_look (item)->status, ==, "Waiting until 14:03:07: 429");
  weir_row_model_set_progress (model, row_rests);
  g_assert_cmpstr (weir_row_item_get_look (item)->status, ==, "Waiting: a login");
}

/* More than one of GtkBitset's blocks of 65,536. */
#define N_ROWS 70000
#define N_HELD 8

/* The same list, kept in the plainest way, and a view that knows only what it was told. */
typedef struct
{
  GRand *rand;
  WeirRowModel *model;
  WeirFilter filter;
  struct
  {
    WeirGroup group;
    gboolean running;
    gboolean matches;
    gboolean selected;
  } rows[N_ROWS + 1];
  guint ids[N_ROWS + 1]; /* By rank. */
  GArray *view;          /* Ids; 0 for a row that it has not asked for. */
  WeirRowItem *held[N_HELD];
  guint held_at[N_HELD]; /* G_MAXUINT once the row has left the list. */
  gboolean may_drop_held;
} Naive;

static gboolean
is_shown (Naive *naive, guint id)
{
  WeirGroup group = naive->rows[id].group;
  const gboolean passes[] = {
    [WEIR_FILTER_ALL] = group != WEIR_GROUP_GONE,
    [WEIR_FILTER_ACTIVE] = group == WEIR_GROUP_WAITING && naive->rows[id].running,
    [WEIR_FILTER_WAITING] = group == WEIR_GROUP_WAITING && !naive->rows[id].running,
    [WEIR_FILTER_DONE] = group == WEIR_GROUP_DONE,
    [WEIR_FILTER_FAILED] = group == WEIR_GROUP_FAILED,
  };

  return passes[naive->filter] && naive->rows[id].matches;
}

static void
on_items_changed (Naive *naive, guint position, guint removed, guint added)
{
  g_autofree guint *unknown = g_new0 (guint, added);

  g_assert_true ((removed > 0) != (added > 0));
  for (guint k = 0; k < N_HELD; k++)
    {
      if (naive->held[k] == NULL || naive->held_at[k] == G_MAXUINT || naive->held_at[k] < position)
        continue;
      if (naive->held_at[k] >= position + removed)
        {
          naive->held_at[k] += added - removed;
          continue;
        }
      if (!naive->may_drop_held)
        g_assert_false (is_shown (naive, weir_row_item_get_id (naive->held[k])));
      naive->held_at[k] = G_MAXUINT;
      /* One item outlives its row, as it may with a screen reader. */
      if (k > 0)
        g_clear_object (&naive->held[k]);
    }
  g_array_remove_range (naive->view, position, removed);
  g_array_insert_vals (naive->view, position, unknown, added);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (naive->model)), ==, naive->view->len);
}

static guint
draw (Naive *naive, guint end)
{
  return g_rand_int_range (naive->rand, 0, end);
}

/* Single rows are as likely as long stretches. */
static WeirSpan
draw_span (Naive *naive, guint end)
{
  guint most = 1U << draw (naive, 17);
  WeirSpan span = { .first = draw (naive, end) };

  span.count = 1 + draw (naive, MIN (end - span.first, most));
  return span;
}

static void
step_move (Naive *naive)
{
  g_autoptr (GArray) spans = weir_spans_new ();

  for (guint n = 1U << draw (naive, 7); n > 0; n--)
    {
      WeirSpan span = draw_span (naive, N_ROWS);

      span.first++;
      span.tag = draw (naive, WEIR_GROUP_GONE + 1);
      g_array_append_val (spans, span);
      for (guint i = 0; i < span.count; i++)
        naive->rows[span.first + i].group = span.tag;
    }
  weir_row_model_move_rows (naive->model, spans);
}

static void
step_progress (Naive *naive)
{
  g_autoptr (WeirProgress) progress = weir_progress_new ();

  for (guint id = 1; id <= N_ROWS; id++)
    {
      WeirActivity activity = { .id = id };

      naive->rows[id].running = FALSE;
      if (draw (naive, 300) > 0)
        continue;
      activity.phase = draw (naive, WEIR_PHASE_RESTING + 1);
      naive->rows[id].running = activity.phase != WEIR_PHASE_RESTING;
      g_array_append_val (progress->activities, activity);
    }
  weir_row_model_set_progress (naive->model, progress);
}

static void
note_restart (Naive *naive)
{
  naive->may_drop_held = FALSE;
  for (guint k = 0; k < N_HELD; k++)
    if (naive->held[k] != NULL && naive->held_at[k] != G_MAXUINT)
      g_array_index (naive->view, guint, naive->held_at[k]) = weir_row_item_get_id (naive->held[k]);
}

static void
step_filter (Naive *naive)
{
  naive->filter = draw (naive, WEIR_N_FILTERS);
  naive->may_drop_held = TRUE;
  weir_row_model_set_filter (naive->model, naive->filter);
  note_restart (naive);
}

/* Rows past the end of an order are those that were added after the sorting. */
static void
step_sort (Naive *naive)
{
  guint length = draw (naive, 3) > 0 ? 1 + draw (naive, N_ROWS) : 0;
  WeirOrder order = { length, g_new0 (guint, length), g_new0 (guint, length) };

  for (guint rank = 1; rank <= N_ROWS; rank++)
    {
      guint other = rank < length ? 1 + draw (naive, rank) : rank;

      naive->ids[rank] = naive->ids[other];
      naive->ids[other] = rank;
    }
  for (guint rank = 1; rank < length; rank++)
    order.ranks[order.ids[rank] = naive->ids[rank]] = rank;

  /* A view knows only the items that it holds, and those are given their new rows. */
  for (guint i = 0; i < naive->view->len; i++)
    g_array_index (naive->view, guint, i) = 0;
  naive->may_drop_held = TRUE;
  weir_row_model_set_order (naive->model, length > 0 ? g_memdup2 (&order, sizeof order) : NULL,
                            TRUE);
  note_restart (naive);
}

static void
step_search (Naive *naive)
{
  g_autoptr (GArray) spans = weir_spans_new ();
  guint one_in = 1 + draw (naive, 3);

  for (guint id = 1; id <= N_ROWS; id++)
    if ((naive->rows[id].matches = draw (naive, one_in) == 0))
      weir_spans_add (spans, id, 0);
  weir_row_model_set_matches (naive->model, one_in > 1 ? spans : NULL, FALSE);
}

static void
step_select (Naive *naive)
{
  GtkSelectionModel *model = GTK_SELECTION_MODEL (naive->model);
  WeirSpan span = draw_span (naive, MAX (naive->view->len, 1));
  gboolean select = draw (naive, 3) > 0;
  gboolean alone = select && draw (naive, 2);

  for (guint i = 0; i < naive->view->len; i++)
    if (alone || i - span.first < span.count)
      naive->rows[g_array_index (naive->view, guint, i)].selected =
          select && i - span.first < span.count;
  if (select)
    gtk_selection_model_select_range (model, span.first, span.count, alone);
  else
    gtk_selection_model_unselect_range (model, span.first, span.count);
}

static void
probe (Naive *naive)
{
  for (guint k = 0; k < N_HELD && naive->view->len > 0; k++)
    {
      guint position = draw (naive, naive->view->len);
      guint id = g_array_index (naive->view, guint, position);

      g_clear_object (&naive->held[k]);
      naive->held[k] = g_list_model_get_item (G_LIST_MODEL (naive->model), position);
      naive->held_at[k] = position;
      g_assert_cmpuint (weir_row_item_get_id (naive->held[k]), ==, id);
      g_assert_cmpint (
          gtk_selection_model_is_selected (GTK_SELECTION_MODEL (naive->model), position), ==,
          naive->rows[id].selected);
    }
}

static void
compare (Naive *naive)
{
  g_autoptr (GtkBitset) positions =
      gtk_selection_model_get_selection (GTK_SELECTION_MODEL (naive->model));
  g_autoptr (GArray) spans = weir_row_set_to_spans (weir_row_model_get_selected (naive->model));
  g_autoptr (GtkBitset) selected = weir_row_set_from_spans (spans);
  guint position = 0;

  for (guint rank = 1; rank <= N_ROWS; rank++)
    {
      guint id = naive->ids[rank];
      guint *seen;

      naive->rows[id].selected &= is_shown (naive, id);
      g_assert_cmpint (gtk_bitset_contains (selected, id), ==, naive->rows[id].selected);
      if (!is_shown (naive, id))
        continue;
      g_assert_cmpuint (position, <, naive->view->len);
      g_assert_cmpint (gtk_bitset_contains (positions, position), ==, naive->rows[id].selected);
      seen = &g_array_index (naive->view, guint, position++);
      g_assert_true (*seen == 0 || *seen == id);
      *seen = id;
    }
  g_assert_cmpuint (position, ==, naive->view->len);
  probe (naive);
}

static void
test_against_naive_list (gconstpointer seed)
{
  static void (*const steps[]) (Naive *) = {
    step_move,   step_move,   step_progress, step_filter,
    step_search, step_select, step_select,   step_sort,
  };
  g_autofree Naive *naive = g_new0 (Naive, 1);
  g_autoptr (GRand) rand = naive->rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (GArray) view = naive->view = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (WeirRowModel) model = naive->model = weir_row_model_new ();

  for (guint id = 1; id <= N_ROWS; id++)
    {
      naive->rows[id].group = WEIR_GROUP_GONE;
      naive->rows[id].matches = TRUE;
      naive->ids[id] = id;
    }
  g_signal_connect_swapped (model, "items-changed", G_CALLBACK (on_items_changed), naive);
  for (guint i = 0; i < 150; i++)
    {
      steps[draw (naive, G_N_ELEMENTS (steps))](naive);
      compare (naive);
    }
  for (guint k = 0; k < N_HELD; k++)
    g_clear_object (&naive->held[k]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/row-model/signals", test_signals);
  g_test_add_func ("/row-model/scattered-changes", test_scattered_changes_are_told_in_few_signals);
  g_test_add_func ("/row-model/items-kept", test_view_keeps_its_items_when_its_rows_go);
  g_test_add_func ("/row-model/select-all", test_select_all_makes_no_items);
  g_test_add_func ("/row-model/placeholder", test_placeholder_is_filled_and_refreshed);
  g_test_add_func ("/row-model/waiting", test_waiting_row_tells_why);
  for (guint seed = 1; seed <= 5; seed++)
    {
      g_autofree char *path = g_strdup_printf ("/row-model/naive/%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_against_naive_list);
    }
  return g_test_run ();
}
