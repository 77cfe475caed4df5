#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"

G_BEGIN_DECLS

/* A login prompter answers the login-needed signal of an engine. It tries what the WeirSignInStore
 * has, and otherwise shows the sign-in dialog, one at a time. The engine gets sessions and keys
 * without asking. The signal "asking" (const char *message) comes just before each dialog. If
 * its handler returns TRUE, nobody is there to answer, and the question is declined. */
#define WEIR_TYPE_LOGIN_PROMPTER (weir_login_prompter_get_type ())
G_DECLARE_FINAL_TYPE (WeirLoginPrompter, weir_login_prompter, WEIR, LOGIN_PROMPTER, GObject)

/* @parent must outlive the prompter. Release the prompter before closing @engine. Releasing it
 * also closes its dialog. */
WeirLoginPrompter *weir_login_prompter_new (WeirEngine *engine, GtkWidget *parent);
/* Returns whether the user has ever left one of this engine's questions unanswered. */
gboolean weir_login_prompter_has_declined (WeirLoginPrompter *self);

G_END_DECLS
