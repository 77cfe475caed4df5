#include "config.h"

#include "weir-sign-in-store.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-header.h"
#include "weir-keyring.h"
#include "weir-sign-in-words.h"

/* A list with a command for each of thousands of sites must not flood the keyring. */
#define MAX_KEPT_OF_IMPORT 100

struct _WeirSignInStore
{
  GObject parent_instance;

  GHashTable *sign_ins; /* (owned) Maps a key to its WeirSignIn. */
  GHashTable *kept;     /* (owned) The keyring has an item for each of these keys. */
  GHashTable *buckets;  /* (owned) Each of these origins has asked for keys. */
  gboolean is_loaded;
  gboolean has_keyring;
};

enum
{
  ADDED,
  REMOVED,
  LOADED,
  N_SIGNALS,
};

G_DEFINE_FINAL_TYPE (WeirSignInStore, weir_sign_in_store, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

/* A keyring does not encrypt an item's key, and a prompt may name a share. */
char *
weir_sign_in_store_dup_key (const WeirSignIn *sign_in)
{
  g_autofree char *hash = g_compute_checksum_for_string (
      G_CHECKSUM_SHA256, sign_in->prompt != NULL ? sign_in->prompt : "", -1);

  if (sign_in->kind == WEIR_SIGN_IN_PASSWORD)
    return g_strdup (sign_in->origin);
  return g_strdup_printf (
      "%s %d %s", sign_in->origin, sign_in->kind,
      sign_in->kind == WEIR_SIGN_IN_SECRET || sign_in->kind == WEIR_SIGN_IN_HOST_KEY ? hash : "");
}

static void
insert (WeirSignInStore *self, const char *key, const WeirSignIn *sign_in)
{
  WeirSignIn *copy = weir_sign_in_copy (sign_in);

  g_hash_table_insert (self->sign_ins, g_strdup (key), copy);
  weir_sign_in_store_note_question (sign_in);
  g_signal_emit (self, signals[ADDED], 0, copy);
}

static void
on_loaded (GObject *source, GAsyncResult *result, gpointer user_data)
{
  WeirSignInStore *self = user_data;
  g_autoptr (GPtrArray) found = weir_keyring_load_sign_ins_finish (result, NULL);

  self->has_keyring = found != NULL;
  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      char *key = weir_sign_in_store_dup_key (found->pdata[i]);

      if (!g_hash_table_contains (self->sign_ins, key))
        insert (self, key, found->pdata[i]);
      g_hash_table_add (self->kept, key);
    }
  self->is_loaded = TRUE;
  g_signal_emit (self, signals[LOADED], 0);
}

WeirSignInStore *
weir_sign_in_store_get (void)
{
  static WeirSignInStore *self;

  if (self == NULL)
    {
      self = g_object_new (WEIR_TYPE_SIGN_IN_STORE, NULL);
      weir_keyring_load_sign_ins_async (on_loaded, self);
    }
  return self;
}

gboolean
weir_sign_in_store_is_loaded (void)
{
  return weir_sign_in_store_get ()->is_loaded;
}

gboolean
weir_sign_in_store_has_keyring (void)
{
  return weir_sign_in_store_get ()->has_keyring;
}

const WeirSignIn *
weir_sign_in_store_find (const WeirSignIn *question)
{
  g_autofree char *key = weir_sign_in_store_dup_key (question);

  return g_hash_table_lookup (weir_sign_in_store_get ()->sign_ins, key);
}

gboolean
weir_sign_in_store_is_kept (const WeirSignIn *question)
{
  g_autofree char *key = weir_sign_in_store_dup_key (question);

  return g_hash_table_contains (weir_sign_in_store_get ()->kept, key);
}

GList *
weir_sign_in_store_list (void)
{
  return g_hash_table_get_values (weir_sign_in_store_get ()->sign_ins);
}

void
weir_sign_in_store_note_question (const WeirSignIn *question)
{
  if (question->kind == WEIR_SIGN_IN_KEYS)
    g_hash_table_add (weir_sign_in_store_get ()->buckets, g_strdup (question->origin));
}

WeirSignInKind
weir_sign_in_store_guess_kind (const char *origin)
{
  return g_hash_table_contains (weir_sign_in_store_get ()->buckets, origin) ? WEIR_SIGN_IN_KEYS
                                                                            : WEIR_SIGN_IN_SESSION;
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) parent = user_data;
  g_autoptr (GError) error = NULL;

  if (!weir_keyring_change_finish (result, &error) && gtk_widget_get_mapped (parent))
    weir_compat_tell (parent, _ ("Could Not Change the Keyring"), error->message);
  g_application_release (g_application_get_default ());
}

/* A NULL @sign_in deletes the keyring's item, if there is one. */
static void
save (WeirSignInStore *self, const char *key, const WeirSignIn *sign_in, GtkWidget *parent)
{
  if (sign_in != NULL)
    g_hash_table_add (self->kept, g_strdup (key));
  else if (!g_hash_table_remove (self->kept, key))
    return;
  g_application_hold (g_application_get_default ());
  weir_keyring_save_sign_in_async (key, sign_in, on_saved, g_object_ref (parent));
}

