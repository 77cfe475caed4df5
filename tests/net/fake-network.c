#include "fake-network.h"

static guint proxy_lookups;
static gboolean waiting;

G_DECLARE_FINAL_TYPE (FakeNetwork, fake_network, FAKE, NETWORK, GResolver)

struct _FakeNetwork
{
  GResolver parent_instance;
};

static gboolean
is_supported (GProxyResolver *resolver)
{
  return TRUE;
}

static void
look_up_proxy_async (GProxyResolver *resolver,
                     const char *uri,
                     GCancellable *cancellable,
                     GAsyncReadyCallback callback,
                     gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (resolver, cancellable, callback, user_data);

  proxy_lookups++;
  g_task_return_pointer (task, g_strsplit ("direct://", " ", -1), (GDestroyNotify) g_strfreev);
}

static GStrv
look_up_proxy_finish (GProxyResolver *resolver, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
proxy_resolver_init (GProxyResolverInterface *iface)
{
  iface->is_supported = is_supported;
  iface->lookup_async = look_up_proxy_async;
  iface->lookup_finish = look_up_proxy_finish;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (FakeNetwork,
                               fake_network,
                               G_TYPE_RESOLVER,
                               G_IMPLEMENT_INTERFACE (G_TYPE_PROXY_RESOLVER, proxy_resolver_init))

static gboolean
on_cancelled (GCancellable *cancellable, gpointer task)
{
  waiting = FALSE;
  g_task_return_error_if_cancelled (task);
  return G_SOURCE_REMOVE;
}

static void
wait_for_cancel (GTask *task)
{
  g_autoptr (GSource) source = g_cancellable_source_new (g_task_get_cancellable (task));

  waiting = TRUE;
  g_task_attach_source (task, source, G_SOURCE_FUNC (on_cancelled));
}

static void
look_up_name_async (GResolver *resolver,
                    const char *name,
                    GResolverNameLookupFlags flags,
                    GCancellable *cancellable,
                    GAsyncReadyCallback callback,
                    gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (resolver, cancellable, callback, user_data);

  if (g_str_equal (name, "silent.test"))
    wait_for_cancel (task);
  else if (g_str_equal (name, "flaky.test"))
    g_task_return_new_error (task, G_RESOLVER_ERROR, G_RESOLVER_ERROR_TEMPORARY_FAILURE, "Later");
  else if (g_str_equal (name, "missing.test") || flags == G_RESOLVER_NAME_LOOKUP_FLAGS_IPV6_ONLY)
    g_task_return_new_error (task, G_RESOLVER_ERROR, G_RESOLVER_ERROR_NOT_FOUND, "Not found");
  else
    g_task_return_pointer (task,
                           g_list_append (NULL, g_inet_address_new_loopback (G_SOCKET_FAMILY_IPV4)),
                           (GDestroyNotify) g_resolver_free_addresses);
}

static GList *
look_up_name_finish (GResolver *resolver, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
fake_network_class_init (FakeNetworkClass *klass)
{
  G_RESOLVER_CLASS (klass)->lookup_by_name_with_flags_async = look_up_name_async;
  G_RESOLVER_CLASS (klass)->lookup_by_name_with_flags_finish = look_up_name_finish;
}

static void
fake_network_init (FakeNetwork *self)
{
}

void
fake_network_install (void)
{
  g_autoptr (GResolver) resolver = g_object_new (fake_network_get_type (), NULL);

  g_resolver_set_default (resolver);
  g_io_extension_point_register (G_PROXY_RESOLVER_EXTENSION_POINT_NAME);
  g_io_extension_point_implement (G_PROXY_RESOLVER_EXTENSION_POINT_NAME, fake_network_get_type (),
                                  "fake", 0);
  g_setenv ("GIO_USE_PROXY_RESOLVER", "fake", TRUE);
  /* The lower-case names outrank any that the person running the tests has set. */
  g_setenv ("http_proxy", "", TRUE);
  g_setenv ("https_proxy", "", TRUE);
  g_setenv ("all_proxy", "", TRUE);
  g_setenv ("no_proxy", "", TRUE);
}

guint
fake_network_count_proxy_lookups (void)
{
  return proxy_lookups;
}

gboolean
fake_network_is_waiting (void)
{
  return waiting;
}
