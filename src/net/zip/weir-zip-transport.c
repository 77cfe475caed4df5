#include "weir-zip-transport.h"

#include <string.h>

#include "weir-zip-body.h"
#include "weir-zip-link.h"

/* Beyond either limit, the zip that was used longest ago is forgotten, unless few are left. */
#define MOST_KEPT 256
#define MOST_WEIGHT (64 << 20)
#define FEWEST_KEPT 4

typedef struct
{
  char *key;               /* (owned) */
  WeirZipArchive *archive; /* (owned) */
} Kept;

struct _WeirZipTransport
{
  GObject parent_instance;

  WeirTransport *inner; /* (owned) */
  GQueue kept;          /* (owned) Each element is a Kept, and the latest comes first. */
};

static void transport_init (WeirTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirZipTransport,
                               weir_zip_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

static WeirTransport *
get_inner (WeirTransport *self)
{
  return WEIR_ZIP_TRANSPORT (self)->inner;
}

static void
free_kept (gpointer data)
{
  g_autofree Kept *kept = data;

  g_free (kept->key);
  weir_zip_archive_unref (kept->archive);
}

/* The provenance decides which credentials are sent, so it tells two archives apart too. */
static Kept *
take_kept (WeirZipTransport *self, const WeirRequest *request)
{
  g_autofree char *key =
      g_strdup_printf ("%d %d %.*s", request->provenance.named_by, request->provenance.left_tls,
                       (int) strcspn (request->url, "#"), request->url);
  Kept *kept;

  for (GList *link = self->kept.head; link != NULL; link = link->next)
    {
      kept = link->data;
      if (!g_str_equal (kept->key, key))
        continue;
      g_queue_delete_link (&self->kept, link);
      return kept;
    }
  kept = g_new0 (Kept, 1);
  kept->key = g_steal_pointer (&key);
  return kept;
}

static WeirZipArchive *
find_archive (WeirZipTransport *self, const WeirRequest *request, gboolean is_listing)
{
  Kept *kept = take_kept (self, request);
  WeirZipArchive *old = kept->archive;

  if (old == NULL || is_listing)
    kept->archive = weir_zip_archive_new (self->inner, request, NULL);
  else if (!weir_zip_archive_is_usable (old))
    kept->archive = weir_zip_archive_new (self->inner, request,
                                          old->listed != NULL ? old->listed : old->directory);
  if (old != NULL && old != kept->archive)
    weir_zip_archive_unref (old);
  g_queue_push_head (&self->kept, kept);
  return kept->archive;
}

/* A range that no member reads has no slot, so it must not go on beside another request. */
static void
tidy_up (WeirZipTransport *self)
{
  gsize weight = 0;
  guint n_kept = 0;

  for (GList *link = self->kept.head; link != NULL; link = link->next)
    {
      WeirZipArchive *archive = ((Kept *) link->data)->archive;

      weir_zip_archive_stop_idle_ranges (archive);
      weight += weir_zip_archive_get_weight (archive);
      n_kept += weight <= MOST_WEIGHT;
    }
  while (self->kept.length > CLAMP (n_kept, FEWEST_KEPT, MOST_KEPT))
    free_kept (g_queue_pop_tail (&self->kept));
}

static void
open_link (WeirTransport *transport, const WeirRequest *request, GTask *task)
{
  WeirZipTransport *self = WEIR_ZIP_TRANSPORT (transport);
  g_autofree char *path = weir_zip_link_dup_path (request->url);

  if (path != NULL && (path[0] != '\0' || request->wants == WEIR_WANT_LISTING))
    weir_zip_body_open (find_archive (self, request, path[0] == '\0'), request, task);
  else
    WEIR_TRANSPORT_GET_IFACE (self->inner)->open (self->inner, request, task);
  tidy_up (self);
}

static gpointer
load_access (WeirTransport *self,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  return WEIR_TRANSPORT_GET_IFACE (get_inner (self))
      ->load_access (get_inner (self), options, before, error);
}

static void
set_access (WeirTransport *self, gpointer access)
{
  WEIR_TRANSPORT_GET_IFACE (get_inner (self))->set_access (get_inner (self), access);
}

static void
set_login (WeirTransport *self, const WeirSignIn *answer)
{
  WEIR_TRANSPORT_GET_IFACE (get_inner (self))->set_login (get_inner (self), answer);
}

static void
rest (WeirTransport *self)
{
  g_queue_clear_full (&WEIR_ZIP_TRANSPORT (self)->kept, free_kept);
  WEIR_TRANSPORT_GET_IFACE (get_inner (self))->rest (get_inner (self));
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
weir_zip_transport_finalize (GObject *object)
{
  WeirZipTransport *self = WEIR_ZIP_TRANSPORT (object);

  g_queue_clear_full (&self->kept, free_kept);
  g_object_unref (self->inner);

  G_OBJECT_CLASS (weir_zip_transport_parent_class)->finalize (object);
}

static void
weir_zip_transport_class_init (WeirZipTransportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_zip_transport_finalize;
}

static void
weir_zip_transport_init (WeirZipTransport *self)
{
}

WeirTransport *
weir_zip_transport_new (WeirTransport *inner)
{
  WeirZipTransport *self = g_object_new (WEIR_TYPE_ZIP_TRANSPORT, NULL);

  self->inner = inner;
  return WEIR_TRANSPORT (self);
}
