#include "weir-mounts.h"

#include <string.h>
#include <sys/stat.h>

#include "weir-path.h"

typedef struct
{
  dev_t device;
  gsize depth;
} Mount;

static GMutex lock;
static GHashTable *mounts; /* Folder → Mount. */

/* The length of the path at which the file system of @folder begins. */
static gsize
measure_depth (const char *folder, dev_t device)
{
  g_autofree char *path = weir_path_resolve (folder);
  gsize depth = strlen (path);
  struct stat status;

  for (char *slash; (slash = strrchr (path, '/')) != NULL; depth = slash - path)
    {
      *slash = '\0';
      if (stat (slash > path ? path : "/", &status) != 0 || status.st_dev != device)
        break;
    }
  return depth;
}

static gboolean
is_in_place (const char *folder, dev_t device)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Mount *known;
  Mount found;

  if (mounts == NULL)
    mounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  known = g_hash_table_lookup (mounts, folder);
  if (known != NULL && known->device == device)
    return TRUE;

  /* A drive that comes back may have another number. */
  found = (Mount){ device, measure_depth (folder, device) };
  if (known != NULL && found.depth < known->depth)
    return FALSE;
  g_hash_table_insert (mounts, g_strdup (folder), g_memdup2 (&found, sizeof found));
  return TRUE;
}

gboolean
weir_mounts_is_in_place (const char *folder, int fd)
{
  struct stat status;

  return fstat (fd, &status) != 0 || is_in_place (folder, status.st_dev);
}

void
weir_mounts_forget (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_clear_pointer (&mounts, g_hash_table_unref);
}
