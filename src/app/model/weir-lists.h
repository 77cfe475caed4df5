#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* WeirLists holds a workspace for each of the user's lists, and always has at least one. The
 * workspaces share one engine thread and its limits. WeirLists does not open them. */
#define WEIR_TYPE_LISTS (weir_lists_get_type ())
G_DECLARE_FINAL_TYPE (WeirLists, weir_lists, WEIR, LISTS, GObject)

WeirLists *weir_lists_new (void);
void weir_lists_close (WeirLists *self);

/* Returns the workspaces as a list model, which @self owns. */
GListModel *weir_lists_get_model (WeirLists *self);
guint weir_lists_get_length (WeirLists *self);

/* The next four functions return an unowned workspace, or NULL if there is no such list. */
WeirWorkspace *weir_lists_get (WeirLists *self, guint position);
WeirWorkspace *weir_lists_find_id (WeirLists *self, const char *id);
WeirWorkspace *weir_lists_find_name (WeirLists *self, const char *name);
WeirWorkspace *weir_lists_add (WeirLists *self, const char *name);

/* Adds a list that saves to @path and is named after it. The result is unowned. */
WeirWorkspace *weir_lists_add_for_folder (WeirLists *self, const char *path);

/* Pauses @workspace, takes it out of the model and returns its position. Another list must
 * remain. Unless @workspace is erased, it comes back when Weir next starts. */
guint weir_lists_take_out (WeirLists *self, WeirWorkspace *workspace);
void weir_lists_put_back (WeirLists *self, WeirWorkspace *workspace, guint position);
void weir_lists_erase (WeirLists *self, WeirWorkspace *workspace);

G_END_DECLS
