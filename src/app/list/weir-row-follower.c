#include "weir-row-follower.h"

#define ROUNDING 2
/* Nobody can read rows that move faster, and each move loads rows. */
#define MIN_INTERVAL (400 * G_TIME_SPAN_MILLISECOND)

struct _WeirRowFollower
{
  GObject parent_instance;

  GtkListView *view;     /* (unowned) */
  GtkAdjustment *scroll; /* (unowned) */
  WeirRowModel *model;   /* (unowned) */

  /* The ID of the median running row. One slow row far from the others cannot shift it. */
  guint middle;
  gboolean following;
  gint64 last_move;
  double value; /* The scroll position that the view had last. */
};

G_DEFINE_FINAL_TYPE (WeirRowFollower, weir_row_follower, G_TYPE_OBJECT)

/* Returns the scroll position that centres the running rows. All rows have the same height. */
static double
find_target (WeirRowFollower *self)
{
  GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->view));
  guint rows = weir_row_model_count_shown_up_to (self->model, self->middle);
  double visible_height = gtk_adjustment_get_page_size (self->scroll);
  int height = 0;

  if (row != NULL)
    gtk_widget_measure (row, GTK_ORIENTATION_VERTICAL,
                        gtk_widget_get_width (GTK_WIDGET (self->view)), &height, NULL, NULL, NULL);
  return MAX (0, MIN ((double) rows * height - visible_height / 2,
                      gtk_adjustment_get_upper (self->scroll) - visible_height));
}

/* When the list's length or the view's size changes, the view scrolls by itself. That must not
 * be mistaken for scrolling by the user. */
static void
on_resized (WeirRowFollower *self)
{
  self->value = gtk_adjustment_get_value (self->scroll);
}

static void
on_scrolled (WeirRowFollower *self)
{
  double value = gtk_adjustment_get_value (self->scroll);

  /* The view rounds scroll positions, so a tiny change does not come from the user. */
  if (ABS (value - self->value) < ROUNDING)
    return;
  self->following = value > self->value && ABS (value - find_target (self)) <
                                               gtk_adjustment_get_page_size (self->scroll) / 2;
  self->value = value;
}

static gboolean
may_move (WeirRowFollower *self)
{
  return self->following && gtk_adjustment_get_page_size (self->scroll) > 0 &&
         gtk_widget_get_mapped (GTK_WIDGET (self->view)) &&
         weir_row_model_get_filter (self->model) == WEIR_FILTER_ALL &&
         weir_row_model_get_order (self->model) == NULL &&
         gtk_bitset_is_empty (weir_row_model_get_selected (self->model)) &&
         g_get_monotonic_time () - self->last_move >= MIN_INTERVAL;
}

static void
on_progress (WeirRowFollower *self, const WeirProgress *progress)
{
  const GtkBitset *active = weir_row_model_get_rows (self->model, WEIR_FILTER_ACTIVE);

  if (progress->state == WEIR_RUN_IDLE)
    {
      self->following = TRUE;
      return;
    }
  if (gtk_bitset_is_empty (active))
    return;
  self->middle = gtk_bitset_get_nth (active, gtk_bitset_get_size (active) / 2);
  if (!may_move (self) ||
      ABS (find_target (self) - self->value) < gtk_adjustment_get_page_size (self->scroll) / 4)
    return;
  self->last_move = g_get_monotonic_time ();
  gtk_adjustment_set_value (self->scroll, find_target (self));
  self->following = TRUE;
}

static void
weir_row_follower_class_init (WeirRowFollowerClass *klass)
{
}

static void
weir_row_follower_init (WeirRowFollower *self)
{
  self->following = TRUE;
}

WeirRowFollower *
weir_row_follower_new (GtkListView *view, WeirWorkspace *workspace)
{
  WeirRowFollower *self = g_object_new (WEIR_TYPE_ROW_FOLLOWER, NULL);

  self->view = view;
  self->scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  self->model = weir_workspace_get_model (workspace);
  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (on_scrolled), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->scroll, "changed", G_CALLBACK (on_resized), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  return self;
}
