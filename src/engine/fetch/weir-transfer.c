#include "config.h"

#include "weir-transfer-private.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-freshness.h"
#include "weir-verbose.h"

/* A kill loses at most RECORD_INTERVAL of a running download, and a power cut at most
 * FLUSH_INTERVAL. */
#define RECORD_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
#define FLUSH_INTERVAL (30 * G_TIME_SPAN_SECOND)

static char *
choose_name (const WeirTransfer *self)
{
  WeirFileNameHints hints = { .url = self->attempt.plan.file->links.url,
                              .final_url = self->attempt.reply.final_url,
                              .listed_name = self->attempt.plan.file->expected.name,
                              .suggested_name = self->attempt.reply.suggested_name,
                              .keep_paths = self->attempt.plan.options->keep_paths,
                              .from_source = self->attempt.plan.file->expected.source != 0 };

  return weir_file_name_choose (&hints, self->attempt.tools->part_suffix);
}

/* ---- The request ---- */

static void
on_reply (WeirAttempt *attempt, GError *error)
{
  WeirTransfer *self = (WeirTransfer *) attempt;
  const WeirReplyFacts *facts = &attempt->reply;

  if (error == NULL || facts->failure != NULL)
    attempt->result.flags = (attempt->result.flags & ~WEIR_FILE_FROM_REPLY) |
                            (facts->insecure ? WEIR_FILE_INSECURE : 0);
  if (error == NULL && self->attempt.plan.file->expected.source != 0 && facts->final_url != NULL &&
      g_str_has_suffix (facts->final_url, "/") && !g_str_has_suffix (self->attempt.plan.url, "/"))
    error = g_error_new_literal (
        WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("it was listed as a file, but leads to a folder; give that address too"));
  if (error == NULL && facts->fit == WEIR_FIT_NOWHERE && self->offset == 0)
    error = g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                 _ ("the server sent only part of the file"));

  if (error != NULL)
    weir_attempt_fail (&self->attempt, error);
  else if (facts->fit != WEIR_FIT_NOWHERE)
    {
      self->offset = facts->fit == WEIR_FIT_CONTINUES ? self->offset : 0;
      self->attempt.status = (WeirAttemptStatus){ .phase = WEIR_PHASE_RECEIVING,
                                                  .position = self->offset,
                                                  .length = facts->length };
      /* Where the gaps in the part file cannot be asked for, this body runs through them all. */
      self->pieces = weir_pieces_new (
          &(WeirPiecesSetup){ .tools = attempt->tools,
                              .func = weir_transfer_advance,
                              .user_data = self,
                              .reply = facts },
          g_steal_pointer (&attempt->fetch), self->asked, self->offset, facts->length,
          facts->fit == WEIR_FIT_CONTINUES && facts->in_pieces ? self->attempt.result.partial.ranges
                                                               : NULL,
          self->attempt.plan.n_running);
      self->content.undecided = facts->fit != WEIR_FIT_CONTINUES;
      g_free (self->reply_name);
      self->reply_name = facts->final_url != NULL || facts->suggested_name != NULL
                             ? choose_name (self)
                             : g_strdup (self->asked_name);
    }

  g_clear_pointer (&self->attempt.fetch, weir_fetch_free);
  self->busy = FALSE;
  weir_transfer_advance (self);
}

static void
send_request (WeirTransfer *self, gboolean whole)
{
  const WeirPartial *partial = &self->attempt.result.partial;
  gint64 size = whole ? 0 : weir_ranges_find_gap (partial->ranges, 0).start;
  WeirRequest request = { .offset = size,
                          .validator = partial->validator,
                          .length = partial->length };

  /* If the part file is whole, its last byte is asked for again. The reply then confirms that
   * the rest is still current. */
  if (size > 0 && (size == partial->length || size == self->attempt.plan.unconfirmed.end))
    request.offset--;
  if (whole)
    weir_verbose (self->attempt.plan.url,
                  "the reply does not continue the part file; asking for all of it");

  g_clear_pointer (&self->pieces, weir_pieces_free);
  self->clues = (WeirContentClues){ 0 };
  self->asked = now (self);
  self->offset = request.offset;
  weir_attempt_open (&self->attempt, request);
}

