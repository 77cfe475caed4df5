#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"

G_BEGIN_DECLS

/* Answers an engine's login-needed: from the keyring, else by asking, one dialog at a time.
 * The signal "asking" (const char *question) comes just before each dialog. */
#define WEIR_TYPE_LOGIN_PROMPTER (weir_login_prompter_get_type ())
G_DECLARE_FINAL_TYPE (WeirLoginPrompter, weir_login_prompter, WEIR, LOGIN_PROMPTER, GObject)

/* @parent must outlive it. Drop it before closing @engine; that also closes its dialog. */
WeirLoginPrompter *weir_login_prompter_new (WeirEngine *engine, GtkWidget *parent);

G_END_DECLS
