#include "weir-metadata-attempt.h"

#include <string.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-freshness.h"

typedef struct
{
  WeirAttempt attempt;
  gboolean is_head; /* The request is HEAD. Otherwise it is a GET for one byte. */
} MetadataAttempt;

static void
ask (WeirAttempt *attempt, gboolean is_head)
{
  ((MetadataAttempt *) attempt)->is_head = is_head;
  weir_attempt_open (attempt,
                     (WeirRequest){ .wants = WEIR_WANT_METADATA,
                                    .method = is_head ? "HEAD" : NULL,
                                    .validator = attempt->plan.step == WEIR_NEXT_ASK_IF_CHANGED
                                                     ? attempt->plan.file->saved.validator
                                                     : NULL,
                                    .length = -1 });
}

/* A web page in place of a data file is most likely a sign-in form or an error, so its length is
 * not the file's size. */
static gboolean
tells_size (const WeirReplyFacts *reply, const WeirFile *file)
{
  g_autofree char *title = weir_file_dup_title (file);

  return reply->content_type == NULL || strcasestr (reply->content_type, "text/html") == NULL ||
         !weir_file_name_is_data_file (title);
}

/* Signed links and many servers refuse HEAD, drop it, or answer it with no length or with 0. */
static gboolean
needs_one_byte (const WeirAttempt *attempt, const GError *error)
{
  const WeirReplyFacts *reply = &attempt->reply;

  if (reply->failure != NULL)
    return reply->failure->code != WEIR_ERROR_REFUSED;
  if (error != NULL)
    return error->domain == WEIR_ERROR && error->code != WEIR_ERROR_UNREACHABLE;
  return reply->length <= 0 || reply->coding != WEIR_CODING_NONE ||
         !tells_size (reply, attempt->plan.file);
}

static void
on_reply (WeirAttempt *attempt, GError *error)
{
  const WeirAttemptPlan *plan = &attempt->plan;
  const WeirReplyFacts *reply = &attempt->reply;
  WeirResult *result = &attempt->result;
  gboolean is_head = ((MetadataAttempt *) attempt)->is_head;

  result->head_failed |= is_head && error != NULL;
  if (is_head && needs_one_byte (attempt, error))
    {
      result->head_failed = TRUE;
      g_clear_error (&error);
      ask (attempt, FALSE);
      return;
    }
  /* HEAD has not failed if the file really is empty. */
  result->head_failed &= reply->length != 0 || error != NULL;

  result->length = reply->final_url == NULL || tells_size (reply, plan->file) ? reply->length : -1;
  result->is_unchanged =
      plan->step == WEIR_NEXT_ASK_IF_CHANGED && weir_freshness_is_unchanged (plan->file, reply);
  if (plan->step == WEIR_NEXT_ASK_IF_SAME)
    result->is_unchanged = error == NULL && result->length == plan->file->candidate.size &&
                           reply->time == plan->file->candidate.time &&
                           reply->coding == WEIR_CODING_NONE;
  if (result->is_unchanged && reply->validator != NULL && !reply->is_unchanged)
    {
      g_free (result->saved.validator);
      result->saved.validator = g_strdup (reply->validator);
    }
  if (result->is_unchanged &&
      weir_freshness_is_listed_version (&plan->file->expected, result->saved.validator,
                                        result->saved.time))
    result->flags &= ~WEIR_FILE_DOUBTED;
  if (result->is_unchanged && plan->step == WEIR_NEXT_ASK_IF_CHANGED)
    result->saved.entry = weir_freshness_confirm_saved (plan->file, reply);
  /* With --keep-paths, the name is not noted. A noted name counts as a listed name, and the file
   * would then lose the server's folders. */
  if (reply->suggested_name != NULL && !plan->options->keep_paths)
    result->name_to_come = weir_file_name_choose (
        &(WeirFileNameHints){ .url = plan->url, .suggested_name = reply->suggested_name },
        attempt->tools->part_suffix);

  if (plan->step == WEIR_NEXT_ASK_IF_CHANGED && (reply->status == 404 || reply->status == 410) &&
      reply->retry_after < 0)
    {
      result->flags |= WEIR_FILE_GONE;
      g_clear_error (&error);
    }
  weir_attempt_fail (attempt, error);
  weir_attempt_end (attempt);
}

/* A request for one byte on the condition of an ETag costs no more than HEAD, and never needs a
 * second request. A date makes no condition, because a server would call any older file unchanged.
 */
static void
start (WeirAttempt *attempt)
{
  const char *validator = attempt->plan.file->saved.validator;

  ask (attempt, attempt->plan.may_head && (attempt->plan.step != WEIR_NEXT_ASK_IF_CHANGED ||
                                           (validator != NULL && validator[0] != '"')));
}

static void
advance (WeirAttempt *attempt)
{
  if (attempt->error == NULL)
    return;
  /* A server that lets HEAD run into the deadline would do so again on every retry. */
  attempt->result.head_failed |= ((MetadataAttempt *) attempt)->is_head;
  weir_attempt_end (attempt);
}

const WeirAttemptKind weir_metadata_attempt = {
  .size = sizeof (MetadataAttempt), .start = start, .on_reply = on_reply, .advance = advance
};
