#pragma once

#include <gio/gio.h>

#include "weir-options.h"
#include "weir-reply-facts.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* Opens links, by whatever protocol. It lives on one thread, and uses that thread's default main
 * context: run that dry before dropping it. */
#define WEIR_TYPE_TRANSPORT (weir_transport_get_type ())
G_DECLARE_INTERFACE (WeirTransport, weir_transport, WEIR, TRANSPORT, GObject)

#define WEIR_READ_FAILED (-1)
#define WEIR_READ_WOULD_BLOCK (-2)

/* The body has ended in a way that a cut would too. */
#define WEIR_READ_UNCONFIRMED_END (-3)

typedef void (*WeirBodyFunc) (gpointer user_data);

/* A reply's body. A transport puts this first in a struct of its own. */
typedef struct _WeirBody WeirBody;
struct _WeirBody
{
  /* The bytes as they were sent, without blocking. Returns 0 only at the true end. */
  gssize (*read) (WeirBody *body, guint8 *buffer, gsize size, GError **error);

  /* Calls @func once, from the main loop, when reading is worth trying again. NULL ends a wait. */
  void (*wait) (WeirBody *body, WeirBodyFunc func, gpointer user_data);

  /* Never blocks, and cancels a wait. */
  void (*free) (WeirBody *body);
};

struct _WeirTransportInterface
{
  GTypeInterface parent_iface;

  /* Reads the files that @options name, where they differ from the nullable @before. It blocks, on
   * any thread. If one cannot be used, the error says which and the result has the others. */
  gpointer (*load_access) (WeirTransport *self,
                           const WeirOptions *options,
                           const WeirOptions *before,
                           GError **error);

  /* Takes over what load_access() gave. */
  void (*set_access) (WeirTransport *self, gpointer access);

  /* Uses this login for @origin from now on, even if another was turned down. */
  void (*set_login) (WeirTransport *self,
                     const char *origin,
                     const char *user,
                     const char *password);

  /* Ends a run: closes idle connections, and lets logins that were turned down be tried again. */
  void (*rest) (WeirTransport *self);

  /* Takes over @task, and ends it with weir_transport_return_reply() once a last reply has begun,
   * whatever it says; else with a WEIR_ERROR. */
  void (*open) (WeirTransport *self, const WeirRequest *request, GTask *task);
};

void weir_transport_open_async (WeirTransport *self,
                                const WeirRequest *request,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);

/* Replaces what @facts held. */
WeirBody *weir_transport_open_finish (WeirTransport *self,
                                      GAsyncResult *result,
                                      WeirReplyFacts *facts,
                                      GError **error);

/* For transports. It takes over what @facts holds, and @body. */
void weir_transport_return_reply (GTask *task, const WeirReplyFacts *facts, WeirBody *body);

void weir_body_free (WeirBody *body);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirBody, weir_body_free)

G_END_DECLS
