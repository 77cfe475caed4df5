#include "config.h"

#include "weir-sidebar.h"

#include "weir-widgets.h"

#include <glib/gi18n-lib.h>

#define ENTRY_KEY "weir-entry"

struct _WeirSidebar
{
  GtkBox parent_instance;

  GtkListBox *list; /* (unowned) */
};

/* Each row of the sidebar owns one Entry. */
typedef struct
{
  WeirWorkspace *workspace; /* (owned) */
  GtkLabel *name;           /* (unowned) */
  GtkLabel *status;         /* (unowned) */
  GtkProgressBar *bar;      /* (unowned) */
} Entry;

G_DEFINE_FINAL_TYPE (WeirSidebar, weir_sidebar, GTK_TYPE_BOX)

static Entry *
get_entry (gpointer row)
{
  return g_object_get_data (row, ENTRY_KEY);
}

static void
entry_free (gpointer data)
{
  g_autofree Entry *entry = data;

  g_object_unref (entry->workspace);
}

static char *
describe (const WeirProgress *progress)
{
  g_autofree char *count = g_strdup_printf (_ ("%'u of %'u"), progress->done, progress->total);
  g_autofree char *failed =
      g_strdup_printf (ngettext ("%'u failed", "%'u failed", progress->failed), progress->failed);

  if (progress->total == 0)
    return g_strdup (_ ("Empty"));
  if (progress->state == WEIR_RUN_PAUSED)
    return g_strjoin (" · ", count, _ ("Paused"), NULL);
  if (progress->state == WEIR_RUN_RUNNING)
    return g_strjoin (" · ", count, _ ("Downloading"), NULL);
  return g_strjoin (" · ", count, progress->failed > 0 ? failed : NULL, NULL);
}

static void
update (GtkWidget *row)
{
  const Entry *entry = get_entry (row);
  const WeirProgress *progress = weir_workspace_get_progress (entry->workspace);
  g_autofree char *name = weir_settings_dup_name (weir_workspace_get_settings (entry->workspace));
  g_autofree char *status = describe (progress);
  g_autofree char *spoken = g_strjoin (", ", name, status, NULL);

  gtk_label_set_label (entry->name, name);
  gtk_label_set_label (entry->status, status);
  gtk_progress_bar_set_fraction (entry->bar, weir_progress_get_fraction (progress));
  gtk_widget_set_visible (GTK_WIDGET (entry->bar), progress->state != WEIR_RUN_IDLE);
  weir_widget_set_accessible_name (row, spoken);
}

static GtkWidget *
new_row (gpointer workspace, gpointer unused)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-sidebar-row.ui");
  GtkWidget *row = g_object_ref (GTK_WIDGET (gtk_builder_get_object (builder, "row")));
  Entry *entry = g_new (Entry, 1);

  entry->workspace = g_object_ref (workspace);
  entry->name = GTK_LABEL (gtk_builder_get_object (builder, "name"));
  entry->status = GTK_LABEL (gtk_builder_get_object (builder, "status"));
  entry->bar = GTK_PROGRESS_BAR (gtk_builder_get_object (builder, "bar"));
  g_object_set_data_full (G_OBJECT (row), ENTRY_KEY, entry, entry_free);

  g_signal_connect_object (workspace, "progress", G_CALLBACK (update), row, G_CONNECT_SWAPPED);
  g_signal_connect_object (weir_workspace_get_settings (workspace), "options-changed",
                           G_CALLBACK (update), row, G_CONNECT_SWAPPED);
  update (row);
  return row;
}

static void
on_activated (WeirSidebar *self, GtkListBoxRow *row)
{
  gtk_widget_activate_action (
      GTK_WIDGET (self), "window.show-list", "s",
      weir_settings_get_id (weir_workspace_get_settings (get_entry (row)->workspace)));
}

/* The arrow keys select a row without activating it. */
static void
on_selected (WeirSidebar *self, GtkListBoxRow *row)
{
  if (row != NULL && gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_POPOVER) == NULL)
    on_activated (self, row);
}

static void
weir_sidebar_class_init (WeirSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSidebar, list);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
}

static void
weir_sidebar_init (WeirSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (on_selected), self);
}

void
weir_sidebar_attach (WeirSidebar *self, WeirLists *lists)
{
  gtk_list_box_bind_model (self->list, weir_lists_get_model (lists), new_row, NULL, NULL);
}

void
weir_sidebar_select (WeirSidebar *self, WeirWorkspace *workspace)
{
  GtkListBoxRow *row;

  g_signal_handlers_block_by_func (self->list, on_selected, self);
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    if (get_entry (row)->workspace == workspace)
      gtk_list_box_select_row (self->list, row);
  g_signal_handlers_unblock_by_func (self->list, on_selected, self);
}
