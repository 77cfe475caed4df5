#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* This group holds the actions on rows. An action is enabled only while it has something to act
 * on. */
#define WEIR_TYPE_ROW_ACTIONS (weir_row_actions_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowActions, weir_row_actions, WEIR, ROW_ACTIONS, GSimpleActionGroup)

/* @parent must exist for as long as the actions are used. */
GActionGroup *weir_row_actions_new (WeirWorkspace *workspace, GtkWidget *parent);

/* Retries @rows. They start at once, unless that would also start rows that the user has left
 * waiting. */
void weir_row_actions_retry (WeirWorkspace *workspace, const GtkBitset *rows);
void weir_row_actions_remove (WeirWorkspace *workspace, const GtkBitset *rows);
void
weir_row_actions_change (WeirWorkspace *workspace, WeirRowsChange change, const GtkBitset *rows);

G_END_DECLS
