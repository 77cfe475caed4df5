#include "config.h"

#include "weir-file-system.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-mounts.h"

#define FOLDER_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)
#define READ_SIZE (256 * 1024)
/* A power cut leaves whole blocks of zeros where a file's bytes did not reach the disk. */
#define ZERO_BLOCK_SIZE 4096
/* Above this many files one flush of the file system is cheaper, though it takes other programs'
 * data with it. */
#define MAX_SINGLE_SYNCS 16

static void
set_folder_error (GError **error, int code, const char *folder)
{
  g_autofree char *shown = g_filename_display_name (folder);

  if (code == ENOSPC || code == EDQUOT)
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_DISK,
        _ ("The disk is full: no space is left in “%s”. Free some, or choose another folder."),
        shown);
  else if (code == ENOENT || code == ENOTDIR)
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_DISK,
                 _ ("The folder “%s” is gone. Bring it back, or choose another."), shown);
  else if (code == EROFS || code == EACCES || code == EPERM)
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_DISK,
                 _ ("The folder “%s” is read-only. Make it writable, or choose another."), shown);
  else
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_DISK,
        _ ("Cannot write to the folder “%s”: %s. Check the drive, or choose another folder."),
        shown, g_strerror (code));
}

static int
open_folder (const char *folder)
{
  int fd = open (folder, FOLDER_FLAGS);

  if (fd < 0 || weir_mounts_is_in_place (folder, fd))
    return fd;
  close (fd);
  errno = ENOENT;
  return -1;
}

gint64
weir_file_system_get_free_space (int fd)
{
  struct statfs status;

  return fstatfs (fd, &status) == 0 && status.f_blocks > 0
             ? (gint64) (status.f_bavail * status.f_frsize)
             : G_MAXINT64;
}

gboolean
weir_file_system_allows_gaps (int fd)
{
  struct statfs status;

  return fstatfs (fd, &status) != 0 ||
         (status.f_type != MSDOS_SUPER_MAGIC && status.f_type != EXFAT_SUPER_MAGIC);
}

gboolean
weir_file_system_check_folder (const char *folder, gint64 bytes, GError **error)
{
  g_auto (WeirFd) fd = open_folder (folder);
  int code = 0;

  if (fd < 0 || faccessat (fd, ".", W_OK | X_OK, 0) != 0)
    code = errno;
  else if (bytes > 0 && weir_file_system_get_free_space (fd) < bytes)
    code = ENOSPC;
  if (code != 0)
    set_folder_error (error, code, folder);
  return code == 0;
}

/* A network or FUSE drive that drops out fails the calls that were waiting for it, and may be back
 * by the time the folder is checked. */
static gboolean
is_passing (int code)
{
  return code == ENOENT || code == EMFILE || code == ENFILE || code == ENOTCONN ||
         code == ECONNABORTED || code == ECONNRESET || code == ETIMEDOUT || code == EHOSTDOWN ||
         code == EHOSTUNREACH || code == EAGAIN;
}

void
weir_file_system_set_error (GError **error, int code, const char *folder)
{
  if (code == ENOSPC || code == EDQUOT || code == EROFS || code == EIO)
    set_folder_error (error, code, folder);
  else if (!weir_file_system_check_folder (folder, 0, error))
    return;
  else if (code == EFBIG)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TOO_LARGE,
                         _ ("too large for this drive’s file system"));
  else if (code == ESTALE)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                         _ ("another program changed the part file"));
  else
    g_set_error (error, WEIR_ERROR, is_passing (code) ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_FAILED,
                 _ ("cannot write the file: %s"), g_strerror (code));
}

void
weir_file_system_close (int *fd)
{
  int code = errno;

  if (*fd >= 0)
    close (*fd);
  *fd = -1;
  errno = code;
}

static int
open_child (int parent, const char *name, gboolean create)
{
  int child = openat (parent, name, FOLDER_FLAGS | O_NOFOLLOW);

  if (child < 0 && create && errno == ENOENT &&
      (mkdirat (parent, name, 0777) == 0 || errno == EEXIST))
    child = openat (parent, name, FOLDER_FLAGS | O_NOFOLLOW);
  return child;
}

/* Opens the folder that holds @name. If one of the folders in @name turns out to be something
 * else, @blocked is set to where its name ends. */
static int
walk (const char *folder, const char *name, gboolean create, gsize *blocked)
{
  int parent = open_folder (folder);
  const char *slash;

  for (const char *rest = name; parent >= 0 && (slash = strchr (rest, '/')) != NULL;
       rest = slash + 1)
    {
      g_autofree char *step = g_strndup (rest, slash - rest);
      int child = open_child (parent, step, create);

      if (child < 0 && errno == ENOTDIR)
        *blocked = slash - name;
      weir_file_system_close (&parent);
      parent = child;
    }
  return parent;
}

int
weir_file_system_open_parent (const char *folder, const char *name)
{
  gsize blocked = 0;

  return walk (folder, name, FALSE, &blocked);
}

int
weir_file_system_open_regular (int parent, const char *name, struct stat *status)
{
  int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  int fd = parent >= 0 ? openat (parent, weir_file_name_get_base (name), flags) : -1;

  if (fd >= 0 && (fstat (fd, status) != 0 || !S_ISREG (status->st_mode)))
    weir_file_system_close (&fd);
  return fd;
}

