#include "weir-adoption.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-crc.h"
#include "weir-file-name.h"
#include "weir-file-system.h"
#include "weir-part-file.h"
#include "weir-saved-file.h"

#define MAX_NUMBERS 8
#define READ_SIZE (256 << 10)

/* Returns the names that were passed over before @file got its numbered name. */
static GPtrArray *
list_passed_names (const WeirFile *file, const char *suffix)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  char *name = weir_file_name_dup_unnumbered (file->name, file->id);

  for (guint attempt = 1; name != NULL && attempt <= MAX_NUMBERS && !g_str_equal (name, file->name);
       attempt++)
    {
      g_ptr_array_add (names, name);
      name = weir_file_name_number (names->pdata[0], file->id, attempt, suffix);
    }
  g_free (name);
  return names;
}

static gboolean
could_be_it (const WeirFile *file, const struct stat *status)
{
  return S_ISREG (status->st_mode) && status->st_size <= file->saved.size &&
         (status->st_size > 0 || file->saved.size == 0);
}

gboolean
weir_adoption_is_worth_trying (const WeirFile *file, int parent, const char *suffix)
{
  g_autoptr (GPtrArray) names =
      strchr (file->name, '(') != NULL ? list_passed_names (file, suffix) : NULL;
  struct stat status;

  if (names != NULL && names->len > 0)
    g_ptr_array_add (names, g_strconcat (names->pdata[0], suffix, NULL));
  for (guint i = 0; names != NULL && i < names->len; i++)
    if (fstatat (parent, weir_file_name_get_base (names->pdata[i]), &status, AT_SYMLINK_NOFOLLOW) ==
            0 &&
        (could_be_it (file, &status) ||
         (i == names->len - 1 && (status.st_size == 0 || file->expected.source != 0))))
      return TRUE;
  return FALSE;
}

static gboolean
is_held (WeirNameRegistry *registry, const WeirFile *file, const char *name)
{
  gboolean held;

  weir_store_begin (registry->store);
  held = weir_name_registry_is_held (registry, file, name);
  return !weir_store_commit (registry->store, NULL) || held ||
         weir_name_registry_is_foreign (registry, file->folder, name);
}

/* The row goes straight to done. If it were committing, recovery might move the adopted file. */
static gboolean
adopt (const WeirFile *file, WeirResult *result, const char *name, WeirNameRegistry *registry)
{
  WeirFile adopted = weir_file_preview_result (file, result);
  gboolean held;

  adopted.state = WEIR_STATE_DONE;
  adopted.name = (char *) name;
  adopted.partial = (WeirPartial){ .length = -1 };
  weir_store_begin (registry->store);
  held = weir_name_registry_is_held (registry, &adopted, name);
  if (!held)
    weir_name_registry_adopt (registry, &adopted);
  if (!weir_store_commit (registry->store, NULL) || held)
    return FALSE;

  g_free (result->name);
  result->name = g_strdup (name);
  return TRUE;
}

static gboolean
try_name (const WeirFile *file,
          WeirResult *result,
          const char *name,
          const char *suffix,
          WeirNameRegistry *registry,
          GCancellable *cancellable)
{
  WeirFile now = weir_file_preview_result (file, result);
  g_autofree char *own_name = g_strdup (result->name);
  g_autofree char *part_name = g_strconcat (own_name, suffix, NULL);
  g_autoptr (GPtrArray) deleted = g_ptr_array_new_with_free_func (g_free);
  struct stat status;
  g_auto (WeirFd) parent = weir_file_system_open_parent (result->folder, name);
  int part = weir_file_system_open_regular (parent, part_name, &status);
  int other = weir_file_system_open_regular (parent, name, &status);
  gboolean alike =
      part >= 0 && other >= 0 && could_be_it (&now, &status) && !is_held (registry, &now, name) &&
      weir_file_system_compare (part, other, status.st_size, cancellable) == WEIR_BYTES_SAME;

  if (alike)
    fsync (other);
  weir_file_system_close (&part);
  weir_file_system_close (&other);
  if (alike && status.st_size < now.saved.size)
    result->flags |= WEIR_FILE_BESIDE_CUT;
  if (!alike || status.st_size < now.saved.size)
    return FALSE;

  /* The part file is deleted first, so that a kill leaves none that the queue has forgotten. */
  weir_part_file_delete (result->folder, own_name, suffix, &result->partial);
  g_ptr_array_add (deleted, g_steal_pointer (&part_name));
  weir_file_system_make_durable (result->folder, deleted, NULL);
  result->saved.time = status.st_mtime;
  if (result->saved.contested != NULL && (result->flags & WEIR_FILE_CHANGED))
    result->flags |= WEIR_FILE_CONFLICT;
  result->flags = (result->flags | WEIR_FILE_ADOPTED) &
                  ~(WEIR_FILE_BESIDE_CUT | WEIR_FILE_EDITED | WEIR_FILE_CHANGED);
  if (g_strcmp0 (result->saved.contested, name) == 0)
    {
      g_clear_pointer (&result->saved.contested, g_free);
      result->flags &= ~WEIR_FILE_CONFLICT;
    }
  if (!adopt (file, result, name, registry))
    weir_file_system_set_error (&result->error, ESTALE, result->folder);
  return TRUE;
}

gboolean
weir_adoption_try_same_bytes (const WeirFile *file,
                              WeirResult *result,
                              const char *suffix,
                              WeirNameRegistry *registry,
                              GCancellable *cancellable)
{
  WeirFile now = weir_file_preview_result (file, result);
  g_autoptr (GPtrArray) names = list_passed_names (&now, suffix);

  for (guint i = 0; i < names->len; i++)
    if (try_name (file, result, names->pdata[i], suffix, registry, cancellable))
      return result->error == NULL;
  return FALSE;
}

