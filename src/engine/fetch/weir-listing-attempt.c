#include "config.h"

#include "weir-listing-attempt.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-fetch.h"
#include "weir-secrets.h"
#include "weir-server-reason.h"
#include "weir-source.h"

typedef struct
{
  WeirTransferCall call;
  WeirResult result;
  WeirTransferStatus status;
  gboolean held;

  WeirSourcePage *page; /* Owned, as are the rest. */
  GTask *task;
  GSource *cancel_source; /* While the body is read. */
  WeirReplyFacts facts;
  WeirBodyReader *reader;
  GString *body;
} PageTransfer;

static void
stop_reading (PageTransfer *self)
{
  if (self->cancel_source != NULL)
    g_source_destroy (self->cancel_source);
  g_clear_pointer (&self->cancel_source, g_source_unref);
  g_clear_pointer (&self->reader, weir_body_reader_free);
  self->status.listening = FALSE;
}

/* Takes over the nullable @error. */
static void
end (GError *error, const char *remark, const char *title, gpointer user_data)
{
  PageTransfer *self = user_data;
  g_autoptr (GTask) task = g_steal_pointer (&self->task);

  stop_reading (self);
  self->result.remark = g_strdup (remark);
  self->result.title = g_strdup (title);
  self->result.error = error;
  weir_secrets_mask (self->facts.secrets, error != NULL ? &error->message : &self->result.remark);
  if (error != NULL)
    g_task_return_error (task, g_error_copy (error));
  else
    g_task_return_pointer (task, NULL, NULL);
}

static void
hand_over (PageTransfer *self)
{
  stop_reading (self);
  self->status.phase = WEIR_PHASE_VERIFYING;
  self->call.func (0, self->call.user_data);
  weir_lister_add (self->call.tools->lister,
                   &(WeirFetchedPage){ self->call.request.file, &self->facts, self->body,
                                       self->call.request.options,
                                       g_task_get_cancellable (self->task), end, self });
}

static void
read_body (gpointer user_data)
{
  PageTransfer *self = user_data;
  GError *error = NULL;
  gsize bytes = 0;

  for (gsize size = 1; size > 0 && !self->held && error == NULL; bytes += size)
    {
      const guint8 *data;

      weir_body_reader_read (self->reader, G_MAXINT64, &error);
      data = weir_body_reader_take (self->reader, &size);
      g_string_append_len (self->body, (const char *) data, (gssize) size);
      if (self->body->len > WEIR_MAX_PAGE_SIZE && error == NULL)
        error = g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                     _ ("the listing is larger than the limit of 64 MiB"));
    }

  self->status.position = (gint64) self->body->len;
  self->status.listening = !self->held && error == NULL && weir_body_reader_wait (self->reader);
  self->call.func (bytes, self->call.user_data);
  if (error != NULL)
    end (error, NULL, NULL, self);
  else if (weir_body_reader_get_state (self->reader) != WEIR_BODY_COMING)
    hand_over (self);
}

static gboolean
on_cancelled (GCancellable *cancellable, gpointer self)
{
  GError *error = NULL;

  g_cancellable_set_error_if_cancelled (cancellable, &error);
  end (error, NULL, NULL, self);
  return G_SOURCE_REMOVE;
}

static void
start_reading (PageTransfer *self, WeirBody *body)
{
  self->body = g_string_new (NULL);
  self->status = (WeirTransferStatus){ WEIR_PHASE_RECEIVING, 0, self->facts.length };
  self->reader = weir_body_reader_new (body, 0, self->facts.length, self->call.request.n_running,
                                       self->call.tools->limiter, read_body, self);
  self->cancel_source = g_cancellable_source_new (g_task_get_cancellable (self->task));
  g_source_set_callback (self->cancel_source, G_SOURCE_FUNC (on_cancelled), self, NULL);
  g_source_attach (self->cancel_source, g_task_get_context (self->task));
  read_body (self);
}

static void
on_reply (GObject *transport, GAsyncResult *answer, gpointer user_data)
{
  PageTransfer *self = user_data;
  WeirReplyFacts *facts = &self->facts;
  GError *error = NULL;
  g_autoptr (WeirBody) body =
      weir_transport_open_finish (WEIR_TRANSPORT (transport), answer, facts, &error);

  self->result.last.status = facts->status;
  self->result.retry_after = facts->retry_after;
  self->result.allowance = facts->allowance;
  self->result.login_origin = g_steal_pointer (&facts->login_origin);
  if (facts->failure != NULL && !weir_source_forgives (self->page, facts))
    error = weir_server_reason_explain (facts, self->call.request.url);

  if (error != NULL)
    end (error, NULL, NULL, self);
  else if (facts->failure == NULL && weir_source_wants_body (self->page, facts))
    start_reading (self, g_steal_pointer (&body));
  else
    hand_over (self);
}

static gpointer
new_transfer (const WeirTransferCall *call)
{
  PageTransfer *self = g_new0 (PageTransfer, 1);

  self->call = *call;
  self->page = weir_source_page_parse (call->request.file->expected.page);
  self->status = (WeirTransferStatus){ WEIR_PHASE_CONNECTING, 0, -1, TRUE };
  weir_result_init (&self->result, call->request.file);
  return self;
}

static void
run (gpointer transfer, GTask *task)
{
  PageTransfer *self = transfer;
  const WeirAttemptPlan *request = &self->call.request;

  self->task = task;
  self->call.func (0, self->call.user_data);
  weir_transport_open_async (self->call.tools->transport,
                             &(WeirRequest){ request->url,
                                             weir_file_get_provenance (request->file, request->url),
                                             .length = -1, .has_waited = request->has_waited,
                                             .wants = WEIR_WANT_LISTING, .sign = weir_source_sign },
                             g_task_get_cancellable (task), on_reply, self);
}

static void
set_held (gpointer transfer, gboolean held)
{
  PageTransfer *self = transfer;

  self->held = held;
  if (self->reader != NULL)
    read_body (self);
}

static const WeirTransferStatus *
get_status (gpointer transfer)
{
  return &((PageTransfer *) transfer)->status;
}

static WeirResult
finish (gpointer transfer)
{
  g_autofree PageTransfer *self = transfer;

  if (self->body != NULL)
    g_string_free (self->body, TRUE);
  weir_reply_facts_clear (&self->facts);
  weir_source_page_free (self->page);
  return self->result;
}

const WeirTransferKind weir_page_transfer = {
  new_transfer, run, NULL, set_held, get_status, finish
};
