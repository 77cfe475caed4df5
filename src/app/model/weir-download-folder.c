#include "config.h"

#include "weir-download-folder.h"

#include <glib/gi18n-lib.h>

#include "weir-sandbox.h"
#include "weir-text.h"

char *
weir_download_folder_dup_default (void)
{
  const char *folder = g_get_user_special_dir (G_USER_DIRECTORY_DOWNLOAD);

  /* By the XDG convention, a user folder that points at the home folder is turned off. */
  if (folder != NULL && !g_str_equal (folder, g_get_home_dir ()))
    return g_strdup (folder);
  if (weir_sandbox_is_active ())
    return NULL;
  return g_build_filename (g_get_home_dir (), "Downloads", NULL);
}

char *
weir_download_folder_dup_display_name (const char *path)
{
  g_autofree char *name = NULL;

  if (g_str_equal (path, g_get_home_dir ()))
    return g_strdup (C_ ("folder", "Home"));
  name = g_filename_display_basename (path);
  return weir_text_printable (name);
}

static void
check_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  g_autoptr (GFile) folder = g_file_new_for_path (path);
  /* Asking for free space reaches the drive, so a drive that hangs is noticed before a run. */
  G_GNUC_UNUSED g_autoptr (GFileInfo) info =
      g_file_query_filesystem_info (folder, G_FILE_ATTRIBUTE_FILESYSTEM_FREE, NULL, NULL);
  GError *error = NULL;

  if (weir_sandbox_check_folder (path, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
weir_download_folder_check_async (const char *path,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, check_in_thread);
}

gboolean
weir_download_folder_check_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