gboolean
weir_adoption_clear_stray_part (const WeirFile *file,
                                const char *suffix,
                                WeirNameRegistry *registry,
                                GCancellable *cancellable)
{
  g_autofree char *name = weir_file_name_dup_unnumbered (file->name, file->id);
  g_autofree char *own_name = g_strconcat (file->name, suffix, NULL);
  g_autofree char *stray_name = name != NULL ? g_strconcat (name, suffix, NULL) : NULL;
  g_auto (WeirFd) parent = name != NULL && weir_record_is_kept (registry->record)
                               ? weir_file_system_open_parent (file->folder, name)
                               : -1;
  struct stat status;
  g_auto (WeirFd) own = weir_file_system_open_regular (parent, own_name, &status);
  g_auto (WeirFd) stray =
      own >= 0 ? weir_file_system_open_regular (parent, stray_name, &status) : -1;
  gboolean is_known;
  gboolean is_alike;

  if (stray < 0 ||
      faccessat (parent, weir_file_name_get_base (name), F_OK, AT_SYMLINK_NOFOLLOW) == 0)
    return FALSE;
  weir_store_begin (registry->store);
  is_known = weir_name_registry_has_holder (registry, file, name) ||
             weir_name_registry_has_holder (registry, file, stray_name);
  if (!weir_store_commit (registry->store, NULL) || is_known ||
      weir_name_registry_is_foreign (registry, file->folder, name))
    return FALSE;
  is_alike = status.st_size <= file->saved.size &&
             weir_file_system_compare (stray, own, status.st_size, cancellable) == WEIR_BYTES_SAME;
  weir_file_system_close (&stray);
  if (is_alike)
    return unlinkat (parent, weir_file_name_get_base (stray_name), 0) == 0;
  /* A source's file belongs at its path, so other bytes must make way. */
  return file->expected.source != 0 && !g_cancellable_is_cancelled (cancellable) &&
         weir_saved_file_set_aside (parent, weir_file_name_get_base (stray_name), file->id) == 0;
}

/* Adopts the file called @name, which @saved describes, in place of a download that was never made.
 */
static gboolean
adopt_unfetched (const WeirFile *file,
                 WeirResult *result,
                 const char *name,
                 const WeirSaved *saved,
                 WeirNameRegistry *registry)
{
  WeirSaved before = result->saved;
  WeirFileFlags flags = result->flags;

  result->saved = (WeirSaved){ 0 };
  weir_saved_copy (&result->saved, saved);
  result->saved.superseded_fingerprint = -1;
  result->flags =
      (flags & (WEIR_FILE_PROVENANCE | WEIR_FILE_NEW)) | WEIR_FILE_ADOPTED | WEIR_FILE_NOT_FETCHED;
  if (adopt (file, result, name, registry))
    {
      weir_saved_clear (&before);
      return TRUE;
    }
  weir_saved_clear (&result->saved);
  result->saved = before;
  result->flags = flags;
  return FALSE;
}

gboolean
weir_adoption_try_candidate (const WeirFile *file,
                             WeirResult *result,
                             const char *name,
                             WeirNameRegistry *registry,
                             GCancellable *cancellable)
{
  WeirSaved saved = { .time = file->candidate.time, .validator = result->saved.validator };
  g_auto (WeirFd) parent = weir_file_system_open_parent (result->folder, name);
  g_autofree guint8 *buffer = g_malloc (CLAMP (file->candidate.size + 1, 1, READ_SIZE));
  struct stat status;
  g_auto (WeirFd) fd = weir_file_system_open_regular (parent, name, &status);
  guint32 crc = 0;
  gssize size = -1;

  if (fd < 0 || weir_name_registry_is_foreign (registry, result->folder, name))
    return FALSE;
  for (; !g_cancellable_is_cancelled (cancellable) &&
         (size = read (fd, buffer, CLAMP (file->candidate.size + 1, 1, READ_SIZE))) > 0;
       saved.size += size)
    crc = weir_crc32c (crc, buffer, size);
  saved.fingerprint = crc;
  return size == 0 && saved.size == file->candidate.size && fstat (fd, &status) == 0 &&
         status.st_mtime == saved.time && adopt_unfetched (file, result, name, &saved, registry);
}

gboolean
weir_adoption_try_checksum (const WeirFile *file,
                            WeirResult *result,
                            const char *name,
                            WeirNameRegistry *registry,
                            GCancellable *cancellable)
{
  WeirFile named = weir_file_preview_result (file, result);
  g_autofree char *path = g_build_filename (result->folder, name, NULL);
  g_autofree char *checksum = NULL;
  g_auto (WeirFd) parent = -1;
  struct stat status;
  int fd;

  named.name = (char *) name;
  weir_store_begin (registry->store);
  if (!weir_name_registry_is_held (registry, &named, name))
    checksum = weir_store_find_checksum (registry->store, &named);
  weir_store_commit (registry->store, NULL);

  if (checksum != NULL && !weir_name_registry_is_foreign (registry, result->folder, name))
    parent = weir_file_system_open_parent (result->folder, name);
  fd = weir_file_system_open_regular (parent, name, &status);
  if (fd < 0)
    return FALSE;
  fsync (fd);
  close (fd);
  return weir_file_system_verify (path, checksum, NULL, cancellable, NULL) &&
         adopt_unfetched (file, result, name,
                          &(WeirSaved){ .size = status.st_size,
                                        .time = status.st_mtime,
                                        .fingerprint = -1,
                                        .checksum = checksum },
                          registry);
}
