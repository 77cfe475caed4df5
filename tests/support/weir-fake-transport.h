#pragma once

#include "weir-clock.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* A server without sockets, on any clock. Unless it serves given bodies, every link is a file whose
 * byte N is N modulo 251. */
#define WEIR_TYPE_FAKE_TRANSPORT (weir_fake_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirFakeTransport, weir_fake_transport, WEIR, FAKE_TRANSPORT, GObject)

/* How it behaves from now on. */
typedef struct
{
  gint64 size;
  gint64 bytes_per_second; /* 0 sends all at once, and -1 nothing. */
  gboolean unreachable;
  gint64 refuse_for; /* Above 0, it refuses and names this wait. */

  /* Nullable. It may put a failure in @facts; with no status, no reply comes at all. */
  void (*answer) (const WeirRequest *request, WeirReplyFacts *facts, gpointer user_data);
  /* Nullable. It sets all of @facts and returns the body from its first byte, in place of .size and
   * .answer. A body that is shorter than the length in @facts ends as a cut connection does. */
  GBytes *(*serve) (const WeirRequest *request, WeirReplyFacts *facts, gpointer user_data);
  gpointer user_data;

  guint requests; /* So far. */
} WeirFakeServer;

/* @server is borrowed. */
WeirTransport *weir_fake_transport_new (WeirClock *clock, WeirFakeServer *server);

G_END_DECLS
