/* A claim is a lock on one byte of an empty file. The byte's offset stands for the download. */

#include <errno.h>
#include <fcntl.h>

#include "weir-record-private.h"

#define OFFSET_BITS 48

/* Returns 0 or an errno. */
static int
set_lock (WeirRecord *self, const WeirFile *file, short type)
{
  guint64 identity = weir_record_line_identify (file);
  guint number = identity % N_CLAIM_FILES;
  struct flock range = { .l_type = type,
                         .l_start = (off_t) (identity >> (64 - OFFSET_BITS)),
                         .l_len = 1 };

  if (self->claim_files[number] < 0 && type != F_UNLCK)
    {
      g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_CLAIMS, TRUE);
      const char name[] = { (char) ('0' + number), '\0' };

      self->claim_files[number] =
          dir >= 0
              ? openat (dir, name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666)
              : -1;
    }
  if (self->claim_files[number] < 0)
    return EBADF;
  return fcntl (self->claim_files[number], F_OFD_SETLK, &range) == 0 ? 0 : errno;
}

gboolean
weir_record_claim (WeirRecord *self, const WeirFile *file)
{
  WEIR_RECORD_LOCKED (self);

  return !weir_record_is_kept (self) || set_lock (self, file, F_WRLCK) != EAGAIN;
}

void
weir_record_release (WeirRecord *self, const WeirFile *file)
{
  WEIR_RECORD_LOCKED (self);

  if (weir_record_is_kept (self))
    set_lock (self, file, F_UNLCK);
}

void
weir_record_release_all (WeirRecord *self)
{
  for (gsize i = 0; i < N_CLAIM_FILES; i++)
    weir_record_close (&self->claim_files[i]);
}
