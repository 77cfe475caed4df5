#include "weir-row-model.h"

#include "weir-row-cache.h"
#include "weir-row-order.h"
#include "weir-row-set.h"
#include "weir-spans.h"

#define MAX_REBUILT_ROWS 100
#define MAX_CHANGED_RANKS 50000

struct _WeirRowModel
{
  GObject parent_instance;

  /* These sets hold row IDs. */
  GtkBitset *rows[WEIR_N_FILTERS]; /* (owned) */
  GtkBitset *matches;              /* (owned) (nullable) NULL unless there is a search. */
  GtkBitset *shown_ids;            /* (owned) */
  GtkBitset *selected;             /* (owned) */

  WeirOrder *order; /* (owned) (nullable) NULL means the list's own order. */
  GtkBitset *shown; /* (owned) The ranks of the rows in shown_ids. */

  WeirFilter filter;
  gboolean searching;
  gboolean sorting;
  WeirRowCache *cache;        /* (owned) */
  WeirRowItem *selected_item; /* (owned) (nullable) */
  WeirProgress *progress;     /* (owned) */
};

static void list_model_init (GListModelInterface *iface);
static void selection_model_init (GtkSelectionModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirRowModel,
                               weir_row_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL,
                                                          selection_model_init))

static guint changed_signal;
static guint restarted_signal;
static guint rows_wanted_signal;

static void
on_wanted (gpointer self)
{
  g_signal_emit (self, rows_wanted_signal, 0);
}

static void
announce (WeirRowModel *self)
{
  g_autoptr (WeirRowItem) item = NULL;

  if (gtk_bitset_get_size (self->selected) == 1)
    item = weir_row_cache_dup_item (self->cache, gtk_bitset_get_minimum (self->selected));
  g_set_object (&self->selected_item, item);
  g_signal_emit (self, changed_signal, 0);
}

static guint
get_id_at (WeirRowModel *self, guint position)
{
  return weir_row_order_get_id (self->order, gtk_bitset_get_nth (self->shown, position));
}

/* Returns the ranks of the rows that have an item. */
static GtkBitset *
dup_held (WeirRowModel *self)
{
  return weir_row_order_dup_ranks (self->order, weir_row_cache_get_held (self->cache));
}

/* Makes the shown ranks from @first to @last equal to those in @target. Removal and insertion
 * get separate signals. If one signal did both, GtkListView would ask for every added item in
 * search of the row that it was scrolled to. */
static void
replace_range (WeirRowModel *self, const GtkBitset *target, guint first, guint last)
{
  g_autoptr (GtkBitset) incoming = weir_row_set_slice (target, first, last);
  guint position = weir_row_set_rank (self->shown, first);
  guint removed = gtk_bitset_get_size_in_range (self->shown, first, last);

  gtk_bitset_remove_range_closed (self->shown, first, last);
  if (removed > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), position, removed, 0);
  gtk_bitset_union (self->shown, incoming);
  if (!gtk_bitset_is_empty (incoming))
    g_list_model_items_changed (G_LIST_MODEL (self), position, 0, gtk_bitset_get_size (incoming));
}

/* Makes the shown ranks equal to @target. A row that stays and has an item is "pinned": a view
 * may show it, be scrolled to it or have focused it, so no signal may cover it. All the changes
 * between two pinned rows are announced together. */
static void
change_gradually (WeirRowModel *self, const GtkBitset *target)
{
  g_autoptr (GtkBitset) changes = gtk_bitset_copy (self->shown);
  g_autoptr (GtkBitset) pinned = dup_held (self);

  gtk_bitset_difference (changes, target);
  gtk_bitset_intersect (pinned, self->shown);
  gtk_bitset_intersect (pinned, target);
  while (!gtk_bitset_is_empty (changes))
    {
      guint last = gtk_bitset_get_maximum (changes);
      guint pins = weir_row_set_rank (pinned, last);
      GtkBitsetIter iter;
      guint first;

      gtk_bitset_iter_init_at (&iter, changes, pins > 0 ? gtk_bitset_get_nth (pinned, pins - 1) : 0,
                               &first);
      gtk_bitset_remove_range_closed (changes, first, last);
      replace_range (self, target, first, last);
    }
}

