/* This file has the target file's work that reads a whole file back, or waits for the disk. */

#include "config.h"

#include "weir-target-file-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#include "weir-adoption.h"
#include "weir-error.h"
#include "weir-file-system.h"
#include "weir-part-file.h"

const char *
weir_target_file_get_unmatched_checksum (const WeirTargetFile *self)
{
  const char *checksum = get_checksum (self);

  return g_strcmp0 (checksum, self->result->saved.checksum) != 0 ? checksum : NULL;
}

void
weir_target_file_note_match (WeirTargetFile *self)
{
  WeirResult *result = self->result;

  g_free (result->saved.checksum);
  result->saved.checksum = g_strdup (get_checksum (self));
  result->flags &= ~(WEIR_FILE_KEPT_PACKED | WEIR_FILE_SERVER_DIGEST);
  result->flags |= self->checksum == NULL ? WEIR_FILE_SERVER_DIGEST : 0;
}

void
weir_target_file_prove (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirResult *result = self->result;
  g_autofree char *moved =
      g_strconcat (self->options->folder, "/", result->name, self->suffix, NULL);

  /* The folder has been moved to where the user now wants the files. */
  if (!g_file_test (result->folder, G_FILE_TEST_EXISTS) && g_file_test (moved, G_FILE_TEST_EXISTS))
    {
      g_free (result->folder);
      result->folder = g_strdup (self->options->folder);
    }
  weir_part_file_prove (result->folder, result->name, self->suffix, &result->partial,
                        self->cancellable);
  g_cancellable_set_error_if_cancelled (self->cancellable, &result->error);
}

/* A file that is to be skipped is checked in place of the part file. */
static void
verify_bytes (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirResult *result = self->result;
  gboolean skipping = result->error != NULL;
  g_autofree char *path =
      g_strconcat (result->folder, "/", result->name, skipping ? "" : self->suffix, NULL);
  g_autoptr (GError) error = NULL;

  if (self->part.touched && !skipping)
    {
      self->part.touched = FALSE;
      weir_target_file_prove (self, registry);
      if (result->error == NULL &&
          weir_ranges_get_prefix (result->partial.ranges).end != result->saved.size)
        check (self, ESTALE);
      return;
    }

  /* What has been hashed so far is of the part file. */
  if (skipping)
    weir_part_file_clear (&self->part);
  if (weir_file_system_verify (path, get_checksum (self), g_steal_pointer (&self->part.hasher),
                               self->cancellable, &error))
    {
      weir_target_file_note_match (self);
      return;
    }

  g_clear_error (&result->error);
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_CHECKSUM) && !skipping && self->doubt != NULL)
    weir_target_file_refuse_content (self, g_steal_pointer (&self->doubt));
  else if (!g_error_matches (error, WEIR_ERROR, WEIR_ERROR_CHECKSUM) ||
           (!skipping && self->checksum))
    result->error = g_steal_pointer (&error);
  else if (skipping)
    g_set_error_literal (&result->error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the file that is already there does not match the checksum"));
  else
    /* Translators: %s is "checksum mismatch: …". */
    g_set_error (&result->error, WEIR_ERROR, WEIR_ERROR_CHECKSUM,
                 _ ("%s (by the server’s own checksum)"), error->message);
  result->ambiguous = result->ambiguous && self->checksum != NULL;
}

static gboolean
try_adopting (WeirTargetFile *self, WeirNameRegistry *registry)
{
  if (self->progress == SEALED)
    {
      /* The file that is adopted may be the numbered copy from an earlier conflict. */
      weir_store_begin (registry->store);
      weir_target_file_note_displacer (self, registry);
      weir_store_commit (registry->store, NULL);
      return weir_adoption_try_same_bytes (self->file, self->result, self->suffix, registry,
                                           self->cancellable);
    }
  return (self->file->candidate.likeness == WEIR_LIKENESS_SAME ? weir_adoption_try_candidate
                                                               : weir_adoption_try_checksum) (
      self->file, self->result, self->wanted_name, registry, self->cancellable);
}

void
weir_target_file_verify (WeirTargetFile *self, WeirNameRegistry *registry)
{
  if (self->part.touched || !(self->may_adopt || self->must_audit) ||
      (self->progress == SEALED && weir_target_file_get_unmatched_checksum (self) != NULL))
    {
      verify_bytes (self, registry);
      return;
    }

  if (self->must_audit)
    {
      weir_target_file_examine_old_version (self);
      return;
    }

  self->may_adopt = FALSE;
  if (try_adopting (self, registry))
    self->progress = RENAMED;
  else if (self->progress == SEALED && self->result->error == NULL)
    {
      WeirFile file = preview (self);

      self->wants_new_name =
          weir_adoption_clear_stray_part (&file, self->suffix, registry, self->cancellable);
    }
}

void
weir_target_file_flush (WeirTargetFile *self, WeirNameRegistry *registry)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  weir_part_file_check_stamp (&self->part);
  if (!check (self, weir_part_file_flush (&self->part)))
    return;
  weir_part_file_renew_stamp (&self->part);

  /* The folders that lead to the part file are flushed too, or its bytes could not be found. */
  g_ptr_array_add (names, g_strconcat (self->result->name, self->suffix, NULL));
  weir_file_system_make_durable (self->result->folder, names, NULL);
  weir_target_file_record (self, registry, &self->result->error);
  if (self->result->error == NULL)
    weir_store_flush (registry->store, &self->result->error);
}
