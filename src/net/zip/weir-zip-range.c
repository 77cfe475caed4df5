#include "config.h"

#include "weir-zip-range.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"

/* The main loop gets a turn after this many bytes. */
#define MOST_AT_ONCE (1 << 20)

/* A reply may come after its range has been freed, so the range is found through this key of the
 * cancellable. */
#define RANGE_KEY "weir-zip-range"

static gboolean
dispatch_watcher (GSource *watcher, GSourceFunc func, gpointer user_data)
{
  g_source_set_ready_time (watcher, -1);
  return func (user_data);
}

GSource *
weir_zip_watcher_new (GSourceFunc func, gpointer user_data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch_watcher };
  GSource *watcher = g_source_new (&funcs, sizeof (GSource));

  g_source_set_callback (watcher, func, user_data, NULL);
  g_source_attach (watcher, g_main_context_get_thread_default ());
  return watcher;
}

void
weir_zip_watcher_free (GSource *watcher)
{
  g_source_destroy (watcher);
  g_source_unref (watcher);
}

void
weir_zip_watchers_wake (GPtrArray *watchers)
{
  for (guint i = 0; i < watchers->len; i++)
    g_source_set_ready_time (watchers->pdata[i], 0);
}

static void
hang_up (WeirZipRange *self)
{
  g_object_set_data (G_OBJECT (self->cancellable), RANGE_KEY, NULL);
  if (!self->has_replied)
    g_cancellable_cancel (self->cancellable);
  g_clear_pointer (&self->body, weir_body_free);
}

void
weir_zip_range_fail (WeirZipRange *self, GError *error)
{
  if (self->error == NULL)
    self->error = g_steal_pointer (&error);
  g_clear_error (&error);
  hang_up (self);
  weir_zip_watchers_wake (self->watchers);
}

static GError *
new_cut_error (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("only a part of what was asked of the zip has come"));
}

gboolean
weir_zip_range_is_whole (const WeirZipRange *self)
{
  return self->has_replied && self->position == self->end;
}

void
weir_zip_range_stop (WeirZipRange *self)
{
  if (self->error == NULL && !weir_zip_range_is_whole (self))
    weir_zip_range_fail (self, new_cut_error ());
}

/* FTP knows no end of a range, so its body is dropped once enough has come. */
static void
read_more (gpointer user_data)
{
  WeirZipRange *self = user_data;
  gint64 stop = MIN (self->end, self->base + (gint64) self->capacity);
  GError *error = NULL;
  gssize size = self->body->read (self->body, self->buffer + (self->position - self->base),
                                  MIN (stop - self->position, MOST_AT_ONCE), &error);

  if (size <= 0 && size != WEIR_READ_WOULD_BLOCK)
    {
      weir_zip_range_fail (self, error != NULL ? error : new_cut_error ());
      return;
    }

  self->position += MAX (size, 0);
  if (self->position == self->end)
    hang_up (self);
  else if (self->position < stop)
    self->body->wait (self->body, read_more, self);
  if (size > 0)
    weir_zip_watchers_wake (self->watchers);
}

gsize
weir_zip_range_peek (WeirZipRange *self, gint64 position, const guint8 **bytes)
{
  if (position < self->position)
    {
      *bytes = self->buffer + (position - self->base);
      return self->position - position;
    }

  if (self->body != NULL && self->position == self->base + (gint64) self->capacity)
    {
      self->base = self->position;
      self->body->wait (self->body, read_more, self);
    }
  return 0;
}

GError *
weir_zip_range_explain_refusal (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                              _ ("the server does not send ranges of a file, so the zip cannot be "
                                 "opened there; download the whole zip"));
}

/* Returns why the reply does not hold the range, or NULL. */
static GError *
judge_reply (WeirZipRange *self)
{
  const WeirReplyFacts *reply = &self->reply;
  const WeirRequest *request = &self->request;
  gboolean is_same = (reply->length < 0 || reply->length == request->length) &&
                     (request->validator == NULL || reply->is_unchanged);

  if (reply->failure != NULL)
    return g_error_copy (reply->failure);
  if (request->wants == WEIR_WANT_METADATA || reply->fit == WEIR_FIT_CONTINUES ||
      (reply->fit == WEIR_FIT_FROM_START && self->start == 0 && is_same &&
       reply->coding == WEIR_CODING_NONE))
    return NULL;
  if (is_same)
    return weir_zip_range_explain_refusal ();

  self->is_other_version = TRUE;
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("the zip changed on the server while it was read"));
}

static void
on_opened (GObject *transport, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GCancellable) cancellable = user_data;
  WeirZipRange *self = g_object_get_data (G_OBJECT (cancellable), RANGE_KEY);
  g_auto (WeirReplyFacts) reply = WEIR_REPLY_FACTS_INIT;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirBody) body = weir_transport_open_finish (
      WEIR_TRANSPORT (transport), result, self != NULL ? &self->reply : &reply, &error);

  if (self == NULL)
    return;
  self->has_replied = TRUE;
  if (error == NULL)
    error = judge_reply (self);

  weir_zip_watchers_wake (self->watchers);
  if (error != NULL)
    weir_zip_range_fail (self, g_steal_pointer (&error));
  else if (self->start < self->end)
    {
      self->body = g_steal_pointer (&body);
      self->buffer = g_malloc (self->capacity);
      read_more (self);
    }
}

WeirZipRange *
weir_zip_range_new (WeirTransport *transport, const WeirRequest *request, gsize most)
{
  WeirZipRange *self = g_rc_box_new0 (WeirZipRange);

  self->start = self->base = self->position = request->offset;
  self->end = request->end;
  self->capacity = MIN ((gint64) most, self->end - self->start);
  self->reply = WEIR_REPLY_FACTS_INIT;
  self->watchers = g_ptr_array_new ();
  self->cancellable = g_cancellable_new ();
  weir_request_copy (&self->request, request);
  g_object_set_data (G_OBJECT (self->cancellable), RANGE_KEY, self);
  weir_transport_open_async (transport, request, self->cancellable, on_opened,
                             g_object_ref (self->cancellable));
  return self;
}

WeirZipRange *
weir_zip_range_ref (WeirZipRange *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_range (gpointer data)
{
  WeirZipRange *self = data;

  hang_up (self);
  weir_reply_facts_clear (&self->reply);
  weir_request_clear (&self->request);
  g_clear_error (&self->error);
  g_ptr_array_unref (self->watchers);
  g_object_unref (self->cancellable);
  g_free (self->buffer);
}

void
weir_zip_range_unref (WeirZipRange *self)
{
  g_rc_box_release_full (self, clear_range);
}