/* Makes the shown ranks equal to @target, and reuses the view's widgets. GtkListView rebuilds
 * its 200 widgets when their rows are removed, which takes several frames. So the list first
 * shrinks to the items that are held, and those items then become the first rows of @target. */
static void
change_in_place (WeirRowModel *self, const GtkBitset *target)
{
  g_autoptr (GtkBitset) held = NULL;
  g_autoptr (GtkBitset) in_view = NULL;
  g_autoptr (GtkBitset) kept = NULL;

  g_clear_object (&self->selected_item);
  in_view = dup_held (self);
  gtk_bitset_intersect (in_view, self->shown);
  kept = weir_row_set_head (in_view, gtk_bitset_get_size (target));
  /* The list shrinks in two steps, or the view would first fill up with rows that are about to
   * go. */
  change_gradually (self, in_view);
  change_gradually (self, kept);

  /* An item that is held outside the list could end up with the same id as one inside. */
  held = dup_held (self);
  if (!gtk_bitset_is_empty (kept) && gtk_bitset_equals (held, kept))
    {
      g_autoptr (GArray) from = weir_row_order_list_ids (self->order, kept);
      g_autoptr (GArray) to = NULL;

      gtk_bitset_unref (self->shown);
      self->shown = weir_row_set_head (target, gtk_bitset_get_size (kept));
      to = weir_row_order_list_ids (self->order, self->shown);
      weir_row_cache_reassign (self->cache, from, to);
      gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), 0,
                                             gtk_bitset_get_size (kept));
    }
  change_gradually (self, target);
}

/* Returns whether the view is at the top and most of its rows are leaving. This happens under
 * the Waiting filter in a fast run. */
static gboolean
is_swept_away (WeirRowModel *self, const GtkBitset *target)
{
  g_autoptr (GtkBitset) held = dup_held (self);
  g_autoptr (GtkBitset) top = weir_row_set_head (self->shown, gtk_bitset_get_size (held));

  if (!gtk_bitset_is_empty (self->selected) || !gtk_bitset_equals (top, held))
    return FALSE;
  gtk_bitset_subtract (top, target);
  return gtk_bitset_get_size (top) > MAX_REBUILT_ROWS;
}

/* Updates shown_ids, and returns the ranks that are to be shown. Few rows change at a time
 * during a run, so only the ranks of those rows are looked up. */
static GtkBitset *
choose_shown (WeirRowModel *self)
{
  g_autoptr (GtkBitset) changes = self->shown_ids;
  GtkBitset *ranks;

  self->shown_ids = weir_row_model_dup_matching (self, self->filter);
  gtk_bitset_difference (changes, self->shown_ids);
  if (gtk_bitset_get_size (changes) > MAX_CHANGED_RANKS)
    return weir_row_order_dup_ranks (self->order, self->shown_ids);

  ranks = weir_row_order_dup_ranks (self->order, changes);
  gtk_bitset_difference (ranks, self->shown);
  return ranks;
}

static void
update_shown (WeirRowModel *self, gboolean afresh)
{
  g_autoptr (GtkBitset) target = choose_shown (self);

  if (afresh || is_swept_away (self, target))
    change_in_place (self, target);
  else
    change_gradually (self, target);
  gtk_bitset_intersect (self->selected, self->shown_ids);
  if (afresh)
    g_signal_emit (self, restarted_signal, 0);
  announce (self);
}

static GType
get_item_type (GListModel *model)
{
  return WEIR_TYPE_ROW_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return gtk_bitset_get_size (WEIR_ROW_MODEL (model)->shown);
}

