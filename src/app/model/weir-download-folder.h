#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Returns the user's download folder. Returns NULL in a sandbox that has none, and the caller
 * must then ask the user for one. */
char *weir_download_folder_dup_default (void);
/* Returns a folder directly inside that one which is named after a list, or NULL as above. */
char *weir_download_folder_dup_for_list (const char *name);
/* Returns a short name for a button, such as "Downloads", without touching the disk. */
char *weir_download_folder_dup_display_name (const char *path);
/* Returns the whole path ready for display, such as "~/data/sst". */
char *weir_download_folder_dup_display_path (const char *path);

/* Fails, with a sentence for the user, if files saved at the absolute @path would stay inside
 * the sandbox. Check every folder before the engine gets it. The folder need not exist yet. */
void weir_download_folder_check_async (const char *path,
                                       GCancellable *cancellable,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
gboolean weir_download_folder_check_finish (GAsyncResult *result, GError **error);

/* Returns @path with its links resolved, if it is a folder that has a record. The call blocks, so
 * that a script's next action finds the folder's list in view. It gives up on a drive that hangs.
 */
char *weir_download_folder_find_record (const char *path, GError **error);

G_END_DECLS
