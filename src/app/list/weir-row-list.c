#include "config.h"

#include "weir-row-list.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-row-cell.h"
#include "weir-row-follower.h"

struct _WeirRowList
{
  AdwBin parent_instance;

  GtkListView *view;     /* (unowned) */
  GtkLabel *placeholder; /* (unowned) */
  GtkPopover *menu;      /* (owned) */

  WeirRowFollower *follower; /* (owned) */
  GtkWidget *menu_row;       /* (unowned) (nullable) This is a weak pointer. */
};

G_DEFINE_FINAL_TYPE (WeirRowList, weir_row_list, ADW_TYPE_BIN)

static void
update_placeholder (WeirRowList *self, WeirRowModel *model)
{
  WeirFilter filter = weir_row_model_get_filter (model);
  gboolean has_rows = !gtk_bitset_is_empty (weir_row_model_get_rows (model, filter));

  gtk_label_set_label (self->placeholder,
                       has_rows ? _ ("No Results Found") : weir_filter_get_empty_title (filter));
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder),
                          g_list_model_get_n_items (G_LIST_MODEL (model)) == 0);
}

/* A GtkListView of zero height must not be scrolled. It would divide by its height, and the next
 * scroll would leave all its rows behind. */
static void
scroll_to_top (WeirRowList *self)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  if (gtk_adjustment_get_page_size (scroll) > 0 &&
      g_list_model_get_n_items (G_LIST_MODEL (gtk_list_view_get_model (self->view))) > 0)
    gtk_widget_activate_action (GTK_WIDGET (self->view), "list.scroll-to-item", "u", 0);
}

/* GtkListView keeps its first row in place, which would hide rows that arrive above that row. */
static void
stay_at_top (WeirRowList *self, guint position, guint removed, guint added)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));

  if (position == 0 && added > 0 && gtk_adjustment_get_value (scroll) == 0)
    scroll_to_top (self);
}

static void
show_menu (WeirRowList *self, GtkWidget *row, int x, int y)
{
  WeirRowCell *cell = WEIR_ROW_CELL (gtk_widget_get_first_child (row));
  GtkSelectionModel *model = gtk_list_view_get_model (self->view);
  guint position = weir_row_cell_get_position (cell);

  if (!gtk_selection_model_is_selected (model, position))
    gtk_selection_model_select_item (model, position, TRUE);
  gtk_widget_grab_focus (row);
  g_set_weak_pointer (&self->menu_row, row);
  gtk_popover_set_pointing_to (self->menu,
                               &(GdkRectangle){ .x = x, .y = y, .width = 1, .height = 1 });
  gtk_popover_popup (self->menu);
}

static void
return_focus (WeirRowList *self)
{
  if (self->menu_row != NULL && gtk_widget_get_mapped (self->menu_row))
    gtk_widget_grab_focus (self->menu_row);
}

static void
show_menu_at (WeirRowList *self, double x, double y, GtkGesture *gesture)
{
  GtkWidget *row = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

  while (row != NULL && gtk_widget_get_parent (row) != GTK_WIDGET (self->view))
    row = gtk_widget_get_parent (row);
  if (row == NULL)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (self, row, (int) x, (int) y);
}

/* The menu opens on release. If it opened on the press, it would take the release event and
 * leave the row looking pressed. */
static void
on_right_click (WeirRowList *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  show_menu_at (self, x, y, gesture);
}

static void
menu_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirRowList *self = WEIR_ROW_LIST (widget);
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (self->view));
  graphene_rect_t bounds;

  if (row != NULL && gtk_widget_compute_bounds (row, widget, &bounds))
    show_menu (
        self, row, (int) (bounds.size.width / 4),
        CLAMP ((int) (bounds.origin.y + bounds.size.height), 0, gtk_widget_get_height (widget)));
}

static void
on_activate (WeirRowList *self, guint position)
{
  gtk_selection_model_select_item (gtk_list_view_get_model (self->view), position, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self), "rows.open", NULL);
}

/* The list is one stop for Tab, which would otherwise visit a million rows. */
static gboolean
weir_row_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  WeirRowList *self = WEIR_ROW_LIST (widget);

  if (gtk_widget_get_visible (GTK_WIDGET (self->menu)))
    return gtk_widget_child_focus (GTK_WIDGET (self->menu), direction);
  if ((direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD) &&
      gtk_widget_get_focus_child (widget) != NULL)
    return FALSE;
  return gtk_widget_child_focus (GTK_WIDGET (self->view), direction);
}

static void
weir_row_list_dispose (GObject *object)
{
  WeirRowList *self = WEIR_ROW_LIST (object);

  g_clear_object (&self->follower);
  g_clear_weak_pointer (&self->menu_row);
  if (self->menu != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->menu)));
  G_OBJECT_CLASS (weir_row_list_parent_class)->dispose (object);
}

static void
weir_row_list_class_init (WeirRowListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_row_list_dispose;
  widget_class->focus = weir_row_list_focus;
  gtk_widget_class_install_action (widget_class, "row-list.menu", NULL, menu_action);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-row-list.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirRowList, view);
  gtk_widget_class_bind_template_child (widget_class, WeirRowList, placeholder);
  gtk_widget_class_bind_template_child (widget_class, WeirRowList, menu);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_right_click);
  gtk_widget_class_bind_template_callback (widget_class, return_focus);
  gtk_widget_class_bind_template_callback (widget_class, show_menu_at);
}

static void
weir_row_list_init (WeirRowList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->menu), GTK_WIDGET (self));
}

void
weir_row_list_attach (WeirRowList *self, WeirWorkspace *workspace, WeirRowLayout *layout)
{
  g_autoptr (GtkListItemFactory) factory = weir_row_cell_factory_new (layout);
  WeirRowModel *model = weir_workspace_get_model (workspace);

  gtk_list_view_set_factory (self->view, factory);
  self->follower = weir_row_follower_new (self->view, workspace);
  gtk_list_view_set_model (self->view, GTK_SELECTION_MODEL (model));
  weir_compat_steady_list (self->view);
  g_signal_connect_object (model, "items-changed", G_CALLBACK (stay_at_top), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (model, "restarted", G_CALLBACK (scroll_to_top), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "changed", G_CALLBACK (update_placeholder), self,
                           G_CONNECT_SWAPPED);
  update_placeholder (self, model);
}
