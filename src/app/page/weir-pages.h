#pragma once

#include <adwaita.h>

#include "weir-lists.h"
#include "weir-page.h"

G_BEGIN_DECLS

/* A page for each list, and one for the demo in front of those. One is in view. With several lists
 * there is a sidebar, or in a narrow window a button, to choose it.
 *
 *   switched ()   another page is in view, or the lists have changed
 *   progress ()   of any page
 */
#define WEIR_TYPE_PAGES (weir_pages_get_type ())
G_DECLARE_FINAL_TYPE (WeirPages, weir_pages, WEIR, PAGES, GtkBox)

WeirPages *weir_pages_new (WeirLists *lists);
/* Closes every workspace. */
void weir_pages_close (WeirPages *self);
void weir_pages_set_narrow (WeirPages *self, gboolean narrow);

WeirPage *weir_pages_get_shown (WeirPages *self);
/* The same, or the one behind the demo. */
WeirPage *weir_pages_get_own (WeirPages *self);

/* It ends the demo. */
void weir_pages_show (WeirPages *self, WeirWorkspace *workspace);
/* NULL ends the demo. */
void weir_pages_set_demo (WeirPages *self, WeirWorkspace *workspace);

/* Removes the list in view, with a notice that offers to undo that. There must be another. */
void weir_pages_remove_shown (WeirPages *self);

G_END_DECLS
