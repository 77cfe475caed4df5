#include "config.h"

#include "weir-list-view.h"

#include <glib/gi18n-lib.h>

#include "weir-alerts.h"
#include "weir-banner.h"
#include "weir-compat.h"
#include "weir-desktop.h"
#include "weir-file-actions.h"
#include "weir-header-prompter.h"
#include "weir-history-page.h"
#include "weir-import-bar.h"
#include "weir-list-pane.h"
#include "weir-login-prompter.h"
#include "weir-overview.h"
#include "weir-row-actions.h"
#include "weir-row-sign-in.h"
#include "weir-sources-page.h"

#define UNDO_SECONDS 10

struct _WeirListView
{
  AdwBin parent_instance;

  AdwStatusPage *failure;      /* (unowned) */
  GtkWidget *content;          /* (unowned) */
  WeirAlerts *alerts;          /* (unowned) */
  WeirImportBar *import_bar;   /* (unowned) */
  WeirUpkeepBar *upkeep_bar;   /* (unowned) */
  WeirOverview *overview;      /* (unowned) */
  GtkPaned *paned;             /* (unowned) */
  AdwToastOverlay *toasts;     /* (unowned) */
  GtkWidget *updating;         /* (unowned) */
  GtkProgressBar *updated;     /* (unowned) */
  GtkWidget *empty;            /* (unowned) */
  GtkBox *middle;              /* (unowned) */
  WeirListPane *list_pane;     /* (unowned) NULL until the list is first shown. */
  WeirBottomPane *bottom_pane; /* (unowned) NULL until the list is first shown. */

  WeirWorkspace *workspace;    /* (owned) */
  GActionGroup *row_actions;   /* (owned) */
  WeirDesktop *desktop;        /* (owned) (nullable) Set while the engine is open. */
  WeirLoginPrompter *prompter; /* (owned) (nullable) Set while the engine is open. */
  AdwToast *toast;             /* (owned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirListView, weir_list_view, ADW_TYPE_BIN)

static void
on_toast_dismissed (WeirListView *self)
{
  g_clear_object (&self->toast);
  weir_workspace_settle (self->workspace);
}

static void
withdraw_toast (WeirListView *self)
{
  g_autoptr (AdwToast) toast = g_steal_pointer (&self->toast);

  if (toast == NULL)
    return;
  g_signal_handlers_disconnect_by_data (toast, self);
  adw_toast_dismiss (toast);
}

/* A new notice replaces the previous toast, because it would otherwise have to wait for that
 * toast to go. */
static void
on_notice (WeirListView *self, const char *message, gboolean can_undo)
{
  g_autofree char *markup = g_markup_escape_text (message, -1);

  withdraw_toast (self);
  self->toast = adw_toast_new (markup);
  if (can_undo)
    g_object_set (self->toast, "button-label", _ ("_Undo"), "action-name", "rows.undo", "timeout",
                  UNDO_SECONDS, NULL);
  g_signal_connect_object (self->toast, "dismissed", G_CALLBACK (on_toast_dismissed), self,
                           G_CONNECT_SWAPPED);

  /* libadwaita 1.2 frees a dismissed toast even while an animation is still bringing it in. A
   * hidden overlay starts no animation. */
  gtk_widget_set_visible (GTK_WIDGET (self->toasts), FALSE);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->toast));
  gtk_widget_set_visible (GTK_WIDGET (self->toasts), TRUE);
  gtk_widget_queue_resize (GTK_WIDGET (self->toasts));
  weir_compat_mend_names (GTK_WIDGET (self->toasts));
}

static void
choose_folder (WeirListView *self)
{
  weir_file_actions_choose_folder (GTK_WIDGET (self), self->workspace);
}

static void
on_folder_needed (WeirListView *self, const char *message)
{
  GtkWidget *alert =
      weir_compat_confirmation_new (_ ("Choose a Folder"), message, _ ("C_hoose Folder…"), NULL);

  g_signal_connect_object (alert, "response::accept", G_CALLBACK (choose_folder), self,
                           G_CONNECT_SWAPPED);
  weir_compat_dialog_present (alert, GTK_WIDGET (self));
}

static void
show_failure (WeirListView *self, const char *message)
{
  g_autofree char *markup = message != NULL ? g_markup_printf_escaped ("%s", message) : NULL;

  adw_status_page_set_description (self->failure, markup);
  gtk_widget_set_visible (GTK_WIDGET (self->failure), message != NULL);
  gtk_widget_set_visible (self->content, message == NULL);
}

static void
open_again (WeirListView *self)
{
  show_failure (self, NULL);
  weir_workspace_open (self->workspace);
}

static void
on_opened (WeirListView *self, WeirEngine *engine)
{
  self->prompter = weir_login_prompter_new (engine, GTK_WIDGET (self));
  self->desktop = weir_desktop_new (GTK_APPLICATION (g_application_get_default ()), engine,
                                    self->workspace, self->prompter);
}

static void
on_updating (WeirListView *self, double fraction)
{
  gtk_widget_set_visible (self->updating, fraction < 1);
  gtk_progress_bar_set_fraction (self->updated, fraction);
}

static void
on_progress (WeirListView *self, const WeirProgress *progress)
{
  if (self->list_pane != NULL)
    gtk_widget_set_visible (GTK_WIDGET (self->list_pane), progress->total > 0);
  gtk_widget_set_visible (self->empty, weir_workspace_is_empty (self->workspace));
}