WeirBytesMatch
weir_file_system_compare (int old, int new, gint64 size, GCancellable *cancellable)
{
  static const guint8 zeros[ZERO_BLOCK_SIZE];
  g_autofree guint8 *buffer = g_malloc (2 * MIN (size, READ_SIZE));
  WeirBytesMatch match = WEIR_BYTES_SAME;

  for (gint64 done = 0, count; done < size; done += count)
    {
      count = MIN (size - done, READ_SIZE);
      if (g_cancellable_is_cancelled (cancellable) || pread (old, buffer, count, done) != count ||
          pread (new, buffer + count, count, done) != count)
        return WEIR_BYTES_DIFFER;

      for (gint64 i = 0; i < count; i += ZERO_BLOCK_SIZE)
        {
          gsize length = MIN (count - i, ZERO_BLOCK_SIZE);

          if (memcmp (buffer + i, buffer + count + i, length) == 0)
            continue;
          if (memcmp (buffer + i, zeros, length) != 0)
            return WEIR_BYTES_DIFFER;
          match = WEIR_BYTES_MISSING;
        }
    }
  return match;
}

int
weir_file_system_make_parent (const char *folder, GString *name)
{
  for (;;)
    {
      gsize blocked = 0;
      int parent = walk (folder, name->str, TRUE, &blocked);

      g_autofree char *obstacle =
          blocked > 0 ? g_strdup_printf ("%s/%.*s", folder, (int) blocked, name->str) : NULL;

      /* A link to a folder is where the user expects the files, so no other folder will do. */
      if (obstacle != NULL && g_file_test (obstacle, G_FILE_TEST_IS_DIR))
        {
          g_string_truncate (name, blocked);
          errno = ELOOP;
          return -1;
        }
      /* The loop ends at the latest when the name has grown too long. */
      if (blocked == 0)
        return parent;
      g_string_insert_c (name, blocked, '_');
    }
}

int
weir_file_system_rename_new (int parent, const char *from, const char *to)
{
  struct stat status;

  if (renameat2 (parent, from, parent, to, RENAME_NOREPLACE) == 0)
    return 0;
  if (errno != EINVAL && errno != ENOSYS)
    return errno;

  /* NFS lacks RENAME_NOREPLACE, but making a link cannot replace a file either. */
  if (linkat (parent, from, parent, to, 0) == 0)
    return unlinkat (parent, from, 0) == 0 ? 0 : errno;
  /* Some FUSE file systems have neither that flag nor links, so the name is checked first. */
  if (fstatat (parent, to, &status, AT_SYMLINK_NOFOLLOW) == 0)
    return EEXIST;
  return renameat (parent, from, parent, to) == 0 ? 0 : errno;
}

gboolean
weir_file_system_verify (const char *path,
                         const char *checksum,
                         WeirHasher *hasher,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autofree char *found = NULL;
  g_autofree guint8 *buffer = g_malloc (READ_SIZE);
  g_auto (WeirFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  gssize size = -1;
  int code;

  if (hasher != NULL && !weir_hasher_fits (hasher, checksum))
    g_clear_pointer (&hasher, weir_hasher_free);
  if (hasher == NULL)
    hasher = weir_hasher_new (checksum, fd >= 0 && fstat (fd, &status) == 0 ? status.st_size : 0);

  while (fd >= 0 && (size = pread (fd, buffer, READ_SIZE, weir_hasher_get_position (hasher))) > 0 &&
         !g_cancellable_is_cancelled (cancellable))
    weir_hasher_update (hasher, buffer, size);
  code = errno;
  found = weir_hasher_finish (hasher);

  if (size < 0)
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY, _ ("cannot read the file back: %s"),
                 g_strerror (code));
  else if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  else if (g_str_equal (found, checksum))
    return TRUE;
  else
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_CHECKSUM,
                 _ ("checksum mismatch: the %s should be %s, but is %s"),
                 weir_checksum_get_name (checksum), checksum, found);
  return FALSE;
}

/* Returns 0 or an errno. A file that the user has moved away is not an error, and neither is a
 * file system that cannot flush. */
static int
flush (const char *path, int (*func) (int fd))
{
  g_auto (WeirFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (fd < 0)
    return errno == ENOENT || errno == ENOTDIR || errno == EACCES ? 0 : errno;
  return func (fd) == 0 || errno == EINVAL || errno == ENOSYS ? 0 : errno;
}

static int
flush_each (const char *folder, GPtrArray *names)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  int code = 0;

  for (guint i = 0; i < names->len && code == 0; i++)
    {
      g_autofree char *path = g_strconcat (folder, "/", names->pdata[i], NULL);
      char *slash;

      code = flush (path, fsync);
      while (code == 0 && (slash = strrchr (path + strlen (folder), '/')) != NULL)
        {
          *slash = '\0';
          if (g_hash_table_add (folders, g_strdup (path)))
            code = flush (path, fsync);
        }
    }
  return code;
}

gboolean
weir_file_system_make_durable (const char *folder, GPtrArray *names, GError **error)
{
  struct statfs status;
  /* syncfs stops at the kernel's side of FUSE, which the document portal is. */
  gboolean singly = names->len <= MAX_SINGLE_SYNCS || statfs (folder, &status) != 0 ||
                    status.f_type == FUSE_SUPER_MAGIC;
  /* An error from syncfs may be about another program's file. */
  int code = singly || flush (folder, syncfs) != 0 ? flush_each (folder, names) : 0;

  if (code != 0)
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("the disk did not keep the file: %s"),
                 g_strerror (code));
  return code == 0;
}
