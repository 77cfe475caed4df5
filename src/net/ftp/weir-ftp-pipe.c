#include "weir-ftp-pipe.h"

#include <string.h>

#define CAPACITY (256 << 10)

struct _WeirFtpPipe
{
  WeirBody body;

  /* The members from here to the lock are used only on the main context. */
  GTask *task;        /* (owned) (nullable) The task is kept until it is answered. */
  GSource *cancelled; /* (owned) This source is freed when the task is answered. */
  WeirBodyFunc waiter;
  gpointer waiter_data; /* (unowned) */

  GMutex lock;
  GCond emptied;
  GSource *wake; /* (owned) */
  WeirReplyFacts facts;
  GByteArray *buffer; /* (owned) */
  GError *error;      /* (owned) (nullable) */
  gsize n_read;
  gboolean replied;
  gboolean ended;
  gboolean closed;
  GDestroyNotify on_close;
  gpointer close_data; /* (unowned) */
};

static void
clear_pipe (gpointer data)
{
  WeirFtpPipe *self = data;

  g_source_unref (self->wake);
  weir_reply_facts_clear (&self->facts);
  g_byte_array_unref (self->buffer);
  g_clear_error (&self->error);
  g_cond_clear (&self->emptied);
  g_mutex_clear (&self->lock);
}

static void
close_body (WeirBody *body)
{
  WeirFtpPipe *self = (WeirFtpPipe *) body;

  g_mutex_lock (&self->lock);
  self->closed = TRUE;
  g_source_destroy (self->wake);
  if (self->on_close != NULL)
    self->on_close (self->close_data);
  g_cond_signal (&self->emptied);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, clear_pipe);
}

static gssize
read_body (WeirBody *body, guint8 *buffer, gsize size, GError **error)
{
  WeirFtpPipe *self = (WeirFtpPipe *) body;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  size = MIN (size, self->buffer->len - self->n_read);
  if (size == 0 && self->error != NULL)
    {
      g_propagate_error (error, g_error_copy (self->error));
      return WEIR_READ_FAILED;
    }
  if (size == 0)
    return self->ended ? 0 : WEIR_READ_WOULD_BLOCK;

  memcpy (buffer, self->buffer->data + self->n_read, size);
  self->n_read += size;
  if (self->n_read == self->buffer->len)
    {
      self->n_read = 0;
      g_byte_array_set_size (self->buffer, 0);
      g_cond_signal (&self->emptied);
    }
  return (gssize) size;
}

/* Call this with the lock held. */
static void
wake_reader (WeirFtpPipe *self)
{
  if (!self->closed)
    g_source_set_ready_time (self->wake, 0);
}

static void
wait_for_body (WeirBody *body, WeirBodyFunc func, gpointer user_data)
{
  WeirFtpPipe *self = (WeirFtpPipe *) body;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->waiter = func;
  self->waiter_data = user_data;
  if (self->ended || self->buffer->len > 0)
    wake_reader (self);
}

static GTask *
take_task (WeirFtpPipe *self)
{
  g_source_destroy (self->cancelled);
  g_source_unref (self->cancelled);
  return g_steal_pointer (&self->task);
}

/* The thread is done with the facts once it has replied, and with the error once it has ended. */
static void
answer (WeirFtpPipe *self, gboolean replied)
{
  g_autoptr (GTask) task = take_task (self);
  WeirReplyFacts facts = self->facts;
  GError *error = replied ? NULL : g_error_copy (self->error);

  self->facts = WEIR_REPLY_FACTS_INIT;
  if (replied)
    {
      weir_transport_return_reply (task, &facts, &self->body);
      return;
    }

  close_body (&self->body);
  g_task_return_error (task, error);
}

static gboolean
on_wake (GSource *source, GSourceFunc unused, gpointer data)
{
  WeirFtpPipe *self = data;
  WeirBodyFunc waiter = self->waiter;
  gboolean replied;

  g_mutex_lock (&self->lock);
  g_source_set_ready_time (self->wake, -1);
  replied = self->replied;
  g_mutex_unlock (&self->lock);

  self->waiter = NULL;
  if (self->task != NULL)
    answer (self, replied);
  else if (waiter != NULL)
    waiter (self->waiter_data);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_cancelled (GCancellable *cancellable, gpointer self)
{
  g_autoptr (GTask) task = take_task (self);

  close_body (self);
  g_task_return_error_if_cancelled (task);
  return G_SOURCE_REMOVE;
}

WeirFtpPipe *
weir_ftp_pipe_new (GTask *task)
{
  static GSourceFuncs funcs = { .dispatch = on_wake };
  WeirFtpPipe *self = g_atomic_rc_box_new0 (WeirFtpPipe);

  self->body = (WeirBody){ read_body, wait_for_body, close_body };
  self->task = task;
  self->facts = WEIR_REPLY_FACTS_INIT;
  self->buffer = g_byte_array_new ();
  g_mutex_init (&self->lock);
  g_cond_init (&self->emptied);

  self->wake = g_source_new (&funcs, sizeof (GSource));
  g_source_set_callback (self->wake, NULL, self, NULL);
  g_source_attach (self->wake, g_task_get_context (task));
  self->cancelled = g_cancellable_source_new (g_task_get_cancellable (task));
  g_source_set_callback (self->cancelled, G_SOURCE_FUNC (on_cancelled), self, NULL);
  g_source_attach (self->cancelled, g_task_get_context (task));
  return g_atomic_rc_box_acquire (self);
}

void
weir_ftp_pipe_on_close (WeirFtpPipe *self, GDestroyNotify func, gpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->on_close = func;
  self->close_data = data;
}

gboolean
weir_ftp_pipe_is_closed (WeirFtpPipe *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->closed;
}

void
weir_ftp_pipe_reply (WeirFtpPipe *self, const WeirReplyFacts *facts)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->facts = *facts;
  self->replied = TRUE;
  wake_reader (self);
}

gboolean
weir_ftp_pipe_write (WeirFtpPipe *self, const char *data, gsize size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->buffer->len >= CAPACITY && !self->closed)
    g_cond_wait (&self->emptied, &self->lock);
  if (self->buffer->len == 0)
    wake_reader (self);
  g_byte_array_append (self->buffer, (const guint8 *) data, size);
  return !self->closed;
}

void
weir_ftp_pipe_end (WeirFtpPipe *self, GError *error)
{
  g_mutex_lock (&self->lock);
  self->error = error;
  self->ended = TRUE;
  wake_reader (self);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, clear_pipe);
}
