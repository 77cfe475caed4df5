#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Scrolls the whole list along with a run, so that the running rows stay in view. It holds still
 * while rows are selected, and once the user has scrolled away, until they scroll back. */
#define WEIR_TYPE_ROW_FOLLOWER (weir_row_follower_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowFollower, weir_row_follower, WEIR, ROW_FOLLOWER, GObject)

/* @view must outlive it. */
WeirRowFollower *weir_row_follower_new (GtkListView *view, WeirWorkspace *workspace);

G_END_DECLS
