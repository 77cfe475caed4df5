#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Weir's secrets in the user's keyring. */
typedef enum
{
  WEIR_SECRET_LOGIN,   /* Its owner is an origin. */
  WEIR_SECRET_HEADERS, /* Its owner is the ID of a list. */
} WeirSecret;

void weir_keyring_look_up_async (WeirSecret secret,
                                 const char *owner,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
/* The secret's lines. NULL with no error means that the keyring works, but has none. */
GStrv weir_keyring_look_up_finish (GAsyncResult *result, GError **error);

/* With no @lines, the secret is deleted. */
void weir_keyring_save_async (WeirSecret secret,
                              const char *owner,
                              const char *const *lines,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
void weir_keyring_forget_logins_async (GAsyncReadyCallback callback, gpointer user_data);
/* Finishes either of those two. */
gboolean weir_keyring_change_finish (GAsyncResult *result, GError **error);

G_END_DECLS
