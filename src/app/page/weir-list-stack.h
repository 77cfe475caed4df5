#pragma once

#include <adwaita.h>

#include "weir-list-view.h"
#include "weir-lists.h"

G_BEGIN_DECLS

/* The stack holds a list view for each list, and shows one of them. The demo's list view covers
 * the others.
 *
 * Signals:
 *   switched ()   Another list view is shown, or the lists, their names or their folders have
 * changed. progress ()   One of the workspaces has reported progress. */
#define WEIR_TYPE_LIST_STACK (weir_list_stack_get_type ())
G_DECLARE_FINAL_TYPE (WeirListStack, weir_list_stack, WEIR, LIST_STACK, GtkBox)

WeirListStack *weir_list_stack_new (WeirLists *lists);
/* Closes every workspace. */
void weir_list_stack_close (WeirListStack *self);
void weir_list_stack_set_narrow (WeirListStack *self, gboolean narrow);

WeirListView *weir_list_stack_get_shown (WeirListStack *self);
/* Returns the list view of the user's current list, even while the demo covers it. */
WeirListView *weir_list_stack_get_own (WeirListStack *self);

/* Shows the list view of @workspace, and ends the demo. */
void weir_list_stack_show (WeirListStack *self, WeirWorkspace *workspace);
/* A NULL @workspace ends the demo. */
void weir_list_stack_set_demo (WeirListStack *self, WeirWorkspace *workspace);

/* Removes the list in view, with a notice that offers to undo the removal. Another list must
 * exist. */
void weir_list_stack_remove_shown (WeirListStack *self);

G_END_DECLS
