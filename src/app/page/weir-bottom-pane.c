#include "config.h"

#include "weir-bottom-pane.h"

#include <glib/gi18n-lib.h>

#include "weir-hosts-view.h"
#include "weir-log-view.h"
#include "weir-speed-chart.h"
#include "weir-widgets.h"

static const char *const titles[WEIR_N_PAGES] = {
  [WEIR_PAGE_LOG] = N_ ("Log"),         [WEIR_PAGE_SOURCES] = N_ ("Sources"),
  [WEIR_PAGE_SPEED] = N_ ("Speed"),     [WEIR_PAGE_HOSTS] = N_ ("Hosts"),
  [WEIR_PAGE_HISTORY] = N_ ("History"),
};

struct _WeirBottomPane
{
  GtkBox parent_instance;

  GtkBox *tab_box;                /* (unowned) */
  GtkWidget *log_buttons;         /* (unowned) */
  GtkButton *fold_button;         /* (unowned) */
  GtkStack *stack;                /* (unowned) */
  GtkWidget *tabs[WEIR_N_PAGES];  /* (unowned) */
  GtkWidget *pages[WEIR_N_PAGES]; /* (unowned) (nullable) */
  WeirSpeedChart *chart;          /* (unowned) */
  GtkPaned *paned;                /* (unowned) The paned is the pane's parent. */

  GSettings *keys; /* (owned) */
  WeirPage chosen; /* The log stands in while the chosen page is hidden. */
  gboolean narrow;
  /* A narrow window has a state of its own, which is not remembered. */
  gboolean is_open_when_narrow;
  guint tick; /* This tick callback waits to give the pane its remembered height. */
};

G_DEFINE_FINAL_TYPE (WeirBottomPane, weir_bottom_pane, GTK_TYPE_BOX)

static gboolean
is_open (WeirBottomPane *self)
{
  return self->narrow ? self->is_open_when_narrow
                      : !g_settings_get_boolean (self->keys, "window-pane-folded");
}

static gboolean
has_page (WeirBottomPane *self, WeirPage page)
{
  return self->pages[page] != NULL && gtk_widget_get_visible (self->pages[page]);
}

static gboolean
is_position_set (WeirBottomPane *self)
{
  gboolean is_set;

  g_object_get (self->paned, "position-set", &is_set, NULL);
  return is_set;
}

/* The lists share one remembered height, so only the list in view may set it. */
static void
remember_height (WeirBottomPane *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self->stack));

  if (height > 0 && self->tick == 0 && gtk_widget_get_visible (GTK_WIDGET (self->stack)) &&
      gtk_widget_get_visible (gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_BIN)))
    g_settings_set_int (self->keys, "window-log-height", height);
}

static gboolean
restore_height (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  WeirBottomPane *self = WEIR_BOTTOM_PANE (widget);
  int room = gtk_widget_get_height (GTK_WIDGET (self->paned));
  int height = g_settings_get_int (self->keys, "window-log-height");
  int bar = gtk_widget_get_height (gtk_widget_get_first_child (widget));

  if (room == 0 && gtk_widget_get_mapped (widget))
    return G_SOURCE_CONTINUE;
  self->tick = 0;
  /* The handle is one pixel high. The rows keep at least a third of the room. */
  if (room > 0 && is_open (self))
    gtk_paned_set_position (self->paned, MAX (room - bar - height - 1, room / 3));
  return G_SOURCE_REMOVE;
}

static void
restore_height_soon (WeirBottomPane *self)
{
  if (self->tick == 0 && !is_position_set (self))
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), restore_height, NULL, NULL);
}

static void
update (WeirBottomPane *self)
{
  WeirPage shown = has_page (self, self->chosen) ? self->chosen : WEIR_PAGE_LOG;
  gboolean open = is_open (self);
  const char *label = open ? _ ("Fold the Bottom Pane") : _ ("Unfold the Bottom Pane");

  for (WeirPage page = 0; page < WEIR_N_PAGES; page++)
    {
      gtk_widget_set_visible (self->tabs[page], has_page (self, page));
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->tabs[page]), open && page == shown);
    }
  gtk_stack_set_visible_child (self->stack, self->pages[shown]);
  gtk_widget_set_visible (GTK_WIDGET (self->stack), open);
  gtk_widget_set_visible (self->log_buttons, open && shown == WEIR_PAGE_LOG && !self->narrow &&
                                                 has_page (self, WEIR_PAGE_SPEED));
  gtk_button_set_icon_name (self->fold_button, open ? "pan-down-symbolic" : "pan-up-symbolic");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->fold_button), label);
  weir_widget_set_accessible_name (self->fold_button, label);

  if (open)
    restore_height_soon (self);
  else
    g_object_set (self->paned, "position-set", FALSE, NULL);
}

static void
set_open (WeirBottomPane *self, gboolean open)
{
  remember_height (self);
  if (self->narrow)
    self->is_open_when_narrow = open;
  else if (open != is_open (self))
    g_settings_set_boolean (self->keys, "window-pane-folded", !open);
  update (self);
}

/* Dragging the handle of a folded pane unfolds it. */
static void
on_position_set (WeirBottomPane *self)
{
  if (is_position_set (self) && !is_open (self))
    set_open (self, TRUE);
}

static void
on_tab_clicked (WeirBottomPane *self, GtkWidget *tab)
{
  for (WeirPage page = 0; page < WEIR_N_PAGES; page++)
    if (self->tabs[page] == tab)
      weir_bottom_pane_show (self, page);
}

