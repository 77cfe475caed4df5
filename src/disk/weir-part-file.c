#include "weir-part-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-crc.h"
#include "weir-file-name.h"
#include "weir-file-system.h"

/* Write-back starts this often, so that little is left to flush. */
#define WRITE_BACK_BYTES (8 << 20)

/* The hasher may read back this many bytes for each byte that is written. */
#define CATCH_UP_FACTOR 8

#define READ_SIZE (256 * 1024)

/* Times are coarse on some file systems, so a part file below this size is read whatever its
 * stamp. */
#define ALWAYS_READ_BYTES (16 << 20)

static WeirStamp
take_stamp (int fd)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return (WeirStamp){ 0 };
  return (WeirStamp){ status.st_ino, status.st_size,
                      status.st_ctim.tv_sec * G_GINT64_CONSTANT (1000000000) +
                          status.st_ctim.tv_nsec };
}

static gboolean
has_stamp (int fd, const WeirStamp *stamp)
{
  WeirStamp now = take_stamp (fd);

  return now.inode == stamp->inode && now.size == stamp->size && now.changed == stamp->changed;
}

int
weir_part_file_open (WeirPartFile *part, int parent, const char *base, WeirPartial *partial)
{
  const GArray *ranges = partial->ranges;
  gint64 end = ranges != NULL ? g_array_index (ranges, WeirRange, ranges->len - 1).end : 0;

  *part = (WeirPartFile){ .partial = partial };
  part->fd = openat (parent, base,
                     O_RDWR | O_CLOEXEC | O_NOFOLLOW | (end == 0 ? O_CREAT | O_EXCL : 0), 0666);
  if (part->fd < 0)
    return errno;
  if (end == 0)
    return 0;

  weir_part_file_check_stamp (part);
  return ftruncate (part->fd, end) == 0 ? 0 : errno;
}

/* Hashes some of the bytes that were resumed or came out of order, by reading them back. */
static void
catch_up (WeirPartFile *part, gint64 most)
{
  gint64 position = weir_hasher_get_position (part->hasher);
  gint64 end = MIN (weir_ranges_find_gap (part->partial->ranges, position).start, position + most);
  g_autofree guint8 *buffer = position < end ? g_malloc (READ_SIZE) : NULL;
  gssize size;

  for (; position < end &&
         (size = pread (part->fd, buffer, MIN (end - position, READ_SIZE), position)) > 0;
       position += size)
    weir_hasher_update (part->hasher, buffer, size);
}

static int
write_all (WeirPartFile *part, gint64 offset, const guint8 *data, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize written = pwrite (part->fd, data + done, size - done, offset + done);

      if (written < 0 && errno != EINTR)
        return errno;
      weir_ranges_add_data (&part->partial->ranges, offset + done, data + done, MAX (written, 0));
      done += MAX (written, 0);
    }

  if (part->hasher != NULL && weir_hasher_get_position (part->hasher) == offset)
    weir_hasher_update (part->hasher, data, size);
  return 0;
}

int
weir_part_file_write (WeirPartFile *part, gint64 offset, const guint8 *data, gsize size)
{
  gint64 end = offset + size;
  int code = 0;

  for (WeirRange gap = weir_ranges_find_gap (part->partial->ranges, offset);
       gap.start < end && code == 0; gap = weir_ranges_find_gap (part->partial->ranges, gap.start))
    code = write_all (part, gap.start, data + (gap.start - offset), MIN (gap.end, end) - gap.start);

  if (part->hasher != NULL)
    catch_up (part, CATCH_UP_FACTOR * (gint64) size);

  part->n_unsent += size;
  if (part->n_unsent >= WRITE_BACK_BYTES)
    {
      sync_file_range (part->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
      part->n_unsent = 0;
    }
  return code;
}

void
weir_part_file_check_stamp (WeirPartFile *part)
{
  part->touched |= !has_stamp (part->fd, &part->partial->stamp);
}

void
weir_part_file_renew_stamp (WeirPartFile *part)
{
  part->partial->stamp = take_stamp (part->fd);
}

int
weir_part_file_flush (WeirPartFile *part)
{
  /* A file system that cannot flush offers nothing better. */
  int code = fdatasync (part->fd) == 0 || errno == EINVAL || errno == ENOSYS ? 0 : errno;

  (code == 0 ? weir_ranges_mark_flushed : weir_ranges_drop_unflushed) (&part->partial->ranges);
  return code;
}

int
weir_part_file_seal (WeirPartFile *part, gint64 time, WeirSaved *saved)
{
  const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = time } };
  WeirRange whole = weir_ranges_get_prefix (part->partial->ranges);
  struct stat status = { 0 };
  int code;

  if (time >= 0)
    futimens (part->fd, times);
  code = fstat (part->fd, &status) == 0 ? 0 : errno;

  /* NFS reports a full disk only here. */
  if (close (part->fd) != 0)
    code = errno;
  part->fd = -1;

  if (part->hasher != NULL && weir_hasher_get_position (part->hasher) == whole.end)
    part->checksum = weir_hasher_finish (g_steal_pointer (&part->hasher));

  part->partial->stamp = (WeirStamp){ .inode = status.st_ino };
  saved->size = whole.end;
  saved->time = status.st_mtime;
  saved->fingerprint = whole.crc;
  return code != 0 || status.st_size == whole.end ? code : ESTALE;
}

