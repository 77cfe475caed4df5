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
static int n_runs;
static GHashTable *mounts; /* Maps a folder to its Mount. */

/* Returns the length of the path at which the file system of @folder begins. */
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

/* No file system is touched under the lock, so that a drive that hangs holds up no other. */
gboolean
weir_mounts_is_in_place (const char *folder, int fd)
{
  Mount known = { 0 };
  Mount found;
  struct stat status;

  g_mutex_lock (&lock);
  if (mounts != NULL && g_hash_table_contains (mounts, folder))
    known = *(Mount *) g_hash_table_lookup (mounts, folder);
  g_mutex_unlock (&lock);
  if (fstat (fd, &status) != 0 || known.device == status.st_dev)
    return TRUE;

  /* A drive that comes back may have another device number. */
  found = (Mount){ status.st_dev, measure_depth (folder, status.st_dev) };
  if (found.depth < known.depth)
    return FALSE;
  g_mutex_lock (&lock);
  if (mounts == NULL)
    mounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_hash_table_insert (mounts, g_strdup (folder), g_memdup2 (&found, sizeof found));
  g_mutex_unlock (&lock);
  return TRUE;
}

void
weir_mounts_count_run (int change)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  n_runs += change;
  if (n_runs == 0)
    g_clear_pointer (&mounts, g_hash_table_unref);
}
