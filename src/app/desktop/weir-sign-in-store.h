#pragma once

#include <gtk/gtk.h>

#include "weir-import.h"

G_BEGIN_DECLS

/* The store holds every sign-in that the user has given, so that the chooser and all lists share
 * them. It reads the keyring once, when it is first used.
 *
 * An origin has one sign-in for each kind and prompt. Signals:
 *   added (WeirSignIn)    The sign-in is new, or has come from the keyring.
 *   removed (WeirSignIn)
 *   loaded ()             The keyring has answered, or has proved to be missing. */
#define WEIR_TYPE_SIGN_IN_STORE (weir_sign_in_store_get_type ())
G_DECLARE_FINAL_TYPE (WeirSignInStore, weir_sign_in_store, WEIR, SIGN_IN_STORE, GObject)

WeirSignInStore *weir_sign_in_store_get (void);
gboolean weir_sign_in_store_is_loaded (void);
gboolean weir_sign_in_store_has_keyring (void);

/* Returns a text that is the same for a question and its answer. It holds no secret. */
char *weir_sign_in_store_dup_key (const WeirSignIn *sign_in);
/* Returns the answer to @question, or NULL. It is valid until the store changes. */
const WeirSignIn *weir_sign_in_store_find (const WeirSignIn *question);
/* Returns whether the keyring has an answer to @question. */
gboolean weir_sign_in_store_is_kept (const WeirSignIn *question);
/* Returns a list of the unowned WeirSignIns. */
GList *weir_sign_in_store_list (void);

/* A bucket that wants keys refuses like any other server. So the store remembers who has asked for
 * keys, and guesses that everyone else wants a session. */
void weir_sign_in_store_note_question (const WeirSignIn *question);
WeirSignInKind weir_sign_in_store_guess_kind (const char *origin);

/* With @keep, the keyring gets @sign_in too. If that fails, a dialog over @parent says so. */
void weir_sign_in_store_add (const WeirSignIn *sign_in, gboolean keep, GtkWidget *parent);
/* Adds and keeps what the curl commands of an import have brought. Returns a text that tells the
 * user so, or NULL if they brought nothing. */
char *weir_sign_in_store_add_imported (const WeirImportReport *report, GtkWidget *parent);
/* Empties the store and the keyring. Finish the call with weir_keyring_change_finish(). */
void weir_sign_in_store_forget_async (GAsyncReadyCallback callback, gpointer user_data);

/* Stops using the answer to @question until Weir quits. The keyring keeps it, because the server
 * may have been at fault. */
void weir_sign_in_store_remove (const WeirSignIn *question);
/* Returns whether @question asks for a one-time code, which the store passes on and never keeps. */
gboolean weir_sign_in_store_is_for_one_use (const WeirSignIn *question);

G_END_DECLS