void
weir_part_file_close (WeirPartFile *part)
{
  if (part->fd < 0)
    return;

  close (part->fd);
  part->fd = -1;
  if (part->touched)
    part->partial->stamp = (WeirStamp){ 0 };
}

void
weir_part_file_clear (WeirPartFile *part)
{
  g_clear_pointer (&part->hasher, weir_hasher_free);
  g_clear_pointer (&part->checksum, g_free);
}

/* ---- Proving that a part file belongs to Weir ---- */

/* Returns whether the file still has the bytes that @range describes. */
static gboolean
holds (int fd, WeirRange range, GCancellable *cancellable)
{
  g_autofree guint8 *buffer = g_malloc (MIN (range.end - range.start, READ_SIZE));
  gint64 offset = range.start;
  guint32 crc = 0;
  gssize size;

  for (; offset < range.end && !g_cancellable_is_cancelled (cancellable) &&
         (size = pread (fd, buffer, MIN (range.end - offset, READ_SIZE), offset)) > 0;
       offset += size)
    crc = weir_crc32c (crc, buffer, size);
  return offset == range.end && crc == range.crc;
}

/* Returns a descriptor of the part file @name if that file is Weir's, and otherwise -1. */
static int
open_own (int parent, const char *name, const WeirPartial *partial)
{
  struct stat status;
  int fd = weir_file_system_open_regular (parent, name, &status);

  /* Until the file's first bytes are on record, the claim to the name is the only evidence. */
  if (fd >= 0 && status.st_size > 0 && partial->ranges != NULL &&
      !holds (fd, g_array_index (partial->ranges, WeirRange, 0), NULL))
    weir_file_system_close (&fd);
  return fd;
}

static void
prove_ranges (int fd, WeirPartial *partial, GCancellable *cancellable)
{
  g_autoptr (GArray) found = NULL;
  WeirStamp stamp = take_stamp (fd);

  for (guint i = 0; i < partial->ranges->len; i++)
    {
      WeirRange range = g_array_index (partial->ranges, WeirRange, i);

      if (holds (fd, range, cancellable))
        weir_ranges_add (&found, range);
    }
  if (g_cancellable_is_cancelled (cancellable))
    return;

  g_array_unref (partial->ranges);
  partial->ranges = g_steal_pointer (&found);
  partial->stamp = stamp;
}

void
weir_part_file_prove (const char *folder,
                      const char *name,
                      const char *suffix,
                      WeirPartial *partial,
                      GCancellable *cancellable)
{
  g_autofree char *part_name =
      g_strconcat (name, weir_partial_get_suffix (partial->claimed, suffix), NULL);
  g_auto (WeirFd) parent = partial->claimed ? weir_file_system_open_parent (folder, part_name) : -1;
  g_auto (WeirFd) fd = open_own (parent, part_name, partial);

  /* On a drive that is unplugged the bytes are out of reach, but not lost. */
  if (fd < 0 && weir_file_system_check_folder (folder, 0, NULL))
    weir_partial_clear (partial);
  if (fd >= 0 && partial->ranges != NULL &&
      (partial->stamp.size < ALWAYS_READ_BYTES || !has_stamp (fd, &partial->stamp)))
    prove_ranges (fd, partial, cancellable);
}

void
weir_part_file_delete (const char *folder,
                       const char *name,
                       const char *suffix,
                       WeirPartial *partial)
{
  g_autofree char *part_name =
      g_strconcat (name, weir_partial_get_suffix (partial->claimed, suffix), NULL);
  g_auto (WeirFd) parent = partial->claimed ? weir_file_system_open_parent (folder, part_name) : -1;
  g_auto (WeirFd) fd = open_own (parent, part_name, partial);
  gboolean is_own = fd >= 0;

  /* The file is closed first, or NFS would keep it under another name. */
  weir_file_system_close (&fd);
  if (is_own)
    unlinkat (parent, weir_file_name_get_base (part_name), 0);
  weir_partial_clear (partial);
}
