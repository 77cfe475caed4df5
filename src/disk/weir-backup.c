#include "config.h"

#include "weir-backup.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-file-system.h"

#define COPY_SIZE (1 << 30)

static gboolean
has_same_bytes (int parent, const char *base, int original, const struct stat *status)
{
  struct stat found;
  g_auto (WeirFd) fd = weir_file_system_open_regular (parent, base, &found);

  return fd >= 0 && found.st_size == status->st_size &&
         weir_file_system_compare (fd, original, found.st_size, NULL) == WEIR_BYTES_SAME;
}

/* Returns 0 or an errno. The copy gets its name only when it is whole. */
static int
copy (int original, const struct stat *status, int parent, const char *base)
{
  g_autofree char *aside = g_strdup_printf (".weir-%08x", g_random_int ());
  g_auto (WeirFd) fd =
      openat (parent, aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & 0777);
  off_t offset = 0;
  gssize size = -1;
  int code;

  while (fd >= 0 && (size = sendfile (fd, original, &offset, COPY_SIZE)) > 0)
    continue;
  if (size == 0)
    futimens (fd, (const struct timespec[]){ status->st_atim, status->st_mtim });
  code = size == 0 && fsync (fd) == 0 ? weir_file_system_rename_new (parent, aside, base) : errno;
  if (code != 0 && fd >= 0)
    unlinkat (parent, aside, 0);
  return code;
}

/* Returns 0 or an errno, and leaves in @name where the backup is. */
static int
keep (const char *backup_folder, const char *folder, GString *name)
{
  g_autofree char *base = g_strdup (weir_file_name_get_base (name->str));
  g_auto (WeirFd) from = weir_file_system_open_parent (folder, name->str);
  struct stat status;
  g_auto (WeirFd) original = weir_file_system_open_regular (from, base, &status);
  g_auto (WeirFd) to = -1;
  int code = EEXIST;

  if (original < 0)
    return 0;
  if (g_mkdir_with_parents (backup_folder, 0777) != 0 ||
      (to = weir_file_system_make_parent (backup_folder, name)) < 0)
    return errno;

  for (guint number = 1; code == EEXIST; number++)
    {
      g_autofree char *kept =
          number == 1 ? g_strdup (base) : weir_file_name_number (base, number, 1, "");

      g_string_append (g_string_truncate (name, weir_file_name_get_base (name->str) - name->str),
                       kept);
      if (faccessat (to, kept, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        code = has_same_bytes (to, kept, original, &status) ? 0 : EEXIST;
      else
        code = linkat (from, base, to, kept, 0) == 0 ? 0 : copy (original, &status, to, kept);
    }
  return code;
}

gboolean
weir_backup_keep (const char *backup_folder, const char *folder, const char *name, GError **error)
{
  g_autoptr (GString) kept = g_string_new (name);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *shown = g_filename_display_name (backup_folder);
  int code = keep (backup_folder, folder, kept);

  g_ptr_array_add (names, kept->str);
  if (code == 0)
    return weir_file_system_make_durable (backup_folder, names, error);
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
               _ ("the saved file stays, because it cannot be put in “%s”: %s"), shown,
               g_strerror (code));
  return FALSE;
}
