#include "config.h"

#include "weir-desktop.h"

#include <glib/gi18n-lib.h>

#include "weir-portal.h"
#include "weir-sandbox.h"
#include "weir-schedule.h"

#define PING_TIMEOUT_MS 5000

struct _WeirDesktop
{
  GObject parent_instance;

  GtkApplication *application; /* (unowned) */
  WeirEngine *engine;          /* (owned) */
  WeirWorkspace *workspace;    /* (owned) */
  char *unanswered; /* (owned) (nullable) The unattended run has left this question open. */
  WeirSummary *last_unattended; /* (owned) (nullable) */
  gboolean downloading;
  gboolean troubled;
  gboolean notified;
  gboolean has_tried_portal;
  GtkApplicationInhibitFlags inhibits;
  guint inhibit_cookie; /* The cookie stays 0 if the desktop cannot inhibit. */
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

static char *
dup_notification_id (WeirSettings *settings)
{
  return g_strconcat ("run", weir_settings_get_id (settings), NULL);
}

gboolean
weir_desktop_notify (WeirSettings *settings, const char *title, const char *body)
{
  GApplication *application = g_application_get_default ();
  GDBusConnection *bus = g_application_get_dbus_connection (application);
  g_autoptr (GNotification) notification = g_notification_new (title);
  g_auto (GStrv) lists = g_settings_get_strv (weir_settings_get_keys (settings), "lists");
  g_autofree char *id = dup_notification_id (settings);
  g_autofree char *name = weir_settings_dup_name (settings);
  g_autofree char *named = g_strdup_printf (_ ("%s: %s"), name, body);
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_window_is_active (window->data) && gtk_widget_get_visible (window->data))
      return FALSE;

  g_notification_set_body (notification, lists[0] != NULL && lists[1] != NULL ? named : body);
  g_object_set_data_full (G_OBJECT (notification), "id", g_strdup (id), g_free);
  if (weir_settings_is_kept (settings))
    g_notification_set_default_action_and_target (notification, "app.present-list", "s",
                                                  weir_settings_get_id (settings));
  /* GLib logs a warning if no service shows notifications, so Weir checks for one first. In a
   * sandbox, the portal always shows them. */
  if (weir_sandbox_is_active ())
    g_application_send_notification (application, id, notification);
  else if (bus != NULL)
    {
      g_application_hold (application);
      g_dbus_connection_call (
          bus, "org.freedesktop.Notifications", "/org/freedesktop/Notifications",
          "org.freedesktop.Notifications", "GetCapabilities", NULL, NULL, G_DBUS_CALL_FLAGS_NONE,
          PING_TIMEOUT_MS, NULL, on_notifier_pinged, g_object_ref (notification));
    }
  return TRUE;
}

static void
notify_if_unseen (WeirDesktop *self, const char *title, const char *body)
{
  self->notified |=
      weir_desktop_notify (weir_workspace_get_settings (self->workspace), title, body);
}

static void
renew_inhibitor (WeirDesktop *self)
{
  if (self->inhibit_cookie != 0)
    gtk_application_uninhibit (self->application, self->inhibit_cookie);
  self->inhibit_cookie = 0;
  if (self->downloading)
    self->inhibit_cookie = gtk_application_inhibit (
        self->application, gtk_application_get_active_window (self->application), self->inhibits,
        _ ("Downloading files"));
}

/* Without gnome-session, the GTK portal refuses any request that names more than idleness, and GTK
 * does not pass the refusal on. Inhibiting idleness also keeps the screen on and unlocked, so Weir
 * does that only after such a refusal. */
static void
on_portal_tried (WeirPortalAnswer answer, GVariant *results, gpointer user_data)
{
  g_autofree GWeakRef *reference = user_data;
  g_autoptr (WeirDesktop) self = g_weak_ref_get (reference);

  g_weak_ref_clear (reference);
  if (self == NULL || answer != WEIR_PORTAL_FAILED)
    return;
  self->inhibits = GTK_APPLICATION_INHIBIT_IDLE;
  renew_inhibitor (self);
}

