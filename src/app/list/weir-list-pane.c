#include "weir-list-pane.h"

#include "weir-details.h"
#include "weir-failures-view.h"
#include "weir-filter-bar.h"
#include "weir-headings.h"
#include "weir-narrow-bin.h"
#include "weir-row-list.h"

struct _WeirListPane
{
  GtkBox parent_instance;

  WeirFilterBar *filter_bar;  /* (unowned) */
  GtkPaned *paned;            /* (unowned) */
  WeirRowList *list;          /* (unowned) */
  GtkWidget *side;            /* (unowned) */
  WeirDetails *details;       /* (unowned) */
  WeirHeadings *headings;     /* (unowned) */
  WeirFailuresView *failures; /* (unowned) */

  WeirNarrowBin *bin; /* (unowned) */

  WeirRowModel *model;   /* (owned) */
  WeirRowLayout *layout; /* (owned) */
};

G_DEFINE_FINAL_TYPE (WeirListPane, weir_list_pane, GTK_TYPE_BOX)

/* The side pane shows one thing at a time. The details come first if rows are selected, and
 * then the failures. */
static void
update_side (WeirListPane *self)
{
  gboolean has_selection = !gtk_bitset_is_empty (weir_row_model_get_selected (self->model));
  gboolean wants_failures =
      weir_row_model_get_filter (self->model) == WEIR_FILTER_FAILED &&
      !gtk_bitset_is_empty (weir_row_model_get_rows (self->model, WEIR_FILTER_FAILED));

  gtk_widget_set_visible (GTK_WIDGET (self->failures), wants_failures && !has_selection);
  gtk_widget_set_visible (GTK_WIDGET (self->details), has_selection);
  if (gtk_bitset_is_empty (weir_row_model_get_rows (self->model, WEIR_FILTER_ALL)))
    weir_row_layout_forget_hosts (self->layout);
  gtk_widget_set_visible (self->side, wants_failures || has_selection);
}

static void
place_side (WeirListPane *self)
{
  gboolean is_below = weir_narrow_bin_is_narrow (self->bin);
  GtkOrientation orientation = is_below ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;

  if (orientation != gtk_orientable_get_orientation (GTK_ORIENTABLE (self->paned)))
    g_object_set (self->paned, "orientation", orientation, "position-set", FALSE, NULL);
  weir_details_set_wide (self->details, is_below && !weir_row_layout_is_narrow (self->layout));
}

static void
sort_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  weir_headings_sort (WEIR_LIST_PANE (widget)->headings, g_variant_get_uint32 (parameter));
}

static void
weir_list_pane_finalize (GObject *object)
{
  g_object_unref (WEIR_LIST_PANE (object)->layout);
  g_clear_object (&WEIR_LIST_PANE (object)->model);
  G_OBJECT_CLASS (weir_list_pane_parent_class)->finalize (object);
}

static void
weir_list_pane_class_init (WeirListPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_list_pane_finalize;
  g_type_ensure (WEIR_TYPE_DETAILS);
  g_type_ensure (WEIR_TYPE_FAILURES_VIEW);
  g_type_ensure (WEIR_TYPE_FILTER_BAR);
  g_type_ensure (WEIR_TYPE_HEADINGS);
  g_type_ensure (WEIR_TYPE_NARROW_BIN);
  g_type_ensure (WEIR_TYPE_ROW_LIST);
  gtk_widget_class_install_action (widget_class, "list-pane.sort", "u", sort_action);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-list-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, filter_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, paned);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, list);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, side);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, details);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, headings);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, failures);
  gtk_widget_class_bind_template_child (widget_class, WeirListPane, bin);
  gtk_widget_class_bind_template_callback (widget_class, place_side);
}

static void
weir_list_pane_init (WeirListPane *self)
{
  g_autoptr (GMenuModel) sorts = weir_headings_menu_new ("list-pane.sort");

  self->layout = g_object_new (WEIR_TYPE_ROW_LAYOUT, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  weir_filter_bar_extend_menu (self->filter_bar, sorts);
}

void
weir_list_pane_attach (WeirListPane *self, WeirWorkspace *workspace)
{
  self->model = g_object_ref (weir_workspace_get_model (workspace));
  weir_filter_bar_attach (self->filter_bar, workspace);
  weir_row_list_attach (self->list, workspace, self->layout);
  weir_headings_attach (self->headings, workspace, self->layout);
  weir_failures_view_attach (self->failures, workspace);
  weir_details_attach (self->details, self->model);
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update_side), self,
                           G_CONNECT_SWAPPED);
}

void
weir_list_pane_set_narrow (WeirListPane *self, gboolean narrow)
{
  weir_filter_bar_set_narrow (self->filter_bar, narrow);
  weir_row_layout_set_narrow (self->layout, narrow);
  place_side (self);
}

GtkWidget *
weir_list_pane_get_search_entry (WeirListPane *self)
{
  return weir_filter_bar_get_search_entry (self->filter_bar);
}
