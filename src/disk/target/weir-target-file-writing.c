/* Opens, writes and seals the part file. Nothing in this file uses the queue. */

#include "config.h"

#include "weir-target-file-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-adoption.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-free-space.h"

static gboolean
open_parent (WeirTargetFile *self)
{
  if (self->parent < 0)
    self->parent = weir_file_system_open_parent (self->result->folder, self->result->name);
  return check (self, self->parent < 0 ? errno : 0);
}

static char *
dup_part_base (const WeirTargetFile *self)
{
  return g_strconcat (weir_file_name_get_base (self->result->name), self->suffix, NULL);
}

/* Another process has made a part file of that name since the folder was looked at. */
static gboolean
lost_race (WeirTargetFile *self, int code, WeirSteps step)
{
  if (code != EEXIST)
    return FALSE;

  self->order.steps |= step;
  self->result->partial.claimed = FALSE;
  weir_target_file_seek_name (self);
  return TRUE;
}

static void
open_part (WeirTargetFile *self)
{
  WeirResult *result = self->result;
  int code;

  if (self->doubt != NULL && self->checksum == NULL)
    {
      result->partial.claimed = FALSE;
      weir_target_file_refuse_content (self, g_steal_pointer (&self->doubt));
      return;
    }

  weir_free_space_release (&self->promised, G_MAXINT64);
  self->promised = weir_free_space_promise (
      self->parent, result->folder,
      result->partial.length - weir_partial_get_size (&result->partial), &result->error);
  if (result->error != NULL)
    return;

  g_free (self->part_base);
  self->part_base = dup_part_base (self);
  code = weir_part_file_open (&self->part, self->parent, self->part_base, &self->result->partial);
  if (self->part.fd >= 0)
    self->progress = OPEN;
  else if (code != ENOENT && self->result->partial.ranges == NULL)
    self->result->partial.claimed = FALSE;

  /* Git's checksum begins with the size, so a resumed file of unknown length is not hashed yet. */
  if (self->progress == OPEN && get_checksum (self) != NULL &&
      (result->partial.length >= 0 || result->partial.ranges == NULL))
    self->part.hasher = weir_hasher_new (get_checksum (self), result->partial.length);
  self->allows_gaps = self->promised == 0 || weir_file_system_allows_gaps (self->parent);

  if (!lost_race (self, code, WEIR_STEP_OPEN))
    check (self, code);
}

static gboolean
write_bytes (const guint8 *data, gsize size, gpointer user_data, GError **error)
{
  WeirTargetFile *self = user_data;
  gint64 offset =
      self->decoder != NULL ? weir_partial_get_size (&self->result->partial) : self->order.offset;

  weir_free_space_release (&self->promised, size);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error) &&
         check (self, weir_part_file_write (&self->part, offset, data, size));
}

/* Compressed data marks its own end, and a cut seldom falls on the same byte twice. */
static WeirEnd
find_end (const WeirTargetFile *self)
{
  WeirRange whole = weir_ranges_get_prefix (self->result->partial.ranges);
  const WeirRange *before = &self->order.last_time;

  if (self->decoder != NULL ||
      !(self->order.was_dropped || (self->result->flags & WEIR_FILE_NO_LENGTH)))
    return WEIR_END_STATED;
  return before->kind != 0 && before->end == whole.end && before->crc == whole.crc
             ? WEIR_END_REPEATED
             : WEIR_END_IN_DOUBT;
}

