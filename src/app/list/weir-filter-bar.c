#include "config.h"

#include "weir-filter-bar.h"

#include <glib/gi18n-lib.h>

#include "weir-standing.h"
#include "weir-text.h"
#include "weir-widgets.h"

/* A list with fewer rows is searched so quickly that a spinner would only flicker. */
#define MANY_ROWS 100000

#define SEARCH_CHARACTERS 18

struct _WeirFilterBar
{
  GtkBox parent_instance;

  GtkBox *buttons;                    /* (unowned) */
  GtkMenuButton *menu_button;         /* (unowned) */
  GtkLabel *menu_label;               /* (unowned) */
  GtkWidget *spinner;                 /* (unowned) */
  GtkWidget *search;                  /* (unowned) */
  GtkWidget *search_button;           /* (unowned) */
  GtkWidget *toggles[WEIR_N_FILTERS]; /* (unowned) */
  GtkLabel *titles[WEIR_N_FILTERS];   /* (unowned) */
  GtkLabel *counts[WEIR_N_FILTERS];   /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
};

G_DEFINE_FINAL_TYPE (WeirFilterBar, weir_filter_bar, GTK_TYPE_BOX)

/* The Failed filter also holds the rows that Cancel has stopped, which have not failed. */
static const char *
choose_title (WeirFilter filter, const WeirProgress *progress)
{
  if (filter != WEIR_FILTER_FAILED || progress->interrupted == 0)
    return weir_filter_get_title (filter);
  return weir_standing_count_failures (progress) == 0 ? C_ ("filter", "Stopped")
                                                      : C_ ("filter", "Unfinished");
}

static void
set_title (WeirFilterBar *self, WeirFilter filter, const char *title)
{
  GMenu *menu = G_MENU (gtk_menu_button_get_menu_model (self->menu_button));
  g_autoptr (GMenuItem) item = g_menu_item_new_from_model (G_MENU_MODEL (menu), (int) filter);

  gtk_label_set_label (self->titles[filter], title);
  g_menu_item_set_label (item, title);
  g_menu_remove (menu, (int) filter);
  g_menu_insert_item (menu, (int) filter, item);
}

static void
update_count (WeirFilterBar *self, WeirRowModel *model, WeirFilter filter)
{
  g_autoptr (GtkBitset) rows = weir_row_model_dup_matching (model, filter);
  g_autofree char *count = weir_text_count (gtk_bitset_get_size (rows));
  const char *title = choose_title (filter, weir_workspace_get_progress (self->workspace));
  g_autofree char *both = g_strjoin (" ", title, count, NULL);

  if (filter == weir_row_model_get_filter (model))
    gtk_label_set_label (self->menu_label, both);
  if (!g_str_equal (title, gtk_label_get_label (self->titles[filter])))
    set_title (self, filter, title);
  else if (g_str_equal (count, gtk_label_get_label (self->counts[filter])))
    return;
  gtk_label_set_label (self->counts[filter], count);
  weir_widget_set_accessible_name (self->toggles[filter], both);
}

static void
update (WeirFilterBar *self, WeirRowModel *model)
{
  gboolean busy =
      weir_row_model_is_busy (model) &&
      gtk_bitset_get_size (weir_row_model_get_rows (model, WEIR_FILTER_ALL)) >= MANY_ROWS;

  g_object_set (self->spinner, "visible", busy, "spinning", busy, NULL);
  for (WeirFilter filter = 0; filter < WEIR_N_FILTERS; filter++)
    update_count (self, model, filter);
}

static void
on_search_changed (WeirFilterBar *self)
{
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->search)));

  weir_workspace_search (self->workspace, g_strstrip (text));
}

static void
on_text_changed (WeirFilterBar *self)
{
  if (*gtk_editable_get_text (GTK_EDITABLE (self->search)) != '\0')
    gtk_widget_set_visible (self->search, TRUE);
}

