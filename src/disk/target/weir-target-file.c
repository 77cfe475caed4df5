#include "config.h"

#include "weir-target-file-private.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "weir-error.h"
#include "weir-file-system.h"
#include "weir-free-space.h"
#include "weir-name-claim.h"
#include "weir-part-file.h"
#include "weir-reserved-characters.h"

static void
discard (WeirTargetFile *self)
{
  WeirResult *result = self->result;

  if (result->name != NULL)
    weir_part_file_delete (result->folder, result->name, self->suffix, &result->partial);
  else
    weir_partial_clear (&result->partial);
}

void
weir_target_file_seek_name (WeirTargetFile *self)
{
  WeirFile file = preview (self);

  if (self->wants_new_name)
    file.name = NULL;
  self->wants_new_name = FALSE;
  self->has_claimed = TRUE;
  self->claim = weir_name_claim_new (&file, self->wanted_name, self->options, self->suffix);
}

void
weir_target_file_skip (WeirTargetFile *self)
{
  g_set_error_literal (&self->result->error, WEIR_ERROR, WEIR_ERROR_EXISTS,
                       _ ("a file of that name is already there"));
}

void
weir_target_file_ask_to_confirm_end (WeirTargetFile *self, GError *error)
{
  WeirRange whole = weir_ranges_get_prefix (self->result->partial.ranges);

  self->result->unconfirmed =
      (WeirRange){ .end = whole.end, .crc = whole.crc, .kind = WEIR_RANGE_WRITTEN };
  g_propagate_error (&self->result->error, error);
}

void
weir_target_file_refuse_content (WeirTargetFile *self, GError *error)
{
  self->is_refused = TRUE;
  self->result->flags |= WEIR_FILE_WRONG_CONTENT;
  g_propagate_error (&self->result->error, error);
}

/* ---- Names ---- */

static gboolean
can_audit (const WeirTargetFile *self)
{
  return is_replacing (self) &&
         (self->file->saved.fingerprint >= 0 || self->file->saved.checksum != NULL);
}

/* The right to replace a file ends when somebody puts another in its place. A new time alone does
 * not show that, if the bytes can. */
void
weir_target_file_check_right_to_name (WeirTargetFile *self)
{
  WeirResult *result = self->result;
  g_autofree char *old = result->name != NULL && (result->flags & WEIR_FILE_SUPERSEDES)
                             ? g_build_filename (result->folder, result->name, NULL)
                             : NULL;
  struct stat status;
  gboolean exists = old != NULL && lstat (old, &status) == 0;

  if (old == NULL || (exists && status.st_mtime == self->superseded_time))
    return;

  if (exists && can_audit (self) && status.st_size == self->file->saved.size)
    self->must_audit = self->progress >= SEALED;
  else if (exists && self->options->existing == WEIR_EXISTING_REPLACE)
    result->flags |= WEIR_FILE_MISMATCHED;
  else
    result->flags &= ~WEIR_FILE_SUPERSEDES;
  if (exists)
    self->superseded_time = status.st_mtime;
}

static void
prepare (WeirTargetFile *self)
{
  WeirResult *result = self->result;
  g_autofree char *path = NULL;

  weir_target_file_check_right_to_name (self);
  if (g_strcmp0 (result->folder, self->options->folder) != 0 &&
      (self->order.must_move ||
       (weir_partial_get_size (&result->partial) == 0 && !(result->flags & WEIR_FILE_SUPERSEDES))))
    {
      discard (self);
      result->flags &= ~WEIR_FILE_SUPERSEDES;
      g_clear_pointer (&result->name, g_free);
      g_free (result->folder);
      result->folder = g_strdup (self->options->folder);
    }

  if (!weir_file_system_check_folder (result->folder, 0, &result->error) ||
      result->partial.claimed || (result->name == NULL && self->wanted_name == NULL))
    return;

  weir_reserved_characters_fit (result->folder, self->wanted_name);

  /* A file that would be skipped anyway, or that matches its checksum, is not worth a request. */
  path = g_build_filename (result->folder, result->name != NULL ? result->name : self->wanted_name,
                           NULL);
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return;
  if (self->options->existing == WEIR_EXISTING_SKIP)
    weir_target_file_seek_name (self);
  else
    self->may_adopt = result->name == NULL;
}

