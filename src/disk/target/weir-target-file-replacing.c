/* Looks at the file that a finished download is about to replace. Only bytes that Weir can show to
 * be its own are removed, and only for a new version that weir-replacement.h lets in. */

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-file-audit.h"
#include "weir-replacement.h"
#include "weir-target-file-private.h"

typedef struct
{
  int fd;
  WeirVersion version;
  char start[WEIR_VERSION_SAMPLE + 1];
} OpenVersion;

static void
close_version (OpenVersion *file)
{
  weir_file_system_close (&file->fd);
  g_free (file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (OpenVersion, close_version)

/* Returns NULL if there is no regular file to read. */
static OpenVersion *
open_version (const WeirResult *result, const char *suffix)
{
  g_autofree char *path = g_strconcat (result->folder, "/", result->name, suffix, NULL);
  g_autoptr (OpenVersion) file = g_new0 (OpenVersion, 1);
  struct stat status;
  gssize size;

  file->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->fd < 0 || fstat (file->fd, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;

  size = pread (file->fd, file->start, WEIR_VERSION_SAMPLE, 0);
  file->version = (WeirVersion){ .size = status.st_size, .start = file->start, .start_size = size };
  if (size < 0 ||
      (size > 0 && pread (file->fd, &file->version.last_byte, 1, status.st_size - 1) < 0))
    return NULL;
  return g_steal_pointer (&file);
}

/* After a flush that failed, either of the two versions on record may be the one on the disk. */
static WeirIntegrity
audit_old_version (WeirTargetFile *self)
{
  WeirFile before = *self->file;
  const char *why;
  WeirIntegrity integrity = weir_file_audit (&before, NULL, &why, self->cancellable);

  if (integrity != WEIR_INTEGRITY_DAMAGED || before.saved.superseded_fingerprint < 0)
    return integrity;
  before.saved.size = before.saved.superseded_size;
  before.saved.fingerprint = before.saved.superseded_fingerprint;
  return weir_file_audit (&before, NULL, &why, self->cancellable);
}

static WeirReplacement
judge (const WeirTargetFile *self,
       const OpenVersion *old,
       const OpenVersion *new,
       WeirIntegrity integrity)
{
  const WeirResult *result = self->result;
  WeirReplacementClues clues = {
    .old = old->version,
    .new = new->version,
    .old_is_damaged = integrity == WEIR_INTEGRITY_DAMAGED,
    .new_is_proven = result->saved.checksum != NULL ||
                     weir_file_is_listed_with_size (self->file, result->saved.size),
    .end = self->end,
  };

  if (self->options->keep_anyway || (result->flags & WEIR_FILE_REPLACE_ANYWAY))
    return WEIR_REPLACEMENT_ALLOWED;
  return weir_replacement_decide (&clues);
}

void
weir_target_file_examine_old_version (WeirTargetFile *self)
{
  WeirResult *result = self->result;
  g_autoptr (OpenVersion) old = open_version (result, "");
  g_autoptr (OpenVersion) new = open_version (result, self->suffix);
  WeirBytesMatch match = WEIR_BYTES_DIFFER;
  WeirIntegrity integrity;
  WeirReplacement verdict = WEIR_REPLACEMENT_KEEP_OLD;

  self->must_audit = FALSE;
  if (old != NULL && new != NULL)
    match = weir_file_system_compare (old->fd, new->fd, old->version.size, self->cancellable);
  if (match == WEIR_BYTES_SAME && old->version.size == new->version.size)
    {
      result->flags &= ~WEIR_FILE_CHANGED;
      return;
    }

  /* The user wants the server's version at a source's path, where a file of their own is. */
  if (!(result->flags & WEIR_FILE_SUPERSEDES))
    {
      result->flags |= WEIR_FILE_MISMATCHED;
      return;
    }
  if (result->flags & WEIR_FILE_MAYBE_OWN)
    {
      if (!g_cancellable_set_error_if_cancelled (self->cancellable, &result->error) &&
          match == WEIR_BYTES_DIFFER)
        result->flags &= ~(WEIR_FILE_SUPERSEDES | WEIR_FILE_MAYBE_OWN);
      return;
    }

  integrity = audit_old_version (self);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, &result->error) ||
      integrity == WEIR_INTEGRITY_MISSING || (new == NULL && !check (self, ESTALE)))
    return;

  if (old != NULL)
    verdict = judge (self, old, new, integrity);
  if (verdict == WEIR_REPLACEMENT_CONFIRM_END)
    weir_target_file_ask_to_confirm_end (self, weir_replacement_explain (verdict, &new->version));
  else if (verdict > WEIR_REPLACEMENT_KEEP_OLD)
    weir_target_file_refuse_content (self, weir_replacement_explain (verdict, &new->version));
  else if (verdict == WEIR_REPLACEMENT_KEEP_OLD ||
           (integrity != WEIR_INTEGRITY_INTACT && match == WEIR_BYTES_DIFFER))
    result->flags |= WEIR_FILE_MISMATCHED;
}
