#include "config.h"

#include "weir-background.h"

#include <glib/gi18n-lib.h>

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"

/* Ends the request, unless it has ended already. The task's data is the ID of its subscription
 * to the portal's answer, and that subscription holds a reference to the task. */
static void
conclude (GTask *task, gboolean allowed)
{
  guint *subscription = g_task_get_task_data (task);

  if (*subscription == 0)
    return;
  g_task_return_boolean (task, allowed);
  g_dbus_connection_signal_unsubscribe (g_task_get_source_object (task), *subscription);
  *subscription = 0;
}

static void
on_response (GDBusConnection *bus,
             const char *sender,
             const char *path,
             const char *interface,
             const char *signal,
             GVariant *parameters,
             gpointer task)
{
  guint32 response = 0;

  if (g_variant_is_of_type (parameters, G_VARIANT_TYPE ("(ua{sv})")))
    g_variant_get_child (parameters, 0, "u", &response);
  conclude (task, response == 0);
}

static void
on_called (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GVariant) reply =
      g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);

  if (reply == NULL)
    conclude (task, TRUE);
}

void
weir_background_request_async (GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());
  g_autoptr (GTask) task = g_task_new (bus, cancellable, callback, user_data);
  g_autofree char *token = g_strdup_printf ("weir%u", g_random_int ());
  g_autofree char *sender = NULL;
  g_autofree char *request = NULL;
  guint *subscription;

  if (bus == NULL)
    {
      g_task_return_boolean (task, TRUE);
      return;
    }

  /* The answer may come before the call returns, so its path is worked out beforehand. */
  sender = g_strdelimit (g_strdup (g_dbus_connection_get_unique_name (bus) + 1), ".", '_');
  request = g_strconcat (PORTAL_PATH "/request/", sender, "/", token, NULL);
  subscription = g_new (guint, 1);
  g_task_set_task_data (task, subscription, g_free);
  *subscription = g_dbus_connection_signal_subscribe (
      bus, PORTAL, "org.freedesktop.portal.Request", "Response", request, NULL,
      G_DBUS_SIGNAL_FLAGS_NONE, on_response, g_object_ref (task), g_object_unref);
  g_dbus_connection_call (
      bus, PORTAL, PORTAL_PATH, "org.freedesktop.portal.Background", "RequestBackground",
      g_variant_new_parsed ("('', {'handle_token': <%s>, 'reason': <%s>})", token,
                            _ ("Downloading files")),
      NULL, G_DBUS_CALL_FLAGS_NONE, -1, cancellable, on_called, g_object_ref (task));
}

gboolean
weir_background_request_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