static void
on_search_toggled (WeirFilterBar *self)
{
  gboolean is_searching = gtk_widget_get_visible (self->search);

  gtk_widget_set_hexpand (self->search_button, !is_searching);
  if (is_searching)
    gtk_widget_grab_focus (self->search);
  else
    gtk_editable_set_text (GTK_EDITABLE (self->search), "");
}

/* The focus goes to the filters, because it would be lost with the entry. */
static void
stop_search (WeirFilterBar *self)
{
  WeirFilter filter = weir_row_model_get_filter (weir_workspace_get_model (self->workspace));

  gtk_widget_grab_focus (gtk_widget_get_visible (GTK_WIDGET (self->buttons))
                             ? self->toggles[filter]
                             : GTK_WIDGET (self->menu_button));
  gtk_widget_set_visible (self->search, FALSE);
}

/* A search left over from an emptied list would hide what is added next. */
static void
on_progress (WeirFilterBar *self, const WeirProgress *progress)
{
  if (progress->total == 0)
    gtk_widget_set_visible (self->search, FALSE);
  update_count (self, weir_workspace_get_model (self->workspace), WEIR_FILTER_FAILED);
}

static void
add_filter (WeirFilterBar *self, GMenu *menu, WeirFilter filter)
{
  g_autofree char *action = g_strconcat ("rows.filter::", weir_filter_get_name (filter), NULL);
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->counts[filter] = g_object_new (GTK_TYPE_LABEL, "css-classes",
                                       (const char *[]){ "count", "numeric", NULL }, NULL);
  self->titles[filter] = GTK_LABEL (gtk_label_new (weir_filter_get_title (filter)));
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->titles[filter]));
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->counts[filter]));
  self->toggles[filter] =
      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", content, "has-frame", FALSE, NULL);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (self->toggles[filter]), action);
  gtk_box_append (self->buttons, self->toggles[filter]);
  g_menu_append (menu, weir_filter_get_title (filter), action);
}

static void
weir_filter_bar_finalize (GObject *object)
{
  g_clear_object (&WEIR_FILTER_BAR (object)->workspace);
  G_OBJECT_CLASS (weir_filter_bar_parent_class)->finalize (object);
}

static void
weir_filter_bar_class_init (WeirFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_filter_bar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, buttons);
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, menu_button);
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, menu_label);
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, search);
  gtk_widget_class_bind_template_child (widget_class, WeirFilterBar, search_button);
  gtk_widget_class_bind_template_callback (widget_class, stop_search);
  gtk_widget_class_bind_template_callback (widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
}

static void
weir_filter_bar_init (WeirFilterBar *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  for (WeirFilter filter = 0; filter < WEIR_N_FILTERS; filter++)
    add_filter (self, menu, filter);
  gtk_menu_button_set_menu_model (self->menu_button, G_MENU_MODEL (menu));
}

void
weir_filter_bar_attach (WeirFilterBar *self, WeirWorkspace *workspace)
{
  WeirRowModel *model = weir_workspace_get_model (workspace);

  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self, model);
}

void
weir_filter_bar_set_narrow (WeirFilterBar *self, gboolean narrow)
{
  gtk_widget_set_visible (GTK_WIDGET (self->buttons), !narrow);
  gtk_widget_set_visible (GTK_WIDGET (self->menu_button), narrow);
  gtk_widget_set_visible (self->search_button, narrow);
  weir_widget_set_css_class (self, "narrow", narrow);
  gtk_widget_set_halign (self->search, narrow ? GTK_ALIGN_FILL : GTK_ALIGN_END);
  /* A wide search entry would squeeze the name of the filter in a narrow window. */
  gtk_editable_set_max_width_chars (GTK_EDITABLE (self->search), narrow ? 1 : SEARCH_CHARACTERS);
}

void
weir_filter_bar_extend_menu (WeirFilterBar *self, GMenuModel *section)
{
  g_menu_append_section (G_MENU (gtk_menu_button_get_menu_model (self->menu_button)), NULL,
                         section);
}

GtkWidget *
weir_filter_bar_get_search_entry (WeirFilterBar *self)
{
  return self->search;
}