/* ---- The disk ---- */

static void
on_disk_done (gpointer user_data)
{
  WeirTransfer *self = user_data;

  /* An existing file is skipped only after its checksum has been verified, so that error is kept
   * for later. */
  if (self->attempt.result.error != NULL &&
      (self->attempt.error != NULL || !weir_target_file_needs_verifying (self->target)))
    {
      self->disk_failed = TRUE;
      weir_attempt_fail (&self->attempt, g_steal_pointer (&self->attempt.result.error));
    }

  if (self->state == WRITING && self->splittable.pieces == NULL && self->attempt.reply.in_pieces &&
      self->attempt.reply.length > 0 && self->decoder == NULL && self->attempt.error == NULL)
    self->splittable =
        (WeirSplittable){ .pieces = self->pieces,
                          .validator = self->attempt.result.partial.validator,
                          .length = self->attempt.reply.length,
                          .has_checksum = weir_target_file_has_checksum (self->target),
                          .allows_gaps = weir_target_file_allows_gaps (self->target) };
  self->busy = FALSE;
  weir_transfer_advance (self);
}

static void
order (WeirTransfer *self, WeirDiskOrder steps)
{
  self->attempt.result.last.elapsed = now (self) - self->attempt.started;
  weir_disk_order (self->attempt.tools->disk, self->target, &steps, on_disk_done, self);
}

/* From here on the result describes this reply, and no longer an older part file. */
static void
plan_opening (WeirTransfer *self, WeirDiskOrder *plan)
{
  const WeirContent *content = &self->content;
  const WeirReplyFacts *facts = &self->attempt.reply;

  plan->steps |= WEIR_STEP_OPEN | WEIR_STEP_RECORD;
  plan->wanted_name = self->reply_name;
  plan->doubt = self->doubt;
  self->attempt.result.flags |= facts->unframed ? WEIR_FILE_NO_LENGTH : 0;
  self->attempt.result.ambiguous = content->packed;
  if (facts->fit == WEIR_FIT_CONTINUES)
    return;

  self->attempt.result.flags &= ~WEIR_FILE_IS_DATA;
  self->attempt.result.flags |=
      (content->is_page || self->clues.size == 0 ? 0 : WEIR_FILE_IS_DATA) |
      (content->placeholder ? WEIR_FILE_PLACEHOLDER : 0) |
      (content->packing_in_doubt && !content->unpack ? WEIR_FILE_KEPT_PACKED : 0);

  /* The validator and the digest describe the bytes as sent, so they do not apply to an unpacked
   * file. */
  self->version = (WeirPartial){ .length = facts->length };
  if (content->unpack)
    self->decoder = plan->decoder = weir_content_decoder_new (content->packing);
  else
    {
      self->version.validator = facts->validator;
      self->version.digest = facts->digest;
    }
  plan->version = &self->version;
}

static void
write_body (WeirTransfer *self)
{
  WeirDiskOrder plan = { .steps = WEIR_STEP_WRITE, .time = self->attempt.reply.time };
  WeirChunk chunk;

  if (!weir_target_file_is_open (self->target))
    plan_opening (self, &plan);

  chunk = weir_pieces_take (self->pieces);
  plan.offset = chunk.offset;
  plan.data = chunk.data;
  plan.size = chunk.size;
  if (plan.size > 0)
    {
      self->attempt.result.reached = self->attempt.status.position;
      self->record_due =
          MIN (self->record_due, MAX (chunk.since, self->recorded) + RECORD_INTERVAL);
      self->flush_due = MIN (self->flush_due, now (self) + FLUSH_INTERVAL);
    }

  plan.steps |= now (self) >= self->record_due ? WEIR_STEP_RECORD : 0;
  if (plan.steps & WEIR_STEP_RECORD)
    {
      self->record_due = WEIR_NEVER;
      self->recorded = now (self);
    }

  if (has_ended (self) && self->attempt.error == NULL && !weir_transfer_needs_recheck (self) &&
      weir_pieces_get_oldest (self->pieces) == WEIR_NEVER)
    plan.steps |= WEIR_STEP_SEAL | WEIR_STEP_RENAME;
  plan.last_time = self->attempt.plan.unconfirmed;
  plan.was_dropped = weir_pieces_get_state (self->pieces) == WEIR_BODY_UNCONFIRMED;
  order (self, plan);
}

