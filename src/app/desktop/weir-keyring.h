#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* These functions keep Weir's secrets in the user's keyring. */
typedef enum
{
  WEIR_SECRET_LOGIN,   /* The owner of a login is an origin. */
  WEIR_SECRET_HEADERS, /* The owner of headers is the ID of a list. */
} WeirSecret;

void weir_keyring_look_up_async (WeirSecret secret,
                                 const char *owner,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* Returns the lines of the secret. NULL without an error means that the keyring works but does
 * not have the secret. */
GStrv weir_keyring_look_up_finish (GAsyncResult *result, GError **error);

/* If @lines is NULL or empty, the secret is deleted. */
void weir_keyring_save_async (WeirSecret secret,
                              const char *owner,
                              const char *const *lines,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
void weir_keyring_forget_logins_async (GAsyncReadyCallback callback, gpointer user_data);
/* Finishes weir_keyring_save_async() or weir_keyring_forget_logins_async(). */
gboolean weir_keyring_change_finish (GAsyncResult *result, GError **error);

G_END_DECLS
