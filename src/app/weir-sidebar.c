#include "weir-sidebar.h"

#include "weir-sidebar-row.h"

struct _WeirSidebar
{
  GtkBox parent_instance;

  AdwHeaderBar *header;  /* (unowned) */
  GtkListBox *list;      /* (unowned) */
  GtkAdjustment *scroll; /* (unowned) */
  GtkPopover *menu;      /* (owned) (nullable) The menu is made when it is first needed. */

  guint tick; /* This tick callback waits to scroll to the selected row. */
};

G_DEFINE_FINAL_TYPE (WeirSidebar, weir_sidebar, GTK_TYPE_BOX)

static gboolean
is_in_popover (WeirSidebar *self)
{
  return gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER) != NULL;
}

static void
on_activated (WeirSidebar *self, GtkListBoxRow *row)
{
  WeirWorkspace *workspace = weir_sidebar_row_get_workspace (WEIR_SIDEBAR_ROW (row));

  gtk_widget_activate_action (GTK_WIDGET (self), "window.show-list", "s",
                              weir_settings_get_id (weir_workspace_get_settings (workspace)));
}

/* The arrow keys select a row without activating it. */
static void
on_selected (WeirSidebar *self, GtkListBoxRow *row)
{
  if (row != NULL && !is_in_popover (self))
    on_activated (self, row);
}

/* The menu acts on the list in view, so its row is shown first. That would close a popover. */
static void
show_menu (WeirSidebar *self, GtkListBoxRow *row)
{
  graphene_rect_t bounds;

  if (row == NULL || is_in_popover (self) ||
      !gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self), &bounds))
    return;
  on_activated (self, row);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  if (self->menu == NULL)
    {
      g_autoptr (GMenuModel) model = weir_list_menu_new ();

      self->menu = GTK_POPOVER (gtk_popover_menu_new_from_model (model));
      gtk_widget_set_parent (GTK_WIDGET (self->menu), GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (self->menu, &(GdkRectangle){ .x = (int) bounds.origin.x,
                                                            .y = (int) bounds.origin.y,
                                                            .width = (int) bounds.size.width,
                                                            .height = (int) bounds.size.height });
  gtk_popover_popup (self->menu);
}

static void
on_long_press (WeirSidebar *self, double x, double y)
{
  show_menu (self, gtk_list_box_get_row_at_y (self->list, (int) y));
}

static void
on_right_click (WeirSidebar *self, int n_presses, double x, double y)
{
  on_long_press (self, x, y);
}

static void
menu_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  show_menu (WEIR_SIDEBAR (widget), gtk_list_box_get_selected_row (WEIR_SIDEBAR (widget)->list));
}

static gboolean
scroll_to_selected (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  WeirSidebar *self = WEIR_SIDEBAR (widget);
  GtkWidget *row = GTK_WIDGET (gtk_list_box_get_selected_row (self->list));
  graphene_rect_t bounds;

  /* A new row has no place until the next frame has been laid out. */
  if (row != NULL && gtk_widget_get_mapped (row) && gtk_widget_get_height (row) == 0)
    return G_SOURCE_CONTINUE;
  if (row != NULL && gtk_widget_compute_bounds (row, GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (self->scroll, bounds.origin.y,
                               bounds.origin.y + bounds.size.height * 1.5);
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

static void
scroll_soon (WeirSidebar *self)
{
  if (self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_selected, NULL, NULL);
}

static void
weir_sidebar_dispose (GObject *object)
{
  WeirSidebar *self = WEIR_SIDEBAR (object);

  if (self->menu != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->menu)));
  G_OBJECT_CLASS (weir_sidebar_parent_class)->dispose (object);
}

static void
weir_sidebar_class_init (WeirSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_sidebar_dispose;
  gtk_widget_class_install_action (widget_class, "sidebar.menu", NULL, menu_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "sidebar.menu",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "sidebar.menu", NULL);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSidebar, header);
  gtk_widget_class_bind_template_child (widget_class, WeirSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, WeirSidebar, scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_long_press);
  gtk_widget_class_bind_template_callback (widget_class, on_right_click);
}

static void
weir_sidebar_init (WeirSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (on_selected), self);
  g_signal_connect (self, "map", G_CALLBACK (scroll_soon), NULL);
}

static GtkWidget *
new_row (gpointer workspace, gpointer unused)
{
  return weir_sidebar_row_new (workspace);
}

void
weir_sidebar_attach (WeirSidebar *self, WeirLists *lists)
{
  adw_header_bar_set_show_start_title_buttons (self->header, !is_in_popover (self));
  gtk_list_box_bind_model (self->list, weir_lists_get_model (lists), new_row, NULL, NULL);
}

void
weir_sidebar_select (WeirSidebar *self, WeirWorkspace *workspace)
{
  GtkListBoxRow *row;

  g_signal_handlers_block_by_func (self->list, on_selected, self);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    if (weir_sidebar_row_get_workspace (WEIR_SIDEBAR_ROW (row)) == workspace)
      gtk_list_box_select_row (self->list, row);
  g_signal_handlers_unblock_by_func (self->list, on_selected, self);
  scroll_soon (self);
}

GMenuModel *
weir_list_menu_new (void)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-list-menu.ui");

  return g_object_ref (G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
}
