#include "config.h"

#include "weir-source-rows.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"
#include "weir-widgets.h"

#define INDENT 24

typedef struct
{
  WeirSourceTree *tree; /* (owned) */
  GtkListItem *item;    /* (unowned) */
  GtkWidget *arrow;     /* (unowned) */
  GtkWidget *check;     /* (unowned) */
  GtkLabel *name;       /* (unowned) */
  GtkLabel *size;       /* (unowned) */
  gboolean is_showing;
} Row;

/* Returns @text followed by the size in @count, and frees @text. */
static char *
append_size (char *text, const WeirSourceCount *count)
{
  g_autofree char *files = text;
  g_autofree char *size = g_format_size (count->bytes);
  GString *whole = g_string_new (files);

  if (count->bytes > 0)
    g_string_append_printf (g_string_append (whole, ", "),
                            count->unsized > 0 ? _ ("at least %s") : "%s", size);
  return g_string_free (whole, FALSE);
}

char *
weir_source_rows_describe (const WeirSourceCount *count)
{
  return append_size (
      g_strdup_printf (ngettext ("%'u file", "%'u files", count->files), count->files), count);
}

static gboolean
is_partly_chosen (const WeirSourceFolder *folder)
{
  return folder->chosen.files > 0 && folder->chosen.files < folder->all.files;
}

static char *
describe_folder (const WeirSourceFolder *folder)
{
  if (!is_partly_chosen (folder))
    return weir_source_rows_describe (&folder->all);
  return append_size (
      g_strdup_printf (ngettext ("%'u of %'u file", "%'u of %'u files", folder->all.files),
                       folder->chosen.files, folder->all.files),
      &folder->chosen);
}

static char *
describe_node (const WeirSourceNode *node)
{
  const WeirSourceFolder *folder = node->is_folder ? (const WeirSourceFolder *) node : NULL;
  g_autofree char *size = folder != NULL    ? describe_folder (folder)
                          : node->size >= 0 ? g_format_size (node->size)
                                            : NULL;

  if (folder != NULL ? folder->all.saved < folder->all.files : !node->is_saved)
    return size != NULL ? g_steal_pointer (&size) : g_strdup ("");
  return g_strjoin (" · ", _ ("Saved"), size, NULL);
}

static gboolean
is_ticked (const WeirSourceNode *node)
{
  const WeirSourceFolder *folder = (const WeirSourceFolder *) node;

  return node->is_folder ? folder->chosen.files == folder->all.files : node->is_chosen;
}

static gboolean
is_open (const WeirSourceNode *node)
{
  return node->is_folder && ((const WeirSourceFolder *) node)->is_open;
}

static WeirSourceNode *
get_node (const Row *row)
{
  return weir_source_tree_get_node (row->tree, gtk_list_item_get_position (row->item));
}

static Row *
get_row (gpointer item)
{
  return g_object_get_data (item, "weir-row");
}

static void
show (GtkListItem *item)
{
  Row *row = get_row (item);
  const WeirSourceNode *node = row != NULL ? get_node (row) : NULL;
  const WeirSourceFolder *folder =
      node != NULL && node->is_folder ? (const WeirSourceFolder *) node : NULL;
  g_autofree char *name = NULL;
  g_autofree char *size = NULL;
  g_autofree char *spoken = NULL;
  gboolean opens = node != NULL && (node->is_folder || node->is_closed_zip);

  if (node == NULL)
    return;

  name = weir_text_printable (node->name);
  size = describe_node (node);
  /* Translators: a screen reader says this of a line. The values are a name and a size. */
  spoken = g_strdup_printf (is_ticked (node) ? _ ("%s, %s, chosen") : _ ("%s, %s, not chosen"),
                            name, size);
  weir_widget_set_accessible_name (gtk_widget_get_parent (gtk_list_item_get_child (item)), spoken);
  row->is_showing = TRUE;
  gtk_label_set_text (row->name, name);
  gtk_label_set_text (row->size, size);
  weir_widget_set_accessible_name (row->check, name);
  g_object_set (row->check, "active", is_ticked (node), "sensitive", !node->is_fixed,
                "inconsistent", folder != NULL && is_partly_chosen (folder), NULL);
  g_object_set (row->arrow, "margin-start", INDENT * (int) node->parent->depth, "opacity",
                opens ? 1.0 : 0.0, "sensitive", opens, "icon-name",
                is_open (node) ? "pan-down-symbolic" : "pan-end-symbolic", NULL);
  row->is_showing = FALSE;
}