static gpointer
get_item (GListModel *model, guint position)
{
  WeirRowModel *self = WEIR_ROW_MODEL (model);

  if (position >= get_n_items (model))
    return NULL;
  return weir_row_cache_dup_item (self->cache, get_id_at (self, position));
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static GtkBitset *
find_ranks_at (WeirRowModel *self, const GtkBitset *positions)
{
  g_autoptr (GArray) spans = weir_row_set_to_spans (positions);
  guint count = get_n_items (G_LIST_MODEL (self));
  g_autoptr (GtkBitset) rows = gtk_bitset_new_empty ();

  for (guint i = 0; i < spans->len; i++)
    {
      const WeirSpan *span = &g_array_index (spans, WeirSpan, i);

      if (span->first < count)
        gtk_bitset_add_range_closed (
            rows, gtk_bitset_get_nth (self->shown, span->first),
            gtk_bitset_get_nth (self->shown, MIN (span->first + span->count, count) - 1));
    }
  gtk_bitset_intersect (rows, self->shown);
  return g_steal_pointer (&rows);
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  WeirRowModel *self = WEIR_ROW_MODEL (model);

  return position < get_n_items (G_LIST_MODEL (self)) &&
         gtk_bitset_contains (self->selected, get_id_at (self, position));
}

/* GtkSelectionModel allows an answer that covers more than the range, so this function returns
 * the whole selection. It takes one step for each stretch of selected positions, however
 * scattered their IDs are. */
static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  WeirRowModel *self = WEIR_ROW_MODEL (model);
  g_autoptr (GtkBitset) others = gtk_bitset_copy (self->shown);
  g_autoptr (GtkBitset) selected = weir_row_order_dup_ranks (self->order, self->selected);
  GtkBitset *positions = gtk_bitset_new_empty ();
  GtkBitsetIter iter;
  guint first;
  guint end = 0;

  gtk_bitset_intersect (selected, self->shown);
  gtk_bitset_subtract (others, selected);
  gtk_bitset_add (others, gtk_bitset_get_maximum (self->shown) + 1);
  while (gtk_bitset_iter_init_at (&iter, selected, end, &first))
    {
      gtk_bitset_iter_init_at (&iter, others, first, &end);
      gtk_bitset_add_range (positions, weir_row_set_rank (self->shown, first),
                            gtk_bitset_get_size_in_range (selected, first, end));
    }
  return positions;
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  WeirRowModel *self = WEIR_ROW_MODEL (model);
  g_autoptr (GtkBitset) changes = find_ranks_at (self, selected);
  g_autoptr (GtkBitset) scope = find_ranks_at (self, mask);
  g_autoptr (GtkBitset) before = weir_row_order_dup_ranks (self->order, self->selected);
  g_autoptr (GtkBitset) changed_ids = NULL;
  guint first;

  gtk_bitset_difference (changes, before);
  gtk_bitset_intersect (changes, scope);
  if (gtk_bitset_is_empty (changes))
    return TRUE;

  changed_ids = gtk_bitset_equals (changes, self->shown)
                    ? gtk_bitset_copy (self->shown_ids)
                    : weir_row_order_dup_ids (self->order, changes);
  gtk_bitset_difference (self->selected, changed_ids);
  first = gtk_bitset_get_minimum (changes);
  gtk_selection_model_selection_changed (
      model, weir_row_set_rank (self->shown, first),
      gtk_bitset_get_size_in_range (self->shown, first, gtk_bitset_get_maximum (changes)));
  announce (self);
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->get_selection_in_range = get_selection_in_range;
  iface->set_selection = set_selection;
}

static void
weir_row_model_finalize (GObject *object)
{
  WeirRowModel *self = WEIR_ROW_MODEL (object);

  g_clear_object (&self->selected_item);
  weir_row_cache_free (self->cache);
  for (WeirFilter filter = 0; filter < WEIR_N_FILTERS; filter++)
    gtk_bitset_unref (self->rows[filter]);
  g_clear_pointer (&self->matches, gtk_bitset_unref);
  gtk_bitset_unref (self->shown);
  gtk_bitset_unref (self->shown_ids);
  g_clear_pointer (&self->order, weir_order_free);
  gtk_bitset_unref (self->selected);
  weir_progress_unref (self->progress);
  G_OBJECT_CLASS (weir_row_model_parent_class)->finalize (object);
}

