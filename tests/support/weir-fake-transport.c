#include "weir-fake-transport.h"

#include "weir-error.h"

struct _WeirFakeTransport
{
  GObject parent_instance;

  WeirClock *clock;
  WeirFakeServer *server;
};

typedef struct
{
  WeirBody parent;

  WeirFakeTransport *transport;
  gint64 offset;
  gint64 arrived;
  WeirAlarm *alarm;
  WeirBodyFunc func;
  gpointer user_data;
} FakeBody;

static gssize
read_body (WeirBody *base, guint8 *buffer, gsize size, GError **error)
{
  FakeBody *body = (FakeBody *) base;
  gint64 count = MIN ((gint64) size, body->arrived - body->offset);

  if (count == 0 && body->offset < body->transport->server->size)
    return WEIR_READ_WOULD_BLOCK;
  for (gint64 i = 0; i < count; i++)
    buffer[i] = body->offset++ % 251;
  return count;
}

static void
on_second (gpointer data)
{
  FakeBody *body = data;
  const WeirFakeServer *server = body->transport->server;

  body->arrived = MIN (body->arrived + MAX (server->bytes_per_second, 0), server->size);
  body->func (body->user_data);
}

static void
wait_for_body (WeirBody *base, WeirBodyFunc func, gpointer user_data)
{
  FakeBody *body = (FakeBody *) base;
  gboolean ready = body->offset < body->arrived || body->offset == body->transport->server->size;

  body->func = func;
  body->user_data = user_data;
  weir_alarm_set (body->alarm,
                  weir_clock_get_time (body->transport->clock) + (ready ? 0 : G_TIME_SPAN_SECOND));
}

static void
free_body (WeirBody *base)
{
  weir_alarm_free (((FakeBody *) base)->alarm);
  g_free (base);
}

static void
open_link (WeirTransport *transport, const WeirRequest *request, GTask *task)
{
  WeirFakeTransport *self = WEIR_FAKE_TRANSPORT (transport);
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;
  FakeBody *body;

  self->server->requests++;
  if (self->server->unreachable)
    {
      g_task_return_new_error (task, WEIR_ERROR, WEIR_ERROR_UNREACHABLE, "unreachable");
      g_object_unref (task);
      return;
    }

  if (self->server->answer != NULL)
    self->server->answer (request, &facts, self->server->user_data);
  if (facts.failure != NULL && facts.status == 0)
    {
      g_task_return_error (task, facts.failure);
      g_object_unref (task);
      return;
    }

  body = g_new (FakeBody, 1);
  *body = (FakeBody){ { read_body, wait_for_body, free_body },
                      self,
                      request->offset,
                      self->server->bytes_per_second == 0 ? self->server->size : request->offset,
                      weir_alarm_new (self->clock, on_second, body) };
  facts.fit = request->offset > 0 ? WEIR_FIT_CONTINUES : WEIR_FIT_FROM_START;
  facts.length = self->server->size;
  facts.validator = g_strdup ("1");
  if (self->server->refuse_for > 0)
    {
      facts.failure = g_error_new_literal (WEIR_ERROR, WEIR_ERROR_REFUSED, "refused");
      facts.retry_after = self->server->refuse_for;
    }
  weir_transport_return_reply (task, &facts, &body->parent);
  g_object_unref (task);
}

static gpointer
load_access (WeirTransport *transport,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  return NULL;
}

static void
set_access (WeirTransport *transport, gpointer access)
{
}

static void
rest (WeirTransport *transport)
{
}

static void
transport_init (WeirTransportInterface *iface)
{
  iface->load_access = load_access;
  iface->set_access = set_access;
  iface->rest = rest;
  iface->open = open_link;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirFakeTransport,
                               weir_fake_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

static void
weir_fake_transport_class_init (WeirFakeTransportClass *klass)
{
}

static void
weir_fake_transport_init (WeirFakeTransport *self)
{
}

WeirTransport *
weir_fake_transport_new (WeirClock *clock, WeirFakeServer *server)
{
  WeirFakeTransport *self = g_object_new (WEIR_TYPE_FAKE_TRANSPORT, NULL);

  self->clock = clock;
  self->server = server;
  return WEIR_TRANSPORT (self);
}