static void
look (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirPartial *partial = &self->result->partial;
  const WeirPartial *version = g_steal_pointer (&self->order.version);
  WeirFile file;

  if (take_step (self, WEIR_STEP_PREPARE))
    prepare (self);

  if (self->wants_new_name && is_due (self, WEIR_STEP_RENAME))
    weir_target_file_seek_name (self);
  if (version != NULL)
    {
      discard (self);
      /* The record's note of the old part file would disown the new one after a kill. */
      file = preview (self);
      if (file.name != NULL)
        weir_record_note_part (registry->record, &file);
      *partial = (WeirPartial){ .validator = g_strdup (version->validator),
                                .length = version->length,
                                .digest = g_strdup (version->digest) };
      weir_target_file_seek_name (self);
    }

  file = preview (self);
  if (self->claim != NULL &&
      !g_cancellable_set_error_if_cancelled (self->cancellable, &self->result->error))
    self->parent = weir_name_claim_look (self->claim, &file, registry, &self->result->error);
  if (self->result->error != NULL)
    g_clear_pointer (&self->claim, weir_name_claim_free);
}

void
weir_target_file_find_checksum (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirFile file = preview (self);

  g_free (self->checksum);
  self->checksum = weir_store_find_checksum (registry->store, &file);
}

static void
reserve (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirFile file = preview (self);
  int way = TRUE;
  WeirClaim outcome = weir_name_claim_ask (self->claim, &file, self->result, registry, &way);

  if (outcome == WEIR_CLAIM_AGAIN)
    return;

  g_clear_pointer (&self->claim, weir_name_claim_free);
  self->result->partial.claimed =
      outcome == WEIR_CLAIM_FREE && self->order.steps != 0 ? way : FALSE;
  self->suffix = weir_partial_get_suffix (way, self->suffix);
  weir_target_file_find_checksum (self, registry);
  file = preview (self);
  weir_target_file_forecast (self, &file);
  weir_name_registry_reserve (registry, &file);

  /* The row stops committing while its part file moves. Recovery would take a committing row
   * without a part file to have been renamed. */
  if (self->progress == ANNOUNCED)
    {
      self->progress = SEALED;
      weir_store_save (registry->store, &file);
    }

  if (outcome == WEIR_CLAIM_SKIP)
    weir_target_file_skip (self);
}

/* ---- The end of a round ---- */

void
weir_target_file_record (WeirTargetFile *self, WeirNameRegistry *registry, GError **error)
{
  WeirFile file = preview (self);

  weir_store_begin (registry->store);
  weir_store_save (registry->store, &file);
  weir_store_commit (registry->store, error);
}

static void
finish_round (WeirTargetFile *self, WeirNameRegistry *registry)
{
  const WeirPartial *partial = &self->result->partial;

  if (self->progress == ANNOUNCED && is_due (self, WEIR_STEP_RENAME))
    weir_target_file_rename (self);
  if (self->progress == ANNOUNCED && self->result->error != NULL)
    {
      self->progress = SEALED;
      weir_target_file_record (self, registry, NULL);
    }
  else if (self->has_forecast && self->progress < ANNOUNCED)
    weir_target_file_record (self, registry, NULL);
  self->has_forecast = FALSE;

  if (self->progress == OPEN && is_due (self, WEIR_STEP_RECORD))
    {
      WeirFile file = preview (self);

      weir_record_note_part (registry->record, &file);
    }
  if (self->order.steps & WEIR_STEP_CLOSE)
    {
      weir_part_file_close (&self->part);
      if (self->order.spoiled || self->is_refused || weir_partial_get_size (partial) == 0)
        discard (self);
      /* Sealing has described the new version, but the old one still has the name. */
      if (self->progress == SEALED && (self->file->flags & WEIR_FILE_OUTDATED))
        weir_saved_copy (&self->result->saved, &self->file->saved);
    }
  weir_file_system_close (&self->parent);
}

/* ---- Stages ---- */

void
weir_target_file_give_order (WeirTargetFile *self, const WeirDiskOrder *order)
{
  self->order = *order;
  if (order->steps & (WEIR_STEP_PREPARE | WEIR_STEP_OPEN))
    {
      g_free (self->wanted_name);
      self->wanted_name = g_strdup (order->wanted_name);
      self->decoder = order->decoder;
      self->doubt = order->doubt != NULL ? g_error_copy (order->doubt) : NULL;
    }
}

gboolean
weir_target_file_needs_stage (const WeirTargetFile *self, WeirStage stage)
{
  if (stage == WEIR_STAGE_RESERVE)
    return self->claim != NULL || is_due (self, WEIR_STEP_OPEN);
  if (stage == WEIR_STAGE_ANNOUNCE)
    return is_due (self, WEIR_STEP_RECORD | WEIR_STEP_RENAME) &&
           !(self->has_forecast && self->progress == ANNOUNCED);
  return TRUE;
}

/* The order is what lets recovery account for every file: a name is committed before its part
 * file exists, and the committing state before the rename. */
