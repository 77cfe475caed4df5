/* Checks that a reply is the file, and that the file has stayed the same version throughout. */

#include "config.h"

#include "weir-transfer-private.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-freshness.h"
#include "weir-retry-policy.h"
#include "weir-verbose.h"

/* Beside a download that took this long, one more request costs nothing worth counting. */
#define LONG_DOWNLOAD (30 * G_TIME_SPAN_SECOND)

/* ---- Is this the file? ---- */

static void
check_content (gpointer user_data)
{
  WeirTransfer *self = user_data;

  self->content = weir_content_check (&self->clues);
}

/* A matching checksum shows that a reply is the file, however the reply looks. But opening a
 * part file for the reply fixes the file's name and discards an earlier part file, which an
 * error page must not do. */
static gboolean
may_checksum_overrule (const WeirTransfer *self, const GError *verdict)
{
  const WeirPartial *partial = &self->attempt.result.partial;
  gboolean would_lose_bytes = partial->validator != NULL && weir_partial_get_size (partial) > 0;

  return verdict->code != WEIR_ERROR_FAILED &&
         weir_disk_may_adopt (self->attempt.tools->disk, self->attempt.plan.file) &&
         (self->attempt.reply.suggested_name != NULL ||
          weir_file_name_is_data_file (self->asked_name)) &&
         !(would_lose_bytes && (self->content.is_page || self->clues.whole));
}

static void
on_checked (gpointer user_data)
{
  WeirTransfer *self = user_data;
  GError *error = g_steal_pointer (&self->content.error);

  if (error != NULL && may_checksum_overrule (self, error))
    self->doubt = g_steal_pointer (&error);

  /* A body that was cut after a few bytes proves nothing, but a web page proves that the content
   * is wrong. */
  if (error != NULL && error->code != WEIR_ERROR_FAILED)
    self->attempt.result.flags |= WEIR_FILE_WRONG_CONTENT;
  if (error != NULL)
    weir_attempt_fail (&self->attempt, error);

  self->content.undecided |= error != NULL;
  self->busy = FALSE;
  weir_transfer_advance (self);
}

/* Begins to check the first bytes. Returns whether the check goes on in a worker. */
gboolean
weir_transfer_start_check (WeirTransfer *self)
{
  self->clues = (WeirContentClues){
    .url = self->attempt.plan.file->links.url,
    .asked_name = self->asked_name,
    .earlier_name = self->attempt.result.name,
    .known_as_data = (self->attempt.result.flags & WEIR_FILE_IS_DATA) != 0,
    .reply = &self->attempt.reply,
    .has_listed_size =
        weir_file_is_listed_with_size (self->attempt.plan.file, self->attempt.reply.length),
    .reply_name = self->reply_name,
    .whole = has_ended (self),
    .keep_anyway = self->attempt.plan.options->keep_anyway ||
                   (self->attempt.result.flags & WEIR_FILE_KEEP_ANYWAY),
    .other_reading = self->attempt.plan.other_reading,
  };
  self->clues.start = weir_pieces_peek (self->pieces, &self->clues.size);

  self->content = (WeirContent){ 0 };
  g_clear_error (&self->doubt);
  if (weir_content_is_plain (&self->clues))
    return FALSE;

  weir_worker_push (self->attempt.tools->checker, check_content, on_checked, self);
  return TRUE;
}

/* The size is checked only after the first bytes, because those may say more about what has come
 * in place of the file. */
void
weir_transfer_check_size (WeirTransfer *self)
{
  GError *error;

  if (self->pieces == NULL || self->content.undecided || self->content.unpack ||
      self->attempt.error != NULL || self->attempt.reply.fit == WEIR_FIT_DOUBTFUL ||
      self->attempt.plan.options->keep_anyway)
    return;

  error = weir_freshness_check_size (self->attempt.plan.file, has_ended (self)
                                                                  ? self->attempt.status.position
                                                                  : self->attempt.reply.length);
  if (error == NULL)
    return;

  if (self->doubt != NULL)
    {
      g_error_free (error);
      error = g_steal_pointer (&self->doubt);
    }
  self->attempt.result.flags |= WEIR_FILE_WRONG_CONTENT;
  self->disk_failed = TRUE;
  weir_attempt_fail (&self->attempt, error);
}

/* ---- Is it still the same version? ---- */

/* A server that rewrites a file in place goes on sending it under the old version's headers. */
gboolean
weir_transfer_needs_recheck (const WeirTransfer *self)
{
  return !self->was_rechecked && self->splittable.validator != NULL &&
         !self->splittable.has_checksum &&
         (weir_pieces_was_split (self->pieces) || now (self) - self->asked >= LONG_DOWNLOAD);
}

/* A permanent refusal, as for a link that has expired meanwhile, says nothing against the bytes.
 * After a temporary failure, the next attempt repeats this check, because it resumes from the
 * last byte. */
static void
on_rechecked (WeirReplyFacts *reply, GError *error, gpointer user_data)
{
  WeirTransfer *self = user_data;
  const WeirReplyFacts *first = &self->attempt.reply;
  gboolean has_other_tag = reply->time < 0 && reply->validator != NULL && !reply->is_unchanged;

  self->was_rechecked = TRUE;
  self->was_rewritten =
      reply->fit != WEIR_FIT_CONTINUES &&
      ((has_other_tag && weir_pieces_was_split (self->pieces)) ||
       weir_freshness_shows_rewriting (reply, first->time, first->length,
                                       (now (self) - self->asked) / G_USEC_PER_SEC));
  if (self->was_rewritten)
    weir_attempt_fail (
        &self->attempt,
        g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                             _ ("the file changed on the server while it was fetched")));
  else if (weir_failure_is_temporary (error) ||
           g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    weir_attempt_fail (&self->attempt, g_steal_pointer (&error));
  g_clear_error (&error);
  g_clear_pointer (&self->attempt.fetch, weir_fetch_free);
  self->busy = FALSE;
  weir_transfer_advance (self);
}

void
weir_transfer_recheck (WeirTransfer *self)
{
  WeirRequest request = { .url = self->attempt.plan.url,
                          .provenance = weir_file_get_provenance (self->attempt.plan.file,
                                                                  self->attempt.plan.url),
                          .offset = self->attempt.reply.length - 1,
                          .end = self->attempt.reply.length,
                          .validator = self->splittable.validator,
                          .length = self->attempt.reply.length,
                          .has_waited = TRUE };

  weir_verbose (request.url, "asks whether the file is still the version that was fetched");
  self->attempt.fetch = weir_fetch_open (self->attempt.tools, &request, on_rechecked, self);
}