/* Returns whether the name can be trusted without a request. A link such as "get?id=7" may lead
 * to any name. */
static gboolean
is_name_evident (const WeirTransfer *self)
{
  const WeirFile *file = self->attempt.plan.file;

  if (file->expected.name != NULL && !g_str_has_suffix (file->expected.name, "/"))
    return TRUE;
  return strchr (file->links.url, '?') == NULL && weir_file_name_is_data_file (self->asked_name);
}

/* Bytes that are wrong, or that nobody wants, are not kept for resuming. */
static gboolean
is_spoiled (const WeirTransfer *self)
{
  return self->was_rewritten ||
         g_error_matches (self->attempt.error, WEIR_ERROR, WEIR_ERROR_CHECKSUM) ||
         g_error_matches (self->attempt.error, WEIR_ERROR, WEIR_ERROR_EXISTS) ||
         weir_pieces_get_state (self->pieces) == WEIR_BODY_OVERRUN;
}

/* ---- States ---- */

static gboolean
is_body_state (State state)
{
  return state == SAMPLING || state == CHECKING || state == RECEIVING || state == WRITING ||
         state == FLUSHING || state == RECHECKING;
}

static State
choose_body_state (const WeirTransfer *self)
{
  gint64 oldest = weir_pieces_get_oldest (self->pieces);
  gsize size;

  if (self->content.undecided)
    {
      weir_pieces_peek (self->pieces, &size);
      if ((size > self->clues.size || (has_ended (self) && !self->clues.whole)) &&
          !(self->attempt.result.flags & WEIR_FILE_WRONG_CONTENT))
        return CHECKING;
      return self->attempt.error != NULL ? ENDED : SAMPLING;
    }

  /* The reply is no error page, so the file may have changed. The whole file is asked for again,
   * because the part file is discarded only for a reply that is beyond doubt. */
  if (self->attempt.reply.fit == WEIR_FIT_DOUBTFUL)
    return self->attempt.error != NULL ? ENDED : REQUESTING;

  /* Bytes are gathered, so that writes are large. What came before a cut is written, so that it can
   * be resumed from. */
  if (oldest != WEIR_NEVER && !self->disk_failed &&
      (oldest == 0 || now (self) >= oldest + RECORD_INTERVAL || self->attempt.error != NULL ||
       self->attempt.is_suspended || !weir_target_file_is_open (self->target)))
    return WRITING;
  if (self->attempt.error != NULL)
    return weir_target_file_is_open (self->target) ? CLOSING : ENDED;
  if (has_ended (self) && oldest == WEIR_NEVER && weir_transfer_needs_recheck (self))
    return RECHECKING;
  if (has_ended (self) || now (self) >= self->record_due)
    return WRITING;
  return RECEIVING;
}

