#include "config.h"

#include "weir-alerts.h"

#include <glib/gi18n-lib.h>

#include "weir-banner.h"

struct _WeirAlerts
{
  GtkBox parent_instance;

  WeirBanner *demo;    /* (unowned) */
  WeirBanner *trouble; /* (unowned) */
  WeirBanner *offline; /* (unowned) */
  WeirBanner *waiting; /* (unowned) */
  WeirBanner *expired; /* (unowned) */
  WeirBanner *problem; /* (unowned) */
  WeirBanner *advice;  /* (unowned) */
};

G_DEFINE_FINAL_TYPE (WeirAlerts, weir_alerts, GTK_TYPE_BOX)

static void
on_progress (WeirAlerts *self, const WeirProgress *progress)
{
  const char *offline = _ ("No network. Downloads will continue when it is back.");
  g_autofree char *waiting =
      progress->waits->len > 0 ? weir_wait_describe (&g_array_index (progress->waits, WeirWait, 0))
                               : NULL;
  g_autofree char *expired = g_strdup_printf (
      ngettext ("%'u link has expired", "%'u links have expired", progress->expired),
      progress->expired);

  if (progress->state == WEIR_RUN_RUNNING ||
      (progress->state != WEIR_RUN_PAUSED && progress->waiting + progress->interrupted == 0))
    weir_banner_set_message (self->advice, NULL);
  weir_banner_set_message (self->waiting, waiting);
  weir_banner_set_message (self->expired, progress->expired > 0 ? expired : NULL);
  weir_banner_set_message (self->trouble, progress->trouble);
  weir_banner_set_message (self->offline, progress->offline ? offline : NULL);
}

static void
dismiss_problem (WeirAlerts *self)
{
  weir_banner_set_message (self->problem, NULL);
}

static void
weir_alerts_class_init (WeirAlertsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEIR_TYPE_BANNER);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-alerts.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, demo);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, trouble);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, offline);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, waiting);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, expired);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, problem);
  gtk_widget_class_bind_template_child (widget_class, WeirAlerts, advice);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_problem);
}

static void
weir_alerts_init (WeirAlerts *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_alerts_attach (WeirAlerts *self, WeirWorkspace *workspace)
{
  if (weir_workspace_is_scratch (workspace))
    weir_banner_set_message (
        self->demo, _ ("This is a demo. Change “At once”, or try Auto, and watch the speed."));
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "problem", G_CALLBACK (weir_banner_set_message),
                           self->problem, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "advice", G_CALLBACK (weir_banner_set_message), self->advice,
                           G_CONNECT_SWAPPED);
}

void
weir_alerts_set_narrow (WeirAlerts *self, gboolean narrow)
{
  /* In a narrow window, the demo banner's two buttons do not fit beside its message. */
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->demo),
                                  narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
}
