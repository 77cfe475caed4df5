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
  GBytes *given; /* (owned) (nullable) */
  gssize ending; /* Reading returns this after the last byte. */
  gint64 offset;
  gint64 arrived;
  WeirAlarm *alarm;
  WeirBodyFunc func;
  gpointer user_data;
} FakeBody;

static gint64
get_size (const FakeBody *body)
{
  return body->given != NULL ? (gint64) g_bytes_get_size (body->given)
                             : body->transport->server->size;
}

static gssize
read_body (WeirBody *base, guint8 *buffer, gsize size, GError **error)
{
  FakeBody *body = (FakeBody *) base;
  gint64 count = MIN ((gint64) size, body->arrived - body->offset);
  const guint8 *given = body->given != NULL ? g_bytes_get_data (body->given, NULL) : NULL;

  if (count == 0 && body->offset < get_size (body))
    return WEIR_READ_WOULD_BLOCK;
  if (count == 0 && body->ending == WEIR_READ_FAILED)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY, "cut");
  for (gint64 i = 0; i < count; i++, body->offset++)
    buffer[i] = given != NULL ? given[body->offset] : body->offset % 251;
  return count > 0 ? count : body->ending;
}

static void
on_second (gpointer data)
{
  FakeBody *body = data;
  const WeirFakeServer *server = body->transport->server;

  body->arrived = MIN (body->arrived + MAX (server->bytes_per_second, 0), get_size (body));
  body->func (body->user_data);
}

static void
wait_for_body (WeirBody *base, WeirBodyFunc func, gpointer user_data)
{
  FakeBody *body = (FakeBody *) base;
  gboolean ready = body->offset < body->arrived || body->offset == get_size (body);

  body->func = func;
  body->user_data = user_data;
  weir_alarm_set (body->alarm,
                  weir_clock_get_time (body->transport->clock) + (ready ? 0 : G_TIME_SPAN_SECOND));
}

static void
free_body (WeirBody *base)
{
  weir_alarm_free (((FakeBody *) base)->alarm);
  g_clear_pointer (&((FakeBody *) base)->given, g_bytes_unref);
  g_free (base);
}

/* Takes over the nullable @given. */
static FakeBody *
body_new (WeirFakeTransport *self, GBytes *given, gint64 offset)
{
  FakeBody *body = g_new (FakeBody, 1);

  *body = (FakeBody){ .parent = { read_body, wait_for_body, free_body },
                      .transport = self,
                      .given = given,
                      .alarm = weir_alarm_new (self->clock, on_second, body) };
  body->offset = given != NULL ? MIN (offset, get_size (body)) : offset;
  body->arrived = self->server->bytes_per_second == 0 ? get_size (body) : body->offset;
  return body;
}

static void
serve (WeirFakeTransport *self, const WeirRequest *request, GTask *task)
{
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;
  GBytes *given = self->server->serve (request, &facts, self->server->user_data);
  FakeBody *body = body_new (self, given, facts.fit == WEIR_FIT_CONTINUES ? request->offset : 0);

  if (facts.unframed)
    body->ending = WEIR_READ_UNCONFIRMED_END;
  else if (get_size (body) < facts.length)
    body->ending = WEIR_READ_FAILED;
  weir_transport_return_reply (task, &facts, &body->parent);
  g_object_unref (task);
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

  if (self->server->serve != NULL)
    {
      serve (self, request, task);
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

  body = body_new (self, NULL, request->offset);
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