void
weir_target_file_run_stage (WeirTargetFile *self, WeirStage stage, WeirNameRegistry *registry)
{
  if (stage == WEIR_STAGE_LOOK)
    look (self, registry);
  else if (stage == WEIR_STAGE_RESERVE)
    (self->claim != NULL ? reserve : weir_target_file_find_checksum) (self, registry);
  else if (stage == WEIR_STAGE_WRITE)
    weir_target_file_write_part (self);
  else if (stage == WEIR_STAGE_ANNOUNCE)
    weir_target_file_announce (self, registry);
  else
    finish_round (self, registry);
}

/* Recovery can work out the claim of a taken row from the row alone, if the name is the one that
 * the row had or that its link gives, and if no ranges of an earlier part file are on record. */
static gboolean
is_claim_evident (const WeirTargetFile *self)
{
  const WeirFile *file = self->file;

  if (self->result->partial.claimed == WEIR_CLAIMED_ASIDE)
    return FALSE;
  if (file->name == NULL)
    return g_str_equal (self->result->name, self->evident_name);
  return file->partial.ranges == NULL && g_str_equal (self->result->name, file->name) &&
         g_str_equal (self->result->folder, file->folder);
}

gboolean
weir_target_file_needs_flush (const WeirTargetFile *self,
                              WeirStage stage,
                              const char **folder,
                              char **part_name)
{
  if (stage == WEIR_STAGE_RESERVE)
    return self->has_claimed && is_due (self, WEIR_STEP_OPEN | WEIR_STEP_RENAME) &&
           !is_claim_evident (self);
  if (self->progress != ANNOUNCED || !self->takes_over)
    return FALSE;

  *folder = self->result->folder;
  *part_name = g_strconcat (self->result->name, self->suffix, NULL);
  return TRUE;
}

void
weir_target_file_note_failed_commit (WeirTargetFile *self, WeirStage stage, const GError *error)
{
  g_clear_error (&self->result->error);
  self->result->error = g_error_copy (error);
  g_clear_pointer (&self->claim, weir_name_claim_free);

  /* A name that the queue did not record may go to another URL. */
  if (stage == WEIR_STAGE_RESERVE && self->has_claimed)
    {
      g_clear_pointer (&self->result->name, g_free);
      weir_partial_clear (&self->result->partial);
      self->has_forecast = FALSE;
    }
}

gboolean
weir_target_file_is_unfinished (const WeirTargetFile *self)
{
  return self->claim != NULL;
}

/* ---- Life cycle ---- */

WeirTargetFile *
weir_target_file_new (const WeirFile *file,
                      WeirResult *result,
                      const WeirOptions *options,
                      const char *evident_name,
                      const char *suffix,
                      GCancellable *cancellable)
{
  WeirTargetFile self = { .file = file,
                          .result = result,
                          .options = options,
                          .suffix = weir_partial_get_suffix (result->partial.claimed, suffix),
                          .cancellable = cancellable,
                          .evident_name = evident_name,
                          .part = WEIR_PART_FILE_INIT,
                          .parent = -1,
                          .superseded_time = result->saved.superseded_time != 0
                                                 ? result->saved.superseded_time
                                                 : result->saved.time };

  return g_memdup2 (&self, sizeof self);
}

void
weir_target_file_free (WeirTargetFile *self)
{
  weir_free_space_release (&self->promised, G_MAXINT64);
  weir_part_file_clear (&self->part);
  g_clear_error (&self->doubt);
  g_free (self->wanted_name);
  g_free (self->displacer);
  g_free (self->part_base);
  g_free (self->checksum);
  g_free (self);
}

gboolean
weir_target_file_is_open (const WeirTargetFile *self)
{
  return self->progress != UNOPENED;
}

gboolean
weir_target_file_has_checksum (const WeirTargetFile *self)
{
  return get_checksum (self) != NULL;
}

gboolean
weir_target_file_allows_gaps (const WeirTargetFile *self)
{
  return self->allows_gaps;
}

gboolean
weir_target_file_is_renamed (const WeirTargetFile *self)
{
  return self->progress == RENAMED;
}

gboolean
weir_target_file_needs_verifying (const WeirTargetFile *self)
{
  if (g_error_matches (self->result->error, WEIR_ERROR, WEIR_ERROR_EXISTS))
    return self->checksum != NULL && weir_target_file_get_unmatched_checksum (self) != NULL;
  return self->result->error == NULL &&
         (self->may_adopt || self->must_audit ||
          (self->progress == SEALED &&
           (self->part.touched || weir_target_file_get_unmatched_checksum (self) != NULL)));
}
