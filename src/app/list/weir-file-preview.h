#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

void weir_file_preview_load_async (const char *path,
                                   GCancellable *cancellable,
                                   GAsyncReadyCallback callback,
                                   gpointer user_data);
/* Returns the start of the file, ready for display. The string is empty unless the file is text. */
char *weir_file_preview_load_finish (GAsyncResult *result, GError **error);

G_END_DECLS
