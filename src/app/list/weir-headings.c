#include "config.h"

#include "weir-headings.h"

#include <glib/gi18n-lib.h>

#include "weir-row-painter.h"
#include "weir-widgets.h"

/* A button reaches past its column by this much, which is its padding. */
#define OVERHANG 6

static const struct
{
  const char *title;
  const char *spoken;
} headings[] = {
  [WEIR_SORT_NAME] = { N_ ("Name"), N_ ("Sort by Name") },
  [WEIR_SORT_HOST] = { N_ ("Host"), N_ ("Sort by Host") },
  [WEIR_SORT_SIZE] = { N_ ("Size"), N_ ("Sort by Size") },
  [WEIR_SORT_STATUS] = { N_ ("Status"), N_ ("Sort by Status") },
};

struct _WeirHeadings
{
  GtkWidget parent_instance;

  GtkWidget *buttons[WEIR_N_SORTS]; /* (owned) */
  GtkImage *arrows[WEIR_N_SORTS];   /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
  WeirRowLayout *layout;    /* (owned) */
  WeirSort sort;
  gboolean descending;
};

G_DEFINE_FINAL_TYPE (WeirHeadings, weir_headings, GTK_TYPE_WIDGET)

static void
update (WeirHeadings *self)
{
  const char *direction = self->descending ? _ ("Descending") : _ ("Ascending");

  for (WeirSort sort = 0; sort < WEIR_N_SORTS; sort++)
    {
      gtk_image_set_from_icon_name (self->arrows[sort],
                                    self->descending ? "pan-down-symbolic" : "pan-up-symbolic");
      gtk_widget_set_visible (GTK_WIDGET (self->arrows[sort]), sort == self->sort);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->buttons[sort]),
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                      sort == self->sort ? direction : "", -1);
    }
}

void
weir_headings_sort (WeirHeadings *self, WeirSort sort)
{
  gboolean again = sort == self->sort;

  self->sort = again && self->descending ? WEIR_N_SORTS : sort;
  self->descending = again && !self->descending;
  weir_workspace_sort (self->workspace, self->sort, self->descending);
  update (self);
}

static void
sort_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  weir_headings_sort (WEIR_HEADINGS (widget), g_variant_get_uint32 (parameter));
}

static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    gtk_widget_measure (WEIR_HEADINGS (widget)->buttons[0], orientation, -1, minimum, natural, NULL,
                        NULL);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeirHeadings *self = WEIR_HEADINGS (widget);
  WeirColumn columns[WEIR_N_SORTS];

  weir_row_find_columns (self->layout, weir_row_measure_line (widget), width, columns);
  for (WeirSort sort = 0; sort < WEIR_N_SORTS; sort++)
    {
      GtkAllocation place = {
        .x = columns[sort].start - OVERHANG, .y = 0, .width = 0, .height = height
      };

      if (!gtk_widget_get_visible (self->buttons[sort]))
        continue;
      gtk_widget_measure (self->buttons[sort], GTK_ORIENTATION_HORIZONTAL, -1, &place.width, NULL,
                          NULL, NULL);
      place.width = MAX (place.width, columns[sort].end - columns[sort].start + 2 * OVERHANG);
      if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
        place.x = width - place.x - place.width;
      gtk_widget_size_allocate (self->buttons[sort], &place, -1);
    }
}

static void
add_button (WeirHeadings *self, WeirSort sort)
{
  GtkBox *content = g_object_new (GTK_TYPE_BOX, "halign",
                                  sort == WEIR_SORT_SIZE ? GTK_ALIGN_END : GTK_ALIGN_START, NULL);

  self->arrows[sort] =
      g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_box_append (content, g_object_new (GTK_TYPE_LABEL, "label", _ (headings[sort].title),
                                         "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (content, GTK_WIDGET (self->arrows[sort]));
  self->buttons[sort] =
      g_object_new (GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, "action-target",
                    g_variant_new_uint32 (sort), "action-name", "headings.sort", NULL);
  weir_widget_set_accessible_name (self->buttons[sort], _ (headings[sort].spoken));
  gtk_widget_set_parent (self->buttons[sort], GTK_WIDGET (self));
}

static void
weir_headings_dispose (GObject *object)
{
  WeirHeadings *self = WEIR_HEADINGS (object);

  g_clear_object (&self->workspace);
  g_clear_object (&self->layout);
  for (WeirSort sort = 0; sort < WEIR_N_SORTS; sort++)
    g_clear_pointer (&self->buttons[sort], gtk_widget_unparent);
  G_OBJECT_CLASS (weir_headings_parent_class)->dispose (object);
}

static void
weir_headings_class_init (WeirHeadingsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = weir_headings_dispose;
  GTK_WIDGET_CLASS (klass)->measure = measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = allocate;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "headings.sort", "u", sort_action);
}

static void
weir_headings_init (WeirHeadings *self)
{
  self->sort = WEIR_N_SORTS;
  gtk_widget_add_css_class (GTK_WIDGET (self), "headings");
  for (WeirSort sort = 0; sort < WEIR_N_SORTS; sort++)
    add_button (self, sort);
  update (self);
}

static void
follow_layout (WeirHeadings *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), !weir_row_layout_is_narrow (self->layout));
  gtk_widget_set_visible (self->buttons[WEIR_SORT_HOST], weir_row_layout_has_hosts (self->layout));
}

void
weir_headings_attach (WeirHeadings *self, WeirWorkspace *workspace, WeirRowLayout *layout)
{
  self->workspace = g_object_ref (workspace);
  self->layout = g_object_ref (layout);
  g_signal_connect_object (layout, "changed", G_CALLBACK (follow_layout), self, G_CONNECT_SWAPPED);
  follow_layout (self);
}

GMenuModel *
weir_headings_menu_new (const char *action)
{
  GMenu *menu = g_menu_new ();

  for (WeirSort sort = 0; sort < WEIR_N_SORTS; sort++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (headings[sort].spoken), NULL);

      g_menu_item_set_action_and_target (item, action, "u", sort);
      g_menu_append_item (menu, item);
    }
  return G_MENU_MODEL (menu);
}
