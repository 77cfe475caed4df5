#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* What can be done to rows. Each action is enabled only while it has something to act on. */
#define WEIR_TYPE_ROW_ACTIONS (weir_row_actions_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowActions, weir_row_actions, WEIR, ROW_ACTIONS, GSimpleActionGroup)

/* @parent must outlive their use. */
GActionGroup *weir_row_actions_new (WeirWorkspace *workspace, GtkWidget *parent);

/* @change brings @rows back. They start at once, unless others that the user has left waiting
 * would. */
void weir_row_actions_retry (WeirWorkspace *workspace, const GtkBitset *rows);
void weir_row_actions_remove (WeirWorkspace *workspace, const GtkBitset *rows);

G_END_DECLS
