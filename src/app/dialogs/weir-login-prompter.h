#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"

G_BEGIN_DECLS

/* A login prompter answers the login-needed signal of an engine. It looks in the keyring first,
 * and otherwise shows a login prompt, one at a time. The signal "asking" (const char *message)
 * comes just before each login prompt. */
#define WEIR_TYPE_LOGIN_PROMPTER (weir_login_prompter_get_type ())
G_DECLARE_FINAL_TYPE (WeirLoginPrompter, weir_login_prompter, WEIR, LOGIN_PROMPTER, GObject)

/* @parent must outlive the prompter. Release the prompter before closing @engine. Releasing it
 * also closes its login prompt. */
WeirLoginPrompter *weir_login_prompter_new (WeirEngine *engine, GtkWidget *parent);

G_END_DECLS