static gboolean
has_header (const WeirSignIn *session, gboolean (*test) (const char *header))
{
  for (gsize i = 0; session != NULL && session->headers != NULL && session->headers[i] != NULL; i++)
    if (test (session->headers[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_token (const char *header)
{
  g_autofree char *name = weir_header_dup_name (header);

  return g_ascii_strcasecmp (name, "Authorization") == 0;
}

void
weir_sign_in_store_remove (const WeirSignIn *question)
{
  WeirSignInStore *self = weir_sign_in_store_get ();
  g_autofree char *key = weir_sign_in_store_dup_key (question);
  WeirSignIn *known = g_hash_table_lookup (self->sign_ins, key);

  if (known == NULL)
    return;
  g_signal_emit (self, signals[REMOVED], 0, known);
  g_hash_table_remove (self->sign_ins, key);
}

/* Only the words of ssh's prompt tell a code from a password. */
gboolean
weir_sign_in_store_is_for_one_use (const WeirSignIn *question)
{
  return question->kind == WEIR_SIGN_IN_SECRET && question->prompt != NULL &&
         !g_str_has_prefix (question->origin, "http") &&
         g_regex_match_simple ("one.time|^(?!.*pass(word|phrase)).*(code|otp|token)",
                               question->prompt, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW,
                               0);
}

/* A request has one Authorization header, so an old token would hide a new password or new keys. */
static void
drop_token (const char *origin, GtkWidget *parent)
{
  WeirSignIn session = { .kind = WEIR_SIGN_IN_SESSION, .origin = origin };
  g_autofree char *key = weir_sign_in_store_dup_key (&session);

  if (!has_header (weir_sign_in_store_find (&session), is_token))
    return;
  weir_sign_in_store_remove (&session);
  save (weir_sign_in_store_get (), key, NULL, parent);
}

void
weir_sign_in_store_add (const WeirSignIn *sign_in, gboolean keep, GtkWidget *parent)
{
  WeirSignInStore *self = weir_sign_in_store_get ();
  g_autofree char *key = weir_sign_in_store_dup_key (sign_in);

  if (weir_sign_in_store_is_for_one_use (sign_in))
    {
      g_signal_emit (self, signals[ADDED], 0, sign_in);
      return;
    }
  if (sign_in->kind != WEIR_SIGN_IN_SESSION)
    drop_token (sign_in->origin, parent);
  save (self, key, keep && (self->has_keyring || !self->is_loaded) ? sign_in : NULL, parent);
  insert (self, key, sign_in);
}

char *
weir_sign_in_store_add_imported (const WeirImportReport *report, GtkWidget *parent)
{
  WeirSignInStore *self = weir_sign_in_store_get ();
  g_autofree char *taken = weir_import_report_describe_sign_ins (report);
  g_autoptr (GList) sign_ins = g_hash_table_get_values (report->sign_ins);
  guint count = 0;

  for (GList *link = sign_ins; link != NULL; link = link->next)
    {
      const WeirSignIn *sign_in = link->data;
      const WeirSignIn *known = weir_sign_in_store_find (sign_in);

      /* A command that only names a user agent must not sign the user out. */
      if (has_header (known, weir_header_may_be_secret) &&
          !has_header (sign_in, weir_header_may_be_secret))
        g_signal_emit (self, signals[ADDED], 0, known);
      else
        weir_sign_in_store_add (sign_in, count++ < MAX_KEPT_OF_IMPORT, parent);
    }
  if (taken == NULL)
    return NULL;
  return g_strjoin (" ", taken,
                    self->has_keyring && count <= MAX_KEPT_OF_IMPORT
                        ? _ ("Weir keeps this in your keyring.")
                        : _ ("Weir keeps this until it quits."),
                    NULL);
}

void
weir_sign_in_store_forget_async (GAsyncReadyCallback callback, gpointer user_data)
{
  WeirSignInStore *self = weir_sign_in_store_get ();
  g_autoptr (GList) sign_ins = weir_sign_in_store_list ();

  for (GList *link = sign_ins; link != NULL; link = link->next)
    g_signal_emit (self, signals[REMOVED], 0, link->data);
  g_hash_table_remove_all (self->sign_ins);
  g_hash_table_remove_all (self->kept);
  weir_keyring_forget_logins_async (callback, user_data);
}

static guint
new_signal (const char *name, guint n_parameters)
{
  return g_signal_new (name, WEIR_TYPE_SIGN_IN_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, n_parameters, G_TYPE_POINTER);
}

static void
weir_sign_in_store_class_init (WeirSignInStoreClass *klass)
{
  signals[ADDED] = new_signal ("added", 1);
  signals[REMOVED] = new_signal ("removed", 1);
  signals[LOADED] = new_signal ("loaded", 0);
}

static void
weir_sign_in_store_init (WeirSignInStore *self)
{
  self->sign_ins =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) weir_sign_in_free);
  self->kept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->buckets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
