#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Asks the Background portal for permission to run without a window. The result is FALSE only if
 * the portal refuses. On a desktop that has no portal, the result is TRUE. */
void weir_background_request_async (GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);
gboolean weir_background_request_finish (GAsyncResult *result, GError **error);

G_END_DECLS
