#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The user's lists, as a GListModel of WeirWorkspace. It has at least one, and they share an engine
 * thread and its limits. It opens none of them. */
#define WEIR_TYPE_LISTS (weir_lists_get_type ())
G_DECLARE_FINAL_TYPE (WeirLists, weir_lists, WEIR, LISTS, GObject)

WeirLists *weir_lists_new (void);
void weir_lists_close (WeirLists *self);

/* Returns the workspaces as a list model, which @self owns. */
GListModel *weir_lists_get_model (WeirLists *self);
guint weir_lists_get_length (WeirLists *self);

/* The next four give a borrowed workspace, or NULL. */
WeirWorkspace *weir_lists_get (WeirLists *self, guint position);
WeirWorkspace *weir_lists_find_id (WeirLists *self, const char *id);
WeirWorkspace *weir_lists_find_name (WeirLists *self, const char *name);
WeirWorkspace *weir_lists_add (WeirLists *self, const char *name);

/* Pauses @workspace and takes it out, which must leave another. It comes back at the next start
 * unless it is erased. Returns where it was. */
guint weir_lists_take_out (WeirLists *self, WeirWorkspace *workspace);
void weir_lists_put_back (WeirLists *self, WeirWorkspace *workspace, guint position);
void weir_lists_erase (WeirLists *self, WeirWorkspace *workspace);

G_END_DECLS