static void
on_closing (WeirListView *self)
{
  g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_object (&self->desktop);
  g_clear_object (&self->prompter);
  withdraw_toast (self);
  weir_workspace_settle (self->workspace);
}

static void
weir_list_view_finalize (GObject *object)
{
  WeirListView *self = WEIR_LIST_VIEW (object);

  g_object_unref (self->row_actions);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (weir_list_view_parent_class)->finalize (object);
}

static void
weir_list_view_class_init (WeirListViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_list_view_finalize;
  g_type_ensure (WEIR_TYPE_ALERTS);
  g_type_ensure (WEIR_TYPE_IMPORT_BAR);
  g_type_ensure (WEIR_TYPE_MESSAGE_SLOT);
  g_type_ensure (WEIR_TYPE_OVERVIEW);
  g_type_ensure (WEIR_TYPE_UPKEEP_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-list-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirListView, failure);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, content);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, alerts);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, import_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, upkeep_bar);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, overview);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, paned);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, toasts);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, updating);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, updated);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, empty);
  gtk_widget_class_bind_template_child (widget_class, WeirListView, middle);
  gtk_widget_class_bind_template_callback (widget_class, open_again);
}

static void
weir_list_view_init (WeirListView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_object_set (self->empty, "icon-name", WEIR_APP_ID "-symbolic", NULL);
}

WeirListView *
weir_list_view_new (WeirWorkspace *workspace)
{
  WeirListView *self = g_object_new (WEIR_TYPE_LIST_VIEW, NULL);

  self->workspace = g_object_ref (workspace);
  self->row_actions = weir_row_actions_new (workspace, GTK_WIDGET (self));
  g_signal_connect_swapped (workspace, "progress", G_CALLBACK (on_progress), self);
  weir_alerts_attach (self->alerts, workspace);
  weir_import_bar_attach (self->import_bar, workspace);
  weir_upkeep_bar_attach (self->upkeep_bar, workspace);
  weir_overview_attach (self->overview, workspace);

  g_signal_connect_swapped (workspace, "updating", G_CALLBACK (on_updating), self);

  weir_header_prompter_attach (GTK_WIDGET (self), workspace);
  weir_row_sign_in_attach (workspace);
  g_signal_connect_swapped (workspace, "opened", G_CALLBACK (on_opened), self);
  g_signal_connect_swapped (workspace, "open-failed", G_CALLBACK (show_failure), self);
  g_signal_connect_swapped (workspace, "folder-needed", G_CALLBACK (on_folder_needed), self);
  g_signal_connect_swapped (workspace, "notice", G_CALLBACK (on_notice), self);
  g_signal_connect_swapped (workspace, "settled", G_CALLBACK (withdraw_toast), self);
  g_signal_connect_swapped (workspace, "closing", G_CALLBACK (on_closing), self);
  weir_workspace_open (workspace);
  return self;
}

WeirWorkspace *
weir_list_view_get_workspace (WeirListView *self)
{
  return self->workspace;
}

GActionGroup *
weir_list_view_get_row_actions (WeirListView *self)
{
  return self->row_actions;
}

/* The rows and the log are most of a view's memory, so a list that is never shown has neither. */
static void
build_panes (WeirListView *self)
{
  g_autoptr (GPropertyAction) search = NULL;

  self->list_pane = g_object_new (WEIR_TYPE_LIST_PANE, "vexpand", TRUE, NULL);
  gtk_box_append (self->middle, GTK_WIDGET (self->list_pane));
  weir_list_pane_attach (self->list_pane, self->workspace);
  search = g_property_action_new ("search", weir_list_pane_get_search_entry (self->list_pane),
                                  "visible");
  g_action_map_add_action (G_ACTION_MAP (self->row_actions), G_ACTION (search));
  self->bottom_pane = weir_bottom_pane_new (self->paned, self->workspace);
  weir_bottom_pane_add (self->bottom_pane, WEIR_PAGE_SOURCES,
                        weir_sources_page_new (self->workspace));
  weir_bottom_pane_add (self->bottom_pane, WEIR_PAGE_HISTORY,
                        weir_history_page_new (self->workspace));
  g_signal_emit_by_name (self->workspace, "progress",
                         weir_workspace_get_progress (self->workspace));
}

void
weir_list_view_lay_out (WeirListView *self, gboolean narrow)
{
  if (self->list_pane == NULL)
    build_panes (self);
  weir_alerts_set_narrow (self->alerts, narrow);
  weir_import_bar_set_narrow (self->import_bar, narrow);
  weir_overview_set_narrow (self->overview, narrow);
  weir_list_pane_set_narrow (self->list_pane, narrow);
  weir_bottom_pane_set_narrow (self->bottom_pane, narrow);
}

void
weir_list_view_import (WeirListView *self, const WeirImport *import)
{
  weir_import_bar_import (self->import_bar, import);
}

WeirUpkeepBar *
weir_list_view_get_upkeep_bar (WeirListView *self)
{
  return self->upkeep_bar;
}

GtkWidget *
weir_list_view_get_search_entry (WeirListView *self)
{
  return weir_list_pane_get_search_entry (self->list_pane);
}

WeirBottomPane *
weir_list_view_get_bottom_pane (WeirListView *self)
{
  return self->bottom_pane;
}
