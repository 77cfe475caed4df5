#include "weir-transport-switch.h"

#include "weir-url.h"

enum
{
  HTTP,
  FTP,
  SFTP,
  N_PROTOCOLS
};

struct _WeirTransportSwitch
{
  GObject parent_instance;

  WeirTransport *transports[N_PROTOCOLS]; /* (owned) */
};

static void transport_init (WeirTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirTransportSwitch,
                               weir_transport_switch,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

static WeirTransport *
get (gpointer self, int protocol)
{
  return WEIR_TRANSPORT_SWITCH (self)->transports[protocol];
}

static WeirTransport *
choose (WeirTransport *self, const char *url)
{
  if (weir_url_is_sftp (url))
    return get (self, SFTP);
  return get (self, weir_url_is_ftp (url) ? FTP : HTTP);
}

/* All transports read the same files, so only the HTTP transport reports an error. */
static gpointer
load_access (WeirTransport *self,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  gpointer *access = g_new (gpointer, N_PROTOCOLS);

  for (int i = 0; i < N_PROTOCOLS; i++)
    access[i] = WEIR_TRANSPORT_GET_IFACE (get (self, i))
                    ->load_access (get (self, i), options, before, i == HTTP ? error : NULL);
  return access;
}

static void
set_access (WeirTransport *self, gpointer data)
{
  g_autofree gpointer *access = data;

  for (int i = 0; i < N_PROTOCOLS; i++)
    WEIR_TRANSPORT_GET_IFACE (get (self, i))->set_access (get (self, i), access[i]);
}

static void
set_login (WeirTransport *self, const WeirSignIn *answer)
{
  WeirTransport *transport = choose (self, answer->origin);

  WEIR_TRANSPORT_GET_IFACE (transport)->set_login (transport, answer);
}

static void
rest (WeirTransport *self)
{
  for (int i = 0; i < N_PROTOCOLS; i++)
    WEIR_TRANSPORT_GET_IFACE (get (self, i))->rest (get (self, i));
}

static void
open_link (WeirTransport *self, const WeirRequest *request, GTask *task)
{
  WeirTransport *transport = choose (self, request->url);

  WEIR_TRANSPORT_GET_IFACE (transport)->open (transport, request, task);
}

static void
transport_init (WeirTransportInterface *iface)
{
  iface->load_access = load_access;
  iface->set_access = set_access;
  iface->set_login = set_login;
  iface->rest = rest;
  iface->open = open_link;
}

static void
weir_transport_switch_finalize (GObject *object)
{
  for (int i = 0; i < N_PROTOCOLS; i++)
    g_object_unref (get (object, i));

  G_OBJECT_CLASS (weir_transport_switch_parent_class)->finalize (object);
}

static void
weir_transport_switch_class_init (WeirTransportSwitchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_transport_switch_finalize;
}

static void
weir_transport_switch_init (WeirTransportSwitch *self)
{
}

WeirTransport *
weir_transport_switch_new (WeirTransport *http, WeirTransport *ftp, WeirTransport *sftp)
{
  WeirTransportSwitch *self = g_object_new (WEIR_TYPE_TRANSPORT_SWITCH, NULL);

  self->transports[HTTP] = http;
  self->transports[FTP] = ftp;
  self->transports[SFTP] = sftp;
  return WEIR_TRANSPORT (self);
}
