#include "config.h"

#include "weir-header-bar.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-download-folder.h"
#include "weir-sidebar.h"
#include "weir-standing.h"
#include "weir-widgets.h"

struct _WeirHeaderBar
{
  AdwBin parent_instance;

  AdwHeaderBar *bar;            /* (unowned) */
  GtkMenuButton *lists_button;  /* (unowned) */
  WeirSidebar *lists;           /* (unowned) */
  GtkWidget *add_button;        /* (unowned) */
  GtkWidget *narrow_add_button; /* (unowned) */
  GtkMenuButton *list_button;   /* (unowned) */
  GtkLabel *title;              /* (unowned) An AdwWindowTitle would be too wide for a phone. */
  GtkLabel *subtitle;           /* (unowned) */
  GtkButton *run_button;        /* (unowned) */
  GtkWidget *cancel_button;     /* (unowned) */
  GtkWidget *search_button;     /* (unowned) */

  WeirRunState state;
  gboolean narrow;
};

G_DEFINE_FINAL_TYPE (WeirHeaderBar, weir_header_bar, ADW_TYPE_BIN)

/* Start and Pause are one button, so that it keeps the keyboard's focus. */
static void
dress_run_button (WeirHeaderBar *self)
{
  gboolean is_running = self->state == WEIR_RUN_RUNNING;
  const char *icon = is_running ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";

  weir_button_dress (self->run_button,
                     is_running                       ? _ ("Pause")
                     : self->state == WEIR_RUN_PAUSED ? _ ("Resume")
                                                      : _ ("Start"),
                     self->narrow ? icon : NULL);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->run_button),
                                  is_running ? "app.pause" : "app.start");
}

static void
weir_header_bar_class_init (WeirHeaderBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEIR_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-header-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, bar);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, lists_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, lists);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, add_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, narrow_add_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, list_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, title);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, subtitle);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, run_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, search_button);
}

static void
weir_header_bar_init (WeirHeaderBar *self)
{
  g_autoptr (GMenuModel) menu = weir_list_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_menu_model (self->list_button, menu);
  dress_run_button (self);
}

void
weir_header_bar_update (WeirHeaderBar *self, WeirWorkspace *workspace)
{
  const WeirProgress *progress = weir_workspace_get_progress (workspace);
  gboolean in_run = progress->state == WEIR_RUN_RUNNING || progress->state == WEIR_RUN_PAUSED;
  gboolean can_start = weir_standing_can_start (progress) ||
                       (progress->state == WEIR_RUN_IDLE && progress->imports > 0);

  if (progress->state != self->state)
    {
      self->state = progress->state;
      dress_run_button (self);
    }
  gtk_widget_set_sensitive (GTK_WIDGET (self->run_button), in_run || can_start);
  gtk_widget_set_sensitive (self->cancel_button, in_run);
  gtk_widget_set_sensitive (self->search_button, progress->total > 0);
  weir_widget_set_css_class (self->run_button, "suggested-action", can_start);
}

/* Returns the desktop's layout of window buttons with only Close left, or NULL if it has none. */
static const char *
get_narrow_layout (WeirHeaderBar *self)
{
  g_autofree char *layout = NULL;
  const char *close;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-decoration-layout", &layout,
                NULL);
  close = layout != NULL ? strstr (layout, "close") : NULL;
  if (close == NULL)
    return NULL;
  return strchr (close, ':') != NULL ? "close:" : ":close";
}

void
weir_header_bar_set_narrow (WeirHeaderBar *self, gboolean narrow)
{
  /* Minimize and Maximize would leave a narrow window no room for the list's name. */
  adw_header_bar_set_decoration_layout (self->bar, narrow ? get_narrow_layout (self) : NULL);
  self->narrow = narrow;
  weir_widget_set_css_class (self->bar, "narrow", narrow);
  gtk_widget_set_visible (self->add_button, !narrow);
  gtk_widget_set_visible (self->narrow_add_button, narrow);
  gtk_widget_set_visible (self->cancel_button, !narrow);
  gtk_widget_set_visible (self->search_button, !narrow);
  dress_run_button (self);
}

void
weir_header_bar_set_title (WeirHeaderBar *self, const char *title, WeirWorkspace *workspace)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));
  g_autofree char *folder =
      options->folder != NULL ? weir_download_folder_dup_display_path (options->folder) : NULL;
  const char *place = weir_workspace_is_scratch (workspace) ? _ ("Temporary Folder") : folder;
  g_autofree char *spoken = g_strjoin (", ", title, place, NULL);

  gtk_label_set_label (self->title, title);
  gtk_label_set_label (self->subtitle, place != NULL ? place : _ ("No Folder"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list_button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, spoken, -1);
}

void
weir_header_bar_offer_lists (WeirHeaderBar *self, gboolean has_choice, gboolean has_sidebar)
{
  gtk_menu_button_popdown (self->lists_button);
  gtk_widget_set_visible (GTK_WIDGET (self->lists_button), has_choice && !has_sidebar);
  adw_header_bar_set_show_start_title_buttons (self->bar, !has_sidebar);
}

WeirSidebar *
weir_header_bar_get_lists (WeirHeaderBar *self)
{
  return self->lists;
}
