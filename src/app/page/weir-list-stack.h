#pragma once

#include <adwaita.h>

#include "weir-list-view.h"
#include "weir-lists.h"

G_BEGIN_DECLS

/* A page for each list, and one for the demo in front of those. One is in view. With several lists
 * there is a sidebar, or in a narrow window a button, to choose it.
 *
 *   switched ()   another page is in view, or the lists have changed
 *   progress ()   of any page
 */
#define WEIR_TYPE_LIST_STACK (weir_list_stack_get_type ())
G_DECLARE_FINAL_TYPE (WeirListStack, weir_list_stack, WEIR, LIST_STACK, GtkBox)

WeirListStack *weir_list_stack_new (WeirLists *lists);
/* Closes every workspace. */
void weir_list_stack_close (WeirListStack *self);
void weir_list_stack_set_narrow (WeirListStack *self, gboolean narrow);

WeirListView *weir_list_stack_get_shown (WeirListStack *self);
/* The same, or the one behind the demo. */
WeirListView *weir_list_stack_get_own (WeirListStack *self);

/* It ends the demo. */
void weir_list_stack_show (WeirListStack *self, WeirWorkspace *workspace);
/* NULL ends the demo. */
void weir_list_stack_set_demo (WeirListStack *self, WeirWorkspace *workspace);

/* Removes the list in view, with a notice that offers to undo that. There must be another. */
void weir_list_stack_remove_shown (WeirListStack *self);

G_END_DECLS
