#include "weir-metadata-attempt.h"

#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-server-reason.h"
#include "weir-source.h"

typedef struct
{
  WeirTransferCall call;
  WeirResult result;
  WeirTransferStatus status;
  GTask *task; /* Owned while it runs. */
  gboolean head;
} Question;

static void ask (Question *self, gboolean head);

gboolean
weir_question_is_due (const WeirFile *file, WeirPurpose purpose)
{
  if (file->expected.page != NULL)
    return FALSE;
  if (purpose != WEIR_PURPOSE_MEASURE)
    return (file->flags & WEIR_FILE_IN_QUESTION) != 0;
  return file->expected.size == 0 && !(file->flags & (WEIR_FILE_MEASURED | WEIR_FILE_IN_QUESTION));
}

/* A page is most likely a form to sign in, or an error, unless a page was asked for. */
static gboolean
tells_size (const WeirReplyFacts *facts, const WeirFile *file)
{
  g_autofree char *title = weir_file_dup_title (file);

  return facts->content_type == NULL || strcasestr (facts->content_type, "text/html") == NULL ||
         !weir_file_name_is_data_file (title);
}

/* Signed links and many servers refuse HEAD, drop it, or answer it with no length or with 0. */
static gboolean
needs_byte (const Question *self, const WeirReplyFacts *facts)
{
  const GError *error = self->result.error;

  if (error != NULL)
    return error->domain == WEIR_ERROR && error->code != WEIR_ERROR_UNREACHABLE;
  if (facts->failure != NULL)
    return facts->failure->code != WEIR_ERROR_REFUSED;
  return facts->length <= 0 || facts->coding != WEIR_CODING_NONE ||
         !tells_size (facts, self->call.request.file);
}

static void
on_reply (GObject *transport, GAsyncResult *answer, gpointer user_data)
{
  Question *self = user_data;
  WeirResult *result = &self->result;
  const WeirAttemptPlan *request = &self->call.request;
  const WeirSaved *saved = &request->file->saved;
  g_autoptr (GTask) task = NULL;
  g_auto (WeirReplyFacts) facts = WEIR_REPLY_FACTS_INIT;
  g_autoptr (WeirBody) body =
      weir_transport_open_finish (WEIR_TRANSPORT (transport), answer, &facts, &result->error);

  result->head_failed |= self->head && (result->error != NULL || facts.failure != NULL);
  if (self->head && needs_byte (self, &facts))
    {
      result->head_failed = TRUE;
      g_clear_error (&result->error);
      g_clear_pointer (&body, weir_body_free);
      ask (self, FALSE);
      return;
    }

  /* HEAD was right about a file that really is empty. */
  result->head_failed &= facts.length != 0 || facts.failure != NULL;
  task = g_steal_pointer (&self->task);
  result->last.status = facts.status;
  result->retry_after = facts.retry_after;
  result->allowance = facts.allowance;
  result->login_origin = g_steal_pointer (&facts.login_origin);
  result->length =
      facts.final_url == NULL || tells_size (&facts, request->file) ? facts.length : -1;
  result->is_unchanged =
      facts.length >= 0 ? facts.length == saved->size && (facts.is_unchanged || facts.length == 0)
                        : facts.is_unchanged;

  /* As a listed name, it would lose the server's folders. */
  if (facts.suggested_name != NULL && !request->options->keep_paths)
    result->name_to_come = weir_file_name_choose (
        &(WeirFileNameHints){ request->url, .suggested_name = facts.suggested_name },
        self->call.tools->part_suffix);

  if (facts.failure != NULL && (result->flags & WEIR_FILE_IN_QUESTION) &&
      (facts.status == 404 || facts.status == 410) && facts.retry_after < 0)
    result->flags |= WEIR_FILE_GONE;
  else if (facts.failure != NULL)
    result->error = weir_server_reason_explain (&facts, request->url);

  if (result->error != NULL)
    g_task_return_error (task, g_error_copy (result->error));
  else
    g_task_return_pointer (task, NULL, NULL);
}

static gpointer
new_question (const WeirTransferCall *call)
{
  Question *self = g_new0 (Question, 1);

  self->call = *call;
  self->status = (WeirTransferStatus){ WEIR_PHASE_CONNECTING, 0, -1, TRUE };
  weir_result_init (&self->result, call->request.file);
  return self;
}

static void
ask (Question *self, gboolean head)
{
  const WeirAttemptPlan *request = &self->call.request;
  const WeirFile *file = request->file;

  self->head = head;
  self->call.func (0, self->call.user_data);
  weir_transport_open_async (
      self->call.tools->transport,
      &(WeirRequest){ .url = request->url,
                      .provenance = weir_file_get_provenance (file, request->url),
                      .wants = WEIR_WANT_METADATA,
                      .method = head ? "HEAD" : NULL,
                      .sign = weir_source_sign,
                      .validator =
                          file->flags & WEIR_FILE_IN_QUESTION ? file->saved.validator : NULL,
                      .length = -1,
                      .has_waited = request->has_waited },
      g_task_get_cancellable (self->task), on_reply, self);
}

/* A condition on one byte costs no more than HEAD, and needs no second request. */
static void
run (gpointer question, GTask *task)
{
  Question *self = question;

  self->task = task;
  ask (self,
       self->call.request.may_head && !(self->call.request.file->flags & WEIR_FILE_IN_QUESTION));
}

static const WeirTransferStatus *
get_status (gpointer question)
{
  return &((Question *) question)->status;
}

static WeirResult
finish (gpointer question)
{
  g_autofree Question *self = question;

  return self->result;
}

const WeirTransferKind weir_question = { new_question, run, .get_status = get_status, finish };
