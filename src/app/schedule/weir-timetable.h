#pragma once

#include <gtk/gtk.h>

#include "weir-lists.h"

G_BEGIN_DECLS

/* The timetable has a timer for each list. While any list has a schedule, it has the desktop start
 * Weir at login.
 *
 * The signal "changed" comes when the answer of one of the two questions below may have changed. */
#define WEIR_TYPE_TIMETABLE (weir_timetable_get_type ())
G_DECLARE_FINAL_TYPE (WeirTimetable, weir_timetable, WEIR, TIMETABLE, GObject)

/* @window must outlive the timetable. */
WeirTimetable *weir_timetable_new (GtkWindow *window, WeirLists *lists);

gboolean weir_timetable_has_schedule (WeirTimetable *self);
/* Returns whether a list has a schedule, or a run that waits for its hours. */
gboolean weir_timetable_has_plans (WeirTimetable *self);

G_END_DECLS
