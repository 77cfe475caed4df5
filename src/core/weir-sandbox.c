#include "config.h"

#include "weir-sandbox.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-path.h"
#include "weir-text.h"

/* These are the fields of a line in mountinfo; see proc(5). */
enum
{
  FIELD_ROOT = 3,
  FIELD_MOUNT_POINT = 4,
};

gboolean
weir_sandbox_is_active (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

static gboolean
contains (const char *folder, const char *path)
{
  gsize length = strlen (folder);

  return g_str_has_prefix (path, folder) && (path[length] == '\0' || path[length] == '/');
}

/* @root is the part of the file system that is mounted. */
static gboolean
mount_is_shared (const char *line, const char *root, const char *mount_point)
{
  gboolean scratch = strstr (line, " - tmpfs ") != NULL && g_str_equal (root, "/");
  gboolean per_app = strstr (root, "/.flatpak/") != NULL;
  /* The host keeps a folder such as /var/tmp, but in a place where nobody would look. */
  gboolean moved =
      strstr (root, "/.var/app/") != NULL && strstr (mount_point, "/.var/app/") == NULL;

  return !scratch && !per_app && !moved;
}

gboolean
weir_sandbox_reaches_host (const char *mountinfo, const char *path)
{
  g_auto (GStrv) lines = g_strsplit (mountinfo, "\n", -1);
  gboolean shared = FALSE; /* The root folder is the sandbox's own. */
  gsize deepest = 0;

  for (GStrv line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, " ", -1);
      g_autofree char *mount_point = NULL;

      if (g_strv_length (fields) <= FIELD_MOUNT_POINT)
        continue;
      mount_point = g_strcompress (fields[FIELD_MOUNT_POINT]);
      if (strlen (mount_point) >= MAX (deepest, 2) && contains (mount_point, path))
        {
          deepest = strlen (mount_point);
          shared = mount_is_shared (*line, fields[FIELD_ROOT], mount_point);
        }
    }
  return shared;
}

gboolean
weir_sandbox_check_folder (const char *path, GError **error)
{
  g_autofree char *resolved = NULL;
  g_autofree char *mountinfo = NULL;
  g_autofree char *shown = NULL;

  if (!weir_sandbox_is_active ())
    return TRUE;
  if (!g_file_get_contents ("/proc/self/mountinfo", &mountinfo, NULL, error))
    return FALSE;
  resolved = weir_path_resolve (path);
  if (weir_sandbox_reaches_host (mountinfo, resolved))
    return TRUE;

  shown = weir_text_printable (path);
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_DISK,
               _ ("Files saved in “%s” would stay inside Weir’s sandbox, where you cannot reach "
                  "them. Choose another folder."),
               shown);
  return FALSE;
}