static State
choose_state (const WeirTransfer *self)
{
  const WeirResult *result = &self->attempt.result;
  State state = self->state;

  if (state == CLOSING || weir_target_file_is_renamed (self->target))
    return ENDED;
  if (self->attempt.error == NULL && weir_target_file_needs_verifying (self->target))
    return VERIFYING;

  if ((state == WRITING || state == RECEIVING) && self->attempt.error == NULL &&
      !has_ended (self) && now (self) >= self->flush_due &&
      !weir_disk_is_flushing (self->attempt.tools->disk))
    return FLUSHING;
  if (is_body_state (state) || (state == REQUESTING && self->pieces != NULL))
    return choose_body_state (self);

  if (self->attempt.error != NULL)
    return weir_target_file_is_open (self->target) ? CLOSING : ENDED;
  if (state == VERIFYING && weir_target_file_is_open (self->target))
    return RENAMING;
  if (state == STARTING && result->name != NULL && result->partial.claimed)
    return PROVING;
  if ((state == STARTING || state == PROVING) &&
      (result->name != NULL || self->attempt.plan.file->candidate.likeness == WEIR_LIKENESS_SAME ||
       weir_disk_may_adopt (self->attempt.tools->disk, self->attempt.plan.file) ||
       (self->attempt.plan.options->existing == WEIR_EXISTING_SKIP && is_name_evident (self))))
    return PREPARING;
  return REQUESTING;
}

static void
enter (WeirTransfer *self, State state)
{
  WeirDisk *disk = self->attempt.tools->disk;
  gboolean asked_before = self->state == REQUESTING || is_body_state (self->state);

  self->state = state;
  self->busy = TRUE;
  self->attempt.splittable = self->splittable;
  if (!is_body_state (state) ||
      (self->splittable.validator == NULL && !self->splittable.has_checksum))
    self->attempt.splittable.pieces = NULL;
  switch (state)
    {
    case PROVING:
      self->attempt.status.phase = WEIR_PHASE_VERIFYING;
      weir_disk_run (disk, self->target, WEIR_DISK_PROVE, on_disk_done, self);
      break;
    case PREPARING:
      order (self, (WeirDiskOrder){ .steps = WEIR_STEP_PREPARE,
                                    .wanted_name = is_name_evident (self) ||
                                                           self->attempt.plan.options->existing !=
                                                               WEIR_EXISTING_SKIP
                                                       ? self->asked_name
                                                       : NULL,
                                    .must_move = self->attempt.plan.must_move });
      break;
    case REQUESTING:
      send_request (self, asked_before);
      break;
    case CHECKING:
      self->busy = weir_transfer_start_check (self);
      break;
    case WRITING:
      write_body (self);
      break;
    case FLUSHING:
      self->record_due = self->flush_due = WEIR_NEVER;
      weir_disk_run (disk, self->target, WEIR_DISK_FLUSH, on_disk_done, self);
      break;
    case RECHECKING:
      weir_transfer_recheck (self);
      break;
    case VERIFYING:
      self->attempt.status.phase = WEIR_PHASE_VERIFYING;
      if (self->pieces != NULL)
        weir_pieces_hang_up (self->pieces);
      weir_disk_run (disk, self->target, WEIR_DISK_VERIFY, on_disk_done, self);
      break;
    case RENAMING:
      order (self, (WeirDiskOrder){ .steps = WEIR_STEP_RENAME });
      break;
    case CLOSING:
      order (self, (WeirDiskOrder){ .steps = WEIR_STEP_CLOSE, .spoiled = is_spoiled (self) });
      break;
    default:
      self->busy = FALSE;
      break;
    }
}

static void
note_doubt (WeirAttempt *attempt)
{
  const WeirFile *file = attempt->plan.file;
  gboolean brought_nothing_new = (file->flags & ~attempt->result.flags & WEIR_FILE_CHANGED) != 0;

  attempt->result.saved.entry = weir_freshness_confirm_download (file, &attempt->reply);
  attempt->result.flags &= ~WEIR_FILE_DOUBTED;
  if (attempt->reply.status != 0 &&
      weir_freshness_is_in_doubt (&file->expected, &attempt->reply, brought_nothing_new))
    attempt->result.flags |= WEIR_FILE_DOUBTED;
}

static void
end (WeirTransfer *self)
{
  g_clear_pointer (&self->pieces, weir_pieces_free);
  self->attempt.result.last.elapsed = now (self) - self->attempt.started;
  if (weir_target_file_is_renamed (self->target))
    {
      g_clear_error (&self->attempt.error);
      note_doubt (&self->attempt);
    }
  weir_attempt_end (&self->attempt);
}

