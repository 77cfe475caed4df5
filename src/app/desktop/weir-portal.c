#include "config.h"

#include "weir-portal.h"

#include <glib/gi18n-lib.h>

#define PORTAL "org.freedesktop.portal.Desktop"
#define PORTAL_PATH "/org/freedesktop/portal/desktop"
#define REQUEST "org.freedesktop.portal.Request"
#define INHIBIT_SUSPEND 4

/* The call and the subscription to the portal's answer each hold a reference to a request. */
typedef struct
{
  char *token; /* (owned) */
  char *path;  /* (owned) (nullable) NULL if there is no bus. */
  guint subscription;
  gboolean needs_closing;
  WeirPortalFunc func;
  gpointer user_data; /* (unowned) */
} Request;

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_free (request->token);
  g_free (request->path);
}

static void
request_release (gpointer request)
{
  g_rc_box_release_full (request, request_clear);
}

static Request *
request_new (WeirPortalFunc func, gpointer user_data)
{
  Request request = { .token = g_strdup_printf ("weir%u", g_random_int ()),
                      .func = func,
                      .user_data = user_data };

  return g_rc_box_dup (sizeof request, &request);
}

/* Ends the request, unless it has ended already. */
static void
conclude (Request *request, GDBusConnection *bus, WeirPortalAnswer answer, GVariant *results)
{
  guint subscription = request->subscription;

  if (subscription == 0)
    return;
  request->subscription = 0;
  request->func (answer, results, request->user_data);
  g_dbus_connection_signal_unsubscribe (bus, subscription);
}

static void
on_response (GDBusConnection *bus,
             const char *sender,
             const char *path,
             const char *interface,
             const char *signal,
             GVariant *parameters,
             gpointer user_data)
{
  Request *request = user_data;
  g_autoptr (GVariant) results = NULL;
  guint32 response;

  if (!g_variant_is_of_type (parameters, G_VARIANT_TYPE ("(ua{sv})")))
    return;
  g_variant_get (parameters, "(u@a{sv})", &response, &results);
  if (request->needs_closing)
    g_dbus_connection_call (bus, PORTAL, path, REQUEST, "Close", NULL, NULL, G_DBUS_CALL_FLAGS_NONE,
                            -1, NULL, NULL, NULL);
  conclude (request, bus, MIN (response, WEIR_PORTAL_FAILED), results);
}

static void
on_called (GObject *bus, GAsyncResult *result, gpointer request)
{
  g_autoptr (GVariant) reply =
      g_dbus_connection_call_finish (G_DBUS_CONNECTION (bus), result, NULL);

  if (reply == NULL)
    conclude (request, G_DBUS_CONNECTION (bus), WEIR_PORTAL_MISSING, NULL);
  request_release (request);
  g_application_release (g_application_get_default ());
}

/* Takes over @request and the floating @parameters. */
static void
send_request (Request *request, const char *interface, const char *method, GVariant *parameters)
{
  GDBusConnection *bus = g_application_get_dbus_connection (g_application_get_default ());
  g_autoptr (GVariant) held = g_variant_ref_sink (parameters);
  g_autofree char *sender = NULL;

  if (bus == NULL)
    {
      request->func (WEIR_PORTAL_MISSING, NULL, request->user_data);
      request_release (request);
      return;
    }

  /* The answer may come before the call returns, so its path is worked out beforehand. */
  sender = g_strdelimit (g_strdup (g_dbus_connection_get_unique_name (bus) + 1), ".", '_');
  request->path = g_strconcat (PORTAL_PATH "/request/", sender, "/", request->token, NULL);
  request->subscription = g_dbus_connection_signal_subscribe (
      bus, PORTAL, REQUEST, "Response", request->path, NULL, G_DBUS_SIGNAL_FLAGS_NONE, on_response,
      g_rc_box_acquire (request), request_release);
  g_application_hold (g_application_get_default ());
  g_dbus_connection_call (bus, PORTAL, PORTAL_PATH, interface, method, held, NULL,
                          G_DBUS_CALL_FLAGS_NONE, -1, NULL, on_called, request);
}

void
weir_portal_request_background (const char *const *command, WeirPortalFunc func, gpointer user_data)
{
  Request *request = request_new (func, user_data);
  GVariantDict options;

  g_variant_dict_init (&options, NULL);
  g_variant_dict_insert (&options, "handle_token", "s", request->token);
  g_variant_dict_insert (&options, "reason", "s",
                         command != NULL ? _ ("Keeping lists up to date")
                                         : _ ("Downloading files"));
  g_variant_dict_insert (&options, "autostart", "b", command != NULL);
  if (command != NULL)
    g_variant_dict_insert (&options, "commandline", "^as", command);
  send_request (request, "org.freedesktop.portal.Background", "RequestBackground",
                g_variant_new ("(s@a{sv})", "", g_variant_dict_end (&options)));
}

void
weir_portal_try_inhibiting_suspend (WeirPortalFunc func, gpointer user_data)
{
  Request *request = request_new (func, user_data);

  request->needs_closing = TRUE;
  send_request (request, "org.freedesktop.portal.Inhibit", "Inhibit",
                g_variant_new_parsed ("('', %u, {'handle_token': <%s>, 'reason': <%s>})",
                                      INHIBIT_SUSPEND, request->token, _ ("Downloading files")));
}
