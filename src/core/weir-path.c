#include "weir-path.h"

#include <stdlib.h>
#include <sys/stat.h>

char *
weir_path_resolve (const char *path)
{
  char *resolved = realpath (path, NULL);
  g_autofree char *absolute = NULL;
  g_autofree char *parent = NULL;
  g_autofree char *real_parent = NULL;
  g_autofree char *base = NULL;

  if (resolved != NULL)
    return resolved;

  absolute = g_canonicalize_filename (path, NULL);
  parent = g_path_get_dirname (absolute);
  base = g_path_get_basename (absolute);
  real_parent = weir_path_resolve (parent);
  return g_build_filename (real_parent, base, NULL);
}

gboolean
weir_path_is_stream (const char *path)
{
  struct stat status;

  return g_str_has_prefix (path, "/dev/std") || g_str_has_prefix (path, "/dev/fd/") ||
         g_str_has_prefix (path, "/proc/") ||
         (stat (path, &status) == 0 && !S_ISREG (status.st_mode));
}
