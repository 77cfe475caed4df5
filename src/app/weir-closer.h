#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* A closer shows a dialog when the user closes the window during a run. If the user chooses to
 * keep downloading, the closer hides the window, and destroys it once no list has work left. If
 * the window is presented again, it stays open.
 *
 * The closer has the lists' timetable. While that has plans, closing the window only hides it. */
#define WEIR_TYPE_CLOSER (weir_closer_get_type ())
G_DECLARE_FINAL_TYPE (WeirCloser, weir_closer, WEIR, CLOSER, GObject)

/* @window must outlive the closer. */
WeirCloser *weir_closer_new (GtkWindow *window, WeirLists *lists);

/* Call this function whenever a list has made progress. */
void weir_closer_review (WeirCloser *self);

G_END_DECLS
