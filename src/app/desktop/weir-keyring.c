#include "config.h"

#include "weir-keyring.h"

#include <glib/gi18n-lib.h>
#include <libsecret/secret.h>
#include <string.h>

/* A password's item has the user name and the password as two lines. Any other login is one line,
 * which is a GVariant with the members of its WeirSignIn after the origin. */
#define SIGN_IN_TYPE "(umsmsmsmsmsaay)"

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
  g_autofree char *origin = g_strndup (owner, strcspn (owner, " "));

  if (secret == WEIR_SECRET_HEADERS)
    return g_strdup (_ ("Weir’s request headers"));
  /* Translators: the name of a keyring item; %s is an address, such as "https://example.org". */
  return g_strdup_printf (_ ("Weir’s login for %s"), origin);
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

static char *
print_sign_in (const WeirSignIn *self)
{
  g_autoptr (GVariant) value = NULL;

  if (self->kind == WEIR_SIGN_IN_PASSWORD)
    return g_strconcat (self->user, "\n", self->password, NULL);
  value = g_variant_ref_sink (g_variant_new (
      "(umsmsmsmsms@aay)", self->kind, self->prompt, self->user, self->password,
      self->session_token, self->endpoint,
      g_variant_new_bytestring_array (self->headers, self->headers != NULL ? -1 : 0)));
  return g_variant_print (value, FALSE);
}

static WeirSignIn *
parse_sign_in (const char *owner, const char *text)
{
  g_autofree char *origin = g_strndup (owner, strcspn (owner, " "));
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GVariant) value = NULL;
  g_autofree const char **headers = NULL;
  WeirSignIn sign_in = { .origin = origin };
  guint kind;

  if (g_strv_length (lines) == 2)
    return weir_sign_in_copy (
        &(WeirSignIn){ .origin = origin, .user = lines[0], .password = lines[1] });

  value = g_variant_parse (G_VARIANT_TYPE (SIGN_IN_TYPE), text, NULL, NULL, NULL);
  if (value == NULL)
    return NULL;
  g_variant_get (value, "(um&sm&sm&sm&sm&s^a&ay)", &kind, &sign_in.prompt, &sign_in.user,
                 &sign_in.password, &sign_in.session_token, &sign_in.endpoint, &headers);
  sign_in.kind = kind;
  sign_in.headers = headers;
  return kind < WEIR_SIGN_IN_HOST_KEY ? weir_sign_in_copy (&sign_in) : NULL;
}

void
weir_keyring_save_sign_in_async (const char *owner,
                                 const WeirSignIn *sign_in,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  g_autofree char *text = sign_in != NULL ? print_sign_in (sign_in) : NULL;

  weir_keyring_save_async (WEIR_SECRET_LOGIN, owner, (const char *const[]){ text, NULL }, callback,
                           user_data);
}

typedef struct
{
  GTask *task;         /* (owned) */
  GList *items;        /* (owned) These SecretRetrievables have yet to be read. */
  GPtrArray *sign_ins; /* (owned) */
} Loading;

static void read_next (Loading *loading);

static void
on_retrieved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Loading *loading = user_data;
  g_autoptr (GObject) item = loading->items->data;
  g_autoptr (SecretValue) value =
      secret_retrievable_retrieve_secret_finish (SECRET_RETRIEVABLE (item), result, NULL);
  g_autoptr (GHashTable) attributes = secret_retrievable_get_attributes (SECRET_RETRIEVABLE (item));
  const char *owner = g_hash_table_lookup (attributes, "origin");
  const char *text = value != NULL ? secret_value_get_text (value) : NULL;
  WeirSignIn *sign_in = owner != NULL && text != NULL ? parse_sign_in (owner, text) : NULL;

  if (sign_in != NULL)
    g_ptr_array_add (loading->sign_ins, sign_in);
  loading->items = g_list_delete_link (loading->items, loading->items);
  read_next (loading);
}

static void
read_next (Loading *loading)
{
  if (loading->items != NULL)
    {
      secret_retrievable_retrieve_secret (loading->items->data, NULL, on_retrieved, loading);
      return;
    }
  g_task_return_pointer (loading->task, loading->sign_ins, (GDestroyNotify) g_ptr_array_unref);
  g_object_unref (loading->task);
  g_free (loading);
}

static void
on_searched (GObject *source, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;
  Loading loading = { .task = task, .items = secret_password_search_finish (result, &error) };

  if (error != NULL)
    {
      complete (task, error);
      return;
    }
  loading.sign_ins = g_ptr_array_new_with_free_func ((GDestroyNotify) weir_sign_in_free);
  read_next (g_memdup2 (&loading, sizeof loading));
}

void
weir_keyring_load_sign_ins_async (GAsyncReadyCallback callback, gpointer user_data)
{
  secret_password_search (
      &schema, SECRET_SEARCH_ALL | SECRET_SEARCH_UNLOCK | SECRET_SEARCH_LOAD_SECRETS, NULL,
      on_searched, g_task_new (NULL, NULL, callback, user_data), "kind", "login", NULL);
}

GPtrArray *
weir_keyring_load_sign_ins_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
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
