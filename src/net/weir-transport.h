#pragma once

#include <gio/gio.h>

#include "weir-options.h"
#include "weir-reply-facts.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* A WeirTransport opens links by one or more protocols. It lives on one thread, and uses that
 * thread's default main context. Iterate that context until it is idle before dropping the
 * transport. */
#define WEIR_TYPE_TRANSPORT (weir_transport_get_type ())
G_DECLARE_INTERFACE (WeirTransport, weir_transport, WEIR, TRANSPORT, GObject)

#define WEIR_READ_FAILED (-1)
#define WEIR_READ_WOULD_BLOCK (-2)

/* The body has ended, but a cut connection would have looked the same. */
#define WEIR_READ_UNCONFIRMED_END (-3)

typedef void (*WeirBodyFunc) (gpointer user_data);

/* A WeirBody is the body of a reply. A transport puts it first in a struct of its own. */
typedef struct _WeirBody WeirBody;
struct _WeirBody
{
  /* Reads the bytes as they were sent, without blocking. Returns 0 only at the true end. */
  gssize (*read) (WeirBody *body, guint8 *buffer, gsize size, GError **error);

  /* Calls @func once, from the main loop, when reading is worth trying again. A NULL @func ends a
   * wait. */
  void (*wait) (WeirBody *body, WeirBodyFunc func, gpointer user_data);

  /* Frees the body without blocking, and cancels any wait. */
  void (*free) (WeirBody *body);
};

struct _WeirTransportInterface
{
  GTypeInterface parent_iface;

  /* Reads the files that @options name, where they differ from the nullable @before. This function
   * blocks, and may run on any thread. If a file cannot be used, the error says which, and the
   * result has the other files. */
  gpointer (*load_access) (WeirTransport *self,
                           const WeirOptions *options,
                           const WeirOptions *before,
                           GError **error);

  /* Takes over what load_access() gave. */
  void (*set_access) (WeirTransport *self, gpointer access);

  /* Uses @answer for its origin from now on, even if another login was turned down. */
  void (*set_login) (WeirTransport *self, const WeirSignIn *answer);

  /* Ends a run: closes idle connections, and lets logins that were turned down be tried again. */
  void (*rest) (WeirTransport *self);

  /* Takes over @task. Once the final reply has begun, whatever its status, the task is ended with
   * weir_transport_return_reply(). If no reply comes, the task is ended with a WEIR_ERROR. */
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

/* A transport calls this to end @task. Takes over @body and what @facts holds. */
void weir_transport_return_reply (GTask *task, const WeirReplyFacts *facts, WeirBody *body);

void weir_body_free (WeirBody *body);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirBody, weir_body_free)

G_END_DECLS
