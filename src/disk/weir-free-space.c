#include "config.h"

#include "weir-free-space.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-file-system.h"

/* A disk with less free space than this counts as full. Smaller files are not checked. */
#define SMALL_FILE (1 << 20)

static GMutex lock;
static gint64 all_promised;

gint64
weir_free_space_promise (int fd, const char *folder, gint64 bytes, GError **error)
{
  gint64 free_space = bytes >= SMALL_FILE ? weir_file_system_get_free_space (fd) : G_MAXINT64;
  g_autofree char *needed = NULL;
  g_autofree char *left = NULL;

  if (free_space == G_MAXINT64)
    return 0;
  if (free_space < SMALL_FILE)
    {
      weir_file_system_set_error (error, ENOSPC, folder);
      return 0;
    }

  g_mutex_lock (&lock);
  free_space -= all_promised;
  all_promised += bytes <= free_space ? bytes : 0;
  g_mutex_unlock (&lock);
  if (bytes <= free_space)
    return bytes;

  needed = g_format_size (bytes);
  left = g_format_size (MAX (free_space, 0));
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_TOO_LARGE,
               _ ("too large: it needs %s, and the disk has room for %s"), needed, left);
  return 0;
}

void
weir_free_space_release (gint64 *promised, gint64 bytes)
{
  if (*promised == 0)
    return;

  g_mutex_lock (&lock);
  all_promised -= MIN (bytes, *promised);
  *promised -= MIN (bytes, *promised);
  g_mutex_unlock (&lock);
}
