#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The user's download folder. In a sandbox that has none it is NULL: ask for one. */
char *weir_file_folder_dup_default (void);
/* A short name for a button: "Downloads". It touches no disk. */
char *weir_file_folder_dup_display_name (const char *path);

/* Fails, with a sentence for the user, if files saved at the absolute @path would stay inside the
 * sandbox. Check every folder before the engine gets it. It need not exist yet. */
void weir_download_folder_check_async (const char *path,
                                       GCancellable *cancellable,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
gboolean weir_download_folder_check_finish (GAsyncResult *result, GError **error);

G_END_DECLS
