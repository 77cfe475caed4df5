#pragma once

#include <gtk/gtk.h>

#include "weir-engine.h"
#include "weir-login-prompter.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* A WeirDesktop connects an engine to the desktop. It prevents suspend during downloads, and
 * tells the engine when the network comes and goes. While no window of Weir is active, it sends
 * a notification when a run ends, is in trouble or needs a login. The end of an unattended run is
 * reported only if it brings news. */
#define WEIR_TYPE_DESKTOP (weir_desktop_get_type ())
G_DECLARE_FINAL_TYPE (WeirDesktop, weir_desktop, WEIR, DESKTOP, GObject)

/* @application must outlive the result. Release the result before closing @engine. */
WeirDesktop *weir_desktop_new (GtkApplication *application,
                               WeirEngine *engine,
                               WeirWorkspace *workspace,
                               WeirLoginPrompter *prompter);

/* Sends a notification that opens the list with these @settings, unless a window of Weir is active.
 * It replaces the list's previous notification. Returns whether it was sent. */
gboolean weir_desktop_notify (WeirSettings *settings, const char *title, const char *body);

G_END_DECLS
