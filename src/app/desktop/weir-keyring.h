#pragma once

#include <gio/gio.h>

#include "weir-sign-in.h"

G_BEGIN_DECLS

/* These functions keep Weir's secrets in the user's keyring. */
typedef enum
{
  WEIR_SECRET_LOGIN,   /* The owner of a login is an origin, and then maybe a space and more. */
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
/* Saves a login of any kind. A NULL @sign_in deletes the login of @owner. */
void weir_keyring_save_sign_in_async (const char *owner,
                                      const WeirSignIn *sign_in,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
void weir_keyring_load_sign_ins_async (GAsyncReadyCallback callback, gpointer user_data);
/* Returns every WeirSignIn that can be read, or NULL if there is no keyring. */
GPtrArray *weir_keyring_load_sign_ins_finish (GAsyncResult *result, GError **error);
void weir_keyring_forget_logins_async (GAsyncReadyCallback callback, gpointer user_data);
/* Finishes any call that saves or forgets. */
gboolean weir_keyring_change_finish (GAsyncResult *result, GError **error);

G_END_DECLS
