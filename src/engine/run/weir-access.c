#include "weir-access.h"

#include "weir-file-system.h"
#include "weir-header.h"
#include "weir-moved-folder.h"

struct _WeirAccess
{
  WeirListTools *tools; /* (unowned) */
  WeirWorker *worker;   /* (owned) */
  WeirOptions *applied; /* (owned) The latest options that went to the worker. */
  char *header_site;    /* (owned) (nullable) The site that unbound headers have been bound to. */
  guint n_applying;
};

typedef struct
{
  WeirAccess *access;   /* (unowned) */
  WeirOptions *options; /* (owned) */
  WeirOptions *before;  /* (owned) */
  gboolean reads_all;
  gpointer loaded; /* (owned) */
  GError *error;   /* (owned) (nullable) */
} Change;

static gboolean
has_unbound_header (const WeirAccess *self)
{
  return weir_headers_find_unbound ((const char *const *) self->tools->options->headers) != NULL;
}

static WeirOptions *
dup_bound (const WeirOptions *options, const char *site)
{
  WeirOptions *bound = weir_options_copy (options);

  g_strfreev (bound->headers);
  bound->headers = weir_headers_bind ((const char *const *) options->headers, site);
  return bound;
}

gpointer
weir_access_load (WeirTransport *transport, const WeirOptions *options, GError **error)
{
  g_autoptr (WeirOptions) bound = dup_bound (options, NULL);

  return WEIR_TRANSPORT_GET_IFACE (transport)->load_access (transport, bound, NULL, error);
}

static void
load (gpointer data)
{
  Change *change = data;
  WeirTransport *transport = change->access->tools->transport;
  const char *folder = change->options->folder;

  change->loaded = WEIR_TRANSPORT_GET_IFACE (transport)->load_access (
      transport, change->options, change->reads_all ? NULL : change->before, &change->error);
  if (folder == NULL)
    return;
  /* If the folder cannot be made, the first download says so and pauses the run. */
  if (g_strcmp0 (folder, change->before->folder) != 0 &&
      !weir_moved_folder_is_gone (change->access->tools->store, folder))
    g_mkdir_with_parents (folder, 0777);
  /* Looking at the folder notes where it is mounted, before any reply has come. */
  weir_file_system_check_folder (folder, 0, NULL);
}

static void
on_loaded (gpointer data)
{
  g_autofree Change *change = data;
  g_autoptr (GError) error = change->error;
  WeirListTools *tools = change->access->tools;

  weir_options_free (change->options);
  weir_options_free (change->before);
  WEIR_TRANSPORT_GET_IFACE (tools->transport)->set_access (tools->transport, change->loaded);
  change->access->n_applying--;
  if (error != NULL)
    weir_publisher_add_problem (tools->publisher, error->message);
  tools->on_change (tools, WEIR_CHANGE_LIST);
}

void
weir_access_apply (WeirAccess *self, gboolean read_all)
{
  Change change = { .access = self, .before = self->applied, .reads_all = read_all };

  if (!has_unbound_header (self))
    g_clear_pointer (&self->header_site, g_free);
  change.options = dup_bound (self->tools->options, self->header_site);
  self->applied = weir_options_copy (change.options);
  self->n_applying++;
  weir_worker_push (self->worker, load, on_loaded, g_memdup2 (&change, sizeof change));
}

typedef struct
{
  WeirTransport *transport; /* (unowned) */
  WeirSignIn *sign_in;      /* (owned) */
} Delivery;

static void
deliver_sign_in (gpointer data)
{
  g_autofree Delivery *delivery = data;
  g_autoptr (WeirSignIn) sign_in = delivery->sign_in;

  WEIR_TRANSPORT_GET_IFACE (delivery->transport)->set_login (delivery->transport, sign_in);
}

void
weir_access_post_sign_in (WeirListTools *tools, const WeirSignIn *sign_in)
{
  Delivery delivery = { .transport = tools->transport, .sign_in = weir_sign_in_copy (sign_in) };

  weir_mailbox_post (tools->home, deliver_sign_in, g_memdup2 (&delivery, sizeof delivery));
}

gboolean
weir_access_is_ready (WeirAccess *self, gboolean sites_are_final)
{
  g_autofree char *second = NULL;
  g_autofree char *first = NULL;

  if (self->header_site != NULL || !has_unbound_header (self))
    return self->n_applying == 0;

  first = weir_sites_dup (self->tools->sites, &second);
  if (!sites_are_final || second != NULL)
    return FALSE;
  if (first == NULL)
    return self->tools->n_imports + self->n_applying == 0;
  self->header_site = g_steal_pointer (&first);
  weir_access_apply (self, FALSE);
  return FALSE;
}

void
weir_access_describe (WeirAccess *self, WeirProgress *progress, gboolean sites_are_final)
{
  const WeirListTools *tools = self->tools;

  if (progress->total == 0 && tools->mode == WEIR_ENGINE_INTERACTIVE && tools->n_imports == 0)
    weir_sites_forget (tools->sites);
  if (!has_unbound_header (self))
    return;
  progress->sites_are_final = sites_are_final || self->header_site != NULL;
  progress->first_site = self->header_site != NULL
                             ? g_strdup (self->header_site)
                             : weir_sites_dup (tools->sites, &progress->second_site);
}

WeirAccess *
weir_access_new (WeirListTools *tools, gpointer loaded)
{
  WeirAccess self = { .tools = tools,
                      .worker = weir_worker_new (tools->home),
                      .applied = dup_bound (tools->options, NULL) };

  WEIR_TRANSPORT_GET_IFACE (tools->transport)->set_access (tools->transport, loaded);
  return g_memdup2 (&self, sizeof self);
}

void
weir_access_free (WeirAccess *self)
{
  weir_worker_free (self->worker);
  weir_options_free (self->applied);
  g_free (self->header_site);
  g_free (self);
}
