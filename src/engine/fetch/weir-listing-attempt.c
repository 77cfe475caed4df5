#include "config.h"

#include "weir-listing-attempt.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-lister.h"
#include "weir-secrets.h"
#include "weir-source.h"

typedef struct
{
  WeirAttempt attempt;
  WeirListerTask task; /* After hand_over(), only the lister's worker may use the task. */
} ListingAttempt;

static void
on_listed (gpointer data)
{
  WeirListerTask *task = data;
  WeirAttempt *attempt = task->user_data;
  GError **error = task->report->error != NULL ? &task->report->error : &task->listing.error;

  weir_list_tools_count_report (attempt->tools, task->report);
  attempt->result.listings = g_steal_pointer (&task->taken);
  attempt->result.remark = g_strdup (task->listing.remark);
  attempt->result.title = g_strdup (task->listing.title);
  weir_secrets_mask (attempt->reply.secrets, &attempt->result.remark);

  /* A cancel that came too late to stop the lister does not undo its work. */
  g_clear_error (&attempt->error);
  attempt->error = g_steal_pointer (error);
  weir_import_report_free (task->report);
  weir_listing_clear (&task->listing);
  weir_attempt_end (attempt);
}

static void
hand_over (ListingAttempt *self)
{
  WeirAttempt *attempt = &self->attempt;

  g_clear_pointer (&attempt->fetch, weir_fetch_free);
  attempt->status.phase = WEIR_PHASE_VERIFYING;
  attempt->status.listening = FALSE;
  weir_attempt_report (attempt, 0);
  weir_worker_push (attempt->tools->lister, weir_lister_read, on_listed, &self->task);
}

/* A cut seldom falls on the same byte twice, so a second body of the same length counts as whole.
 */
static GError *
check_body (WeirAttempt *attempt, const GString *body)
{
  if (body->len > WEIR_MAX_LISTING_SIZE)
    return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                _ ("the listing is larger than the limit of 64 MiB"));
  if (weir_fetch_get_state (attempt->fetch) != WEIR_BODY_UNCONFIRMED ||
      (attempt->plan.unconfirmed.kind != 0 && attempt->plan.unconfirmed.end == (gint64) body->len))
    return NULL;
  attempt->result.unconfirmed =
      (WeirRange){ .end = (gint64) body->len, .kind = WEIR_RANGE_WRITTEN };
  attempt->result.reached = (gint64) body->len;
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("the connection closed without saying that the file was whole"));
}

static void
advance (WeirAttempt *attempt)
{
  ListingAttempt *self = (ListingAttempt *) attempt;
  GString *body = self->task.body;

  if (attempt->status.phase == WEIR_PHASE_VERIFYING)
    return;
  if (body != NULL && attempt->error == NULL)
    {
      gsize bytes = attempt->is_suspended
                        ? 0
                        : weir_fetch_read_to_memory (attempt->fetch, body, WEIR_MAX_LISTING_SIZE,
                                                     &attempt->error);

      weir_attempt_fail (attempt, check_body (attempt, body));
      attempt->status.position = (gint64) body->len;
      attempt->status.listening = !attempt->is_suspended && weir_fetch_wait (attempt->fetch);
      weir_attempt_report (attempt, bytes);
    }

  if (attempt->error != NULL)
    weir_attempt_end (attempt);
  else if (weir_fetch_get_state (attempt->fetch) != WEIR_BODY_COMING)
    hand_over (self);
}

static void
on_reply (WeirAttempt *attempt, GError *error)
{
  ListingAttempt *self = (ListingAttempt *) attempt;
  const WeirReplyFacts *reply = &attempt->reply;

  if (reply->failure != NULL && weir_source_forgives (self->task.request, reply))
    g_clear_error (&error);
  if (error == NULL &&
      (reply->failure != NULL || !weir_source_wants_body (self->task.request, reply)))
    {
      hand_over (self);
      return;
    }

  weir_attempt_fail (attempt, error);
  self->task.body = g_string_new (NULL);
  attempt->status.phase = WEIR_PHASE_RECEIVING;
  attempt->status.length = reply->length;
  weir_fetch_begin_body (attempt->fetch, 0, reply->length, attempt->plan.n_running,
                         (WeirCall) advance, attempt);
  advance (attempt);
}

static void
start (WeirAttempt *attempt)
{
  WeirListerTask *task = &((ListingAttempt *) attempt)->task;
  WeirRequest request = { .url = attempt->plan.url, .wants = WEIR_WANT_LISTING, .length = -1 };

  *task = (WeirListerTask){
    .tools = attempt->tools,
    .row = attempt->plan.file,
    .request = weir_listing_request_parse (attempt->plan.file->expected.listing),
    .reply = &attempt->reply,
    .options = attempt->plan.options,
    .cancellable = attempt->cancellable,
    .most_taken = attempt->plan.most_listings,
    .user_data = attempt,
  };
  weir_source_shape_request (task->request, &request);
  weir_attempt_open (attempt, request);
}

static void
clear (WeirAttempt *attempt)
{
  WeirListerTask *task = &((ListingAttempt *) attempt)->task;

  if (task->body != NULL)
    g_string_free (task->body, TRUE);
  weir_listing_request_free (task->request);
}

const WeirAttemptKind weir_listing_attempt = { .size = sizeof (ListingAttempt),
                                               .start = start,
                                               .on_reply = on_reply,
                                               .advance = advance,
                                               .clear = clear };
