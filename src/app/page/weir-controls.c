#include "weir-controls.h"

struct _WeirControls
{
  GtkBox parent_instance;

  GtkSpinButton *spinner;       /* (unowned) */
  GtkToggleButton *auto_button; /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
  gboolean updating;        /* While the code sets the widgets, their signals are ignored. */
};

G_DEFINE_FINAL_TYPE (WeirControls, weir_controls, GTK_TYPE_BOX)

static void
update_jobs (WeirControls *self)
{
  GSettings *keys = weir_settings_get_keys (weir_workspace_get_settings (self->workspace));
  const WeirProgress *progress = weir_workspace_get_progress (self->workspace);
  gboolean is_auto = weir_settings_is_auto (weir_workspace_get_settings (self->workspace));
  int jobs = gtk_spin_button_get_value_as_int (self->spinner);

  /* After a run, Auto's last choice stays in view. */
  if (!is_auto)
    jobs = g_settings_get_int (keys, "jobs");
  else if (progress->state == WEIR_RUN_RUNNING && progress->limit > 0)
    jobs = MIN (progress->limit, WEIR_MAX_JOBS);

  self->updating = TRUE;
  gtk_toggle_button_set_active (self->auto_button, is_auto);
  /* Even setting the same value would wipe out a number that is half typed. */
  if (jobs != gtk_spin_button_get_value_as_int (self->spinner))
    gtk_spin_button_set_value (self->spinner, jobs);
  self->updating = FALSE;
}

static void
on_progress (WeirControls *self)
{
  if (gtk_toggle_button_get_active (self->auto_button))
    update_jobs (self);
}

static void
request_jobs (WeirControls *self, int jobs)
{
  if (!self->updating)
    gtk_widget_activate_action (GTK_WIDGET (self), "app.jobs", "i", jobs);
}

static void
on_spun (WeirControls *self)
{
  request_jobs (self, gtk_spin_button_get_value_as_int (self->spinner));
}

/* Typing a number turns Auto off before Auto can overwrite the digits. */
static void
on_typed (WeirControls *self)
{
  if (!self->updating && gtk_toggle_button_get_active (self->auto_button))
    on_spun (self);
}

static void
on_auto_toggled (WeirControls *self)
{
  if (gtk_toggle_button_get_active (self->auto_button))
    request_jobs (self, WEIR_JOBS_AUTO);
  else
    on_spun (self);
}

static void
weir_controls_finalize (GObject *object)
{
  g_clear_object (&WEIR_CONTROLS (object)->workspace);
  G_OBJECT_CLASS (weir_controls_parent_class)->finalize (object);
}

static void
weir_controls_class_init (WeirControlsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_controls_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-controls.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirControls, spinner);
  gtk_widget_class_bind_template_child (widget_class, WeirControls, auto_button);
  gtk_widget_class_bind_template_callback (widget_class, on_auto_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_spun);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
}

static void
weir_controls_init (WeirControls *self)
{
  self->updating = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  /* The spin button has an accessible name of its own, because GTK would speak the mnemonic of its
   * caption. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->spinner),
                                 GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

void
weir_controls_attach (WeirControls *self, WeirWorkspace *workspace)
{
  WeirSettings *settings = weir_workspace_get_settings (workspace);

  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (update_jobs), self,
                           G_CONNECT_SWAPPED);
  gtk_spin_button_set_range (self->spinner, 1, WEIR_MAX_JOBS);
  gtk_spin_button_set_value (self->spinner,
                             g_settings_get_int (weir_settings_get_keys (settings), "jobs"));
  update_jobs (self);
}
