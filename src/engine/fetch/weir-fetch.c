#include "config.h"

#include "weir-fetch.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-server-reason.h"
#include "weir-source.h"

/* The fetches divide this budget among themselves. Each has two buffers of the size of its
 * share. */
#define BUFFER_BUDGET (8 << 20)
#define MAX_BUFFER (512 << 10)
#define MIN_BUFFER (32 << 10)
#define MIN_READ 1024

struct _WeirFetch
{
  const WeirListTools *tools; /* (unowned) */
  char *url;                  /* (owned) */
  GCancellable *cancellable;  /* (owned) (nullable) NULL once the reply has come. */
  WeirReplyFunc on_reply;     /* NULL if the fetch was freed before its reply came. */
  gpointer user_data;         /* (unowned) */

  WeirBody *body; /* (owned) (nullable) NULL before the reply, and after hanging up. */
  WeirBodyState state;
  gint64 position;
  gint64 length;

  WeirRateLimiterWaiter waiter; /* The waiter also holds the owner's on_readable function. */
  gboolean listening;

  guint8 *filling; /* (owned) (nullable) */
  guint8 *taken;   /* (owned) (nullable) */
  gsize n_filled;
  gsize capacity;
};

static void
on_opened (GObject *transport, GAsyncResult *result, gpointer user_data)
{
  WeirFetch *self = user_data;
  g_auto (WeirReplyFacts) reply = WEIR_REPLY_FACTS_INIT;
  g_autoptr (GError) error = NULL;

  self->body = weir_transport_open_finish (WEIR_TRANSPORT (transport), result, &reply, &error);
  g_clear_object (&self->cancellable);
  if (reply.failure != NULL)
    error = weir_server_reason_explain (&reply, self->url);
  if (self->on_reply != NULL)
    self->on_reply (&reply, g_steal_pointer (&error), self->user_data);
  else
    weir_fetch_free (self);
}

WeirFetch *
weir_fetch_open (const WeirListTools *tools,
                 const WeirRequest *request,
                 WeirReplyFunc on_reply,
                 gpointer user_data)
{
  WeirFetch *self = g_new0 (WeirFetch, 1);
  WeirRequest signed_request = *request;

  self->tools = tools;
  self->url = g_strdup (request->url);
  self->cancellable = g_cancellable_new ();
  self->on_reply = on_reply;
  self->user_data = user_data;
  signed_request.sign = weir_source_sign;
  weir_transport_open_async (tools->transport, &signed_request, self->cancellable, on_opened, self);
  return self;
}

void
weir_fetch_cancel (WeirFetch *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
weir_fetch_begin_body (WeirFetch *self,
                       gint64 offset,
                       gint64 length,
                       guint n_readers,
                       WeirCall on_readable,
                       gpointer user_data)
{
  self->position = offset;
  self->length = length;
  self->waiter = (WeirRateLimiterWaiter){ .func = on_readable, .user_data = user_data };
  self->capacity = CLAMP (BUFFER_BUDGET / n_readers, MIN_BUFFER, MAX_BUFFER);
  if (length >= 0 && length - offset < (gint64) self->capacity)
    self->capacity = length - offset + MIN_READ;
}

void
weir_fetch_hang_up (WeirFetch *self)
{
  /* A fetch that was freed before its reply came can outlive its list's tools. */
  if (self->waiter.link.data != NULL)
    weir_rate_limiter_leave (self->tools->limiter, &self->waiter);
  g_clear_pointer (&self->body, weir_body_free);
  self->listening = FALSE;
}

void
weir_fetch_free (WeirFetch *self)
{
  if (self->cancellable != NULL)
    {
      self->on_reply = NULL;
      weir_fetch_cancel (self);
      return;
    }
  weir_fetch_hang_up (self);
  g_free (self->url);
  g_free (self->filling);
  g_free (self->taken);
  g_free (self);
}

gboolean
weir_fetch_is_full (const WeirFetch *self)
{
  return self->capacity - self->n_filled < MIN_READ;
}

static gboolean
wants_more (const WeirFetch *self)
{
  return self->body != NULL && !self->listening && self->waiter.link.data == NULL &&
         !weir_fetch_is_full (self);
}

static WeirBodyState
judge_read (const WeirFetch *self, gssize size, GError **error)
{
  gboolean ended = size == 0 || size == WEIR_READ_UNCONFIRMED_END;

  if (size == WEIR_READ_FAILED)
    return WEIR_BODY_BROKEN;
  if (self->length >= 0 && self->position > self->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent more than it announced"));
      return WEIR_BODY_OVERRUN;
    }
  if (ended && self->position < self->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent only part of the file"));
      return WEIR_BODY_BROKEN;
    }
  if (!ended)
    return WEIR_BODY_COMING;
  return size == 0 || self->length >= 0 ? WEIR_BODY_WHOLE : WEIR_BODY_UNCONFIRMED;
}

gsize
weir_fetch_read (WeirFetch *self, gint64 stop, GError **error)
{
  gsize before = self->n_filled;
  gssize size = 0;

  while (size != WEIR_READ_WOULD_BLOCK && wants_more (self) && self->position < stop)
    {
      gsize wanted = MIN ((gint64) (self->capacity - self->n_filled), stop - self->position);

      if (self->position != self->length)
        wanted = weir_rate_limiter_allow (self->tools->limiter, &self->waiter, wanted);
      if (wanted == 0)
        break;
      if (self->filling == NULL)
        self->filling = g_malloc (self->capacity);

      size = self->body->read (self->body, self->filling + self->n_filled, wanted, error);
      weir_rate_limiter_spend (self->tools->limiter, MAX (size, 0));
      self->n_filled += MAX (size, 0);
      self->position += MAX (size, 0);
      self->state = judge_read (self, size, error);
      if (self->state != WEIR_BODY_COMING)
        weir_fetch_hang_up (self);
    }
  return self->n_filled - before;
}

gsize
weir_fetch_read_to_memory (WeirFetch *self, GString *text, gsize limit, GError **error)
{
  gsize before = text->len;

  while (text->len <= limit && weir_fetch_read (self, G_MAXINT64, error) > 0)
    {
      g_string_append_len (text, (const char *) self->filling, (gssize) self->n_filled);
      self->n_filled = 0;
    }
  return text->len - before;
}

static void
on_body_readable (gpointer user_data)
{
  WeirFetch *self = user_data;

  self->listening = FALSE;
  self->waiter.func (self->waiter.user_data);
}

gboolean
weir_fetch_wait (WeirFetch *self)
{
  if (wants_more (self))
    {
      self->listening = TRUE;
      self->body->wait (self->body, on_body_readable, self);
    }
  return self->listening;
}

WeirBodyState
weir_fetch_get_state (const WeirFetch *self)
{
  return self->state;
}

gint64
weir_fetch_get_position (const WeirFetch *self)
{
  return self->position;
}

const guint8 *
weir_fetch_peek (const WeirFetch *self, gsize *size)
{
  *size = self->n_filled;
  return self->filling;
}

const guint8 *
weir_fetch_take (WeirFetch *self, gsize *size)
{
  guint8 *filled = self->filling;

  *size = self->n_filled;
  self->filling = self->taken;
  self->taken = filled;
  self->n_filled = 0;
  return filled;
}