static void
weir_row_model_class_init (WeirRowModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_row_model_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  restarted_signal = g_signal_new ("restarted", WEIR_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  rows_wanted_signal = g_signal_new ("rows-wanted", WEIR_TYPE_ROW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
}

static void
weir_row_model_init (WeirRowModel *self)
{
  for (WeirFilter filter = 0; filter < WEIR_N_FILTERS; filter++)
    self->rows[filter] = gtk_bitset_new_empty ();
  self->shown = gtk_bitset_new_empty ();
  self->shown_ids = gtk_bitset_new_empty ();
  self->selected = gtk_bitset_new_empty ();
  self->cache = weir_row_cache_new (on_wanted, self);
  self->progress = weir_progress_new ();
}

WeirRowModel *
weir_row_model_new (void)
{
  return g_object_new (WEIR_TYPE_ROW_MODEL, NULL);
}

static void
move_span (WeirRowModel *self, const WeirSpan *span)
{
  static const WeirFilter filters[] = {
    [WEIR_GROUP_WAITING] = WEIR_FILTER_WAITING,
    [WEIR_GROUP_DONE] = WEIR_FILTER_DONE,
    [WEIR_GROUP_FAILED] = WEIR_FILTER_FAILED,
  };

  /* Most of a stored list is new to the model, and need not be taken out of anything. */
  if (span->first <= gtk_bitset_get_maximum (self->rows[WEIR_FILTER_ALL]))
    {
      for (WeirFilter filter = WEIR_FILTER_ACTIVE; filter < WEIR_N_FILTERS; filter++)
        gtk_bitset_remove_range (self->rows[filter], span->first, span->count);
      weir_row_cache_mark_stale (self->cache, span->first, span->count);
    }
  if (span->tag == WEIR_GROUP_GONE)
    gtk_bitset_remove_range (self->rows[WEIR_FILTER_ALL], span->first, span->count);
  else
    {
      gtk_bitset_add_range (self->rows[WEIR_FILTER_ALL], span->first, span->count);
      gtk_bitset_add_range (self->rows[filters[span->tag]], span->first, span->count);
    }
}

/* The engine counts running rows as waiting, and names them in its progress. */
static void
find_active (WeirRowModel *self)
{
  GArray *activities = self->progress->activities;

  gtk_bitset_union (self->rows[WEIR_FILTER_WAITING], self->rows[WEIR_FILTER_ACTIVE]);
  gtk_bitset_remove_all (self->rows[WEIR_FILTER_ACTIVE]);
  for (guint i = 0; i < activities->len; i++)
    {
      const WeirActivity *activity = &g_array_index (activities, WeirActivity, i);

      if (activity->phase != WEIR_PHASE_RESTING &&
          gtk_bitset_remove (self->rows[WEIR_FILTER_WAITING], activity->id))
        gtk_bitset_add (self->rows[WEIR_FILTER_ACTIVE], activity->id);
    }
}

void
weir_row_model_move_rows (WeirRowModel *self, GArray *spans)
{
  for (guint i = 0; i < spans->len; i++)
    move_span (self, &g_array_index (spans, WeirSpan, i));
  find_active (self);
  update_shown (self, FALSE);
}

void
weir_row_model_set_progress (WeirRowModel *self, WeirProgress *progress)
{
  g_autoptr (WeirProgress) before = self->progress;

  self->progress = weir_progress_ref (progress);
  weir_row_cache_follow (self->cache, progress);
  find_active (self);
  update_shown (self, FALSE);
}

GArray *
weir_row_model_take_wanted (WeirRowModel *self)
{
  return weir_row_cache_take_wanted (self->cache);
}

void
weir_row_model_fill (WeirRowModel *self, GPtrArray *row_batch)
{
  weir_row_cache_fill (self->cache, row_batch, self->progress);
  announce (self);
}

void
weir_row_model_set_filter (WeirRowModel *self, WeirFilter filter)
{
  if (filter == self->filter)
    return;
  self->filter = filter;
  update_shown (self, TRUE);
}

WeirFilter
weir_row_model_get_filter (WeirRowModel *self)
{
  return self->filter;
}

void
weir_row_model_set_matches (WeirRowModel *self, GArray *spans, gboolean is_new)
{
  g_clear_pointer (&self->matches, gtk_bitset_unref);
  if (spans != NULL)
    self->matches = weir_row_set_from_spans (spans);
  self->searching = FALSE;
  update_shown (self, is_new);
}

void
weir_row_model_expect_matches (WeirRowModel *self)
{
  self->searching = TRUE;
  announce (self);
}

/* Announces that all rows were removed and added again, so that a view drops every item that it
 * holds. */
static void
replace_all (WeirRowModel *self)
{
  g_autoptr (GtkBitset) none = gtk_bitset_new_empty ();
  GtkBitset *shown = self->shown;
  guint length = gtk_bitset_get_size (shown);

  if (length == 0)
    return;
  self->shown = none;
  g_list_model_items_changed (G_LIST_MODEL (self), 0, length, 0);
  self->shown = shown;
  g_list_model_items_changed (G_LIST_MODEL (self), 0, 0, length);
}

void
weir_row_model_set_order (WeirRowModel *self, WeirOrder *order, gboolean is_new)
{
  g_autoptr (WeirOrder) old_order = self->order;
  g_autoptr (GtkBitset) old_shown = self->shown;
  g_autoptr (GtkBitset) held = NULL;
  g_autoptr (GArray) from = NULL;
  g_autoptr (GArray) to = g_array_new (FALSE, FALSE, sizeof (guint));
  guint first = G_MAXUINT;
  guint end = 0;

  g_clear_object (&self->selected_item);
  held = dup_held (self);
  from = weir_row_order_list_ids (old_order, held);
  self->order = order;
  self->shown = weir_row_order_dup_ranks (order, self->shown_ids);
  self->sorting = FALSE;

  gtk_bitset_intersect (held, old_shown);
  for (guint i = 0; i < gtk_bitset_get_size (held); i++)
    {
      guint position = weir_row_set_rank (old_shown, gtk_bitset_get_nth (held, i));
      guint id = get_id_at (self, position);

      g_array_append_val (to, id);
      first = MIN (first, position);
      end = position + 1;
    }

  /* An item that is held outside the list could end up with the same id as one inside. */
  if (to->len != from->len)
    replace_all (self);
  else if (to->len > 0)
    {
      weir_row_cache_reassign (self->cache, from, to);
      gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), first, end - first);
    }
  if (is_new)
    g_signal_emit (self, restarted_signal, 0);
  announce (self);
}

