/* GtkListView keeps 200 rows and rebuilds them when a filter changes. With a widget for each
 * field, that takes several frames. So a cell draws its fields itself, and only while it is in
 * view. */

#include "config.h"

#include "weir-row-cell.h"

#include <glib/gi18n-lib.h>

#include "weir-row-item.h"
#include "weir-row-painter.h"
#include "weir-shorten.h"
#include "weir-url.h"
#include "weir-widgets.h"

#define MAX_TOOLTIP_CHARACTERS 300

struct _WeirRowCell
{
  GtkWidget parent_instance;

  GtkListItem *list_item;           /* (unowned) The list item owns the cell. */
  WeirRowLayout *layout;            /* (owned) */
  WeirRowItem *item;                /* (owned) (nullable) */
  GtkEventControllerMotion *motion; /* (unowned) */
  /* The button is made when it is first needed. */
  GtkWidget *retry; /* (owned) (nullable) */
  const char *tone; /* (unowned) (nullable) */
};

/* All cells share one line height, because asking Pango takes a third of the time that making a
 * cell does. The value is 0 until it is measured. */
static int line_height;

G_DEFINE_FINAL_TYPE (WeirRowCell, weir_row_cell, GTK_TYPE_WIDGET)

static const WeirRowLook *
get_look (WeirRowCell *self)
{
  return self->item != NULL ? weir_row_item_get_look (self->item) : NULL;
}

static int
get_line_height (WeirRowCell *self)
{
  if (line_height == 0)
    line_height = weir_row_measure_line (GTK_WIDGET (self));
  return line_height;
}

/* Only the row under the pointer has the button. Making one for each of 200 rows that fail together
 * would take several frames. */
static void
update_retry (WeirRowCell *self)
{
  const WeirFile *file = self->item != NULL ? weir_row_item_get_file (self->item) : NULL;
  gboolean wanted = file != NULL && weir_state_get_group (file->state) == WEIR_GROUP_FAILED &&
                    gtk_event_controller_motion_contains_pointer (self->motion);

  if (wanted && self->retry == NULL)
    {
      /* The button takes no focus, or Tab would stop in every row. Keyboard users have Retry in
       * the row's menu. */
      self->retry = weir_icon_button_new ("view-refresh-symbolic", _ ("Retry"));
      gtk_widget_set_can_focus (self->retry, FALSE);
      gtk_widget_set_parent (self->retry, GTK_WIDGET (self));
    }
  if (self->retry != NULL)
    gtk_widget_set_visible (self->retry, wanted);
  if (!wanted)
    return;
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->retry), "u",
                                    weir_row_item_get_id (self->item));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->retry), "rows.retry-one");
}

static void
update_tone (WeirRowCell *self, const char *tone)
{
  if (g_strcmp0 (tone, self->tone) != 0)
    gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ tone, NULL });
  self->tone = tone;
}

static void
update_accessible_name (WeirRowCell *self, const WeirRowLook *look)
{
  GtkWidget *row = gtk_widget_get_parent (GTK_WIDGET (self));
  g_autofree char *name = look == NULL
                              ? g_strdup (_ ("Loading…"))
                              : g_strjoin (", ", weir_row_item_get_name (self->item),
                                           weir_row_item_get_host (self->item), look->status,
                                           look->speed, look->time_left, NULL);

  if (row != NULL)
    weir_widget_set_accessible_name (row, name);
}

static void
update (WeirRowCell *self)
{
  const WeirRowLook *look = get_look (self);

  update_retry (self);
  if (look != NULL)
    {
      update_tone (self, look->tone);
      weir_row_layout_note_host (self->layout, weir_row_item_get_host (self->item));
    }
  update_accessible_name (self, look);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
set_item (WeirRowCell *self, WeirRowItem *item)
{
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_func (self->item, update, self);
  g_set_object (&self->item, item);
  if (item == NULL)
    return;
  g_signal_connect_swapped (item, "changed", G_CALLBACK (update), self);
  update (self);
}

static gboolean
has_retry (WeirRowCell *self)
{
  return self->retry != NULL && gtk_widget_get_visible (self->retry);
}

static void
weir_row_cell_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = 0;
  else
    *minimum = *natural = weir_row_measure_height (WEIR_ROW_CELL (widget)->layout,
                                                   get_line_height (WEIR_ROW_CELL (widget)));
}