static void
on_toggled (GtkCheckButton *check, GtkListItem *item)
{
  Row *row = get_row (item);

  if (!row->is_showing && get_node (row) != NULL)
    weir_source_tree_choose (row->tree, get_node (row), gtk_check_button_get_active (check));
}

static void
on_arrow_clicked (GtkListItem *item)
{
  Row *row = get_row (item);
  const WeirSourceNode *node = get_node (row);

  if (node != NULL)
    weir_source_tree_set_open (row->tree, gtk_list_item_get_position (item), !is_open (node));
}

static void
free_row (gpointer data)
{
  g_autofree Row *row = data;

  g_object_unref (row->tree);
}

static void
set_up (GtkListItemFactory *factory, GtkListItem *item, WeirSourceTree *tree)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-source-row.ui");
  Row row = { .tree = g_object_ref (tree),
              .item = item,
              .arrow = GTK_WIDGET (gtk_builder_get_object (builder, "arrow")),
              .check = GTK_WIDGET (gtk_builder_get_object (builder, "check")),
              .name = GTK_LABEL (gtk_builder_get_object (builder, "name")),
              .size = GTK_LABEL (gtk_builder_get_object (builder, "size")) };

  gtk_list_item_set_child (item, GTK_WIDGET (gtk_builder_get_object (builder, "box")));
  gtk_list_item_set_activatable (item, FALSE);
  g_object_set_data_full (G_OBJECT (item), "weir-row", g_memdup2 (&row, sizeof row), free_row);

  g_signal_connect_object (row.check, "toggled", G_CALLBACK (on_toggled), item, 0);
  g_signal_connect_object (row.arrow, "clicked", G_CALLBACK (on_arrow_clicked), item,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (tree, "changed", G_CALLBACK (show), item, G_CONNECT_SWAPPED);
}

static void
bind (GtkListItemFactory *factory, GtkListItem *item)
{
  show (item);
}

static void
tear_down (GtkListItemFactory *factory, GtkListItem *item)
{
  g_object_set_data (G_OBJECT (item), "weir-row", NULL);
}

static gboolean
on_key_pressed (GtkListView *view, guint key)
{
  GtkSingleSelection *selection = GTK_SINGLE_SELECTION (gtk_list_view_get_model (view));
  WeirSourceTree *tree = WEIR_SOURCE_TREE (gtk_single_selection_get_model (selection));
  guint position = gtk_single_selection_get_selected (selection);
  const WeirSourceNode *node = weir_source_tree_get_node (tree, position);
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (view)) == GTK_TEXT_DIR_RTL;

  if (node == NULL)
    return FALSE;
  if (key == GDK_KEY_space)
    weir_source_tree_choose (tree, node, !is_ticked (node));
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    weir_source_tree_set_open (tree, position, (key == GDK_KEY_Right) != is_rtl);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    g_signal_emit_by_name (view, "activate", position);
  else
    return FALSE;
  return TRUE;
}

void
weir_source_rows_attach (GtkListView *view, WeirSourceTree *tree)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkSingleSelection) model =
      gtk_single_selection_new (g_object_ref (G_LIST_MODEL (tree)));
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), view);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
  g_signal_connect_object (factory, "setup", G_CALLBACK (set_up), tree, 0);
  g_signal_connect (factory, "bind", G_CALLBACK (bind), NULL);
  g_signal_connect (factory, "teardown", G_CALLBACK (tear_down), NULL);
  g_object_set (view, "factory", factory, "model", model, NULL);
}
