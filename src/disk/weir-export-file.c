#include "config.h"

#include "weir-export-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weir-error.h"
#include "weir-path.h"

static gboolean
fail (const char *path, GError **error)
{
  int code = errno;
  g_autofree char *shown = g_filename_display_name (path);

  g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("Cannot write “%s”: %s"), shown,
               g_strerror (code));
  return FALSE;
}

/* Takes over @fd, which may be -1 with errno set. */
static gboolean
write_to (int fd, const char *path, WeirOutputFunc func, gpointer user_data, GError **error)
{
  FILE *stream = fd >= 0 ? fdopen (fd, "a") : NULL;
  gboolean written;

  if (stream == NULL)
    return fail (path, error);

  /* Pipes cannot be flushed to a disk. */
  written = func (stream, user_data, error) &&
            ((fflush (stream) == 0 && !ferror (stream) &&
              (fsync (fd) == 0 || errno == EINVAL || errno == EROFS)) ||
             fail (path, error));
  return (fclose (stream) == 0 && written) || (written && fail (path, error));
}

gboolean
weir_export_file_write (const char *path, WeirOutputFunc func, gpointer user_data, GError **error)
{
  g_autofree char *real = weir_path_resolve (path);
  g_autofree char *folder = g_path_get_dirname (real);
  g_autofree char *aside = g_build_filename (folder, ".weir-XXXXXX", NULL);
  GStatBuf old;
  gboolean exists = g_stat (path, &old) == 0;
  int fd;

  if (weir_path_is_stream (path))
    return write_to (open (path, O_WRONLY | O_APPEND | O_CLOEXEC), path, func, user_data, error);
  if (exists && g_access (path, W_OK) != 0)
    return fail (path, error);

  fd = g_mkstemp_full (aside, O_WRONLY | O_CLOEXEC, 0666);
  if (fd >= 0 && exists)
    fchmod (fd, old.st_mode & 0777);
  if (write_to (fd, path, func, user_data, error) &&
      (g_rename (aside, real) == 0 || fail (path, error)))
    return TRUE;

  if (fd >= 0)
    g_unlink (aside);
  return FALSE;
}
