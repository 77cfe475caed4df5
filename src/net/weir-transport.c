#include "weir-transport.h"

typedef struct
{
  WeirReplyFacts facts;
  WeirBody *body; /* (owned) */
} Reply;

G_DEFINE_INTERFACE (WeirTransport, weir_transport, G_TYPE_OBJECT)

static void
weir_transport_default_init (WeirTransportInterface *iface)
{
}

void
weir_body_free (WeirBody *body)
{
  body->free (body);
}

static void
free_reply (gpointer data)
{
  g_autofree Reply *reply = data;

  weir_reply_facts_clear (&reply->facts);
  weir_body_free (reply->body);
}

void
weir_transport_return_reply (GTask *task, const WeirReplyFacts *facts, WeirBody *body)
{
  Reply reply = { *facts, body };

  g_task_return_pointer (task, g_memdup2 (&reply, sizeof reply), free_reply);
}

void
weir_transport_open_async (WeirTransport *self,
                           const WeirRequest *request,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  /* The task turns whatever error a cancel caused into G_IO_ERROR_CANCELLED. */
  WEIR_TRANSPORT_GET_IFACE (self)->open (self, request,
                                         g_task_new (self, cancellable, callback, user_data));
}

WeirBody *
weir_transport_open_finish (WeirTransport *self,
                            GAsyncResult *result,
                            WeirReplyFacts *facts,
                            GError **error)
{
  g_autofree Reply *reply = g_task_propagate_pointer (G_TASK (result), error);

  weir_reply_facts_clear (facts);
  if (reply == NULL)
    return NULL;

  *facts = reply->facts;
  return reply->body;
}
