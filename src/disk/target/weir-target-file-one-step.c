/* A new file that has arrived whole in one buffer needs only one transaction. Its size, time and
 * fingerprint are known before it is written, so its row is saved as committing together with its
 * name. If the part file then turns out otherwise, the ordinary steps correct the row. */

#include "weir-target-file-private.h"

#include <string.h>

#include "weir-crc.h"

#define EVERY_STEP (WEIR_STEP_OPEN | WEIR_STEP_WRITE | WEIR_STEP_SEAL | WEIR_STEP_RENAME)

/* Each of these flags leaves something to decide after the part file is sealed. */
#define UNDECIDED_FLAGS                                                                            \
  (WEIR_FILE_SUPERSEDES | WEIR_FILE_CHANGED | WEIR_FILE_CONFLICT | WEIR_FILE_EDITED |              \
   WEIR_FILE_DAMAGED | WEIR_FILE_NO_LENGTH | WEIR_FILE_PLACEHOLDER | WEIR_FILE_SERVER_DIGEST)

static gboolean
fits_one_step (const WeirTargetFile *self)
{
  const WeirDiskOrder *order = &self->order;
  const WeirResult *result = self->result;
  gboolean is_whole = (order->steps & EVERY_STEP) == EVERY_STEP && order->size > 0 &&
                      (gint64) order->size == result->partial.length && !order->was_dropped;
  gboolean is_new = self->file->name == NULL && result->partial.claimed &&
                    result->saved.contested == NULL &&
                    !weir_name_claim_may_replace (result->flags, self->options);

  return is_whole && is_new && !(result->flags & UNDECIDED_FLAGS) && order->time >= 0 &&
         self->decoder == NULL && self->doubt == NULL && get_checksum (self) == NULL &&
         result->last.final_url == NULL && strchr (result->name, '(') == NULL;
}

void
weir_target_file_forecast (WeirTargetFile *self, WeirFile *row)
{
  if (!fits_one_step (self))
    return;

  self->has_forecast = TRUE;
  self->forecast = (Forecast){ .size = (gint64) self->order.size,
                               .time = self->order.time,
                               .fingerprint = weir_crc32c (0, self->order.data, self->order.size),
                               .fetched_at = g_get_real_time () };

  row->state = WEIR_STATE_COMMITTING;
  row->flags |= WEIR_FILE_OWN_NAME;
  row->saved.size = self->forecast.size;
  row->saved.time = self->forecast.time;
  row->saved.fingerprint = self->forecast.fingerprint;
  row->saved.fetched_at = self->forecast.fetched_at;
  row->saved.validator = row->partial.validator;
  row->saved.checksum = NULL;
  row->saved.superseded_size = self->file->saved.size;
  row->saved.superseded_fingerprint = -1;
}

void
weir_target_file_confirm_forecast (WeirTargetFile *self)
{
  WeirSaved *saved = &self->result->saved;

  if (!self->has_forecast || self->progress != SEALED || !is_due (self, WEIR_STEP_RENAME) ||
      weir_target_file_needs_verifying (self) || saved->size != self->forecast.size ||
      saved->time != self->forecast.time || saved->fingerprint != self->forecast.fingerprint)
    return;

  saved->fetched_at = self->forecast.fetched_at;
  self->result->flags |= WEIR_FILE_OWN_NAME;
  self->progress = ANNOUNCED;
}
