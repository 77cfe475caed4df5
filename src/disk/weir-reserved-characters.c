#include "weir-reserved-characters.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "weir-file-name.h"
#include "weir-file-system.h"

/* The kernel's headers lack these two. */
#define NTFS_MAGIC 0x5346544e
#define NTFS3_MAGIC 0x7366746e

/* The table maps a folder's identity to whether the folder has taken the characters. */
static GHashTable *verdicts;
static GMutex verdicts_lock;

/* Linux's drivers for NTFS and SMB accept names that Windows then cannot open, so trying a name
 * would not tell. FUSE on a block device is nearly always NTFS or exFAT. */
static gboolean
is_of_windows (guint32 type, dev_t device)
{
  return type == MSDOS_SUPER_MAGIC || type == EXFAT_SUPER_MAGIC || type == NTFS_MAGIC ||
         type == NTFS3_MAGIC || type == SMB_SUPER_MAGIC || type == SMB2_SUPER_MAGIC ||
         type == CIFS_SUPER_MAGIC || (type == FUSE_SUPER_MAGIC && major (device) != 0);
}

static gboolean
is_of_linux (guint32 type)
{
  return type == EXT4_SUPER_MAGIC || type == BTRFS_SUPER_MAGIC || type == XFS_SUPER_MAGIC ||
         type == F2FS_SUPER_MAGIC || type == TMPFS_MAGIC || type == OVERLAYFS_SUPER_MAGIC;
}

static gboolean
can_make (int folder, const char *characters)
{
  g_autofree char *name =
      g_strdup_printf (WEIR_RECORD_FOLDER "-%s%08x", characters, g_random_int ());
  int fd = openat (folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

  if (fd < 0)
    return FALSE;
  close (fd);
  unlinkat (folder, name, 0);
  return TRUE;
}

/* Any file system may lie behind FUSE or a network, so only a trial tells. */
static gboolean
try_characters (int folder, const char *identity)
{
  const gboolean *known;
  gboolean takes;

  g_mutex_lock (&verdicts_lock);
  if (verdicts == NULL)
    verdicts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  known = g_hash_table_lookup (verdicts, identity);
  takes = known != NULL && *known;
  g_mutex_unlock (&verdicts_lock);
  if (known != NULL)
    return takes;

  /* A folder that takes no file at all says nothing about names. */
  if (!can_make (folder, ""))
    return TRUE;
  takes = can_make (folder, WEIR_RESERVED_CHARACTERS);

  g_mutex_lock (&verdicts_lock);
  g_hash_table_insert (verdicts, g_strdup (identity), g_memdup2 (&takes, sizeof takes));
  g_mutex_unlock (&verdicts_lock);
  return takes;
}

static gboolean
are_taken_in (const char *folder)
{
  g_auto (WeirFd) fd = open (folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
  g_autofree char *identity = NULL;
  struct statfs system;
  struct stat status;

  if (fd < 0 || fstatfs (fd, &system) != 0 || fstat (fd, &status) != 0 ||
      is_of_linux (system.f_type))
    return TRUE;
  identity = g_strdup_printf ("%" G_GUINT64_FORMAT " %s", (guint64) status.st_dev, folder);
  return !is_of_windows (system.f_type, status.st_dev) && try_characters (fd, identity);
}

void
weir_reserved_characters_fit (const char *folder, char *name)
{
  if (name != NULL && strpbrk (name, WEIR_RESERVED_CHARACTERS) != NULL && !are_taken_in (folder))
    g_strdelimit (name, WEIR_RESERVED_CHARACTERS, '_');
}
