#include "config.h"

#include "weir-desktop.h"

#include <glib/gi18n-lib.h>

#include "weir-sandbox.h"

#define PING_TIMEOUT_MS 5000

struct _WeirDesktop
{
  GObject parent_instance;

  GtkApplication *application; /* (unowned) */
  WeirEngine *engine;          /* (owned) */
  WeirSettings *settings;      /* (owned) */
  /* Each notification of a list replaces the one before it. */
  char *notification_id; /* (owned) */
  gboolean downloading;
  gboolean troubled;
  gboolean notified;
  guint inhibit_cookie; /* The cookie stays 0 if the desktop cannot inhibit suspend. */
};

G_DEFINE_FINAL_TYPE (WeirDesktop, weir_desktop, G_TYPE_OBJECT)

static void
on_notifier_pinged (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GNotification) notification = user_data;
  g_autoptr (GVariant) reply =
      g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);
  GApplication *application = g_application_get_default ();

  if (reply != NULL)
    g_application_send_notification (application, g_object_get_data (G_OBJECT (notification), "id"),
                                     notification);
  g_application_release (application);
}

static void
notify_if_unseen (WeirDesktop *self, const char *title, const char *body)
{
  GApplication *application = G_APPLICATION (self->application);
  GDBusConnection *bus = g_application_get_dbus_connection (application);
  g_autoptr (GNotification) notification = g_notification_new (title);
  g_auto (GStrv) lists = g_settings_get_strv (weir_settings_get_keys (self->settings), "lists");
  g_autofree char *name = weir_settings_dup_name (self->settings);
  g_autofree char *named = g_strdup_printf (_ ("%s: %s"), name, body);
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_window_is_active (window->data) && gtk_widget_get_visible (window->data))
      return;

  g_notification_set_body (notification, lists[0] != NULL && lists[1] != NULL ? named : body);
  g_object_set_data_full (G_OBJECT (notification), "id", g_strdup (self->notification_id), g_free);
  self->notified = TRUE;
  /* GLib logs a warning if no service shows notifications, so Weir checks for one first. In a
   * sandbox, the portal always shows them. */
  if (weir_sandbox_is_active ())
    g_application_send_notification (application, self->notification_id, notification);
  else if (bus != NULL)
    {
      g_application_hold (application);
      g_dbus_connection_call (
          bus, "org.freedesktop.Notifications", "/org/freedesktop/Notifications",
          "org.freedesktop.Notifications", "GetCapabilities", NULL, NULL, G_DBUS_CALL_FLAGS_NONE,
          PING_TIMEOUT_MS, NULL, on_notifier_pinged, g_object_ref (notification));
    }
}

static void
set_downloading (WeirDesktop *self, gboolean downloading)
{
  if (downloading == self->downloading)
    return;
  self->downloading = downloading;

  if (downloading)
    self->inhibit_cookie = gtk_application_inhibit (
        self->application, gtk_application_get_active_window (self->application),
        GTK_APPLICATION_INHIBIT_SUSPEND, _ ("Downloading files"));
  else if (self->inhibit_cookie != 0)
    gtk_application_uninhibit (self->application, self->inhibit_cookie);

  if (downloading && self->notified)
    {
      g_application_withdraw_notification (G_APPLICATION (self->application),
                                           self->notification_id);
      self->notified = FALSE;
    }
}

static void
on_progress (WeirDesktop *self, const WeirProgress *progress)
{
  set_downloading (self, progress->state == WEIR_RUN_RUNNING);
  if (progress->trouble != NULL && !self->troubled)
    notify_if_unseen (self, _ ("Downloads Paused"), progress->trouble);
  self->troubled = progress->trouble != NULL;
}

static void
on_finished (WeirDesktop *self, const WeirSummary *summary)
{
  g_autofree char *body = weir_summary_describe (summary);

  if (!weir_purpose_saves (summary->purpose))
    return;
  if (summary->ending == WEIR_ENDING_FAIL_FAST)
    notify_if_unseen (self, _ ("Downloads Stopped at a Failure"), body);
  else if (summary->ending == WEIR_ENDING_CANCELLED)
    notify_if_unseen (self, _ ("Downloads Cancelled"), body);
  else if (summary->purpose == WEIR_PURPOSE_UPDATE && !summary->is_complete)
    notify_if_unseen (self, _ ("Update Incomplete"), body);
  else if (summary->failed > 0)
    notify_if_unseen (self, _ ("Downloads Finished With Failures"), body);
  else
    notify_if_unseen (self, _ ("Downloads Finished"), body);
}

static void
on_asking (WeirDesktop *self, const char *prompt)
{
  notify_if_unseen (self, _ ("Sign In"), prompt);
}

static void
on_network_changed (WeirDesktop *self, gboolean available)
{
  weir_engine_set_online (self->engine, available);
}

static void
weir_desktop_finalize (GObject *object)
{
  WeirDesktop *self = WEIR_DESKTOP (object);

  set_downloading (self, FALSE);
  g_object_unref (self->engine);
  g_object_unref (self->settings);
  g_free (self->notification_id);
  G_OBJECT_CLASS (weir_desktop_parent_class)->finalize (object);
}

static void
weir_desktop_class_init (WeirDesktopClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_desktop_finalize;
}

static void
weir_desktop_init (WeirDesktop *self)
{
}

WeirDesktop *
weir_desktop_new (GtkApplication *application,
                  WeirEngine *engine,
                  WeirSettings *settings,
                  WeirLoginPrompter *prompter)
{
  WeirDesktop *self = g_object_new (WEIR_TYPE_DESKTOP, NULL);
  GNetworkMonitor *monitor = g_network_monitor_get_default ();

  self->application = application;
  self->settings = g_object_ref (settings);
  self->notification_id = g_strconcat ("run", weir_settings_get_id (settings), NULL);
  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "progress", G_CALLBACK (on_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "finished", G_CALLBACK (on_finished), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (prompter, "asking", G_CALLBACK (on_asking), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (monitor, "network-changed", G_CALLBACK (on_network_changed), self,
                           G_CONNECT_SWAPPED);
  on_network_changed (self, g_network_monitor_get_network_available (monitor));
  return self;
}
