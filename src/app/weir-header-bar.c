#include "config.h"

#include "weir-header-bar.h"

#include "weir-widgets.h"

#include <glib/gi18n-lib.h>

struct _WeirHeaderBar
{
  AdwBin parent_instance;

  AdwButtonContent *add_content; /* (unowned) */
  GtkWidget *title;              /* (unowned) */
  GtkButton *run_button;         /* (unowned) */
  GtkButton *cancel_button;      /* (unowned) */

  WeirRunState state;
  gboolean narrow;
};

G_DEFINE_FINAL_TYPE (WeirHeaderBar, weir_header_bar, ADW_TYPE_BIN)

/* The relation is reset because GTK would otherwise name the button after its label, even if the
 * label is gone or empty. */
static void
set_name (GtkWidget *button, const char *name)
{
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  weir_widget_set_accessible_name (button, name);
}

/* In a narrow window, a button shows only its icon. */
static void
dress (WeirHeaderBar *self, GtkButton *button, const char *label, const char *icon)
{
  if (!self->narrow)
    gtk_button_set_label (button, label);
  else
    gtk_button_set_icon_name (button, icon);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), self->narrow ? label : NULL);
  set_name (GTK_WIDGET (button), label);
}

/* Start and Pause are one button, so that it keeps the keyboard's focus. */
static void
dress_buttons (WeirHeaderBar *self)
{
  gboolean is_running = self->state == WEIR_RUN_RUNNING;

  if (is_running)
    dress (self, self->run_button, _ ("Pause"), "media-playback-pause-symbolic");
  else
    dress (self, self->run_button, self->state == WEIR_RUN_PAUSED ? _ ("Resume") : _ ("Start"),
           "media-playback-start-symbolic");
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->run_button),
                                  is_running ? "app.pause" : "app.start");
  dress (self, self->cancel_button, _ ("Cancel"), "media-playback-stop-symbolic");
  adw_button_content_set_label (self->add_content, self->narrow ? "" : _ ("Add"));
  set_name (gtk_widget_get_parent (GTK_WIDGET (self->add_content)), _ ("Add"));
}

static void
weir_header_bar_class_init (WeirHeaderBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-header-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, add_content);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, title);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, run_button);
  gtk_widget_class_bind_template_child (widget_class, WeirHeaderBar, cancel_button);
}

static void
weir_header_bar_init (WeirHeaderBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  dress_buttons (self);
}

void
weir_header_bar_update (WeirHeaderBar *self, WeirWorkspace *workspace)
{
  const WeirProgress *progress = weir_workspace_get_progress (workspace);
  gboolean in_run = progress->state == WEIR_RUN_RUNNING || progress->state == WEIR_RUN_PAUSED;
  gboolean can_start = progress->state == WEIR_RUN_PAUSED ||
                       (progress->state == WEIR_RUN_IDLE &&
                        progress->waiting + progress->interrupted + progress->imports > 0);

  if (progress->state != self->state)
    {
      self->state = progress->state;
      dress_buttons (self);
    }
  gtk_widget_set_sensitive (GTK_WIDGET (self->run_button), in_run || can_start);
  gtk_widget_set_sensitive (GTK_WIDGET (self->cancel_button), in_run);
  weir_widget_set_css_class (self->run_button, "suggested-action", can_start);
}

void
weir_header_bar_set_narrow (WeirHeaderBar *self, gboolean narrow)
{
  self->narrow = narrow;
  gtk_widget_set_visible (self->title, !narrow);
  dress_buttons (self);
}

void
weir_header_bar_set_title (WeirHeaderBar *self, const char *title)
{
  gtk_label_set_label (GTK_LABEL (self->title), title);
}
