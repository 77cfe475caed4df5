#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Asks for permission to run without a window, and sets whether "weir --background" starts at
 * login. The portal has one request for both, so every call must say whether @autostart is wanted.
 * Where no portal looks after the autostart, Weir writes or deletes the file itself.
 *
 * The result is FALSE with no error if the portal refuses, and with an error if the file could not
 * be written. Cancelling hides the result, but the request goes on. */
void weir_background_request_async (gboolean autostart,
                                    GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);
gboolean weir_background_request_finish (GAsyncResult *result, GError **error);

G_END_DECLS