void
weir_row_model_expect_order (WeirRowModel *self)
{
  self->sorting = TRUE;
  announce (self);
}

const WeirOrder *
weir_row_model_get_order (WeirRowModel *self)
{
  return self->order;
}

GtkBitset *
weir_row_model_dup_matching (WeirRowModel *self, WeirFilter filter)
{
  GtkBitset *rows = gtk_bitset_copy (self->rows[filter]);

  if (self->matches != NULL)
    gtk_bitset_intersect (rows, self->matches);
  return rows;
}

const GtkBitset *
weir_row_model_get_shown (WeirRowModel *self)
{
  return self->shown_ids;
}

gboolean
weir_row_model_is_busy (WeirRowModel *self)
{
  return self->searching || self->sorting;
}

const GtkBitset *
weir_row_model_get_rows (WeirRowModel *self, WeirFilter filter)
{
  return self->rows[filter];
}

guint
weir_row_model_count_shown_up_to (WeirRowModel *self, guint id)
{
  return weir_row_set_rank (self->shown, weir_row_order_get_rank (self->order, id) + 1);
}

const GtkBitset *
weir_row_model_get_selected (WeirRowModel *self)
{
  return self->selected;
}

WeirRowItem *
weir_row_model_get_selected_item (WeirRowModel *self)
{
  return self->selected_item;
}