static gboolean
is_file (const WeirTargetFile *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->result->folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static gboolean
has_become_free (const WeirTargetFile *self, const char *name)
{
  GStrv reserved = self->options->reserved_paths;
  g_autofree char *path = g_build_filename (self->result->folder, name, NULL);
  g_autofree char *part_path = g_strconcat (path, self->suffix, NULL);
  struct stat status;

  return lstat (path, &status) != 0 && lstat (part_path, &status) != 0 &&
         (reserved == NULL || !g_strv_contains ((const char *const *) reserved, path));
}

/* Looks for a file that Weir did not save at the path of a source's file. If the path has become
 * free during the download, the conflict is settled at once, and the file takes its path. */
static void
find_displacer (WeirTargetFile *self)
{
  const WeirResult *result = self->result;
  g_autofree char *wanted = weir_file_name_dup_unnumbered (result->name, self->file->id);

  if (wanted != NULL && self->file->expected.name != NULL &&
      (is_file (self, wanted) || has_become_free (self, wanted)))
    {
      g_free (self->displacer);
      self->displacer = g_steal_pointer (&wanted);
    }
  self->must_audit |= self->options->existing == WEIR_EXISTING_REPLACE &&
                      !(result->flags & WEIR_FILE_SUPERSEDES) && is_file (self, result->name);
}

static void
seal (WeirTargetFile *self)
{
  WeirResult *result = self->result;
  WeirFile file;

  if (self->decoder != NULL && !weir_content_decoder_finish (self->decoder, &result->error))
    return;

  self->end = find_end (self);
  if (self->end == WEIR_END_IN_DOUBT && self->order.was_dropped)
    {
      weir_target_file_ask_to_confirm_end (
          self,
          g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                               _ ("the connection closed without saying that the file was whole")));
      return;
    }

  result->saved.superseded_size = self->file->saved.size;
  result->saved.superseded_fingerprint = is_replacing (self) ? self->file->saved.fingerprint : -1;
  /* The flushes of one batch then share a commit of the file system's journal. */
  if (result->flags & WEIR_FILE_SUPERSEDES)
    sync_file_range (self->part.fd, 0, 0, SYNC_FILE_RANGE_WRITE);

  g_clear_pointer (&result->saved.checksum, g_free);
  g_free (result->saved.validator);
  result->saved.validator = g_strdup (result->partial.validator);
  result->flags &= ~WEIR_FILE_SERVER_DIGEST;
  if (!check (self, weir_part_file_seal (&self->part, self->order.time, &result->saved)))
    return;

  /* A new version with the same size and fingerprint is not a change. */
  if (result->saved.size == self->file->saved.size &&
      result->saved.fingerprint == self->file->saved.fingerprint)
    result->flags &= ~WEIR_FILE_CHANGED;
  else
    result->saved.fetched_at = g_get_real_time ();

  self->progress = SEALED;
  self->must_audit = is_replacing (self);
  if (self->file->expected.source != 0)
    find_displacer (self);
  file = preview (self);
  self->may_adopt = strchr (result->name, '(') != NULL && open_parent (self) &&
                    weir_adoption_is_worth_trying (&file, self->parent, self->suffix);
}

static void
follow_new_name (WeirTargetFile *self)
{
  g_autofree char *base = dup_part_base (self);
  struct stat status;
  int code = 0;

  /* What gets the final name must be the very file that was written. */
  if (fstatat (self->parent, self->part_base, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
      status.st_ino != self->result->partial.stamp.inode)
    code = ESTALE;
  else if (!g_str_equal (base, self->part_base))
    code = weir_file_system_rename_new (self->parent, self->part_base, base);

  if (lost_race (self, code, 0) || !check (self, code))
    return;
  if (self->file->expected.source != 0 && !g_str_equal (base, self->part_base))
    find_displacer (self);
  g_free (self->part_base);
  self->part_base = g_steal_pointer (&base);
}

void
weir_target_file_write_part (WeirTargetFile *self)
{
  const WeirDiskOrder *order = &self->order;

  if (self->progress == OPEN)
    weir_part_file_check_stamp (&self->part);
  if (take_step (self, WEIR_STEP_OPEN) && open_parent (self))
    open_part (self);

  if (is_due (self, WEIR_STEP_WRITE) && self->decoder != NULL)
    weir_content_decoder_feed (self->decoder, order->data, order->size, write_bytes, self,
                               &self->result->error);
  else if (is_due (self, WEIR_STEP_WRITE))
    write_bytes (order->data, order->size, self, &self->result->error);
  take_step (self, WEIR_STEP_WRITE);

  if (take_step (self, WEIR_STEP_SEAL))
    seal (self);
  if (is_due (self, WEIR_STEP_RENAME))
    weir_target_file_check_right_to_name (self);
  if (self->part.fd >= 0)
    weir_part_file_renew_stamp (&self->part);
  if (is_due (self, WEIR_STEP_RENAME) && open_parent (self))
    follow_new_name (self);
  if (is_due (self, WEIR_STEP_RENAME))
    self->takes_over = weir_name_claim_may_replace (self->result->flags, self->options) &&
                       faccessat (self->parent, weir_file_name_get_base (self->result->name), F_OK,
                                  AT_SYMLINK_NOFOLLOW) == 0;
  weir_target_file_confirm_forecast (self);
}
