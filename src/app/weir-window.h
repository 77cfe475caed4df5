#pragma once

#include <adwaita.h>

#include "weir-upkeep-bar.h"
#include "weir-workspace.h"

G_BEGIN_DECLS

/* The window shows one of the user's lists, or the demo. */
#define WEIR_TYPE_WINDOW (weir_window_get_type ())
G_DECLARE_FINAL_TYPE (WeirWindow, weir_window, WEIR, WINDOW, AdwApplicationWindow)

WeirWindow *weir_window_new (GtkApplication *application);
/* Closes the workspaces. Call this function once, when the window has left the application. */
void weir_window_shut_down (WeirWindow *self);

/* Returns the workspace that is in view. */
WeirWorkspace *weir_window_get_workspace (WeirWindow *self);
void weir_window_start_demo (WeirWindow *self);
/* The next three functions act on the user's own lists, so they end the demo. A @name that no
 * list has makes a new list, and an empty @name means the first list. */
void weir_window_show_list (WeirWindow *self, const char *name);
void weir_window_import (WeirWindow *self, const WeirImport *import);
void weir_window_set_folder (WeirWindow *self, const char *path);
WeirUpkeepBar *weir_window_get_upkeep_bar (WeirWindow *self);
/* Shows the list that saves to @path, or a new one, and fills it from the folder's record. */
void weir_window_open_folder (WeirWindow *self, const char *path);

G_END_DECLS
