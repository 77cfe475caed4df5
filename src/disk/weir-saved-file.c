#include "weir-saved-file.h"

#include "weir-backup.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-file-notes.h"
#include "weir-file-system.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* FAT keeps times in steps of two seconds. */
#define TIME_STEP 2

gboolean
weir_saved_file_has_its_time (const WeirSaved *saved, const struct stat *status)
{
  return ABS (status->st_mtime - saved->time) <= TIME_STEP;
}

gboolean
weir_saved_file_is_unchanged (const WeirSaved *saved, const struct stat *status)
{
  return status->st_size == saved->size && weir_saved_file_has_its_time (saved, status);
}

WeirFound
weir_saved_file_look (const WeirFile *file)
{
  g_autofree char *path = weir_file_dup_path (file);
  struct stat status;

  /* A symbolic link to the file counts, because tools such as git-annex leave one. */
  if (path == NULL || stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return WEIR_FOUND_MISSING;
  if (weir_saved_file_is_unchanged (&file->saved, &status))
    return WEIR_FOUND_UNCHANGED;
  return status.st_size == 0 && file->saved.size > 0 ? WEIR_FOUND_EMPTIED : WEIR_FOUND_CHANGED;
}

void
weir_saved_file_supersede (WeirFile *file, WeirFileFlags flag)
{
  g_autofree char *path = weir_file_dup_path (file);
  struct stat status;
  WeirPartial partial = file->partial;
  gboolean resumes = !weir_state_is_saved (file->state);

  if (resumes)
    file->partial = (WeirPartial){ 0 };
  weir_file_start_over (file);
  file->flags &= ~WEIR_FILE_EDITED;
  if (resumes)
    file->partial = partial;
  if (lstat (path, &status) != 0)
    return;

  file->flags |= flag;
  file->saved.time = file->saved.superseded_time = status.st_mtime;
}

void
weir_saved_file_plan_mending (WeirFile *file, WeirFileFlags flag)
{
  weir_saved_file_supersede (file, flag);
  file->flags |= WEIR_FILE_DAMAGED;
}

void
weir_saved_file_plan_replacing (WeirFile *file)
{
  WeirFound found = weir_saved_file_look (file);
  gint64 size = file->saved.size;
  gint64 fingerprint = file->saved.fingerprint;

  weir_saved_file_supersede (file, found == WEIR_FOUND_CHANGED ? WEIR_FILE_MISMATCHED
                                                               : WEIR_FILE_OUTDATED);
  /* The old file's bytes are compared with this size and fingerprint before they are replaced. */
  if (found == WEIR_FOUND_UNCHANGED)
    {
      file->saved.size = size;
      file->saved.fingerprint = fingerprint;
    }
}

static gboolean
is_other_version (const char *matched, const char *checksum)
{
  return matched != NULL && weir_checksum_get_name (matched) == weir_checksum_get_name (checksum) &&
         !g_str_equal (matched, checksum);
}

gboolean
weir_saved_file_verify (WeirFile *file,
                        const char *checksum,
                        GCancellable *cancellable,
                        GError **error)
{
  g_autofree char *path = weir_file_dup_path (file);
  g_autoptr (GError) fault = NULL;

  if (weir_file_system_verify (path, checksum, NULL, cancellable, &fault))
    {
      struct stat status;

      /* The bytes are right, but may not be those that Weir saved. */
      if (stat (path, &status) == 0 && (!weir_saved_file_is_unchanged (&file->saved, &status) ||
                                        is_other_version (file->saved.checksum, checksum)))
        {
          g_clear_pointer (&file->saved.validator, g_free);
          file->saved.size = status.st_size;
          file->saved.time = status.st_mtime;
          file->saved.fingerprint = -1;
          file->saved.fetched_at = g_get_real_time ();
        }
      g_free (file->saved.checksum);
      file->saved.checksum = g_strdup (checksum);
      file->flags &= ~WEIR_FILE_SERVER_DIGEST;
      return TRUE;
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  /* A file that somebody has changed since may be their only copy of the change. */
  if (fault->code == WEIR_ERROR_CHECKSUM && weir_saved_file_look (file) == WEIR_FOUND_UNCHANGED)
    weir_file_outdate (file);
  else
    weir_saved_file_supersede (file, WEIR_FILE_MISMATCHED);
  return TRUE;
}

static void
remove_empty_folders (const WeirFile *file)
{
  g_autofree char *name = g_strdup (file->name);

  for (char *slash; (slash = strrchr (name, '/')) != NULL;)
    {
      g_auto (WeirFd) parent = -1;

      *slash = '\0';
      parent = weir_file_system_open_parent (file->folder, name);
      if (parent < 0 || unlinkat (parent, weir_file_name_get_base (name), AT_REMOVEDIR) != 0)
        return;
    }
}

gboolean
weir_saved_file_move (const WeirFile *file, const char *name)
{
  g_autoptr (GString) made = g_string_new (name);
  g_auto (WeirFd) old_parent = weir_file_system_open_parent (file->folder, file->name);
  g_auto (WeirFd) parent = old_parent >= 0 ? weir_file_system_make_parent (file->folder, made) : -1;
  g_auto (WeirFd) top = open (file->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

  if (parent < 0 || !g_str_equal (made->str, name) ||
      weir_file_system_rename_new (top, file->name, name) != 0)
    return FALSE;
  remove_empty_folders (file);
  return TRUE;
}

gboolean
weir_saved_file_remove (const WeirFile *file,
                        const char *backup_folder,
                        gboolean to_trash,
                        GError **error)
{
  g_auto (WeirFd) parent = weir_file_system_open_parent (file->folder, file->name);
  struct stat status;
  g_auto (WeirFd) fd = weir_file_system_open_regular (parent, file->name, &status);
  g_autofree char *path = weir_file_dup_path (file);
  g_autoptr (GFile) location = g_file_new_for_path (path);
  int code = fd >= 0 ? 0 : errno != 0 ? errno : EINVAL;

  weir_file_system_close (&fd);
  if (code == 0 &&
      (to_trash ? !g_file_trash (location, NULL, error)
                : backup_folder != NULL &&
                      !weir_backup_keep (backup_folder, file->folder, file->name, error)))
    return FALSE;
  if (code == 0 && !to_trash && unlinkat (parent, weir_file_name_get_base (file->name), 0) != 0)
    code = errno;
  if (code != 0)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED, g_strerror (code));
  else
    remove_empty_folders (file);
  return code == 0;
}

int
weir_saved_file_set_aside (int parent, const char *base, guint id)
{
  int code = EEXIST;

  for (guint attempt = 0; code == EEXIST || (code == ENAMETOOLONG && attempt == 1); attempt++)
    {
      g_autofree char *stem =
          attempt == 0 ? g_strdup (base)
                       : weir_file_name_number (base, id, attempt, WEIR_SET_ASIDE_SUFFIX);
      g_autofree char *aside = g_strconcat (stem, WEIR_SET_ASIDE_SUFFIX, NULL);

      code = weir_file_system_rename_new (parent, base, aside);
    }
  return code == ENOENT ? 0 : code;
}

gboolean
weir_saved_file_vacate (const WeirFile *file)
{
  g_auto (WeirFd) parent = weir_file_system_open_parent (file->folder, file->name);

  return parent >= 0 &&
         weir_saved_file_set_aside (parent, weir_file_name_get_base (file->name), file->id) == 0;
}

gboolean
weir_saved_file_needs_flush (const WeirFile *file)
{
  /* A part file that was deleted must stay deleted, since the row no longer claims it. */
  return file->state == WEIR_STATE_COMMITTING ||
         (file->name != NULL && weir_state_get_group (file->state) != WEIR_GROUP_DONE &&
          file->state != WEIR_STATE_PASSED_OVER);
}

static void
note_flush (WeirFile *file, const GError *error)
{
  if (file->state != WEIR_STATE_COMMITTING)
    (error == NULL ? weir_ranges_mark_flushed : weir_ranges_drop_unflushed) (&file->partial.ranges);
  else if (error != NULL)
    {
      weir_partial_clear (&file->partial);
      file->state = WEIR_STATE_FAILED;
      file->flags |= WEIR_FILE_OUTDATED;
      g_free (file->reason);
      file->reason = g_strdup (error->message);
    }

  /* A disk that has failed may come back with the part file that was renamed or deleted. */
  file->partial.claimed |= error != NULL;
}

static void
flush_folder (GPtrArray *files, const char *folder, const char *part_suffix)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];
      const char *suffix = file->state == WEIR_STATE_COMMITTING
                               ? ""
                               : weir_partial_get_suffix (file->partial.claimed, part_suffix);

      if (!weir_saved_file_needs_flush (file) || !g_str_equal (file->folder, folder))
        continue;
      g_ptr_array_add (members, file);
      g_ptr_array_add (names, g_strconcat (file->name, suffix, NULL));
    }

  weir_file_system_make_durable (folder, names, &error);
  for (guint i = 0; i < members->len; i++)
    note_flush (members->pdata[i], error);
}

void
weir_saved_files_flush (GPtrArray *files, const char *part_suffix)
{
  g_autoptr (GHashTable) folders = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      if (weir_saved_file_needs_flush (file) && g_hash_table_add (folders, file->folder))
        flush_folder (files, file->folder, part_suffix);
    }
}
