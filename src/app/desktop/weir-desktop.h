#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"
#include "weir-login-prompter.h"
#include "weir-settings.h"

G_BEGIN_DECLS

/* Ties an engine to the desktop: no suspend while it downloads, a notification when a run ends or
 * needs a login out of the user's sight, and waiting while the network is away. */
#define WEIR_TYPE_DESKTOP (weir_desktop_get_type ())
G_DECLARE_FINAL_TYPE (WeirDesktop, weir_desktop, WEIR, DESKTOP, GObject)

/* @application must outlive it. Drop it before closing @engine. */
WeirDesktop *weir_desktop_new (GtkApplication *application,
                               WeirEngine *engine,
                               WeirSettings *settings,
                               WeirLoginPrompter *prompter);

G_END_DECLS
