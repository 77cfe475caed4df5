#include "config.h"

#include "weir-download-folder.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "weir-error.h"
#include "weir-file-name.h"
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
weir_download_folder_dup_for_list (const char *name)
{
  g_autofree char *downloads = weir_download_folder_dup_default ();
  /* Without its slashes and first dots, the name can neither lead elsewhere nor be hidden. */
  g_autofree char *safe = g_strdelimit (g_strdup (name + strspn (name, ".")), "/", '-');
  g_autofree char *local = g_filename_from_utf8 (safe, -1, NULL, NULL, NULL);

  return downloads != NULL ? g_build_filename (downloads, local != NULL ? local : safe, NULL)
                           : NULL;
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

char *
weir_download_folder_dup_display_path (const char *path)
{
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autoptr (GFile) folder = g_file_new_for_path (path);
  g_autofree char *inside = g_file_get_relative_path (home, folder);
  g_autofree char *short_path = inside != NULL ? g_build_filename ("~", inside, NULL) : NULL;
  g_autofree char *name = g_filename_display_name (short_path != NULL ? short_path : path);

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

/* The thread and its caller share a search, because the thread may outlive the caller's wait. */
typedef struct
{
  char *path;        /* (owned) */
  char *real_path;   /* (owned) (nullable) */
  GError *error;     /* (owned) (nullable) */
  GAsyncQueue *done; /* (owned) */
} RecordSearch;

static void
record_search_clear (gpointer data)
{
  RecordSearch *search = data;

  g_free (search->path);
  g_free (search->real_path);
  g_clear_error (&search->error);
  g_async_queue_unref (search->done);
}

static char *
find_record (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *shown = weir_text_printable (name);
  g_autofree char *record = g_build_filename (path, WEIR_RECORD_FOLDER, NULL);
  g_autofree char *real_path = realpath (path, NULL);
  struct stat status = { 0 };
  int code = real_path == NULL || lstat (record, &status) != 0 ? errno : 0;

  if (code == ENOTDIR || (code == ENOENT && real_path == NULL))
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("There is no folder “%s”."), shown);
  else if (code != 0 && code != ENOENT)
    /* Translators: a path, and the system's reason. */
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("The folder “%s” cannot be read: %s"),
                 shown, g_strerror (code));
  else if (code == ENOENT || !S_ISDIR (status.st_mode))
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("“%s” has no record of where its files came from. To take it over, make it a list’s folder and add the files’ address."),
        shown);
  else if (weir_sandbox_check_folder (path, error))
    return g_steal_pointer (&real_path);
  return NULL;
}

static gpointer
search_in_thread (gpointer data)
{
  RecordSearch *search = data;

  search->real_path = find_record (search->path, &search->error);
  g_async_queue_push (search->done, search);
  g_atomic_rc_box_release_full (search, record_search_clear);
  return NULL;
}

char *
weir_download_folder_find_record (const char *path, GError **error)
{
  RecordSearch *search = g_atomic_rc_box_new0 (RecordSearch);
  char *real_path = NULL;

  search->path = g_strdup (path);
  search->done = g_async_queue_new ();
  g_thread_unref (g_thread_new ("weir-find", search_in_thread, g_atomic_rc_box_acquire (search)));
  if (g_async_queue_timeout_pop (search->done, WEIR_FOLDER_HANG_TIME) == NULL)
    {
      g_autofree char *name = weir_download_folder_dup_display_name (path);

      g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("The folder “%s” does not answer."),
                   name);
    }
  else if (search->error != NULL)
    g_propagate_error (error, g_steal_pointer (&search->error));
  else
    real_path = g_steal_pointer (&search->real_path);
  g_atomic_rc_box_release_full (search, record_search_clear);
  return real_path;
}
