#include "config.h"

#include "weir-sftp-job.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-text.h"

#define MAX_MESSAGE 200

void
weir_sftp_job_wake (WeirSftpJob *self)
{
  self->is_drained = FALSE;
  if ((self->task != NULL || self->on_readable != NULL) &&
      g_source_get_ready_time (self->news) != 0)
    g_source_set_ready_time (self->news, 0);
}

void
weir_sftp_job_start (WeirSftpJob *self, WeirSftpSession *session)
{
  self->session = session;
  weir_sftp_session_join (session, self);
  self->kind->start (self);
}

WeirSftpBytes
weir_sftp_job_get_handle (const WeirSftpJob *self)
{
  return (WeirSftpBytes){ self->handle->str, self->handle->len };
}

void
weir_sftp_job_stop (WeirSftpJob *self)
{
  if (self->handle != NULL)
    {
      weir_sftp_session_close_handle (self->session, weir_sftp_job_get_handle (self));
      g_string_free (g_steal_pointer (&self->handle), TRUE);
    }
  if (self->session != NULL)
    weir_sftp_session_leave (g_steal_pointer (&self->session), self);
}

void
weir_sftp_job_finish (WeirSftpJob *self)
{
  self->is_whole = TRUE;
  weir_sftp_job_stop (self);
  weir_sftp_job_wake (self);
}

void
weir_sftp_job_fail (WeirSftpJob *self, guint status, GError *error)
{
  if (status != 0 && self->task != NULL && self->facts.status == 0)
    {
      self->facts.status = status;
      self->facts.failure = g_error_copy (error);
    }
  self->error = error;
  weir_sftp_job_stop (self);
  weir_sftp_job_wake (self);
}

void
weir_sftp_job_fail_as_told (WeirSftpJob *self, const WeirSftpReply *reply)
{
  g_autofree char *message = g_strndup (reply->bytes.data, MIN (reply->bytes.size, MAX_MESSAGE));
  g_autofree char *shown = weir_text_printable (message);
  /* A plain failure is all that a server can say of a faulty disk or of too many open files. */
  gboolean may_pass = reply->status == WEIR_SFTP_FAILURE;
  guint status = may_pass ? 500 : 400;

  if (reply->status == WEIR_SFTP_NO_SUCH_FILE)
    status = 404;
  if (reply->status == WEIR_SFTP_PERMISSION_DENIED)
    status = 403;
  weir_sftp_job_fail (self, status,
                      g_error_new (WEIR_ERROR, may_pass ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_FAILED,
                                   /* Translators: a number, and the server's words for it. */
                                   _ ("SFTP error %u (%s)"), reply->status, shown));
}

void
weir_sftp_job_ask (
    WeirSftpJob *self, WeirSftpType type, const char *path, WeirSftpReplyFunc func, gpointer detail)
{
  WeirSftpRequest request = { .type = type,
                              .subject = path != NULL ? (WeirSftpBytes){ path, strlen (path) }
                                                      : weir_sftp_job_get_handle (self) };

  weir_sftp_session_ask (self->session, request, func, self, detail);
}

static gssize
read_body (WeirBody *body, guint8 *buffer, gsize size, GError **error)
{
  WeirSftpJob *self = (WeirSftpJob *) body;
  gsize n_read = self->kind->read (self, buffer, size);

  if (n_read > 0 || self->is_whole)
    return (gssize) n_read;
  self->is_drained = self->error == NULL;
  if (self->is_drained)
    return WEIR_READ_WOULD_BLOCK;
  g_propagate_error (error, g_error_copy (self->error));
  return WEIR_READ_FAILED;
}

static void
wait_for_body (WeirBody *body, WeirBodyFunc func, gpointer user_data)
{
  WeirSftpJob *self = (WeirSftpJob *) body;

  self->on_readable = func;
  self->reader = user_data;
  if (!self->is_drained)
    weir_sftp_job_wake (self);
}

static void
free_body (WeirBody *body)
{
  g_autofree WeirSftpJob *self = (WeirSftpJob *) body;

  weir_sftp_job_stop (self);
  self->callbacks->on_gone (self, self->user_data);
  self->kind->clear (self);
  g_source_destroy (self->news);
  g_source_unref (self->news);
  g_source_destroy (self->cancellation);
  g_source_unref (self->cancellation);
  weir_request_clear (&self->request);
  weir_reply_facts_clear (&self->facts);
  g_clear_error (&self->error);
  g_free (self->path);
  g_object_unref (self->transport);
}

static void
return_error (WeirSftpJob *self, GError *error)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);

  free_body (&self->body);
  g_task_return_error (task, error);
}

static gboolean
on_cancelled (GCancellable *cancellable, gpointer user_data)
{
  GError *error = NULL;

  g_cancellable_set_error_if_cancelled (cancellable, &error);
  return_error (user_data, error);
  return G_SOURCE_REMOVE;
}

static void
return_reply (WeirSftpJob *self)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  WeirReplyFacts facts = self->facts;

  self->facts = WEIR_REPLY_FACTS_INIT;
  g_source_destroy (self->cancellation);
  weir_transport_return_reply (task, &facts, &self->body);
}

static gboolean
tell_news (GSource *source, GSourceFunc unused, gpointer user_data)
{
  WeirSftpJob *self = user_data;
  WeirBodyFunc on_readable = self->on_readable;

  g_source_set_ready_time (source, -1);
  self->on_readable = NULL;
  if (on_readable != NULL)
    on_readable (self->reader);
  else if (self->task != NULL && self->facts.status != 0)
    return_reply (self);
  else if (self->task != NULL && self->error != NULL)
    return_error (self, g_steal_pointer (&self->error));
  return G_SOURCE_CONTINUE;
}

WeirSftpJob *
weir_sftp_job_new (const WeirRequest *request,
                   const char *path,
                   GTask *task,
                   const WeirSftpJobCallbacks *callbacks,
                   gpointer user_data)
{
  static GSourceFuncs news_funcs = { .dispatch = tell_news };
  /* A listing request may also be for a checksum file. */
  const WeirSftpJobKind *kind =
      request->wants == WEIR_WANT_LISTING && g_str_has_suffix (request->url, "/")
          ? &weir_sftp_folder_job
          : &weir_sftp_file_job;
  WeirSftpJob *self = g_malloc0 (kind->size);

  *self = (WeirSftpJob){ .body = { read_body, wait_for_body, free_body },
                         .kind = kind,
                         .callbacks = callbacks,
                         .user_data = user_data,
                         .transport = g_object_ref (g_task_get_source_object (task)),
                         .path = g_strdup (path),
                         .facts = WEIR_REPLY_FACTS_INIT,
                         .task = task,
                         .news = g_source_new (&news_funcs, sizeof (GSource)),
                         .cancellation = g_cancellable_source_new (g_task_get_cancellable (task)) };
  weir_request_copy (&self->request, request);
  g_source_set_callback (self->news, NULL, self, NULL);
  g_source_attach (self->news, g_task_get_context (task));
  g_source_set_callback (self->cancellation, G_SOURCE_FUNC (on_cancelled), self, NULL);
  g_source_attach (self->cancellation, g_task_get_context (task));
  return self;
}
