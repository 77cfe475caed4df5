#pragma once

#include <gtk/gtk.h>

#include "weir-sign-in.h"

G_BEGIN_DECLS

/* The sign-in dialog asks for whatever an origin needs, and says how to get it. For a web server
 * the user can choose another way than the one that the server has asked for. */

typedef enum
{
  WEIR_ASKING_FIRST, /* The server has asked. */
  WEIR_ASKING_AGAIN, /* The server has turned an answer down. */
  /* The server has only refused, or sent a sign-in page, and the user wants to sign in. */
  WEIR_ASKING_AFTER_FAILURE,
} WeirAsking;

/* Returns the dialog's first sentence, which is plain text. */
char *weir_sign_in_dialog_describe (const WeirSignIn *question, WeirAsking why);

/* Presents the dialog and returns it. It has the signal "response" (const char *id), and its
 * handler should pass the @response to weir_sign_in_dialog_conclude(). */
GtkWidget *
weir_sign_in_dialog_present (GtkWidget *parent, const WeirSignIn *question, WeirAsking why);
/* Presents the dialog for an @origin that has only refused, or has sent a sign-in page. */
GtkWidget *weir_sign_in_dialog_present_after_failure (GtkWidget *parent, const char *origin);
/* If the user has signed in, adds the answer to the WeirSignInStore and returns TRUE. */
gboolean weir_sign_in_dialog_conclude (GtkWidget *dialog, const char *response);

G_END_DECLS
