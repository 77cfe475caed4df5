#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The pages, in the order of their tabs. */
typedef enum
{
  WEIR_PAGE_LOG,
  WEIR_PAGE_SOURCES,
  WEIR_PAGE_SPEED,
  WEIR_PAGE_HOSTS,
  WEIR_PAGE_HISTORY,
  WEIR_N_PAGES,
} WeirPage;

/* The bottom pane shows one page at a time under a row of tabs, and can be folded down to that
 * row. It makes the pages Log, Speed and Hosts itself. */
#define WEIR_TYPE_BOTTOM_PANE (weir_bottom_pane_get_type ())
G_DECLARE_FINAL_TYPE (WeirBottomPane, weir_bottom_pane, WEIR, BOTTOM_PANE, GtkBox)

/* Makes a pane, and makes it the end child of the vertical @paned. */
WeirBottomPane *weir_bottom_pane_new (GtkPaned *paned, WeirWorkspace *workspace);

/* Adds @child as @page. The tab shows only while @child is visible, so a page that has nothing to
 * say should hide itself. @child is mapped only while it is in view. It must scroll, because the
 * pane may be as small as 348 by 60 pixels. */
void weir_bottom_pane_add (WeirBottomPane *self, WeirPage page, GtkWidget *child);
/* Shows @page, and unfolds the pane. */
void weir_bottom_pane_show (WeirBottomPane *self, WeirPage page);

void weir_bottom_pane_toggle (WeirBottomPane *self);
void weir_bottom_pane_set_narrow (WeirBottomPane *self, gboolean narrow);

G_END_DECLS