static void
set_downloading (WeirDesktop *self, gboolean downloading)
{
  if (downloading == self->downloading)
    return;
  self->downloading = downloading;
  renew_inhibitor (self);

  if (downloading && !self->has_tried_portal)
    {
      GWeakRef *reference = g_new (GWeakRef, 1);

      self->has_tried_portal = TRUE;
      g_weak_ref_init (reference, self);
      weir_portal_try_inhibiting_suspend (on_portal_tried, reference);
    }
  /* The user may not yet have seen the news that came before an unattended run. */
  if (downloading && self->notified && !weir_workspace_is_unattended (self->workspace))
    {
      g_autofree char *id = dup_notification_id (weir_workspace_get_settings (self->workspace));

      g_application_withdraw_notification (G_APPLICATION (self->application), id);
      self->notified = FALSE;
    }
}

/* An update that nobody has asked for must not keep a machine awake that has no network. */
static void
on_progress (WeirDesktop *self, const WeirProgress *progress)
{
  set_downloading (self,
                   progress->state == WEIR_RUN_RUNNING &&
                       !(progress->offline && weir_workspace_is_unattended (self->workspace)));
  if (progress->trouble != NULL && !self->troubled)
    notify_if_unseen (self,
                      progress->state == WEIR_RUN_PAUSED ? _ ("Downloads Paused")
                                                         : _ ("The Update Cannot Start"),
                      progress->trouble);
  self->troubled = progress->trouble != NULL;
}

static void
report_unattended (WeirDesktop *self, const WeirSummary *summary)
{
  g_autofree char *question = g_steal_pointer (&self->unanswered);
  g_autofree WeirSummary *before = self->last_unattended;
  g_autofree char *body = summary->has_findings ? weir_changes_describe (&summary->findings.changes)
                                                : weir_summary_describe (summary);

  self->last_unattended = g_memdup2 (summary, sizeof *summary);
  if (!weir_schedule_has_news (summary, before))
    return;
  if (summary->is_complete)
    notify_if_unseen (self, _ ("List Updated"), body);
  else if (question != NULL)
    notify_if_unseen (self, _ ("Sign In"), question);
  else
    notify_if_unseen (self, _ ("Update Incomplete"), body);
}

static void
on_finished (WeirDesktop *self, const WeirSummary *summary)
{
  g_autofree char *body = weir_summary_describe (summary);

  /* The notification of the trouble says why the run has ended. */
  if (self->troubled && summary->ending == WEIR_ENDING_CANCELLED)
    return;
  if (weir_workspace_is_unattended (self->workspace))
    {
      report_unattended (self, summary);
      return;
    }
  g_clear_pointer (&self->unanswered, g_free);
  if (!weir_purpose_saves (summary->purpose))
    return;
  g_clear_pointer (&self->last_unattended, g_free);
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

static gboolean
on_asking (WeirDesktop *self, const char *prompt)
{
  gboolean is_unattended = weir_workspace_is_unattended (self->workspace);

  if (!is_unattended)
    notify_if_unseen (self, _ ("Sign In"), prompt);
  else if (self->unanswered == NULL)
    self->unanswered = g_strdup (prompt);
  return is_unattended;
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
  g_object_unref (self->workspace);
  g_free (self->unanswered);
  g_free (self->last_unattended);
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
  self->inhibits = GTK_APPLICATION_INHIBIT_SUSPEND;
}

WeirDesktop *
weir_desktop_new (GtkApplication *application,
                  WeirEngine *engine,
                  WeirWorkspace *workspace,
                  WeirLoginPrompter *prompter)
{
  WeirDesktop *self = g_object_new (WEIR_TYPE_DESKTOP, NULL);
  GNetworkMonitor *monitor = g_network_monitor_get_default ();

  self->application = application;
  self->workspace = g_object_ref (workspace);
  self->engine = g_object_ref (engine);
  g_signal_connect_object (engine, "progress", G_CALLBACK (on_progress), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (prompter, "asking", G_CALLBACK (on_asking), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (monitor, "network-changed", G_CALLBACK (on_network_changed), self,
                           G_CONNECT_SWAPPED);
  on_network_changed (self, g_network_monitor_get_network_available (monitor));
  return self;
}
