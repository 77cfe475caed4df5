#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* Asks before a window closes during a run. If the user wants, it hides the window instead, and
 * closes it once no list has anything left to do. Presenting the window ends that. */
#define WEIR_TYPE_CLOSER (weir_closer_get_type ())
G_DECLARE_FINAL_TYPE (WeirCloser, weir_closer, WEIR, CLOSER, GObject)

/* @window must outlive it. */
WeirCloser *weir_closer_new (GtkWindow *window, WeirLists *lists);

/* Call it whenever a list has made progress. */
void weir_closer_review (WeirCloser *self);

G_END_DECLS