static void
on_chart_key_changed (WeirBottomPane *self)
{
  if (g_settings_get_boolean (self->keys, "window-chart"))
    self->chosen = WEIR_PAGE_SPEED;
  else if (self->chosen == WEIR_PAGE_SPEED)
    self->chosen = WEIR_PAGE_LOG;
  update (self);
}

/* The speed and the hosts have nothing to show before the first run. */
static void
on_progress (WeirBottomPane *self, WeirProgress *progress)
{
  gboolean is_downloading =
      progress->state == WEIR_RUN_RUNNING && progress->purpose != WEIR_PURPOSE_MEASURE;

  weir_speed_chart_update (self->chart, progress);
  weir_hosts_view_update (WEIR_HOSTS_VIEW (self->pages[WEIR_PAGE_HOSTS]), progress);
  if (is_downloading || progress->bytes > 0 || progress->hosts->len > 0)
    {
      gtk_widget_set_visible (self->pages[WEIR_PAGE_SPEED], TRUE);
      gtk_widget_set_visible (self->pages[WEIR_PAGE_HOSTS], TRUE);
    }
}

static void
log_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_activate_action (WEIR_BOTTOM_PANE (widget)->pages[WEIR_PAGE_LOG],
                              g_str_equal (name, "pane.copy-log") ? "log.copy" : "log.save", NULL);
}

static void
weir_bottom_pane_dispose (GObject *object)
{
  WeirBottomPane *self = WEIR_BOTTOM_PANE (object);

  for (WeirPage page = 0; page < WEIR_N_PAGES; page++)
    if (self->pages[page] != NULL)
      g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->pages[page]), self);
  g_clear_object (&self->keys);
  G_OBJECT_CLASS (weir_bottom_pane_parent_class)->dispose (object);
}

static void
weir_bottom_pane_class_init (WeirBottomPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_bottom_pane_dispose;
  gtk_widget_class_install_action (widget_class, "pane.copy-log", NULL, log_action);
  gtk_widget_class_install_action (widget_class, "pane.save-log", NULL, log_action);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-bottom-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirBottomPane, tab_box);
  gtk_widget_class_bind_template_child (widget_class, WeirBottomPane, log_buttons);
  gtk_widget_class_bind_template_child (widget_class, WeirBottomPane, fold_button);
  gtk_widget_class_bind_template_child (widget_class, WeirBottomPane, stack);
  gtk_widget_class_bind_template_callback (widget_class, weir_bottom_pane_toggle);
}

static void
weir_bottom_pane_init (WeirBottomPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (WeirPage page = 0; page < WEIR_N_PAGES; page++)
    {
      self->tabs[page] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (titles[page]),
                                       "has-frame", FALSE, NULL);
      g_signal_connect_swapped (self->tabs[page], "clicked", G_CALLBACK (on_tab_clicked), self);
      gtk_box_append (self->tab_box, self->tabs[page]);
    }
}

static void
add_own_pages (WeirBottomPane *self, WeirWorkspace *workspace)
{
  WeirLogView *log_view = g_object_new (WEIR_TYPE_LOG_VIEW, NULL);

  self->chart = g_object_new (WEIR_TYPE_SPEED_CHART, NULL);
  weir_log_view_attach (log_view, workspace);
  weir_bottom_pane_add (self, WEIR_PAGE_LOG, GTK_WIDGET (log_view));
  weir_bottom_pane_add (self, WEIR_PAGE_SPEED,
                        g_object_new (ADW_TYPE_BIN, "child", self->chart, "visible", FALSE,
                                      "css-classes", (const char *[]){ "chart", NULL }, NULL));
  weir_bottom_pane_add (self, WEIR_PAGE_HOSTS,
                        g_object_new (WEIR_TYPE_HOSTS_VIEW, "visible", FALSE, NULL));
}

WeirBottomPane *
weir_bottom_pane_new (GtkPaned *paned, WeirWorkspace *workspace)
{
  WeirBottomPane *self = g_object_new (WEIR_TYPE_BOTTOM_PANE, NULL);

  self->paned = paned;
  self->keys = g_object_ref (weir_settings_get_keys (weir_workspace_get_settings (workspace)));
  gtk_paned_set_end_child (paned, GTK_WIDGET (self));
  add_own_pages (self, workspace);

  g_signal_connect (self, "map", G_CALLBACK (restore_height_soon), NULL);
  g_signal_connect_object (paned, "notify::position-set", G_CALLBACK (on_position_set), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->keys, "changed::window-pane-folded", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->keys, "changed::window-chart", G_CALLBACK (on_chart_key_changed),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (remember_height), self,
                           G_CONNECT_SWAPPED);
  on_chart_key_changed (self);
  return self;
}

void
weir_bottom_pane_add (WeirBottomPane *self, WeirPage page, GtkWidget *child)
{
  self->pages[page] = child;
  gtk_stack_add_titled (self->stack, child, NULL, _ (titles[page]));
  g_signal_connect_swapped (child, "notify::visible", G_CALLBACK (update), self);
  update (self);
}

void
weir_bottom_pane_show (WeirBottomPane *self, WeirPage page)
{
  self->chosen = page;
  if (g_settings_get_boolean (self->keys, "window-chart") != (page == WEIR_PAGE_SPEED))
    g_settings_set_boolean (self->keys, "window-chart", page == WEIR_PAGE_SPEED);
  set_open (self, TRUE);
}

void
weir_bottom_pane_toggle (WeirBottomPane *self)
{
  set_open (self, !is_open (self));
}

void
weir_bottom_pane_set_narrow (WeirBottomPane *self, gboolean narrow)
{
  if (narrow == self->narrow)
    return;
  remember_height (self);
  self->narrow = narrow;
  update (self);
}