static void
weir_row_cell_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeirRowCell *self = WEIR_ROW_CELL (widget);
  GtkAllocation place = { .height = height };

  if (!has_retry (self))
    return;
  gtk_widget_measure (self->retry, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &place.width, NULL, NULL);
  if (gtk_widget_get_direction (widget) != GTK_TEXT_DIR_RTL)
    place.x = width - place.width;
  gtk_widget_size_allocate (self->retry, &place, -1);
}

static void
weir_row_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WeirRowCell *self = WEIR_ROW_CELL (widget);

  if (get_look (self) != NULL)
    weir_row_paint (widget, snapshot, self->item, self->layout, get_line_height (self),
                    has_retry (self));
  GTK_WIDGET_CLASS (weir_row_cell_parent_class)->snapshot (widget, snapshot);
}

static void
weir_row_cell_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (weir_row_cell_parent_class)->system_setting_changed (widget, setting);
  line_height = 0;
  gtk_widget_queue_resize (widget);
}

static gboolean
weir_row_cell_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  WeirRowCell *self = WEIR_ROW_CELL (widget);
  g_autofree char *url = NULL;
  g_autofree char *short_url = NULL;
  g_autofree char *text = NULL;

  if (get_look (self) == NULL)
    return FALSE;
  url = weir_url_redact (weir_row_item_get_file (self->item)->links.url);
  short_url = weir_shorten (url, MAX_TOOLTIP_CHARACTERS);
  text = g_strconcat (short_url, "\n", get_look (self)->status, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
weir_row_cell_dispose (GObject *object)
{
  WeirRowCell *self = WEIR_ROW_CELL (object);

  set_item (self, NULL);
  g_clear_pointer (&self->retry, gtk_widget_unparent);
  g_clear_object (&self->layout);
  G_OBJECT_CLASS (weir_row_cell_parent_class)->dispose (object);
}

static void
weir_row_cell_class_init (WeirRowCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_row_cell_dispose;
  widget_class->measure = weir_row_cell_measure;
  widget_class->size_allocate = weir_row_cell_size_allocate;
  widget_class->snapshot = weir_row_cell_snapshot;
  widget_class->system_setting_changed = weir_row_cell_system_setting_changed;
  widget_class->query_tooltip = weir_row_cell_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "download");
}

static void
weir_row_cell_init (WeirRowCell *self)
{
  self->motion = GTK_EVENT_CONTROLLER_MOTION (gtk_event_controller_motion_new ());
  g_signal_connect_swapped (self->motion, "notify::contains-pointer", G_CALLBACK (update_retry),
                            self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (self->motion));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *list_item, WeirRowLayout *layout)
{
  WeirRowCell *self = g_object_new (WEIR_TYPE_ROW_CELL, NULL);

  self->list_item = list_item;
  self->layout = g_object_ref (layout);
  g_signal_connect_object (layout, "changed", G_CALLBACK (gtk_widget_queue_resize), self,
                           G_CONNECT_SWAPPED);
  gtk_list_item_set_child (list_item, GTK_WIDGET (self));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  set_item (WEIR_ROW_CELL (gtk_list_item_get_child (list_item)),
            gtk_list_item_get_item (list_item));
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *list_item)
{
  set_item (WEIR_ROW_CELL (gtk_list_item_get_child (list_item)), NULL);
}

GtkListItemFactory *
weir_row_cell_factory_new (WeirRowLayout *layout)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect_object (factory, "setup", G_CALLBACK (on_setup), layout, 0);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), NULL);
  return factory;
}

guint
weir_row_cell_get_position (WeirRowCell *self)
{
  return gtk_list_item_get_position (self->list_item);
}
