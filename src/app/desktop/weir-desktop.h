#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"
#include "weir-login-prompter.h"
#include "weir-settings.h"

G_BEGIN_DECLS

/* A WeirDesktop connects an engine to the desktop. It prevents suspend during downloads, and
 * tells the engine when the network comes and goes. While no window of Weir is active, it sends
 * a notification when a run ends, is in trouble or needs a login. */
#define WEIR_TYPE_DESKTOP (weir_desktop_get_type ())
G_DECLARE_FINAL_TYPE (WeirDesktop, weir_desktop, WEIR, DESKTOP, GObject)

/* @application must outlive the result. Release the result before closing @engine. */
WeirDesktop *weir_desktop_new (GtkApplication *application,
                               WeirEngine *engine,
                               WeirSettings *settings,
                               WeirLoginPrompter *prompter);

G_END_DECLS