/* Does whatever can be done now. Every wait ends with a call to this function. */
void
weir_transfer_advance (gpointer user_data)
{
  WeirTransfer *self = user_data;
  GError *error = NULL;
  gsize bytes = 0;

  if (self->pieces != NULL && !self->attempt.is_suspended && self->attempt.error == NULL)
    {
      bytes = weir_pieces_read (self->pieces, &error);
      self->attempt.status.position = weir_pieces_get_position (self->pieces);
      self->attempt.status.helped = weir_pieces_count_helped (self->pieces);
    }
  weir_attempt_fail (&self->attempt, error);
  if (self->attempt.error != NULL && self->attempt.fetch != NULL)
    weir_fetch_cancel (self->attempt.fetch);

  for (gboolean settled = FALSE; !self->busy && !settled;)
    {
      weir_transfer_check_size (self);
      enter (self, choose_state (self));
      settled = self->state != CHECKING;
    }

  if (self->pieces != NULL && self->attempt.error != NULL)
    weir_pieces_hang_up (self->pieces);
  self->attempt.status.listening =
      !self->attempt.is_suspended &&
      (self->pieces != NULL ? weir_pieces_wait (self->pieces) || self->state == RECHECKING
                            : self->state == REQUESTING);
  weir_attempt_report (&self->attempt, bytes);

  if (self->state == ENDED)
    end (self);
}

/* ---- Life cycle ---- */

static void
start (WeirAttempt *attempt)
{
  WeirTransfer *self = (WeirTransfer *) attempt;
  const WeirAttemptPlan *plan = &attempt->plan;
  WeirResult *result = &attempt->result;

  self->record_due = self->flush_due = WEIR_NEVER;
  self->asked_name = weir_file_dup_wanted_name (plan->file, plan->options->keep_paths,
                                                attempt->tools->part_suffix);
  result->flags &= ~WEIR_FILE_WRONG_CONTENT;
  result->saved.entry = 0;
  /* Both versions are kept at first. The user's rule is applied once the new one is durable. */
  plan->options->existing =
      result->saved.contested != NULL
          ? WEIR_EXISTING_RENAME
          : weir_options_get_existing (plan->options, plan->file->expected.source != 0);
  if (result->name == NULL)
    {
      g_free (result->folder);
      result->folder = g_strdup (plan->options->folder);
    }
  self->target = weir_target_file_new (plan->file, result, plan->options, self->asked_name,
                                       attempt->tools->part_suffix, attempt->cancellable);
  weir_transfer_advance (self);
}

/* The tick makes sure that bytes are written and recorded in time, even if no more arrive. */
static void
tick (WeirAttempt *attempt)
{
  WeirTransfer *self = (WeirTransfer *) attempt;

  if (attempt->splittable.pieces != NULL)
    weir_pieces_measure (self->pieces, FALSE);
  if (self->state == RECEIVING && choose_state (self) != RECEIVING)
    enter (self, choose_state (self));
}

static void
clear (WeirAttempt *attempt)
{
  WeirTransfer *self = (WeirTransfer *) attempt;

  /* After a failure, the file under the name is still the old one. */
  if (attempt->result.error != NULL)
    attempt->result.saved.fingerprint = attempt->plan.file->saved.fingerprint;
  weir_target_file_free (self->target);
  g_clear_pointer (&self->decoder, weir_content_decoder_free);
  g_clear_error (&self->doubt);
  g_free (self->asked_name);
  g_free (self->reply_name);
}

const WeirAttemptKind weir_file_transfer = { .size = sizeof (WeirTransfer),
                                             .start = start,
                                             .on_reply = on_reply,
                                             .advance =
                                                 (void (*) (WeirAttempt *)) weir_transfer_advance,
                                             .tick = tick,
                                             .clear = clear };
