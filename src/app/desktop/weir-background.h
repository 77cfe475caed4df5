#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Asks the Background portal for leave to run without a window. Only a refusal gives FALSE: where
 * there is no portal, nothing stops that. */
void weir_background_request_async (GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);
gboolean weir_background_request_finish (GAsyncResult *result, GError **error);

G_END_DECLS
