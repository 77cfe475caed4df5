#include "config.h"

#include "weir-file-audit.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weir-checksum.h"
#include "weir-crc.h"
#include "weir-file-system.h"
#include "weir-saved-file.h"

#define READ_SIZE (256 << 10)

typedef struct
{
  gint64 size;
  guint32 crc;
  WeirHasher *recorded; /* (owned) (nullable) */
  WeirHasher *sha256;   /* (owned) (nullable) */
} Sums;

/* Returns 0 or an errno. */
static int
read_file (const WeirFile *file, Sums *sums, GCancellable *cancellable)
{
  g_autofree char *path = weir_file_dup_path (file);
  gsize buffer_size = CLAMP (file->saved.size + 1, 1, READ_SIZE);
  g_autofree guint8 *buffer = g_malloc (buffer_size);
  g_auto (WeirFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gssize size = -1;

  while (fd >= 0 && sums->size <= file->saved.size && (size = read (fd, buffer, buffer_size)) > 0 &&
         !g_cancellable_is_cancelled (cancellable))
    {
      sums->size += size;
      sums->crc = weir_crc32c (sums->crc, buffer, size);
      if (sums->recorded != NULL)
        weir_hasher_update (sums->recorded, buffer, size);
      if (sums->sha256 != NULL)
        weir_hasher_update (sums->sha256, buffer, size);
    }
  return size < 0 ? errno : 0;
}

WeirIntegrity
weir_file_audit (const WeirFile *file, char **sha256, const char **why, GCancellable *cancellable)
{
  const WeirSaved *saved = &file->saved;
  WeirFound found = weir_saved_file_look (file);
  gboolean is_known =
      saved->checksum != NULL && strlen (saved->checksum) == strlen (WEIR_LIKE_SHA256);
  Sums sums = { 0 };
  g_autofree char *wanted = NULL;
  g_autofree char *recorded = NULL;
  int code;

  if (found == WEIR_FOUND_MISSING)
    return WEIR_INTEGRITY_MISSING;
  if (weir_file_awaits_mending (file))
    {
      *why = _ ("it has not been fetched again yet");
      return WEIR_INTEGRITY_DAMAGED;
    }

  /* The fingerprint is of the very bytes that matched the checksum, and is many times faster. */
  if (saved->fingerprint < 0 && saved->checksum != NULL)
    sums.recorded = weir_hasher_new (saved->checksum, saved->size);
  if (sha256 != NULL && !is_known)
    sums.sha256 = weir_hasher_new (WEIR_LIKE_SHA256, saved->size);
  code = read_file (file, &sums, cancellable);
  if (sums.sha256 != NULL)
    wanted = weir_hasher_finish (sums.sha256);
  if (sums.recorded != NULL)
    recorded = weir_hasher_finish (sums.recorded);

  if (code != 0 || sums.size != saved->size ||
      (saved->fingerprint >= 0 && sums.crc != saved->fingerprint) ||
      (recorded != NULL && g_strcmp0 (recorded, saved->checksum) != 0))
    {
      *why = found == WEIR_FOUND_UNCHANGED ? _ ("its bytes are not those that were saved")
                                           : _ ("changed on disk since it was saved");
      if (recorded != NULL)
        *why = _ ("the saved file does not match its checksum");
      if (code != 0)
        *why = g_strerror (code);
      return WEIR_INTEGRITY_DAMAGED;
    }

  if (sha256 != NULL)
    *sha256 = g_strdup (is_known ? saved->checksum : wanted);
  return saved->fingerprint >= 0 || recorded != NULL ? WEIR_INTEGRITY_INTACT
                                                     : WEIR_INTEGRITY_UNKNOWN;
}

gboolean
weir_file_audit_recognise (WeirFile *file, GCancellable *cancellable)
{
  g_autofree char *path = weir_file_dup_path (file);
  const char *why;
  struct stat status;

  if (stat (path, &status) != 0 || status.st_size != file->saved.size ||
      weir_file_audit (file, NULL, &why, cancellable) != WEIR_INTEGRITY_INTACT)
    return FALSE;

  file->saved.time = status.st_mtime;
  return TRUE;
}
