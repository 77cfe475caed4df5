#include "config.h"

#include "weir-keyring.h"

#include <glib/gi18n-lib.h>
#include <libsecret/secret.h>

static const SecretSchema schema = {
  .name = WEIR_APP_ID,
  .flags = SECRET_SCHEMA_NONE,
  .attributes = {
      { "kind", SECRET_SCHEMA_ATTRIBUTE_STRING },
      { "origin", SECRET_SCHEMA_ATTRIBUTE_STRING },
  },
};

/* A look-up matches every item that has at least the given attributes. The first list's headers
 * have no "origin", so the headers of other lists need a different "kind". */
static GHashTable *
attributes_new (WeirSecret secret, const char *owner)
{
  if (secret == WEIR_SECRET_HEADERS && *owner == '\0')
    return secret_attributes_build (&schema, "kind", "headers", NULL);
  return secret_attributes_build (&schema, "kind",
                                  secret == WEIR_SECRET_LOGIN ? "login" : "list-headers", "origin",
                                  owner, NULL);
}

void
weir_keyring_look_up_async (WeirSecret secret,
                            const char *owner,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GHashTable) attributes = attributes_new (secret, owner);

  secret_password_lookupv (&schema, attributes, cancellable, callback, user_data);
}

GStrv
weir_keyring_look_up_finish (GAsyncResult *result, GError **error)
{
  g_autofree char *secret = secret_password_lookup_finish (result, error);

  return secret != NULL ? g_strsplit (secret, "\n", -1) : NULL;
}

static void
complete (GTask *task, GError *error)
{
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
  g_object_unref (task);
}

static void
on_stored (GObject *source, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  secret_password_store_finish (result, &error);
  complete (task, error);
}

static void
on_cleared (GObject *source, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  secret_password_clear_finish (result, &error);
  complete (task, error);
}

static char *
dup_label (WeirSecret secret, const char *owner)
{
  if (secret == WEIR_SECRET_HEADERS)
    return g_strdup (_ ("Weir’s request headers"));
  /* Translators: the name of a keyring item; %s is an address, such as "https://example.org". */
  return g_strdup_printf (_ ("Weir’s login for %s"), owner);
}

void
weir_keyring_save_async (WeirSecret secret,
                         const char *owner,
                         const char *const *lines,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (NULL, NULL, callback, user_data);
  g_autoptr (GHashTable) attributes = attributes_new (secret, owner);

  if (lines != NULL && lines[0] != NULL)
    {
      g_autofree char *text = g_strjoinv ("\n", (GStrv) lines);
      g_autofree char *label = dup_label (secret, owner);

      secret_password_storev (&schema, attributes, NULL, label, text, NULL, on_stored, task);
    }
  else
    secret_password_clearv (&schema, attributes, NULL, on_cleared, task);
}

void
weir_keyring_forget_logins_async (GAsyncReadyCallback callback, gpointer user_data)
{
  secret_password_clear (&schema, NULL, on_cleared, g_task_new (NULL, NULL, callback, user_data),
                         "kind", "login", NULL);
}

gboolean
weir_keyring_change_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
