#include "weir-relocation.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "weir-file-name.h"
#include "weir-file-system.h"
#include "weir-url.h"

#define COPY_SIZE (8 << 20)

/* The document portal and network drives show one folder under two devices, so only a file that
 * appears in both can tell. A folder that takes no such file counts as the same, which is the
 * answer that removes nothing. */
gboolean
weir_relocation_is_same_place (const char *from, const char *to, const char *name)
{
  g_autofree char *probe = g_strdup_printf (".weir-probe-%08x", g_random_int ());
  g_auto (WeirFd) one = weir_file_system_open_parent (to, name);
  g_auto (WeirFd) other = weir_file_system_open_parent (from, name);
  g_auto (WeirFd) fd = openat (one, probe, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  gboolean is_same = fd < 0 || faccessat (other, probe, F_OK, AT_SYMLINK_NOFOLLOW) == 0;

  if (fd >= 0)
    {
      weir_file_system_close (&fd);
      unlinkat (one, probe, 0);
    }
  return is_same;
}

/* The copy gets its name only when it is whole and durable. Its name until then depends on nothing
 * but the file's, so the next try removes what a kill has left. */
static int
copy (WeirRelocation *self,
      int original,
      int parent,
      WeirCopiedFunc on_copied,
      gpointer user_data,
      GCancellable *cancellable)
{
  g_autofree char *aside =
      g_strdup_printf (".weir-move-%016" G_GINT64_MODIFIER "x", weir_url_hash (self->name));
  const struct timespec times[] = { self->original.st_atim, self->original.st_mtim };
  g_auto (WeirFd) fd = -1;
  off_t offset = 0;
  gssize size = -1;
  int code;

  unlinkat (parent, aside, 0);
  fd = openat (parent, aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
               self->original.st_mode & 0777);
  while (fd >= 0 && (size = sendfile (fd, original, &offset, COPY_SIZE)) > 0 &&
         !g_cancellable_is_cancelled (cancellable))
    on_copied (size, user_data);

  if (size != 0)
    code = size < 0 ? errno : ECANCELED;
  else if (offset != self->original.st_size)
    code = ESTALE;
  else
    {
      futimens (fd, times);
      code = fsync (fd) == 0 ? 0 : errno;
    }
  if (code == 0)
    code = weir_file_system_rename_new (parent, aside, weir_file_name_get_base (self->name));
  if (code != 0)
    unlinkat (parent, aside, 0);
  return code;
}

static int
accept_twin (WeirRelocation *self, int original, int parent, GCancellable *cancellable)
{
  struct stat status;
  g_auto (WeirFd) fd = weir_file_system_open_regular (parent, self->name, &status);
  gboolean is_link =
      fd >= 0 && status.st_dev == self->original.st_dev && status.st_ino == self->original.st_ino;

  if (fd < 0 || status.st_size != self->original.st_size ||
      (!is_link &&
       weir_file_system_compare (fd, original, status.st_size, cancellable) != WEIR_BYTES_SAME))
    return g_cancellable_is_cancelled (cancellable) ? ECANCELED : EEXIST;
  self->has_original = !weir_relocation_is_same_place (self->from, self->to, self->name);
  return 0;
}

int
weir_relocation_place (WeirRelocation *self,
                       WeirCopiedFunc on_copied,
                       gpointer user_data,
                       GCancellable *cancellable)
{
  const char *base = weir_file_name_get_base (self->name);
  g_autoptr (GString) name = g_string_new (self->name);
  g_auto (WeirFd) from = weir_file_system_open_parent (self->from, self->name);
  g_auto (WeirFd) original = -1;
  g_auto (WeirFd) to = -1;
  int code;

  if (from < 0 || fstatat (from, base, &self->original, AT_SYMLINK_NOFOLLOW) != 0)
    return errno == ENOENT ? 0 : errno == ENOTDIR ? ELOOP : errno;
  if (!S_ISREG (self->original.st_mode))
    return ELOOP;
  original = weir_file_system_open_regular (from, base, &self->original);
  if (original < 0)
    return errno;

  to = weir_file_system_open_parent (self->to, self->name);
  if (to < 0 && errno == ENOENT)
    to = weir_file_system_make_parent (self->to, name);
  if (to < 0 || !g_str_equal (name->str, self->name))
    return to >= 0 || errno == ENOTDIR ? EEXIST : errno;
  if (faccessat (to, base, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
    return accept_twin (self, original, to, cancellable);

  code = linkat (from, base, to, base, 0) == 0
             ? 0
             : copy (self, original, to, on_copied, user_data, cancellable);
  self->has_original = self->is_made = code == 0;
  return code;
}

static gboolean
look_at_original (const WeirRelocation *self, struct stat *status)
{
  g_auto (WeirFd) parent = weir_file_system_open_parent (self->from, self->name);

  return fstatat (parent, weir_file_name_get_base (self->name), status, AT_SYMLINK_NOFOLLOW) == 0;
}

gboolean
weir_relocation_is_stale (const WeirRelocation *self)
{
  struct stat status;

  return self->has_original && look_at_original (self, &status) &&
         (status.st_ino != self->original.st_ino || status.st_size != self->original.st_size ||
          status.st_mtim.tv_sec != self->original.st_mtim.tv_sec ||
          status.st_mtim.tv_nsec != self->original.st_mtim.tv_nsec);
}

static int
remove_from (const char *folder, const char *file_name)
{
  g_autofree char *name = g_strdup (file_name);
  g_auto (WeirFd) parent = weir_file_system_open_parent (folder, name);

  if (parent < 0 || unlinkat (parent, weir_file_name_get_base (name), 0) != 0)
    return errno == ENOENT ? 0 : errno;
  for (char *slash; (slash = strrchr (name, '/')) != NULL;)
    {
      *slash = '\0';
      weir_file_system_close (&parent);
      parent = weir_file_system_open_parent (folder, name);
      if (unlinkat (parent, weir_file_name_get_base (name), AT_REMOVEDIR) != 0)
        break;
    }
  return 0;
}

int
weir_relocation_finish (WeirRelocation *self)
{
  return self->has_original ? remove_from (self->from, self->name) : 0;
}

void
weir_relocation_undo (WeirRelocation *self)
{
  struct stat status;

  if (self->is_made && look_at_original (self, &status))
    remove_from (self->to, self->name);
}

void
weir_relocation_clear (WeirRelocation *self)
{
  g_free (self->name);
}
