#pragma once

#include <gtk/gtk.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A follower scrolls the list during a run, so that the running rows stay in view. It holds
 * still while rows are selected. If the user scrolls away, it holds still until they scroll
 * back. */
#define WEIR_TYPE_ROW_FOLLOWER (weir_row_follower_get_type ())
G_DECLARE_FINAL_TYPE (WeirRowFollower, weir_row_follower, WEIR, ROW_FOLLOWER, GObject)

/* @view must outlive the follower. */
WeirRowFollower *weir_row_follower_new (GtkListView *view, WeirWorkspace *workspace);

G_END_DECLS
